cmake_minimum_required(VERSION 4.4)
project(csim VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A compiler and runtime for process-oriented simulation")

set(oldest_GNU 16)
set(oldest_Clang 22)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "C-SIM needs g++ ${oldest_GNU} or clang ${oldest_Clang}, but "
          "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}; name another compiler in CXX")
endif()

option(CSIM_BUILD_COMPILER "Build csimc, which needs ANTLR and Java" ${PROJECT_IS_TOP_LEVEL})
option(CSIM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CSIM_WERROR "Treat warnings as errors" OFF)
option(CSIM_FUZZ "Build the fuzzers, which needs clang; see scripts/fuzz" OFF)
set(CSIM_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "Flags of a release build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The generator expressions keep a multi-configuration generator from adding a folder.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
add_compile_options(-Wall -Wextra $<$<BOOL:${CSIM_WERROR}>:-Werror>)

# Packing two pointers of a list into one vector store slows the loads that follow it.
set(CSIM_TUNING_FLAGS -fno-tree-slp-vectorize -fno-semantic-interposition)
# What csimc passes for every model. Hidden names keep a model's global called `open` or `time` from
# replacing the C library's.
set(CSIM_MODEL_FLAGS -std=c++23 -ffp-contract=off -fvisibility=hidden ${CSIM_TUNING_FLAGS})

if(CSIM_SANITIZE)
  set(sanitizer_flags -fsanitize=${CSIM_SANITIZE} -fno-sanitize-recover=all)
  # With sanitizers, g++ suspects uninitialised values all over the standard library.
  add_compile_options(${sanitizer_flags} -g1 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  add_link_options(${sanitizer_flags})
  list(APPEND CSIM_MODEL_FLAGS ${sanitizer_flags})
endif()

include(cmake/csim-models.cmake)
find_package(fmt REQUIRED)
# The sources take fmt::format from fmt/core.h, which in older versions is the quicker to compile.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

add_subdirectory(runtime)
if(CSIM_BUILD_COMPILER)
  include(cmake/precompile.cmake)
  add_subdirectory(compiler/toolchain)
  add_subdirectory(compiler)
  add_executable(csim::csimc ALIAS csimc)
  add_dependencies(csimc csim_library)
  set_target_properties(csimc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
if(CSIM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
