#pragma once

// Declarations are recognised by their shape alone; what the types are is left to C++.

#include <optional>
#include <vector>

#include "syntax/token.h"

namespace csimc {

struct Declarator {
  enum class Form { kNone, kEquals, kParens, kBraces };

  Span span;  // without the initialiser: `*cells[3]`
  TokenId name = kNoToken;
  std::vector<TokenId> bindings{};  // in place of a name: auto [a, b]
  Form form = Form::kNone;
  Span initialiser{};  // without its `=` or its brackets
  TokenId end = 0;     // behind the initialiser
  bool is_function = false;
  bool is_reference = false;
  bool is_pointer = false;
  bool is_array = false;
};

struct Declaration {
  Span specifiers;
  TokenId type_name = kNoToken;  // if the type is one plain name
  bool is_typedef = false;
  bool is_static = false;  // or extern, or thread_local: not one for each call
  bool is_const = false;
  bool is_constexpr = false;
  bool is_deduced = false;
  bool defines_type = false;
  std::vector<Declarator> declarators{};
};

// Nothing if `span` does not look like a declaration of at least one name.
std::optional<Declaration> parse_declaration(const Tokens& tokens, Span span);
// The named ones among the parameters in `span`, each with one declarator.
std::vector<Declaration> parse_parameters(const Tokens& tokens, Span span);

// The name in a function's head, whose parameters follow it; for an operator, the word `operator`.
// A head that is not C++ gives its last token.
TokenId find_function_name(const Tokens& tokens, Span head);
Span find_parameters(const Tokens& tokens, TokenId function_name);

// Behind any [[attribute]], alignas(...) or __attribute__(...) at `at`.
TokenId skip_attributes(const Tokens& tokens, TokenId at);

}  // namespace csimc
