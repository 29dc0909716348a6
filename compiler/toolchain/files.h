#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace csimc::toolchain {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);
void write_file(const fs::path& path, std::string_view bytes);

// A private folder for temporary files, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

// An output that is written under a temporary name beside its own, and renamed once it is whole.
// A symbolic link stays, and the file behind it is replaced.
class PendingOutput {
 public:
  // Fails at once if `target` cannot or must not be written.
  PendingOutput(fs::path target, const std::vector<std::string>& inputs);
  PendingOutput(const PendingOutput&) = delete;
  PendingOutput& operator=(const PendingOutput&) = delete;
  ~PendingOutput();

  const fs::path& target() const { return target_; }
  // Takes over the contents and permissions of `file`.
  void fill(const fs::path& file);
  void write(std::string_view text);
  // `inputs` is asked for again, since compiling finds more of them.
  void commit(const std::vector<std::string>& inputs);

 private:
  void refuse_inputs(const std::vector<std::string>& inputs) const;
  [[noreturn]] void refuse(const std::string& reason) const;

  fs::path target_;
  fs::path temporary_;
};

}  // namespace csimc::toolchain
