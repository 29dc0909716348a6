#include "syntax/token.h"

#include <algorithm>
#include <unordered_set>

namespace csimc {
namespace {

// Keeps a long chain of comparisons from taking quadratic time.
constexpr int kLongestTemplateArguments = 200;

}  // namespace

const Token Tokens::kNothing{};

bool Token::is_any(std::initializer_list<std::string_view> spellings) const {
  return std::ranges::contains(spellings, text);
}

bool Token::is_type_keyword() const {
  return is_word() &&
         is_any({"int", "double", "void", "bool", "char", "long", "float", "unsigned", "short",
                 "signed", "auto", "wchar_t", "char8_t", "char16_t", "char32_t", "__int128"});
}

bool Token::is_name() const {
  // clang-format off
  static const std::unordered_set<std::string_view> keywords{
      "THIS", "__attribute__", "__decltype", "__extension__", "__typeof__", "alignas", "alignof", "and", "and_eq", "asm",
      "bitand", "bitor", "break", "case", "catch", "class", "co_await", "co_return", "co_yield",
      "compl", "concept", "const", "const_cast", "consteval", "constexpr", "constinit", "continue",
      "decltype", "default", "delete", "do", "dynamic_cast", "else", "enum", "explicit", "extern",
      "false", "for", "friend", "goto", "if", "inline", "mutable", "namespace", "new", "noexcept",
      "not", "not_eq", "nullptr", "operator", "or", "or_eq", "private", "protected", "public",
      "register", "reinterpret_cast", "requires", "return", "sizeof", "static", "static_assert",
      "static_cast", "struct", "switch", "template", "this", "thread_local", "throw", "true", "try",
      "typedef", "typeid", "typename", "union", "using", "virtual", "volatile", "while", "xor",
      "xor_eq"};
  // clang-format on
  return is_word() && !is_type_keyword() && !keywords.contains(text);
}

bool Token::is_assignment() const {
  return kind == Kind::kPunctuation && text.ends_with('=') && !is_any({"==", "!=", "<=", ">="});
}

void Tokens::pair(TokenId open, TokenId close) {
  list_[open].partner = close;
  list_[close].partner = open;
}

TokenId Tokens::skip_angles(TokenId open) const {
  if (!(*this)[open].is("<")) return open;
  const bool is_template_head = (*this)[open - 1].is("template");
  int depth = 0;
  TokenId at = open;
  for (int steps = 0; at < size() && steps < kLongestTemplateArguments; ++steps, at = skip(at)) {
    const Token& token = list_[at];
    if (token.kind != Token::Kind::kPunctuation) continue;
    if (token.is("<")) ++depth;
    if (token.is(">") || token.is(">>")) depth -= static_cast<int>(token.text.size());
    if (depth <= 0) return at + 1;
    if (token.is_any({";", ")", "]", "}"})) break;
    if (!is_template_head && (token.is("||") || token.is_assignment())) break;
    if (!is_template_head && token.is("&&") && (*this)[at + 1].is_word()) break;
  }
  return open;
}

TokenId Tokens::find(Span span, std::string_view spelling) const {
  TokenId at = span.begin;
  while (at < span.end && !list_[at].is(spelling)) at = skip(at);
  return std::min(at, span.end);
}

bool Tokens::mentions(Span span, std::string_view spelling) const {
  for (TokenId at = span.begin; at < span.end; ++at) {
    if (list_[at].is(spelling)) return true;
  }
  return false;
}

TokenId Tokens::find_colon(Span span) const {
  int questions = 0;
  for (TokenId at = span.begin; at < span.end; at = skip(at)) {
    if (list_[at].is("?")) ++questions;
    if (list_[at].is(":") && questions-- == 0) return at;
  }
  return span.end;
}

TokenId Tokens::item_end(Span span, bool in_types) const {
  TokenId at = span.begin;
  while (at < span.end && !list_[at].is(",")) {
    if (list_[at].is("=")) in_types = false;
    const TokenId behind = (*this)[at - 1].is_word() ? skip_angles(at) : at;
    // No comparison is followed by the end, or by an operator that needs a left side.
    const bool is_template =
        behind != at &&
        (in_types || behind == span.end || list_[at - 1].text.ends_with("_v") ||
         (*this)[behind].is_any({"(", "{", "::", ",", "?", "/", "==", "!=", "&&", "||"}));
    at = is_template ? behind : skip(at);
  }
  return std::min(at, span.end);
}

std::vector<Span> Tokens::split(Span span) const {
  std::vector<Span> items;
  for (; !span.empty(); span.begin = items.back().end + 1) {
    items.push_back({span.begin, item_end(span, false)});
  }
  return items;
}

std::vector<Span> Tokens::split_parameters(Span span) const {
  std::vector<Span> items;
  if (span.size() == 1 && list_[span.begin].is("void")) return items;
  for (; !span.empty(); span.begin = items.back().end + 1) {
    items.push_back({span.begin, item_end(span, true)});
  }
  return items;
}

std::string Tokens::text(Span span) const {
  std::string text;
  for (TokenId at = span.begin; at < span.end; ++at) {
    if (at != span.begin && list_[at].space_before) text += ' ';
    text += list_[at].text;
  }
  return text;
}

}  // namespace csimc
