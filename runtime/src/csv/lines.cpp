#include "csv/lines.h"

#include <cerrno>
#include <cstring>
#include <string_view>
#include <system_error>
#include <utility>

#include "csim/error.h"

namespace csim::csv {

void fail_at(const char* name, const std::string& path, long line, const std::string& message) {
  fail(name, path + ':' + std::to_string(line) + ": " + message);
}

Lines::Lines(const std::string& path)
    : path_(path), file_(std::fopen(path.c_str(), "rb"), std::fclose) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (!file_) refuse(std::generic_category().message(errno));
  if (read_more() && buffer_.starts_with(kByteOrderMark)) used_ = kByteOrderMark.size();
}

std::span<char> Lines::next() {
  std::size_t end = 0;
  while ((end = buffer_.find('\n', used_)) == std::string::npos &&
         buffer_.size() - used_ <= kLongestRecord) {
    if (read_more()) continue;
    if (buffer_.empty()) return {};
    buffer_ += '\n';
  }
  ++number_;
  if (end - used_ > kLongestRecord) {
    fail_at("csv-row", path_, number_, "the line is longer than 1 MiB");
  }
  const std::span line(&buffer_[used_], end - used_);
  used_ = end + 1;
  return line;
}

// Drops what has been used, and returns false at the end of the file.
bool Lines::read_more() {
  constexpr std::size_t kBlockBytes = 1 << 16;
  buffer_.erase(0, std::exchange(used_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + kBlockBytes);
  char* const block = &buffer_[kept];
  const std::size_t count = std::fread(block, 1, kBlockBytes, file_.get());
  if (std::ferror(file_.get()) != 0) refuse(std::generic_category().message(errno));
  if (std::memchr(block, '\0', count) != nullptr) {
    refuse("it is UTF-16 or not text at all; save it as \"CSV UTF-8\"");
  }
  buffer_.resize(unify_line_ends(block, block + count) - buffer_.data());
  return count > 0;
}

char* Lines::unify_line_ends(char* begin, char* end) {
  if (!after_return_ && std::memchr(begin, '\r', end - begin) == nullptr) return end;
  char* out = begin;
  bool after_return = after_return_;
  for (const char letter : std::string_view(begin, end)) {
    if (letter != '\n' || !after_return) *out++ = letter == '\r' ? '\n' : letter;
    after_return = letter == '\r';
  }
  after_return_ = after_return;
  return out;
}

void Lines::refuse(const std::string& cause) const {
  fail("csv-file", "cannot read '" + path_ + "': " + cause);
}

}  // namespace csim::csv
