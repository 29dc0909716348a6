#include "check/waits.h"

#include <algorithm>

namespace csimc {
namespace {

using enum Node::Kind;

// Whether a statement declares variables in a form that cannot be taken apart. C++ lets a jump pass
// those without an initialiser, so they would lose their values unnoticed.
bool declares_unclearly(const Tokens& tokens, const Node& statement) {
  if (statement.kind != kSimple) return false;
  if (const auto& parsed = statement.declaration) {  // int f(), x;
    return !parsed->is_static && !parsed->is_typedef && parsed->declarators[0].is_function &&
           !std::ranges::all_of(parsed->declarators, &Declarator::is_function);
  }
  const Span span = statement.span;
  const Token& first = tokens[span.begin];
  if (first.is_any({"typedef", "using", "static", "extern", "thread_local"})) return false;
  if (first.is_any({"volatile", "_Complex", "__typeof__", "__decltype"})) return true;
  if (first.is("union") && tokens[span.begin + 1].is("{")) return true;
  if (first.is_type_keyword() && !tokens[span.begin + 1].is_any({"(", "{"})) return true;
  for (TokenId at = span.begin; at < span.end; ++at) {
    if (tokens[at].is_assignment()) return false;
    if (tokens[at].is("__restrict__")) return true;
    if (tokens[at].is("::") && tokens[at + 1].is("*") && tokens[at + 2].is_name()) return true;
  }
  // std::array<int, N < 8 ? 8 : N> cells;
  return tokens[span.end - 2].is(">") && tokens[span.end - 1].is_name();
}

bool mark(const Model& model, const Names& names, const Node& node, Waits& waits) {
  if (node.kind == kLambda || node.kind == kClass) return false;
  bool waits_later = false;
  for (std::size_t i = node.children.size(); i-- > 0;) {
    if (waits_later && node[i].declaration) waits.in_scope.insert(&node[i]);
    if (waits_later && declares_unclearly(model.tokens, node[i])) waits.unparsed.insert(&node[i]);
    waits_later |= mark(model, names, node[i], waits);
  }
  if (!waits_later && !is_wait(names.statement(node)) && !find_routine_call(model, names, node)) {
    return false;
  }
  waits.waiting.insert(&node);
  return true;
}

bool is_const_number(const Tokens& tokens, const Declaration& declaration) {
  for (TokenId at = declaration.specifiers.begin; at < declaration.specifiers.end; ++at) {
    if (!tokens[at].is_type_keyword() &&
        !tokens[at].is_any({"const", "constexpr", "static", "inline", "std", "::", "size_t"}))
      return false;
  }
  const auto is_indirect = [](const Declarator& it) { return it.is_pointer || it.is_reference; };
  return declaration.is_const && std::ranges::none_of(declaration.declarators, is_indirect);
}

}  // namespace

std::optional<RoutineCall> find_routine_call(const Model& model, const Names& names,
                                             const Node& statement) {
  const Tokens& tokens = model.tokens;
  if (statement.kind != kSimple && statement.kind != kJump && statement.kind != kStatement)
    return std::nullopt;
  Span span = statement.kind == kJump ? statement[0].span : statement.span;
  if (statement.kind == kStatement) --span.end;  // a routine that hides one of C-SIM's statements
  if (span.empty() || !tokens[span.end - 1].is(")")) return std::nullopt;
  const TokenId open = tokens[span.end - 1].partner;
  if (!names[open - 1].is(Symbol::Kind::kRoutine)) return std::nullopt;
  const TokenId first = tokens[open - 2].is("THIS") ? open - 2 : open - 1;
  if (first != span.begin && !tokens[first - 1].is_assignment()) return std::nullopt;
  // The call runs ahead of the rest of its statement, so nothing may come first or decide on it.
  const Span before{span.begin, first};
  const bool stands_alone = statement.declaration ? statement.declaration->declarators.size() == 1
                                                  : tokens.find(before, ",") == first &&
                                                        tokens.find(before, "?") == first;
  if (!stands_alone) return std::nullopt;
  return RoutineCall{names[open - 1].symbol, {first, span.end}, tokens.inside(open)};
}

Waits find_waits(const Model& model, const Names& names) {
  Waits waits;
  for (const Body& body : names.bodies) {
    if (body.kind == Body::Kind::kPhase || body.kind == Body::Kind::kRoutine) {
      mark(model, names, *body.block, waits);
    }
  }
  return waits;
}

bool is_constant(const Model& model, const Names& names, const Declaration& declaration) {
  if (declaration.is_constexpr) return true;
  const Tokens& tokens = model.tokens;
  if (!is_const_number(tokens, declaration)) return false;
  const auto is_constant_token = [&](TokenId at) {
    const Token& token = tokens[at];
    const Symbol* symbol = names[at].symbol;
    if (symbol == nullptr) {
      return !token.is_word() || token.is_type_keyword() ||
             token.is_any({"sizeof", "true", "false"});
    }
    if (symbol->kind != Symbol::Kind::kVariable) return symbol->kind == Symbol::Kind::kEnumerator;
    if (symbol->declaration == nullptr || symbol->node->kind != kSimple ||
        !is_const_number(tokens, *symbol->declaration))
      return false;
    // A global has one value for all processes. Of a local, only one step back is looked at, which
    // keeps a long chain of constants cheap.
    const Span value = symbol->declarator->initialiser;
    return (symbol->home == Symbol::Home::kGlobal && !symbol->declaration->is_deduced) ||
           (symbol->home != Symbol::Home::kField && value.size() == 1 &&
            tokens[value.begin].kind == Token::Kind::kNumber);
  };
  return std::ranges::all_of(declaration.declarators, [&](const Declarator& it) {
    if (it.initialiser.empty()) return false;
    for (TokenId at = it.initialiser.begin; at < it.initialiser.end; ++at) {
      if (!is_constant_token(at)) return false;
    }
    return true;
  });
}

bool needs_saving(const Model& model, const Names& names, const Declaration& declaration) {
  return !declaration.is_static && !declaration.is_typedef &&
         !declaration.declarators[0].is_function && !is_constant(model, names, declaration);
}

}  // namespace csimc
