#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace csimc {

// One file of a model, as bytes.
class SourceFile {
 public:
  SourceFile(std::string path, std::string text);

  const std::string& path() const { return path_; }
  const std::string& text() const { return text_; }
  // Counts from 1, and leaves the line's end out. Empty if there is no such line.
  std::string_view line(int number) const;
  int line_at(std::size_t offset) const;

 private:
  std::string path_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
};

// Lines and columns count from 1, columns in bytes. Line 0 stands for the whole file.
struct Location {
  const SourceFile* file = nullptr;
  int line = 0;
  int column = 0;

  bool operator==(const Location&) const = default;
};

}  // namespace csimc
