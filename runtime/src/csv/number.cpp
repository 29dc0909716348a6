#include "csv/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace csim::csv {
namespace {

// Removes the sign, and says if it was a minus.
bool take_sign(std::string_view& text) {
  constexpr std::string_view kTypographicMinus = "\xE2\x88\x92";
  if (text.starts_with(kTypographicMinus)) {
    text.remove_prefix(kTypographicMinus.size());
    return true;
  }
  const bool is_minus = text.starts_with('-');
  if (is_minus || text.starts_with('+')) text.remove_prefix(1);
  return is_minus;
}

bool is_digit(char letter) { return '0' <= letter && letter <= '9'; }

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
  const bool is_negative = take_sign(text);
  if (text.starts_with('-')) return {};
  const auto* after_digits = std::ranges::find_if_not(text, is_digit);
  const char next = after_digits == text.end() ? '\0' : *after_digits;
  std::string with_point;
  if (next == ',') {
    with_point = text;
    with_point[after_digits - text.begin()] = '.';
    text = with_point;
  }
  double size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(size)) return {};
  return Number{is_negative ? -size : size, next == '.' || next == ',' ? next : '\0'};
}

bool may_be_thousands(std::string_view text, char mark) {
  take_sign(text);
  const std::size_t before = text.find(mark);
  return 1 <= before && before <= 3 && text.front() != '0' && text.size() == before + 4 &&
         std::ranges::all_of(text.substr(before + 1), is_digit);
}

}  // namespace csim::csv
