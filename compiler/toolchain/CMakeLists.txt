file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(csimc_toolchain STATIC ${sources})
target_include_directories(csimc_toolchain PUBLIC ..)
target_link_libraries(csimc_toolchain PRIVATE fmt::fmt)
add_dependencies(csimc_toolchain csim_prelude)

list(JOIN CSIM_MODEL_FLAGS " " model_flags)
set_property(SOURCE cxx.cpp PROPERTY COMPILE_DEFINITIONS "CSIM_MODEL_FLAGS=\"${model_flags}\""
             CSIM_OLDEST_GNU=${oldest_GNU} CSIM_OLDEST_CLANG=${oldest_Clang})

# csimc finds the runtime beside itself, so the build folder has the layout of an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include/csim ${PROJECT_BINARY_DIR}/include/csim
     SYMBOLIC)
