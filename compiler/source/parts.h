#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/directives.h"
#include "source/macro_meter.h"
#include "source/source.h"
#include "toolchain/files.h"

namespace csimc {

// Prepares a model's files for the preprocessor. The classic dialect's directives are blanked, and
// each included part is replaced by a temporary copy that is read only once. Lines keep their
// numbers.
class Parts {
 public:
  Parts(const std::vector<std::string>& folders, SourceFiles& files, Diagnostics& diagnostics)
      : folders_(folders), files_(files), diagnostics_(diagnostics) {}

  std::string prepare(const SourceFile& file, int depth = 0);
  // The part whose copy a line marker of the preprocessor names, if any.
  const SourceFile* part_named_in(std::string_view marker) const;
  bool has_endless_macros() const { return meter_.is_past_limit(); }
  const std::vector<const SourceFile*>& parts() const { return parts_; }

 private:
  std::optional<std::string> replacement(const Directive& directive, const SourceFile& file,
                                         int depth);
  std::filesystem::path find(std::string_view name, const SourceFile& from) const;
  std::string copy_of(const std::filesystem::path& path, int depth);

  const std::vector<std::string>& folders_;
  SourceFiles& files_;
  Diagnostics& diagnostics_;
  std::optional<toolchain::ScratchFolder> scratch_;
  std::map<std::filesystem::path, std::string> copies_;
  std::vector<const SourceFile*> parts_;
  MacroMeter meter_;
  bool is_classic_ = false;  // the macros worked in a program's own headers too
};

}  // namespace csimc
