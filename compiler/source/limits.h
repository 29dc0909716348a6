#pragma once

#include <cstddef>

namespace csimc {

// Bytes in all files of a model together, and again after its macros are expanded.
inline constexpr std::size_t kMaxSourceSize = std::size_t{4} << 20;
// Bytes that the model's own macros are replaced by, at all levels together.
inline constexpr std::size_t kMaxMacroText = std::size_t{32} << 20;
// What the C++ preprocessor may write, headers included, and use up.
inline constexpr std::size_t kMaxPreprocessedSize = std::size_t{256} << 20;
inline constexpr std::size_t kMaxPreprocessorMemory = std::size_t{1024} << 20;
inline constexpr int kMaxPreprocessorSeconds = 20;
// Model files that include one another.
inline constexpr int kMaxIncludeDepth = 64;
// Brackets inside one another, and likewise statements; each `else if` is one level.
inline constexpr int kMaxNesting = 1000;
// Phases, waits and calls of routines in one process or routine: what a ProcessState can count.
inline constexpr std::size_t kMaxStates = 65535;
// What Process::dispatch_index can tell apart.
inline constexpr std::size_t kMaxProcessTypes = 65535;

}  // namespace csimc
