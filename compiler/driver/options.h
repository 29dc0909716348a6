#pragma once

#include <string>
#include <variant>
#include <vector>

#include "toolchain/toolchain.h"

namespace csimc {

inline constexpr int kExitModelError = 1;
inline constexpr int kExitUsage = 2;

struct Options {
  toolchain::Options tools;
  std::string output;  // empty for the default
  std::string emit;
  bool check = false;
  bool run = false;
  bool object = false;
  bool library = false;
  std::vector<std::string> run_arguments;
};

// Or the exit status, once the help or an error has been printed.
std::variant<Options, int> read_command_line(int argc, char** argv);

}  // namespace csimc
