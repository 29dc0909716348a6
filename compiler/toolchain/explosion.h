#pragma once

// A few lines of macros can expand without end: in output, in memory, or only in time.

#include <filesystem>
#include <string>

#include "toolchain/subprocess.h"

namespace csimc::toolchain {

// For a preprocessor that writes its output into `folder`.
Bounds preprocessor_bounds(const std::filesystem::path& folder);

// Fails if those bounds have stopped it.
void refuse_explosion(const Finished& finished, const std::string& model);

}  // namespace csimc::toolchain
