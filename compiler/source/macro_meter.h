#pragma once

// Macros that multiply one another can keep the preprocessor busy for ever without any output. A
// clock cannot tell that from a slow machine, so the meter counts their work ahead of it.
//
// It counts only what is sure to be expanded, and leaves out all that stands in an #if, among a
// macro's arguments or beside a ##. So it never counts more than the preprocessor does.

#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "source/directives.h"
#include "source/limits.h"

namespace csimc {

// Takes a model's text and directives in order. They must outlive it.
class MacroMeter {
 public:
  void add_text(std::string_view text);
  void add_directive(const Directive& directive);
  bool is_past_limit() const { return bytes_ > kMaxMacroText; }

 private:
  struct Macro;

  // A token, which may name a macro.
  struct Use {
    Macro* macro;
    bool is_called = false;
    std::size_t behind_arguments = 0;  // the index of the next use outside them
  };

  struct Macro {
    enum class Form { kNone, kUnsure, kPlain, kFunction };

    Form form = Form::kNone;
    std::size_t bytes = 0;
    std::vector<Use> uses;
    bool is_open = false;  // it is not expanded inside itself
  };

  void define(std::string_view definition);
  std::vector<Use> find_uses(std::string_view text, std::string_view parameters);

  std::unordered_map<std::string_view, Macro> macros_;
  Macro unsure_{Macro::Form::kUnsure, 0, {}};  // stands for a parameter, or the result of a call
  int open_conditions_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace csimc
