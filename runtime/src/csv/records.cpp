#include "csv/records.h"

#include <cstring>
#include <limits>  // csv.h forgets it

#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-truncation"  // csv.h ends the string itself
#endif
#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>

namespace csim::csv {
namespace {

// A quote opens only at the start of a cell, so that 5" means five inches.
bool ends_in_quotes(std::span<const char> line, bool in_quotes) {
  bool may_open = true;
  for (const char letter : line) {
    if (letter == '"' && (in_quotes || may_open)) {
      in_quotes = !in_quotes;
      may_open = true;
    } else if (letter != ' ') {
      may_open = letter == ',' || letter == ';' || letter == '\t';
    }
  }
  return in_quotes;
}

template <char Separator>
void split_at(char* record, std::vector<std::string_view>& cells) {
  using Quotes = io::double_quote_escape<Separator, '"'>;
  using Plain = io::no_quote_escape<Separator>;
  using Spaces = io::trim_chars<' ', '\t'>;
  for (char* next = record; next != nullptr;) {
    char* begin = next;
    while (*begin == ' ') ++begin;
    const bool is_quoted = *begin == '"';
    const char* found =
        is_quoted ? Quotes::find_next_column_end(begin) : Plain::find_next_column_end(begin);
    char* end = begin + (found - begin);
    next = *end == '\0' ? nullptr : end + 1;
    Spaces::trim(begin, end);
    if (is_quoted) {
      Quotes::unescape(begin, end);
      Spaces::trim(begin, end);
    }
    cells.emplace_back(begin, end);
  }
}

}  // namespace

char* Records::next() {
  std::span<char> text = lines_.next();
  line_ = lines_.number();
  if (text.data() == nullptr) return nullptr;
  if (std::memchr(text.data(), '"', text.size()) == nullptr || !ends_in_quotes(text, false)) {
    *(text.data() + text.size()) = '\0';
    return text.data();
  }
  joined_.assign(text.data(), text.size());
  do {
    text = lines_.next();
    if (text.data() == nullptr || joined_.size() > kLongestRecord) {
      fail_at("csv-row", lines_.path(), line_, "a quote is opened and not closed");
    }
    joined_.append("\n").append(text.data(), text.size());
  } while (ends_in_quotes(text, true));
  return joined_.data();
}

bool split(char* record, char separator, std::vector<std::string_view>& cells) try {
  cells.clear();
  switch (separator) {
    case ',':
      split_at<','>(record, cells);
      break;
    case ';':
      split_at<';'>(record, cells);
      break;
    case '\t':
      split_at<'\t'>(record, cells);
      break;
    default:
      split_at<kNoSeparator>(record, cells);
  }
  return true;
} catch (const io::error::escaped_string_not_closed&) {
  return false;
}

}  // namespace csim::csv
