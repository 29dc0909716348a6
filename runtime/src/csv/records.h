#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "csv/lines.h"

namespace csim::csv {

// The separator of a file with one column.
inline constexpr char kNoSeparator = '\0';

// Cuts a file into records: lines, or several where a quoted cell holds line breaks.
class Records {
 public:
  explicit Records(const std::string& path) : lines_(path) {}

  // The next record, which the caller may change until the next call; null at the end.
  char* next();
  // Where that record begins.
  long line() const { return line_; }

 private:
  Lines lines_;
  std::string joined_;
  long line_ = 0;
};

// Cuts `record` in place into cells, without their quotes and outer spaces.
// False if a quote is not closed.
bool split(char* record, char separator, std::vector<std::string_view>& cells);

}  // namespace csim::csv
