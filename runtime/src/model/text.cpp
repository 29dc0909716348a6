#include "model/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "text/utf8.h"

namespace csim::model {
namespace {

using text::width_of;

constexpr size_t kTerminalWidth = 80;
constexpr size_t kColumnGap = 2;
constexpr double kLargestPlainNumber = 1e16;

template <class... Format>
void append_number(std::string& text, double number, Format... format) {
  std::array<char, 40> digits;
  const char* end = std::to_chars(digits.begin(), digits.end(), number, format...).ptr;
  text.append(digits.data(), end - digits.data());
}

std::vector<size_t> column_widths(const std::vector<TableRow>& rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const TableRow& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  size_t room = kTerminalWidth;
  for (size_t i = 1; i < widths.size(); ++i) room -= std::min(room, kColumnGap + widths[i]);
  widths[0] = std::min(widths[0], room);
  return widths;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string in_quotes(std::string_view text) { return "'" + std::string(text) + "'"; }

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::string counted(size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

void append_exact(std::string& text, double number) {
  const double size = std::fabs(number);
  if (size >= 1e-4 && size < kLargestPlainNumber) {
    append_number(text, number, std::chars_format::fixed);
  } else {
    append_number(text, number);
  }
}

std::string exact_text(double number) {
  std::string text;
  append_exact(text, number);
  return text;
}

std::string rounded_text(double number, int digits) {
  if (std::isnan(number)) return "-";
  std::string text;
  const double size = std::fabs(number);
  if (size >= std::pow(10.0, digits - 1) && size < 1e12) {
    append_exact(text, std::round(number));
  } else {
    append_number(text, number, std::chars_format::general, digits);
  }
  return text;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!text.empty() && text.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(text);
  }
  return in_quotes(joined(split(text, '\''), R"('\'')"));
}

void append_csv_number(std::string& row, double number) {
  if (!std::isnan(number)) append_exact(row, number);
}

void append_csv_text(std::string& row, std::string_view text) {
  const auto is_special = [](char letter) {
    return letter == ',' || letter == '"' || letter == ';' || (letter >= 0 && letter < ' ');
  };
  const bool is_formula = !text.empty() && std::string_view("=+-@\t\r").contains(text.front());
  if (!is_formula && std::none_of(text.begin(), text.end(), is_special)) {
    row += text;
    return;
  }
  row += is_formula ? "\"'" : "\"";
  row += joined(split(text, '"'), "\"\"");
  row += '"';
}

std::string csv_header(const std::vector<std::string>& names) {
  std::set<std::string> taken;
  std::string header;
  for (const std::string& name : names) {
    if (!taken.empty()) header += ',';
    std::string unique = name;
    for (int n = 1; !taken.insert(unique).second; ++n) unique = name + "." + std::to_string(n);
    append_csv_text(header, unique);
  }
  return header + "\n";
}

std::string table_text(const std::vector<TableRow>& rows) {
  const std::vector<size_t> widths = column_widths(rows);
  std::string text;
  for (const TableRow& row : rows) {
    text += row[0];
    size_t used = width_of(row[0]);
    if (used > widths[0] && row.size() > 1) {
      text += '\n';
      used = 0;
    }
    size_t column_end = widths[0];
    for (size_t i = 1; i < row.size(); ++i) {
      column_end += kColumnGap + widths[i];
      if (row[i].empty()) continue;
      text.append(column_end - used - width_of(row[i]), ' ').append(row[i]);
      used = column_end;
    }
    text += '\n';
  }
  return text;
}

}  // namespace csim::model
