# csim::runtime is the core and its layers, and has no global state.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER runtime_sources EXCLUDE REGEX "^${CMAKE_CURRENT_SOURCE_DIR}/src/model/")
add_library(csim_runtime STATIC ${runtime_sources})
add_library(csim::runtime ALIAS csim_runtime)
target_include_directories(csim_runtime
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_compile_features(csim_runtime PUBLIC cxx_std_20)
# Fused multiply-adds would make results depend on the optimisation level.
target_compile_options(csim_runtime PUBLIC -ffp-contract=off)
target_link_libraries(csim_runtime PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
set_target_properties(csim_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON)
