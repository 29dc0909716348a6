#include <fmt/core.h>

#include <algorithm>

#include "source/limits.h"
#include "syntax/passes.h"

namespace csimc {
namespace {

std::string_view closer_of(const Token& open) {
  if (open.is("(")) return ")";
  return open.is("[") ? "]" : "}";
}

// Of the line on which the statement with the brace at `open` begins.
int indentation(const Tokens& tokens, TokenId open) {
  const Location& where = tokens[tokens[open - 1].is(")") ? tokens[open - 1].partner : open].where;
  return static_cast<int>(where.file->line(where.line).find_first_not_of(" \t")) + 1;
}

// A missing '}' lets each brace around it take the next one's. The first that has got a '}' further
// to the left than its own line is the one that lacks it.
TokenId likely_unclosed(const Tokens& tokens, TokenId unclosed, TokenId end) {
  for (TokenId at = unclosed; at < end && tokens[unclosed].is("{"); ++at) {
    const Token& close = tokens[at];
    if (close.is("}") && !close.on_line_of(tokens[at - 1]) &&
        close.where.column < indentation(tokens, close.partner)) {
      return close.partner;
    }
  }
  return unclosed;
}

bool report_unclosed(const Tokens& tokens, TokenId unclosed, TokenId end,
                     Diagnostics& diagnostics) {
  const Token& bracket = tokens[likely_unclosed(tokens, unclosed, end)];
  const Token& before = tokens[bracket.partner == kNoToken ? end : bracket.partner];
  std::string fix = fmt::format("add its '{}'", closer_of(bracket));
  if (!before.text.empty())
    fix += fmt::format(" before the '{}' on line {}", before.text, before.where.line);
  diagnostics.report(diag::kUnbalancedBracket, bracket.where,
                     fmt::format("this '{}' is not closed", bracket.text), fix);
  return false;
}

}  // namespace

bool match_brackets(Tokens& tokens, Diagnostics& diagnostics) {
  std::vector<TokenId> open;
  TokenId process = kNoToken;  // the one whose text this is
  for (TokenId at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.opens()) {
      open.push_back(at);
      if (open.size() <= kMaxNesting) continue;
      diagnostics.report(diag::kNestingTooDeep, token.where,
                         fmt::format("brackets are nested more than {} deep", kMaxNesting));
      return false;
    }
    if (token.is("EndProcess") && !open.empty() && open.back() > process) {
      return report_unclosed(tokens, open.back(), at, diagnostics);
    }
    if (token.is_any({"Process", "EndProcess"})) process = token.is("Process") ? at : kNoToken;
    if (!token.is_any({")", "]", "}"})) continue;
    if (open.empty()) {
      diagnostics.report(diag::kUnbalancedBracket, token.where,
                         fmt::format("this '{}' closes nothing", token.text));
      return false;
    }
    if (!token.is(closer_of(tokens[open.back()])))
      return report_unclosed(tokens, open.back(), at, diagnostics);
    tokens.pair(open.back(), at);
    open.pop_back();
  }
  return open.empty() || report_unclosed(tokens, open.back(), tokens.size(), diagnostics);
}

}  // namespace csimc
