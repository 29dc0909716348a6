#pragma once

#include <string>

namespace csimc::toolchain {

// Replaces the names of the runtime and of generated code in a compiler's message by those that
// the modeller wrote.
std::string in_modellers_words(std::string text);

}  // namespace csimc::toolchain
