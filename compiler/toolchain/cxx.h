#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "toolchain/files.h"
#include "toolchain/installation.h"
#include "toolchain/library_source.h"
#include "toolchain/subprocess.h"
#include "toolchain/toolchain.h"

namespace csimc::toolchain {

// The C++ compiler, for the length of one call of the toolchain. Each step adds its diagnostics to
// `messages` and the files that it read to `inputs`, and throws a Failure if it fails.
class Cxx {
 public:
  Cxx(const Options& options, std::vector<std::string>& inputs, std::vector<Message>& messages);

  std::string preprocess(std::string_view text);
  void check(std::string_view code);

  // These return a file that is removed when the Cxx goes.
  fs::path build_object(std::string_view code, const Command& flags);
  fs::path build_executable(std::string_view code);
  // The shared object of which each run of a library loads a private copy.
  fs::path build_image(std::string_view code);
  fs::path build_archive(const LibrarySource& source, const fs::path& image);

 private:
  Command base_command() const;
  Command compile_command() const;
  Command generated_code_command(std::string_view code) const;
  Command compile_all(std::string_view code, const Command& flags);
  fs::path compile_and_link(std::string_view code, const Command& compile_flags,
                            const Command& link_flags);
  void translate(Command command, const Bounds& bounds = {});
  Finished run(const Command& arguments, const Bounds& bounds = {}) const;
  fs::path scratch(const std::string& name) const { return scratch_.path() / name; }

  const Options& options_;
  std::vector<std::string>& inputs_;
  std::vector<Message>& messages_;
  Installation installation_ = find_installation();
  Launcher launcher_;
  ScratchFolder scratch_;
  Command program_;
  bool is_clang_ = false;
};

}  // namespace csimc::toolchain
