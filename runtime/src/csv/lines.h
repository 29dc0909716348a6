#pragma once

#include <cstdio>
#include <memory>
#include <span>
#include <string>

namespace csim::csv {

inline constexpr std::size_t kLongestRecord = 1 << 20;  // bytes

// Fails with `name` and "path:line: message".
[[noreturn]] void fail_at(const char* name, const std::string& path, long line,
                          const std::string& message);

// The lines of a file, whichever kind of line end it has, and without a byte order mark.
class Lines {
 public:
  explicit Lines(const std::string& path);

  // The caller may change the line, and the byte behind it, until the next call. Its data() is null
  // at the end of the file.
  std::span<char> next();
  // Of the last line given.
  long number() const { return number_; }
  const std::string& path() const { return path_; }

 private:
  bool read_more();
  char* unify_line_ends(char* begin, char* end);
  [[noreturn]] void refuse(const std::string& cause) const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string buffer_;
  std::size_t used_ = 0;
  long number_ = 0;
  bool after_return_ = false;
};

}  // namespace csim::csv
