# The parser is generated at build time. It works with ANTLR 4.7 to 4.13.
find_program(ANTLR4_PROGRAM antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY antlr4-runtime REQUIRED)

set(grammars ${PROJECT_SOURCE_DIR}/grammar/CSimLexer.g4 ${PROJECT_SOURCE_DIR}/grammar/CSimParser.g4)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/CSimLexer.cpp ${generated}/CSimLexer.h
         ${generated}/CSimParser.cpp ${generated}/CSimParser.h
  COMMAND ${ANTLR4_PROGRAM} -Dlanguage=Cpp -Werror -no-listener -no-visitor -package grammar
          -o ${generated} CSimLexer.g4 CSimParser.g4
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/grammar
  DEPENDS ${grammars}
  COMMENT "Generating the lexer and the parser")
# clang rejects this header of ANTLR 4.9, which no parser needs, so a copy of the list leaves it out.
file(READ ${ANTLR4_INCLUDE_DIR}/antlr4-runtime.h antlr_headers)
string(REPLACE "#include \"misc/InterpreterDataReader.h\"" "" antlr_headers "${antlr_headers}")
file(CONFIGURE OUTPUT ${generated}/antlr4-runtime.h CONTENT "${antlr_headers}" @ONLY)
add_library(csimc_grammar STATIC ${generated}/CSimLexer.cpp ${generated}/CSimParser.cpp)
target_include_directories(csimc_grammar SYSTEM PUBLIC ${generated} ${ANTLR4_INCLUDE_DIR})
# ANTLR 4.7 writes u8"" literals where std::string is expected.
target_compile_options(csimc_grammar PRIVATE -w -fno-char8_t)
target_link_libraries(csimc_grammar PUBLIC ${ANTLR4_LIBRARY})

# The stages, as a library for csimc and for fuzzers.
file(GLOB stages CONFIGURE_DEPENDS
     source/*.cpp diagnostics/*.cpp syntax/*.cpp check/*.cpp lower/*.cpp emit/*.cpp
     diagram/*.cpp)
add_library(csimc_stages STATIC ${stages})
target_include_directories(csimc_stages PUBLIC . PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
target_link_libraries(csimc_stages PUBLIC csimc_toolchain fmt::fmt PRIVATE csimc_grammar csim::runtime)
# The stages take a small share of a model's compile time, and build much faster this way.
target_compile_options(csimc_stages PRIVATE $<$<CONFIG:Release>:-O1>)

find_package(CLI11 REQUIRED)
file(GLOB driver CONFIGURE_DEPENDS driver/*.cpp)
add_executable(csimc ${driver})
target_compile_options(csimc PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(csimc PRIVATE CSIM_VERSION="${PROJECT_VERSION}")
target_link_libraries(csimc PRIVATE csimc_stages CLI11::CLI11)
add_dependencies(csimc csim_runtime csim_model)
