find_package(doctest REQUIRED)

add_library(csim_test_main OBJECT runtime/main.cpp)
target_link_libraries(csim_test_main PUBLIC doctest::doctest)

# One doctest program for each folder under runtime/.
file(GLOB suites CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/runtime
     runtime/*)
list(FILTER suites EXCLUDE REGEX "\\.")
foreach(suite IN LISTS suites)
  file(GLOB sources CONFIGURE_DEPENDS runtime/${suite}/*.cpp)
  add_executable(test_${suite} ${sources})
  target_include_directories(test_${suite} PRIVATE runtime ${PROJECT_SOURCE_DIR}/runtime/src)
  target_compile_options(test_${suite} PRIVATE -O1)
  target_link_libraries(test_${suite} PRIVATE csim::runtime csim_test_main)
  add_test(NAME runtime.${suite} COMMAND test_${suite})
endforeach()
