#include "toolchain/explosion.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "source/limits.h"
#include "toolchain/files.h"
#include "toolchain/message.h"

namespace csimc::toolchain {
namespace {

// A macro expands into one line, and no line that is longer than a whole model can be of use. This
// ends most explosions long before the caps do, which must leave room for large headers.
bool ends_in_endless_line(const fs::directory_entry& entry) {
  std::error_code error;
  const std::uintmax_t size = entry.file_size(error);
  if (error || size <= kMaxSourceSize) return false;
  std::ifstream file(entry.path(), std::ios::binary);
  file.seekg(static_cast<std::streamoff>(size - kMaxSourceSize - 1));
  file.ignore(kMaxSourceSize + 1, '\n');
  return static_cast<std::size_t>(file.gcount()) > kMaxSourceSize;
}

}  // namespace

Bounds preprocessor_bounds(const fs::path& folder) {
  // clang writes under a temporary name. Our own input has lines of any length.
  const auto is_overdue = [folder] {
    const fs::directory_iterator files(folder);
    return std::any_of(begin(files), end(files), [](const fs::directory_entry& entry) {
      return entry.path().extension() != ".cpp" && ends_in_endless_line(entry);
    });
  };
  return {{{RLIMIT_FSIZE, kMaxPreprocessedSize},
           {RLIMIT_DATA, kMaxPreprocessorMemory},
           {RLIMIT_CPU, kMaxPreprocessorSeconds},
           {RLIMIT_CORE, 0}},
          is_overdue};
}

void refuse_explosion(const Finished& finished, const std::string& model) {
  if (finished.ok) return;
  const auto refuse = [&](const std::string& excess) {
    throw Failure{
        {.name = "source-too-large", .text = "the model's macros " + excess, .file = model}};
  };
  // The compiler's driver may outlive the program that was stopped, and then says why in words.
  const auto says = [&](const char* phrase) { return finished.output.contains(phrase); };
  if (finished.was_overdue) refuse(fmt::format("expand to more than {} bytes", kMaxSourceSize));
  if (finished.signal == SIGXFSZ || says("File size limit exceeded") || says("File too large")) {
    refuse(fmt::format("and headers expand to more than {} MiB", kMaxPreprocessedSize >> 20));
  }
  if (finished.signal == SIGXCPU || says("CPU time limit exceeded")) {
    refuse(fmt::format("take more than {} seconds to expand", kMaxPreprocessorSeconds));
  }
  if (says("virtual memory exhausted") || says("out of memory allocating") ||
      says("ERROR: out of memory")) {
    refuse(fmt::format("need more than {} MiB of memory, or more than is free, to expand",
                       kMaxPreprocessorMemory >> 20));
  }
}

}  // namespace csimc::toolchain
