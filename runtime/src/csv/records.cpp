#include "csv/records.h"

#include <cerrno>
#include <cstring>
#include <limits>  // csv.h forgets it
#include <system_error>

#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-truncation"  // csv.h ends the string itself
#endif
#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>

#include "csim/error.h"

namespace csim::csv {
namespace {

// A file's bytes with every kind of line end as '\n'. Unlike the library's, it notices read errors.
class FileSource : public io::ByteSourceBase {
 public:
  explicit FileSource(const std::string& path)
      : path_(path), file_(std::fopen(path.c_str(), "rb"), std::fclose) {
    if (!file_) refuse(std::generic_category().message(errno));
  }

  // The library takes a short read for the end of the file.
  int read(char* buffer, int size) override {
    char* end = buffer;
    while (const std::size_t count = std::fread(end, 1, buffer + size - end, file_.get())) {
      if (std::memchr(end, '\0', count) != nullptr) {
        refuse("it is UTF-16 or not text at all; save it as \"CSV UTF-8\"");
      }
      end = unify_line_ends(end, end + count);
    }
    if (std::ferror(file_.get()) != 0) refuse(std::generic_category().message(errno));
    // Without a last line end, the library looks at the stale byte behind the data.
    if (end != buffer) in_line_ = end[-1] != '\n';
    if (in_line_ && end != buffer + size) {
      *end++ = '\n';
      in_line_ = false;
    }
    return static_cast<int>(end - buffer);
  }

 private:
  char* unify_line_ends(char* begin, char* end) {
    if (!after_return_ && std::memchr(begin, '\r', end - begin) == nullptr) return end;
    char* out = begin;
    for (const char letter : std::string_view(begin, end)) {
      if (letter != '\n' || !after_return_) *out++ = letter == '\r' ? '\n' : letter;
      after_return_ = letter == '\r';
    }
    return out;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    fail("csv-file", "cannot read '" + path_ + "': " + cause);
  }

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  bool after_return_ = false;
  bool in_line_ = false;
};

// A quote opens only at the start of a cell, so that 5" means five inches.
bool ends_in_quotes(std::string_view line, bool in_quotes) {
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

void fail_at(const char* name, const std::string& path, long line, const std::string& message) {
  fail(name, path + ':' + std::to_string(line) + ": " + message);
}

Records::Records(const std::string& path)
    : path_(path),
      lines_(std::make_unique<io::LineReader>(path, std::make_unique<FileSource>(path))) {}

Records::~Records() = default;

char* Records::next_line() {
  try {
    char* text = lines_->next_line();
    if (text == nullptr || std::strlen(text) <= kLongestRecord) return text;
  } catch (const io::error::line_length_limit_exceeded&) {
    // The library's own limit lies above ours.
  }
  fail_at("csv-row", path_, lines_->get_file_line(), "the line is longer than 1 MiB");
}

char* Records::next() {
  char* text = next_line();
  line_ = lines_->get_file_line();
  if (text == nullptr || std::strchr(text, '"') == nullptr || !ends_in_quotes(text, false)) {
    return text;
  }
  joined_ = text;
  do {
    text = next_line();
    if (text == nullptr || joined_.size() > kLongestRecord) {
      fail_at("csv-row", path_, line_, "a quote is opened and not closed");
    }
    joined_.append("\n").append(text);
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
