#pragma once

#include <string>
#include <string_view>

#include "syntax/token.h"

namespace csimc {

// Collects the generated code, and owns #line in both directions: the model's tokens and the code
// that stands for them are on the model's lines, and all else is on lines of the generated file.
class Writer {
 public:
  enum class Layout {
    kReadable,
    kExact,  // breaks lines so that tokens keep their columns too, for the C++ compiler's messages
  };

  Writer(std::string generated_file, Layout layout)
      : generated_file_(std::move(generated_file)), layout_(layout) {}

  // A line of the generated file's own.
  void line(std::string_view text = {});
  // In the exact layout, own lines count as the line of `token` from now on, unless that is null.
  // So a debugger never leaves the model.
  void anchor(const Token* token) { anchor_ = layout_ == Layout::kExact ? token : nullptr; }
  // Goes to the line of `token`, for code that stands for it.
  void move_to(const Token& token);
  // Code on the current line.
  void add(std::string_view text);
  void token(const Token& token) { replace(token, token.text); }
  void replace(const Token& token, std::string_view text);

  std::string finish() &&;

 private:
  void end_line();
  void restart_at(const Location& where);
  int column() const { return static_cast<int>(text_.size() - line_start_) + 1; }

  std::string generated_file_;
  Layout layout_;
  std::string text_;
  const Token* anchor_ = nullptr;
  std::size_t line_start_ = 0;
  int lines_written_ = 0;
  Location at_;  // what the C++ compiler takes the current line for; no file if it is our own
};

}  // namespace csimc
