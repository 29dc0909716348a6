#pragma once

#include <optional>
#include <string_view>

namespace csim::csv {

struct Number {
  double value;
  char mark;  // the decimal mark: '.', ',' or '\0' for none
};

// A finite number with a decimal point or comma, or nothing.
std::optional<Number> parse_number(std::string_view text);

// Whether the mark in a number could as well set off thousands, as in 1,234.
bool may_be_thousands(std::string_view text, char mark);

}  // namespace csim::csv
