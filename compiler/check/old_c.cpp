// C that a classic program may hold and C++ rejects. The C++ compiler would refuse it too, but
// without saying what to write.

#include <fmt/core.h>

#include <algorithm>

#include "check/rules.h"

namespace csimc {
namespace {

void check_allocation(const Checked& checked, TokenId at, Diagnostics& diagnostics) {
  const Tokens& tokens = checked.model.tokens;
  const Symbol* target = checked.names[at - 2].symbol;
  if (!tokens[at - 1].is("=") || target == nullptr || target->declaration == nullptr) return;
  const Span type = target->declaration->specifiers;
  if (tokens[type.end - 1].is_any({"void", "auto"})) return;
  diagnostics.report(
      diag::kOldC, tokens[at].where,
      fmt::format("C++ does not convert the result of {} by itself", tokens[at].text),
      fmt::format("write '({}{}) {}(...)'", tokens.text(type),
                  tokens.text({target->declarator->span.begin, target->token}), tokens[at].text));
}

void check_calls(const Checked& checked, std::size_t item, Diagnostics& diagnostics) {
  const Tokens& tokens = checked.model.tokens;
  const Span span = checked.model.items[item].span;
  for (TokenId at = span.begin; at < span.end; ++at) {
    // Phases see the whole model.
    if (tokens[at].is("PROCESS")) at = tokens.find({at, span.end}, "EndSimulation");
    const Symbol* called = checked.names[at].symbol;
    if (!checked.names[at].is(Symbol::Kind::kFunction) || called->home != Symbol::Home::kGlobal ||
        called->item <= item || called->node->kind != Node::Kind::kFunction) {
      continue;
    }
    diagnostics.report(
        diag::kOldC, tokens[at].where,
        fmt::format("'{}' is called above its declaration", tokens[at].text),
        fmt::format("write '{};' above this function", tokens.text((*called->node)[0].span)));
  }
}

}  // namespace

void check_old_c(const Checked& checked, Diagnostics& diagnostics) {
  const Model& model = checked.model;
  if (std::ranges::none_of(model.processes, &Process::is_classic)) return;
  for (TokenId at = 0; at < model.tokens.size(); ++at) {
    const Token& token = model.tokens[at];
    const Token& previous = model.tokens[at - 1];
    if (token.is_any({"malloc", "calloc", "realloc"})) check_allocation(checked, at, diagnostics);
    const bool follows_type =
        previous.is_type_keyword() || checked.names[at - 1].is(Builtin::Kind::kType);
    if (follows_type &&
        token.is_any({"new", "delete", "class", "this", "template", "private", "public", "try"})) {
      diagnostics.report(diag::kOldC, token.where,
                         fmt::format("'{}' is a keyword of C++", token.text),
                         "choose another name");
    }
  }
  for (std::size_t item = 0; item < model.items.size(); ++item) {
    if (model.items[item].kind == Node::Kind::kFunction) check_calls(checked, item, diagnostics);
  }
}

}  // namespace csimc
