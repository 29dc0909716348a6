#pragma once

#include <string>
#include <string_view>
#include <vector>

// The one-rule Makefiles in which compilers list the files that they have read.
namespace csimc::toolchain {

std::vector<std::string> read_depfile(std::string_view rule);
// The inputs are listed once each, by their absolute paths.
std::string write_depfile(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace csimc::toolchain
