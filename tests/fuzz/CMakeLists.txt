# Each harness is built with just the sources that it reaches, some of which it replaces. Without
# CSIM_FUZZ it is only compiled, so that it keeps up with them.
set(compiler ${PROJECT_SOURCE_DIR}/compiler)
set(runtime ${PROJECT_SOURCE_DIR}/runtime/src)

function(add_harness name)
  if(CSIM_FUZZ)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_executable(fuzz_${name} ${name}.cpp ${sources})
    set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
    target_compile_options(fuzz_${name} PRIVATE ${flags} -O1 -g1 -D_GLIBCXX_ASSERTIONS)
    target_link_options(fuzz_${name} PRIVATE ${flags})
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
    target_compile_options(fuzz_${name} PRIVATE -O0)
  endif()
  target_include_directories(fuzz_${name} PRIVATE ${compiler} ${runtime} ${runtime}/../include)
  target_include_directories(fuzz_${name} SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/third_party)
  target_link_libraries(fuzz_${name} PRIVATE fmt::fmt)
endfunction()

add_harness(csv ${runtime}/csv/*.cpp ${runtime}/core/error.cpp)
add_harness(diagram ${compiler}/diagram/read.cpp ${compiler}/diagram/to_model.cpp
            ${compiler}/source/directives.cpp)
add_harness(journal ${runtime}/model/driver/journal.cpp ${runtime}/model/driver/outcome.cpp
            ${runtime}/system/files.cpp ${runtime}/model/records.cpp
            ${runtime}/model/text.cpp ${runtime}/core/error.cpp)
set(stages source diagnostics syntax check lower emit)
list(TRANSFORM stages REPLACE ".+" "${compiler}/\\0/*.cpp")
add_harness(source ${CMAKE_CURRENT_SOURCE_DIR}/mutate_source.cpp ${stages} ${compiler}/toolchain/files.cpp ${compiler}/toolchain/message.cpp)
if(CSIM_FUZZ)
  target_link_libraries(fuzz_source PRIVATE csimc_grammar)
endif()
