// The C++ compiler knows neither C-SIM's forms nor the built-in names that a model does not use.
// This adds to its errors what csimc knows.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "check/check.h"
#include "source/directives.h"
#include "text/nearest_name.h"

namespace csimc {
namespace {

bool says_any(std::string_view error, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view it) { return error.contains(it); });
}

// The last token that begins at or before `where` in its file, or kNoToken in a header.
TokenId token_at(const Tokens& tokens, const Location& where) {
  TokenId found = kNoToken;
  for (TokenId at = 0; at < tokens.size(); ++at) {
    const auto& [file, line, column] = tokens[at].where;
    if (file != where.file) continue;
    if (found == kNoToken || std::pair(line, column) <= std::pair(where.line, where.column))
      found = at;
  }
  return found;
}

// The name in the innermost call around `at` that has the name of a built-in, or kNoToken.
TokenId call_around(const Tokens& tokens, TokenId at) {
  for (TokenId name = at + 1; name-- > 0;) {
    if (tokens[name + 1].is("(") && tokens[name + 1].partner >= at &&
        find_builtin(tokens[name].text) != nullptr)
      return name;
  }
  return kNoToken;
}

std::string for_undeclared(std::string_view name) {
  if (name.empty() || find_builtin(name) != nullptr) return {};
  for (const std::string_view ours : builtin_names()) {
    if (csim::text::edit_distance(name, ours) == 0) return suggest(name, {ours});
  }
  std::string capitalised(name);
  capitalised[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return advice_for_synonym(capitalised);
}

// A kept local's type is written out away from its phase, where a `using namespace` does not reach.
bool follows_local_using(const Checked& checked, TokenId at) {
  const Tokens& tokens = checked.model.tokens;
  const auto is_in_type = [&](const Node* it) { return it->declaration->specifiers.contains(at); };
  const auto has_using = [&](const Body& it) {
    return it.block->span.contains(at) && tokens.mentions({it.block->span.begin, at}, "namespace");
  };
  return std::ranges::any_of(checked.waits.in_scope, is_in_type) &&
         std::ranges::any_of(checked.names.bodies, has_using);
}

std::string for_call(const Checked& checked, TokenId name) {
  const Tokens& tokens = checked.model.tokens;
  const auto [symbol, builtin] = checked.names[name];
  if (symbol != nullptr && symbol->token != kNoToken) {
    return fmt::format("the model's own '{}' of line {} hides the built-in one", tokens[name].text,
                       tokens[symbol->token].where.line);
  }
  return builtin == nullptr || builtin->usage.empty() ? ""
                                                      : fmt::format("it takes {}", builtin->usage);
}

}  // namespace

std::string advise(const Checked& checked, const Location& where, std::string_view error) {
  const Tokens& tokens = checked.model.tokens;
  const TokenId at = token_at(tokens, where);
  if (says_any(error, {"not declared", "not name a type", "not been declared", "undeclared",
                       "unknown type name", "no template named"})) {
    if (follows_local_using(checked, at))
      return "this local is kept across a wait, so write its type with the namespace";
    const std::string_view name = leading_word(error.substr(error.find('\'') + 1));
    if (at != kNoToken || find_builtin(name) == nullptr) return for_undeclared(name);
    return "a header is plain C++; to use C-SIM's names in it, give it the ending .csim";
  }
  if (at == kNoToken) return {};
  if (says_any(error, {"incomplete type 'JobData'", "incomplete type 'QueueData'"}))
    return "move this code below the types that the fields name, or into a plain function";
  if (says_any(error, {"constant", "variable length"})) {
    for (TokenId it = at; tokens[it].on_line_of(tokens[at]); ++it) {
      if (!checked.names[it].is(Symbol::Kind::kParameter)) continue;
      return fmt::format(
          "the Parameter {} is not known until the run; for an array, use std::vector",
          tokens[it].text);
    }
  }
  if (!says_any(error,
                {"no match", "no viable", "too few arg", "too many arg", "not convert",
                 "invalid initialization", "cannot bind", "as a function", "not a function"}))
    return {};
  return for_call(checked, call_around(tokens, at));
}

}  // namespace csimc
