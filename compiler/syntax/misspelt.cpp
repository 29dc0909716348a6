// A misspelt keyword would derail the parser far from where it stands. The shapes that are looked
// for are valid C++ only if the word names a type, and then it also stands in its declaration.

#include <fmt/core.h>

#include <map>

#include "source/directives.h"
#include "syntax/passes.h"
#include "text/nearest_name.h"

namespace csimc {
namespace {

struct Keyword {
  std::string_view word;
  std::size_t type;
};

constexpr Keyword kKeywords[] = {
    {"Process", Grammar::Process},      {"EndProcess", Grammar::EndProcess},
    {"Phase", Grammar::Phase},          {"THIS", Grammar::This},
    {"Parameter", Grammar::Identifier}, {"Continuous", Grammar::Identifier},
    {"Routine", Grammar::Identifier},   {"JobData", Grammar::Identifier},
    {"QueueData", Grammar::Identifier}};

// Whether the word at `at` stands where the keyword would make sense.
bool stands_as(const Tokens& tokens, TokenId at, const Keyword& keyword) {
  const Token& previous = tokens[at - 1];
  const Token& next = tokens[at + 1];
  const bool ends_line = !next.on_line_of(tokens[at]);
  if (next.is("Then")) return false;
  if (keyword.type == Grammar::This)
    return !ends_line && next.is_name() && !tokens[at + 2].is_any({"{", ","});
  if (tokens[at].on_line_of(previous)) return false;
  const bool follows_end = at == 0 || previous.is_any({";", "}", "EndProcess"}) ||
                           previous.kind == Token::Kind::kDirective;
  if (keyword.type == Grammar::EndProcess) return follows_end && ends_line;
  if (keyword.word.ends_with("Data")) return follows_end && next.is("{");
  if (ends_line) return false;
  return next.is_name() || (keyword.type == Grammar::Phase ? next.kind == Token::Kind::kNumber
                                                           : next.is_type_keyword());
}

bool stands_elsewhere(const Tokens& tokens, std::string_view word, const Keyword& keyword) {
  for (TokenId at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is(word) && !stands_as(tokens, at, keyword)) return true;
  }
  return false;
}

// In any letter case, with one slip. THIS is too short for a slip.
bool resembles(std::string_view text, std::string_view word) {
  const std::size_t slips = word == "THIS" ? 0 : 1;
  return text != word && text.size() + slips >= word.size() && text.size() <= word.size() + slips &&
         csim::text::edit_distance(text, word) <= slips;
}

}  // namespace

Tokens mend_keywords(const Tokens& tokens, const Source& source, Diagnostics& diagnostics) {
  std::map<std::string_view, bool> declared;
  const auto may_be_declared = [&](std::string_view word, const Keyword& keyword) {
    const auto [entry, is_new] = declared.try_emplace(word);
    if (is_new && word != "this")
      entry->second = stands_elsewhere(tokens, word, keyword) || has_word(source.headers, word);
    return entry->second;
  };
  Tokens mended;
  bool is_in_process = false;
  for (TokenId at = 0; at < tokens.size(); ++at) {
    Token token = tokens[at];
    for (const Keyword& keyword : kKeywords) {
      if (token.is("this") && !is_in_process) break;  // as in int size(this Shelf shelf)
      if (!token.is_word() || diagnostics.full() || !stands_as(tokens, at, keyword) ||
          !resembles(token.text, keyword.word) || may_be_declared(token.text, keyword))
        continue;
      const bool is_only_case = csim::text::edit_distance(token.text, keyword.word) == 0;
      diagnostics.report(diag::kReservedWord, token.where,
                         fmt::format("'{}' is {}", token.text,
                                     is_only_case ? "in the wrong letter case" : "misspelt"),
                         fmt::format("write '{}'", keyword.word));
      token.text = keyword.word;
      token.type = static_cast<std::uint16_t>(keyword.type);
    }
    if (token.is_any({"Process", "EndProcess"})) is_in_process = token.is("Process");
    mended.add(token);
  }
  return mended;
}

}  // namespace csimc
