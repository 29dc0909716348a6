#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "toolchain/toolchain.h"

namespace csimc::toolchain {

// The C++ that a host program sees of a model's library: NAME::Parameters and NAME::run.
class LibrarySource {
 public:
  // NAME comes from `archive`, libNAME.a. Fails if a header of someone else's is in the way.
  LibrarySource(const std::filesystem::path& archive, std::vector<LibraryParameter> parameters);

  const std::string& name() const { return name_; }
  const std::filesystem::path& header_path() const { return header_path_; }

  std::string header() const;
  // Defines NAME::run behind header(), with the bytes of `image` built in.
  std::string definition(const std::filesystem::path& image) const;

 private:
  std::string name_;
  std::filesystem::path header_path_;
  std::vector<LibraryParameter> parameters_;
};

}  // namespace csimc::toolchain
