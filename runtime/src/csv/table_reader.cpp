#include "csv/table_reader.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cwchar>
#include <cwctype>
#include <memory>

#include "csim/error.h"
#include "csv/number.h"
#include "text/nearest_name.h"

namespace csim::csv {
namespace {

using Cells = std::vector<std::string>;

Cells cells_of(std::string record, char separator) {
  std::vector<std::string_view> cells;
  if (!split(record.data(), separator, cells)) return {};
  return {cells.begin(), cells.end()};
}

bool is_blank(const char* record) {
  constexpr std::string_view kFillers = " \t,;\"";
  while (std::ranges::contains(kFillers, *record)) ++record;
  return *record == '\0';
}

// Commas come last, since they also stand in numbers and in names.
char separator_of(const std::string& header, const std::string& next_row) {
  for (const std::string* witness : {&next_row, &header}) {
    for (const char separator : {'\t', ';', ','}) {
      if (cells_of(header, separator).size() > 1 && cells_of(*witness, separator).size() > 1) {
        return separator;
      }
    }
  }
  return kNoSeparator;
}

bool has_any(const Cells& cells, std::span<const std::string> names) {
  return std::ranges::find_first_of(cells, names, is_same_name) != cells.end();
}

bool has_number(const Cells& cells) {
  return std::ranges::any_of(
      cells, [](const std::string& cell) { return parse_number(cell).has_value(); });
}

// A cell for a message: short, and without control characters.
std::string quote(std::string_view cell) {
  constexpr std::size_t kLongest = 60;
  std::string shown(cell.substr(0, kLongest));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  return "'" + shown + (cell.size() > kLongest ? "...'" : "'");
}

std::string quote_all(std::span<const std::string> names) {
  constexpr std::size_t kMost = 20;
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), kMost))) {
    list += (list.empty() ? "" : ", ") + quote(name);
  }
  return names.size() > kMost ? list + ", ..." : list;
}

// In lower case, whatever the program's locale, and without spaces and underscores. Bytes that are
// not UTF-8 stay as they are.
std::wstring folded(std::string_view name) {
  static const std::unique_ptr<std::remove_pointer_t<locale_t>, void (*)(locale_t)> utf8(
      newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), freelocale);
  const locale_t before = uselocale(utf8.get());
  std::wstring lower;
  while (!name.empty()) {
    wchar_t letter = 0;
    std::mbstate_t state{};
    const std::size_t length = std::mbrtowc(&letter, name.data(), name.size(), &state);
    const bool is_valid = 0 < length && length <= name.size();
    lower += is_valid ? static_cast<wchar_t>(std::towlower(letter)) : wchar_t{name.front()};
    name.remove_prefix(is_valid ? length : 1);
  }
  uselocale(before);
  std::erase_if(lower, [](wchar_t letter) { return letter == L' ' || letter == L'_'; });
  return lower;
}

bool is_label_of_total(std::string_view cell) {
  if (cell.empty() || cell.front() < 'A') return false;  // most often a number
  if (cell.ends_with(':')) cell.remove_suffix(1);
  constexpr std::array<std::string_view, 6> kLabels{"total", "totals", "grand total",
                                                    "sum",   "summe",  "gesamt"};
  return std::ranges::any_of(kLabels, [&](std::string_view label) {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): both have that size
    return cell.size() == label.size() && strncasecmp(cell.data(), label.data(), cell.size()) == 0;
  });
}

}  // namespace

bool is_same_name(std::string_view a, std::string_view b) { return folded(a) == folded(b); }

TableReader::TableReader(const std::string& path, std::span<const std::string> known)
    : path_(path), records_(path) {
  while (read_ahead_.size() <= kHeaderSearchRows) {
    const char* record = records_.next();
    if (record == nullptr) break;
    if (!is_blank(record)) read_ahead_.push_back({record, records_.line()});
  }
  if (read_ahead_.empty()) fail("csv-file", "'" + path_ + "' is empty");
  find_header(known);
  marked_.resize(header_.size());
}

void TableReader::find_header(std::span<const std::string> known) {
  std::size_t rows_taken = 0;
  for (std::size_t i = 0; i < std::min(read_ahead_.size(), kHeaderSearchRows); ++i) {
    const std::string& row = read_ahead_[i].text;
    const std::string& next_row = read_ahead_[std::min(i + 1, read_ahead_.size() - 1)].text;
    const char separator =
        has_any(cells_of(row, kNoSeparator), known) ? kNoSeparator : separator_of(row, next_row);
    Cells cells = cells_of(row, separator);
    if (rows_taken > 0 && has_number(cells)) break;
    if (!has_any(cells, known)) continue;
    separator_ = separator;
    header_ = std::move(cells);
    line_ = header_line_ = read_ahead_[i].line;
    rows_taken = i + 1;
    // A name alone in its row may be a title, with the header yet to come.
    if (std::ranges::count(header_, "") + 1 < std::ssize(header_)) break;
  }
  if (rows_taken == 0) refuse_header(known);
  read_ahead_.erase(read_ahead_.begin(), read_ahead_.begin() + static_cast<long>(rows_taken));
}

// Shows the first of the widest rows, which is most likely the header.
void TableReader::refuse_header(std::span<const std::string> known) const {
  Cells widest;
  const char separator = separator_of(read_ahead_.back().text, read_ahead_.back().text);
  for (const Record& record : read_ahead_) {
    Cells cells = cells_of(record.text, separator);
    std::erase(cells, "");
    if (widest.empty() || (cells.size() > widest.size() && !has_number(cells))) {
      widest = std::move(cells);
    }
  }
  fail("csv-header", "'" + path_ + "' has " +
                         (known.size() == 1 ? "no column " : "none of the columns ") +
                         quote_all(known) + "; it has " + quote_all(widest) +
                         (known.size() == 1 ? text::did_you_mean(known.front(), widest) : ""));
}

std::size_t TableReader::column(std::string_view name) const {
  const bool has_exact = std::ranges::contains(header_, name);
  const auto matches = [&](const std::string& each) {
    return has_exact ? each == name : is_same_name(each, name);
  };
  const auto count = std::ranges::count_if(header_, matches);
  if (count != 1) {
    fail_at("csv-header", path_, header_line_,
            std::to_string(count) + " columns are called " + quote(name));
  }
  return static_cast<std::size_t>(std::ranges::find_if(header_, matches) - header_.begin());
}

char* TableReader::next_record() {
  if (read_ahead_.empty()) {
    char* record = records_.next();
    line_ = records_.line();
    return record;
  }
  current_ = std::move(read_ahead_.front().text);
  line_ = read_ahead_.front().line;
  read_ahead_.pop_front();
  return current_.data();
}

bool TableReader::next_row() {
  char* record = next_record();
  while (record != nullptr && is_blank(record)) record = next_record();
  if (record == nullptr) {
    refuse_total();
    refuse_ambiguous_numbers();
    return false;
  }
  if (!split(record, separator_, cells_)) {
    fail_at("csv-row", path_, line_, "a quote is opened and not closed");
  }
  while (cells_.size() > header_.size() && cells_.back().empty()) cells_.pop_back();
  if (cells_.size() > header_.size()) {
    fail_at("csv-row", path_, line_,
            "the row has " + std::to_string(cells_.size()) + " cells, but the header has " +
                std::to_string(header_.size()) + "; a cell that holds the separator needs quotes");
  }
  ++rows_;
  if (!first_total_ && is_label_of_total(cells_.front())) {
    first_total_ = {rows_, line_, std::string(cells_.front())};
  }
  if (separator_ != ',' && !has_decimal_commas_) {
    has_decimal_commas_ = std::ranges::any_of(cells_, [](std::string_view cell) {
      return cell.contains(',') && parse_number(cell).has_value();
    });
  }
  return true;
}

void TableReader::require_cell(std::size_t column) const {
  if (column < cells_.size()) return;
  fail_at(
      "csv-row", path_, line_,
      "the row ends after " + quote(cells_.back()) + ", before column " + quote(header_[column]));
}

double TableReader::number(std::size_t column) {
  require_cell(column);
  const std::string_view cell = cells_[column];
  const std::optional<Number> parsed = parse_number(cell);
  if (!parsed) {
    refuse_cell(line_, column, cell,
                cell.empty() ? "is empty, not a number"
                             : "is not a number; write it as -1234.5 or -1234,5, without units or "
                               "thousands separators");
  }
  if (parsed->mark != '\0') note_mark(column, parsed->mark);
  return parsed->value;
}

void TableReader::note_mark(std::size_t column, char mark) {
  Marked& first = marked_[column];
  const std::string_view cell = text(column);
  if (first.mark == '\0') first = {mark, line_, std::string(cell)};
  if (first.mark != mark) {
    refuse_cell(line_, column, cell,
                "has another decimal mark than " + quote(first.text) + " in line " +
                    std::to_string(first.line) + "; use one, and no thousands separators");
  }
  first.may_be_thousands = first.may_be_thousands && may_be_thousands(cell, mark);
}

// Where such a label also stands further up, it is a value like any other.
void TableReader::refuse_total() const {
  if (!first_total_ || first_total_->row != rows_ || rows_ == 1) return;
  fail_at("csv-row", path_, first_total_->line,
          "the last row, " + quote(first_total_->label) +
              ", looks like the sum of the others; delete it, or rename it if it is data");
}

// Semicolons announce decimal commas. Points are decimal unless the file uses commas for that.
void TableReader::refuse_ambiguous_numbers() const {
  for (std::size_t column = 0; column < marked_.size(); ++column) {
    const Marked& first = marked_[column];
    const bool is_doubtful = first.mark == ',' ? separator_ != ';' : has_decimal_commas_;
    if (first.mark != '\0' && first.may_be_thousands && is_doubtful) {
      refuse_cell(first.line, column, first.text,
                  "may have a decimal mark or a thousands separator; save the column without "
                  "thousands separators, or with other than three decimals");
    }
  }
}

void TableReader::refuse_cell(long line, std::size_t column, std::string_view cell,
                              const std::string& complaint) const {
  fail_at("csv-number", path_, line,
          (cell.empty() ? "the cell" : quote(cell)) + " in column " + quote(header_[column]) + ' ' +
              complaint);
}

}  // namespace csim::csv
