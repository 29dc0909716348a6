#include "emit/writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "source/directives.h"

namespace csimc {
namespace {

// Up to this many lines are skipped with blank ones, and more with #line.
constexpr int kMostBlankLines = 3;
// Columns beyond this one are not kept, or a very long line would take quadratic space.
constexpr int kLastKeptColumn = 200;

}  // namespace

void Writer::end_line() {
  while (column() > 1 && text_.back() == ' ') text_.pop_back();
  text_ += '\n';
  line_start_ = text_.size();
  ++lines_written_;
  ++at_.line;
  at_.column = 0;
}

void Writer::restart_at(const Location& where) {
  if (column() > 1) end_line();
  text_ += fmt::format("#line {}", where.line);
  if (where.file != at_.file) text_ += " " + string_literal(where.file->path());
  end_line();
  at_ = {where.file, where.line, 0};
}

void Writer::line(std::string_view text) {
  if (column() > 1) end_line();
  if (anchor_ != nullptr) {
    restart_at(anchor_->where);
  } else if (at_.file != nullptr && !text.empty()) {
    text_ += fmt::format("#line {} {}", lines_written_ + 2, string_literal(generated_file_));
    end_line();
    at_ = {};
  }
  text_ += text;
  end_line();
}

void Writer::move_to(const Token& token) {
  const Location& where = token.where;
  if (where.file != at_.file || where.line < at_.line || where.line > at_.line + kMostBlankLines) {
    restart_at(where);
  }
  while (at_.line < where.line) end_line();
  if (column() == 1) text_.append(std::min(where.column, kLastKeptColumn) - 1, ' ');
}

void Writer::add(std::string_view text) {
  if (text.empty()) return;
  if (column() == 1 || text_.back() == ' ') text.remove_prefix(text.starts_with(' ') ? 1 : 0);
  const auto joins = [](char c) {
    return is_word_character(c) || static_cast<unsigned char>(c) > 0x7F;
  };
  if (column() > 1 && !text.empty() && joins(text_.back()) && joins(text[0])) text_ += ' ';
  // Only a raw string holds line ends, and its spaces must stay.
  const std::size_t last_break = text.rfind('\n');
  const auto breaks = static_cast<int>(std::ranges::count(text, '\n'));
  if (breaks > 0) line_start_ = text_.size() + last_break + 1;
  lines_written_ += breaks;
  at_.line += breaks;
  text_ += text;
}

void Writer::replace(const Token& token, std::string_view text) {
  const Location& where = token.where;
  if (token.kind == Token::Kind::kDirective) {
    if (column() > 1) end_line();
    move_to(token);
    text_ += text;
    return end_line();
  }
  move_to(token);
  // The tokens of a macro share one column, and need no line each.
  const bool keeps_column =
      layout_ == Layout::kExact && where.column > at_.column && where.column <= kLastKeptColumn;
  if (token.space_before && column() > 1 && text_.back() != ' ' && text_.back() != '(')
    text_ += ' ';
  if (keeps_column) {
    if (column() > where.column) restart_at(where);
    text_.append(where.column - column(), ' ');
  }
  at_.column = std::max(at_.column, where.column);
  add(text);
}

std::string Writer::finish() && {
  if (column() > 1) end_line();
  return std::move(text_);
}

}  // namespace csimc
