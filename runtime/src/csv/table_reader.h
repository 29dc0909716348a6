#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "csv/records.h"

namespace csim::csv {

// The header must be among this many first rows that are not empty.
inline constexpr std::size_t kHeaderSearchRows = 100;

// Whether two column names are equal but for letter case, spaces and underscores.
bool is_same_name(std::string_view a, std::string_view b);

// Reads a table as spreadsheets save it, row by row. Each fault is a csim::Error with file and
// line.
class TableReader {
 public:
  // The header is the first row that has one of the `known` names.
  TableReader(const std::string& path, std::span<const std::string> known);

  // As written, so some may be empty.
  const std::vector<std::string>& header() const { return header_; }
  // The one column of this name. Its exact spelling wins over another.
  std::size_t column(std::string_view name) const;

  // Moves to the next row that is not empty. Read on until it is false: only then is it known
  // whether the numbers were unambiguous, and the last row no total.
  bool next_row();
  // Of the current row, or at first of the header.
  long line() const { return line_; }
  // Empty where a row ends early.
  std::string_view text(std::size_t column) const {
    return column < cells_.size() ? cells_[column] : std::string_view();
  }
  // Refuses a row that ends before this column.
  void require_cell(std::size_t column) const;
  double number(std::size_t column);

 private:
  struct Record {
    std::string text;
    long line;
  };
  struct Total {
    long row;
    long line;
    std::string label;
  };
  // The first number with a decimal mark in a column.
  struct Marked {
    char mark = '\0';
    long line = 0;
    std::string text;
    bool may_be_thousands = true;  // it, and all those after it
  };

  void find_header(std::span<const std::string> known);
  [[noreturn]] void refuse_header(std::span<const std::string> known) const;
  char* next_record();
  void note_mark(std::size_t column, char mark);
  void refuse_total() const;
  void refuse_ambiguous_numbers() const;
  [[noreturn]] void refuse_cell(long line, std::size_t column, std::string_view cell,
                                const std::string& complaint) const;

  std::string path_;
  Records records_;
  std::deque<Record> read_ahead_;
  std::string current_;
  char separator_ = kNoSeparator;
  std::vector<std::string> header_;
  long header_line_ = 0;
  long line_ = 0;
  long rows_ = 0;
  std::optional<Total> first_total_;  // of the rows that begin with a word such as "Total"
  std::vector<std::string_view> cells_;
  std::vector<Marked> marked_;
  bool has_decimal_commas_ = false;  // in any column
};

}  // namespace csim::csv
