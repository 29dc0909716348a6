# Precompiles the runtime's headers, which are most of what compiling a small model costs.
#
# csimc passes `-include lib/csim/prelude.h` to g++, which takes prelude.h.gch in its place only if
# it made that file itself, with matching flags and macros. prelude.h is empty, so in every other
# case a model is compiled from the headers that it names, at no extra cost.
set(prelude ${PROJECT_BINARY_DIR}/lib/csim/prelude.h)
file(CONFIGURE OUTPUT ${prelude} CONTENT "// Empty: it stands in when prelude.h.gch does not fit.\n")
add_custom_target(csim_prelude)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(include ${PROJECT_BINARY_DIR}/include)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/include/*.h)
  set(lines "#include <cmath>\n#include <cstdio>\n#include <cstdlib>\n")
  foreach(header IN LISTS headers)
    cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/include)
    string(APPEND lines "#include <${header}>\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/runtime-headers.h CONTENT "${lines}")
  add_custom_command(
    OUTPUT ${prelude}.gch
    COMMAND ${CMAKE_CXX_COMPILER} ${CSIM_MODEL_FLAGS} -O2 -I ${include}
            -x c++-header ${PROJECT_BINARY_DIR}/runtime-headers.h -o ${prelude}.gch
    DEPENDS ${headers} ${PROJECT_BINARY_DIR}/runtime-headers.h
    COMMENT "Precompiling the runtime's headers"
    VERBATIM)
  target_sources(csim_prelude PRIVATE ${prelude}.gch)
endif()
