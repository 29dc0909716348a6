#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace io {
class LineReader;
}

namespace csim::csv {

// The separator of a file with one column.
inline constexpr char kNoSeparator = '\0';
inline constexpr std::size_t kLongestRecord = 1 << 20;  // bytes

// Fails with `name` and "path:line: message".
[[noreturn]] void fail_at(const char* name, const std::string& path, long line,
                          const std::string& message);

// Cuts a file into records: lines, or several where a quoted cell holds line breaks.
class Records {
 public:
  explicit Records(const std::string& path);
  ~Records();

  // The next record, which the caller may change until the next call; null at the end.
  char* next();
  // Where that record begins.
  long line() const { return line_; }

 private:
  char* next_line();

  std::string path_;
  std::unique_ptr<io::LineReader> lines_;
  std::string joined_;
  long line_ = 0;
};

// Cuts `record` in place into cells, without their quotes and outer spaces.
// False if a quote is not closed.
bool split(char* record, char separator, std::vector<std::string_view>& cells);

}  // namespace csim::csv
