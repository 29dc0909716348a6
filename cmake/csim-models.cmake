# csim_add_model(name file [SOURCES more.cpp...] [OPTIONS -DX -Idir...])
#   The library target `name`, with the header name.h and the function name::run.
# csim_add_executable(name file [SOURCES more.cpp...] [OPTIONS -DX -Idir...])
#   The executable target `name`.
# Both rebuild when the model or a file that it includes changes. OPTIONS go to csimc.
include_guard(GLOBAL)
cmake_policy(VERSION 4.4)

# Runs csimc on `file` with the remaining arguments. The first of `outputs` is what -o names.
function(_csim_compile name file outputs)
  if(NOT TARGET csim::csimc)
    message(FATAL_ERROR "Compiling ${file} needs csimc: build C-SIM with CSIM_BUILD_COMPILER=ON")
  endif()
  cmake_path(ABSOLUTE_PATH file)
  list(GET outputs 0 output)
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND ${CMAKE_COMMAND} -E env CXX=${CMAKE_CXX_COMPILER} AR=${CMAKE_AR}
            $<TARGET_FILE:csim::csimc> ${file} -o ${output} --depfile ${output}.d ${ARGN}
    DEPENDS ${file} csim::csimc csim::runtime csim::model csim::library
    DEPFILE ${output}.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling the model ${name}"
    VERBATIM)
endfunction()

function(_csim_refuse_arguments function)
  if(ARGN)
    message(FATAL_ERROR "${function}: expected SOURCES or OPTIONS before: ${ARGN}")
  endif()
endfunction()

function(csim_add_model name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OPTIONS")
  _csim_refuse_arguments(csim_add_model ${arg_UNPARSED_ARGUMENTS})
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/csim-models/${name})
  set(outputs ${folder}/lib${name}.a ${folder}/${name}.h)
  _csim_compile(${name} ${file} "${outputs}" --library ${arg_SOURCES} ${arg_OPTIONS})
  add_library(${name} INTERFACE ${outputs})
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} INTERFACE ${folder}/lib${name}.a csim::runtime)
endfunction()

function(csim_add_executable name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;OPTIONS")
  _csim_refuse_arguments(csim_add_executable ${arg_UNPARSED_ARGUMENTS})
  set(object ${CMAKE_CURRENT_BINARY_DIR}/csim-models/${name}/${name}.o)
  _csim_compile(${name} ${file} ${object} -c ${arg_OPTIONS})
  add_executable(${name} ${object} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE csim::model)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
