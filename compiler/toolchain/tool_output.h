#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "toolchain/message.h"

// Turns what g++, clang and the linker print into short messages that point into the model.
namespace csimc::toolchain {

// Folders whose files the modeller did not write, beside the system's: the runtime's headers and
// the generated code.
using ForeignFolders = std::vector<std::string>;

// If the compiler `failed`, the result has at least one error.
std::vector<Message> read_compiler_output(std::string_view output, bool failed,
                                          const ForeignFolders& foreign);
// For a link that has failed. The result has at least one error.
std::vector<Message> read_linker_output(std::string_view output, const ForeignFolders& foreign);

}  // namespace csimc::toolchain
