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
target_link_libraries(test_model PRIVATE csim::model)
find_package(Boost REQUIRED)
target_link_libraries(test_continuous PRIVATE Boost::headers)

foreach(compiler IN ITEMS g++ clang++-22)
  add_test(NAME headers.${compiler} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers/alone.sh ${compiler})
endforeach()

add_executable(mm1_by_hand bench/mm1_by_hand.cpp)
target_link_libraries(mm1_by_hand PRIVATE csim::runtime)
target_compile_options(mm1_by_hand PRIVATE ${CSIM_TUNING_FLAGS})

if(NOT CSIM_BUILD_COMPILER)
  return()
endif()

add_subdirectory(embedding)
add_subdirectory(fuzz)

foreach(way IN ITEMS cpack fetch install)
  add_test(NAME package.${way}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/${way}.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(package.${way} PROPERTIES
                       LABELS slow TIMEOUT 3000 ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endforeach()
# Both write the build folder's install_manifest.txt.
set_tests_properties(package.cpack package.install PROPERTIES RESOURCE_LOCK manifest)

# Debian keeps lit and FileCheck out of the PATH.
set(llvm_tools /usr/lib/llvm-22/bin)
find_package(Python3 REQUIRED)
find_program(CSIM_FILECHECK FileCheck HINTS ${llvm_tools} REQUIRED)
find_program(CSIM_LIT lit HINTS ${llvm_tools} REQUIRED)
cmake_path(GET CSIM_FILECHECK PARENT_PATH llvm_tools_dir)
list(JOIN CSIM_MODEL_FLAGS " " model_flags)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# One test for each folder of lit tests.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.csim *.test)
list(FILTER folders EXCLUDE REGEX "^bench/|(^|/)Inputs/")
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  add_test(NAME lit.${folder} COMMAND Python3::Interpreter ${CSIM_LIT} -v
           ${CMAKE_CURRENT_BINARY_DIR}/${folder})
endforeach()
