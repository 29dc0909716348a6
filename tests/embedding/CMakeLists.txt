csim_add_model(counter Inputs/counter.csim)
csim_add_model(dice Inputs/dice.csim)
csim_add_model(trail Inputs/trail.csim)

add_executable(test_embedding by_hand.cpp library.cpp)
target_link_libraries(test_embedding PRIVATE counter dice trail csim_test_main)
# Under a sanitizer, 10,000 loads take minutes and malloc keeps no count; it finds leaks by itself.
if(CSIM_SANITIZE)
  set(left_out --test-suite-exclude=long)
endif()
add_test(NAME embedding COMMAND test_embedding ${left_out})

add_subdirectory(${PROJECT_SOURCE_DIR}/samples/embedding samples)
