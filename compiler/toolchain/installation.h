#pragma once

#include <filesystem>

namespace csimc::toolchain {

// Where the runtime is. A build folder and an installed prefix have the same layout.
struct Installation {
  std::filesystem::path include;  // holds csim/*.h
  std::filesystem::path lib;      // holds libcsim_*.a and csim/prelude.h
};

// Looks beside the running program, so that a prefix can be moved.
Installation find_installation();

}  // namespace csimc::toolchain
