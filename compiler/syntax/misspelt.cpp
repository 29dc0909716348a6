// A reserved word in the wrong letter case would derail the parser far from where it stands.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "syntax/passes.h"

namespace csimc {
namespace {

struct Reserved {
  std::string_view word;
  std::size_t type;
};

constexpr Reserved kReserved[] = {{"Process", Grammar::Process},
                                  {"EndProcess", Grammar::EndProcess},
                                  {"Phase", Grammar::Phase},
                                  {"THIS", Grammar::This}};

bool differs_only_in_case(std::string_view a, std::string_view b) {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return a != b && std::ranges::equal(a, b, {}, lower, lower);
}

// Whether the word at `at` stands where only the reserved word makes sense.
bool stands_as(const Tokens& tokens, TokenId at, std::size_t type) {
  const Token& next = tokens[at + 1];
  const bool starts_line = !tokens[at].on_line_of(tokens[at - 1]);
  if (type == Grammar::EndProcess) return starts_line && !next.on_line_of(tokens[at]);
  if (!next.on_line_of(tokens[at])) return false;
  if (type == Grammar::This)
    return next.is_name() && !tokens[at + 2].is_any({"{", ","}) && !next.is("Then");
  const Token& behind = tokens[at + 2];
  const bool ends_head = !behind.on_line_of(next) || (type == Grammar::Process && behind.is("("));
  return starts_line && ends_head && (next.is_name() || next.kind == Token::Kind::kNumber);
}

}  // namespace

Tokens mend_letter_case(const Tokens& tokens, const Source& source, Diagnostics& diagnostics) {
  Tokens mended;
  for (TokenId at = 0; at < tokens.size(); ++at) {
    Token token = tokens[at];
    for (const auto& [word, type] : kReserved) {
      if (!differs_only_in_case(token.text, word) || diagnostics.full() ||
          !stands_as(tokens, at, type))
        continue;
      if (declares_type(tokens, token.text) ||
          (!token.is("this") && source.own_headers.find(token.text) != std::string::npos)) {
        continue;
      }
      diagnostics.report(diag::kReservedWord, token.where,
                         fmt::format("'{}' is in the wrong letter case", token.text),
                         fmt::format("write '{}'", word));
      token.text = word;
      token.type = static_cast<std::uint16_t>(type);
    }
    mended.add(token);
  }
  return mended;
}

}  // namespace csimc
