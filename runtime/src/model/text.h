#pragma once

// Numbers and texts for people, shells, spreadsheets and terminals. Nothing depends on the locale.

#include <string>
#include <string_view>
#include <vector>

namespace csim::model {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
std::string in_quotes(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string> split(std::string_view text, char separator);
// "1 run", "2 runs"
std::string counted(size_t count, std::string_view noun);

// The shortest digits that read back as the same number, with an exponent only at extremes.
void append_exact(std::string& text, double number);
std::string exact_text(double number);
// For tables: at least `digits` significant digits, and "-" for NaN.
std::string rounded_text(double number, int digits);

// One word of a POSIX shell.
std::string shell_word(std::string_view text);

// NaN is an empty cell.
void append_csv_number(std::string& row, double number);
// Text that a spreadsheet would run as a formula gets an apostrophe in front.
void append_csv_text(std::string& row, std::string_view text);
// With its line end. A repeated name gets ".1", ".2"..., as pandas would name it.
std::string csv_header(const std::vector<std::string>& names);

// The first row holds the headings. The first column is set left, the others right. A first cell
// that would push its row past 80 columns gets a line of its own.
using TableRow = std::vector<std::string>;
std::string table_text(const std::vector<TableRow>& rows);

}  // namespace csim::model
