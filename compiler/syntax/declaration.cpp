#include "syntax/declaration.h"

#include <utility>

namespace csimc {
namespace {

// Behind a name such as std::map<int, int>::iterator, or `at` if none starts there.
TokenId skip_qualified_name(const Tokens& tokens, TokenId at) {
  TokenId next = tokens[at].is("::") ? at + 1 : at;
  while (tokens[next].is_name()) {
    at = tokens.skip_angles(next + 1);
    if (!tokens[at].is("::")) break;
    next = at + 1;
  }
  return at;
}

// Behind `struct Name`, with its bases and its body if it has them.
TokenId skip_class(const Tokens& tokens, Span span, Declaration& declaration) {
  TokenId at = span.begin + 1;
  if (tokens[at].is_any({"class", "struct"})) ++at;
  at = skip_attributes(tokens, at);
  const TokenId name = at;
  at = skip_qualified_name(tokens, at);
  if (at == name + 1) declaration.type_name = name;
  if (!tokens[at].is_any({"{", ":", "final"})) return at;
  declaration.defines_type = true;
  return tokens.skip(tokens.find({at, span.end}, "{"));
}

// Returns whether a type was among them.
bool parse_specifiers(const Tokens& tokens, Span span, Declaration& declaration) {
  bool has_type = false;
  TokenId at = span.begin;
  while ((at = skip_attributes(tokens, at)) < span.end) {
    const Token& token = tokens[at];
    TokenId next = at + 1;
    if (token.is("template")) {
      next = tokens.skip_angles(next);
    } else if (token.is_any({"static", "extern", "thread_local"})) {
      declaration.is_static = true;
      if (tokens[next].kind == Token::Kind::kLiteral) ++next;
    } else if (token.is_any({"const", "constexpr", "typedef"})) {
      declaration.is_const |= !token.is("typedef");
      declaration.is_constexpr |= token.is("constexpr");
      declaration.is_typedef |= token.is("typedef");
    } else if (token.is_type_keyword() || token.is("decltype")) {
      has_type = true;
      if (token.is("decltype")) next = skip_qualified_name(tokens, tokens.skip(next));
      declaration.is_deduced |= token.is("auto") || (next > at + 2 && tokens[at + 2].is("auto"));
    } else if (!has_type && token.is_any({"struct", "class", "union", "enum"})) {
      has_type = true;
      next = skip_class(tokens, {at, span.end}, declaration);
    } else if (!token.is_any({"volatile", "inline", "mutable", "register", "constinit", "consteval",
                              "typename", "virtual", "explicit"})) {
      if (has_type) break;
      next = skip_qualified_name(tokens, at);
      if (next == at) break;
      has_type = true;
      if (next == at + 1) declaration.type_name = at;
    }
    at = next;
  }
  declaration.specifiers = {span.begin, at};
  return has_type && at < span.end;
}

bool looks_like_parameters(const Tokens& tokens, Span inside) {
  const std::vector<Span> items = tokens.split_parameters(inside);
  if (items.empty()) return true;
  const Span first = items[0];
  const Token& word = tokens[first.begin];
  if (word.is_type_keyword()) return !tokens[first.begin + 1].is_any({"(", "{"});
  if (word.is_any({"const", "struct", "..."})) return true;
  // `a * b` and `a & b` are more often arguments than parameters.
  const std::optional<Declaration> parameter = parse_declaration(tokens, first);
  return parameter && (tokens[parameter->specifiers.end - 1].is_any({">", ">>"}) ||
                       parameter->declarators[0].span.size() == 1);
}

// Reads the pointers and the name, and returns the token behind them.
TokenId parse_name(const Tokens& tokens, TokenId at, Declarator& declarator) {
  if (tokens[at + 1].is("::") && tokens[at + 2].is("*")) at += 2;  // a pointer to a member
  for (; tokens[at].is_any({"*", "&", "&&", "const", "volatile", "...", "__restrict"}); ++at) {
    declarator.is_pointer |= tokens[at].is("*");
    declarator.is_reference |= tokens[at].text.starts_with('&');
  }
  if (tokens[at].is_name()) {
    while (tokens[at + 1].is("::") && tokens[at + 2].is_name()) at += 2;
    declarator.name = at;
    return skip_attributes(tokens, at + 1);
  }
  // row(*it)[0] is a call, and Row (*it)[2] a declaration.
  const bool is_call = tokens[at - 1].is_name() && !tokens[at].space_before;
  const bool wraps_name = tokens[at].is("(") && !is_call && tokens[at + 1].is_any({"*", "&"}) &&
                          tokens[tokens.skip(at)].is_any({"(", "["});
  if (!wraps_name) return at;
  parse_name(tokens, at + 1, declarator);
  return tokens.skip(tokens.skip(at));
}

// `span` reaches to the end of the declaration.
std::optional<Declarator> parse_declarator(const Tokens& tokens, Span span, bool is_deduced) {
  Declarator declarator{span};
  TokenId at = parse_name(tokens, span.begin, declarator);
  if (declarator.name == kNoToken) {
    if (!is_deduced || !tokens[at].is("[")) return std::nullopt;
    for (const Span binding : tokens.split(tokens.inside(at))) {
      declarator.bindings.push_back(binding.begin);
    }
    at = tokens.skip(at);
  }
  for (; at < span.end && tokens[at].is("["); at = tokens.skip(at)) declarator.is_array = true;
  if (at < span.end && tokens[at].is("(") && looks_like_parameters(tokens, tokens.inside(at))) {
    declarator.is_function = true;
    at = tokens.find({at, span.end}, ",");
  }
  if (at < span.end && tokens[at].is(":")) at += 2;  // a bit field's width
  declarator.span.end = at;
  if (at < span.end && tokens[at].is("=")) {
    if (at + 1 == span.end) return std::nullopt;
    declarator.form = Declarator::Form::kEquals;
    declarator.initialiser = tokens.first_item({at + 1, span.end});
    at = declarator.initialiser.end;
  } else if (at < span.end && tokens[at].opens()) {
    declarator.form = tokens[at].is("(") ? Declarator::Form::kParens : Declarator::Form::kBraces;
    declarator.initialiser = tokens.inside(at);
    at = tokens.skip(at);
  }
  declarator.end = at;
  if (at > span.end || (at < span.end && !tokens[at].is(","))) return std::nullopt;
  // ready && start(x);
  if (tokens[span.begin].is("&&") && declarator.form != Declarator::Form::kEquals &&
      tokens[declarator.name + 1].is("(")) {
    return std::nullopt;
  }
  return declarator;
}

}  // namespace

TokenId skip_attributes(const Tokens& tokens, TokenId at) {
  for (;;) {
    if (tokens[at].is("[") && tokens[at + 1].is("[")) {
      at = tokens.skip(at);
    } else if (tokens[at].is_any({"alignas", "__attribute__"})) {
      at = tokens.skip(at + 1);
    } else {
      return at;
    }
  }
}

std::optional<Declaration> parse_declaration(const Tokens& tokens, Span span) {
  Declaration declaration{span};
  if (!parse_specifiers(tokens, span, declaration)) return std::nullopt;
  for (TokenId at = declaration.specifiers.end; at < span.end;) {
    std::optional<Declarator> next =
        parse_declarator(tokens, {at, span.end}, declaration.is_deduced);
    if (!next) return std::nullopt;
    at = next->end + 1;
    declaration.declarators.push_back(std::move(*next));
  }
  return declaration;
}

std::vector<Declaration> parse_parameters(const Tokens& tokens, Span span) {
  std::vector<Declaration> parameters;
  for (const Span item : tokens.split_parameters(span)) {
    std::optional<Declaration> parameter = parse_declaration(tokens, item);
    if (parameter && parameter->declarators[0].name != kNoToken) {
      parameters.push_back(std::move(*parameter));
    }
  }
  return parameters;
}

TokenId find_function_name(const Tokens& tokens, Span head) {
  for (TokenId at = head.begin; at < head.end;) {
    if (tokens[at].is("operator")) return at;
    if (tokens[at].is_name() && tokens[tokens.skip_angles(at + 1)].is("(")) return at;
    const bool wraps_name =
        tokens[at].is("(") && tokens[at + 1].is_any({"*", "&"}) && tokens[at + 3].is("(");
    at = tokens[at].is_word() || wraps_name ? tokens.skip_angles(at + 1) : tokens.skip(at);
  }
  return head.end - 1;
}

Span find_parameters(const Tokens& tokens, TokenId function_name) {
  const TokenId behind_name = tokens[function_name].is("operator")
                                  ? tokens.skip(function_name + 1)
                                  : tokens.skip_angles(function_name + 1);
  TokenId open = behind_name;
  while (open < tokens.size() && !tokens[open].is_any({"(", "{", ";"})) open = tokens.skip(open);
  return tokens[open].is("(") ? tokens.inside(open) : Span{};
}

}  // namespace csimc
