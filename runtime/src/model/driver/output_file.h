#pragma once

// A file that is replaced as a whole or not at all.
//
// Text gathers in a nameless spool file beside the target, so that a killed program leaves nothing
// behind. commit() copies it to a hidden file, syncs that, and renames it over the target. A pipe,
// a device, and the file behind standard output or error cannot be replaced, and are written to.

#include <string>
#include <string_view>

#include "system/files.h"

namespace csim::model {

inline constexpr std::string_view kStandardOutputPath = "-";

// Keeps standard output for the file "-", and sends all else written there to standard error.
void reserve_standard_output();

class OutputFile {
 public:
  // Throws at once if the file cannot be written.
  explicit OutputFile(std::string path);

  const std::string& path() const { return path_; }
  // Absolute, and with links followed.
  const std::string& target() const { return target_; }
  // False for what is written to in place.
  bool replaces() const { return replaceable_; }
  void append(std::string_view text);
  void commit();

 private:
  std::pair<Descriptor, std::string> create_hidden_file() const;
  void spill();
  void copy_to(const Descriptor& file) const;
  void replace_target() const;

  std::string path_;
  std::string target_;
  bool replaceable_ = false;
  int stream_ = -1;  // the open descriptor that it goes to, if any
  Descriptor spool_;
  std::string buffer_;  // follows what is in the spool
};

}  // namespace csim::model
