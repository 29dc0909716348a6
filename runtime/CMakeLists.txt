function(csim_add_runtime_library name)
  add_library(csim_${name} STATIC ${ARGN})
  add_library(csim::${name} ALIAS csim_${name})
  target_include_directories(csim_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE src)
  target_compile_features(csim_${name} PUBLIC cxx_std_23)
  # Fused multiply-adds would make results depend on the optimisation level.
  target_compile_options(csim_${name} PUBLIC -ffp-contract=off PRIVATE ${CSIM_TUNING_FLAGS})
  # A model then carries only the functions that it uses.
  target_compile_options(csim_${name} PRIVATE -ffunction-sections -fdata-sections)
  target_link_libraries(csim_${name} PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
  set_target_properties(csim_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
endfunction()

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/*.cpp)
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS src/model/*.cpp)
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/library/*.cpp)
list(REMOVE_ITEM runtime_sources ${model_sources} ${library_sources})

# csim::runtime is the core and its layers, and has no global state.
csim_add_runtime_library(runtime ${runtime_sources})
find_package(Boost 1.74 REQUIRED)
find_package(Threads REQUIRED)
target_link_libraries(csim_runtime
  PRIVATE $<BUILD_INTERFACE:Boost::headers> Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(csim_runtime SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/third_party)
# Rates are stored one by one, and loading two of them at once would wait for the cache.
set_source_files_properties(src/continuous/dopri5.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)

if(NOT CSIM_BUILD_COMPILER AND NOT CSIM_BUILD_TESTS)
  return()
endif()

# csim::model is the rest of a compiled model: its one simulation, its command line and its runs.
csim_add_runtime_library(model ${model_sources})
include(${PROJECT_SOURCE_DIR}/cmake/page.cmake)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
target_link_libraries(csim_model PUBLIC csim::runtime
  PRIVATE $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# csim::library starts a model that `csimc --library` has built, in place of the command line.
csim_add_runtime_library(library ${library_sources})
target_link_libraries(csim_library PUBLIC csim::model)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(mpi)
endif()
