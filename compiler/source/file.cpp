#include "source/file.h"

#include <algorithm>
#include <utility>

namespace csimc {

SourceFile::SourceFile(std::string path, std::string text)
    : path_(std::move(path)), text_(std::move(text)), line_starts_{0} {
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(i + 1);
  }
}

std::string_view SourceFile::line(int number) const {
  const auto index = static_cast<std::size_t>(number);
  if (number < 1 || index > line_starts_.size()) return {};
  const std::size_t begin = line_starts_[index - 1];
  const std::size_t end = index < line_starts_.size() ? line_starts_[index] - 1 : text_.size();
  return std::string_view(text_).substr(begin, end - begin);
}

int SourceFile::line_at(std::size_t offset) const {
  return static_cast<int>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

}  // namespace csimc
