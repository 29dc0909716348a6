#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "source/file.h"

namespace csimc {

using TokenId = std::uint32_t;
inline constexpr TokenId kNoToken = std::numeric_limits<TokenId>::max();

struct Token {
  enum class Kind : std::uint8_t { kEnd, kWord, kNumber, kLiteral, kPunctuation, kDirective };

  std::string_view text{};
  Location where{};
  Kind kind = Kind::kEnd;
  bool space_before = false;
  std::uint16_t type = 0;      // in the grammar
  TokenId partner = kNoToken;  // of a bracket

  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_any(std::initializer_list<std::string_view> spellings) const;
  bool is_word() const { return kind == Kind::kWord; }
  // A word that is not one of C++'s own, nor THIS.
  bool is_name() const;
  bool is_type_keyword() const;  // int, double and so on
  bool is_assignment() const;    // = and its compounds
  bool opens() const { return is("(") || is("[") || is("{"); }
  bool accesses_member() const { return is(".") || is("->"); }
  bool on_line_of(const Token& other) const {
    return where.line == other.where.line && where.file == other.where.file;
  }
};

// The tokens from `begin` up to, but without, `end`.
struct Span {
  TokenId begin = 0;
  TokenId end = 0;

  bool empty() const { return begin >= end; }
  TokenId size() const { return empty() ? 0 : end - begin; }
  bool contains(TokenId id) const { return begin <= id && id < end; }
};

// Looking past either end finds an empty token, so a pattern needs no bounds checks.
class Tokens {
 public:
  const Token& operator[](TokenId id) const { return id < list_.size() ? list_[id] : kNothing; }
  TokenId size() const { return static_cast<TokenId>(list_.size()); }
  void add(const Token& token) { list_.push_back(token); }
  void pair(TokenId open, TokenId close);

  // The token behind the one at `id`, or behind its partner if it opens a bracket.
  TokenId skip(TokenId id) const { return (*this)[id].opens() ? (*this)[id].partner + 1 : id + 1; }
  // What stands between the bracket at `open` and its partner.
  Span inside(TokenId open) const { return {open + 1, (*this)[open].partner}; }
  // The token behind the template arguments that start at `open`, or `open` if none do.
  TokenId skip_angles(TokenId open) const;
  // The first `spelling` outside brackets, or the span's end.
  TokenId find(Span span, std::string_view spelling) const;
  // Whether `spelling` stands anywhere in the span, inside brackets too.
  bool mentions(Span span, std::string_view spelling) const;
  // The colon that belongs to no `?` of the span, or its end.
  TokenId find_colon(Span span) const;
  // Arguments, split at their commas. In `a<b, c>(d)` the comma is taken for a template's.
  Span first_item(Span span) const { return {span.begin, item_end(span, false)}; }
  std::vector<Span> split(Span span) const;
  // Parameters, where any `<` that closes again starts template arguments.
  std::vector<Span> split_parameters(Span span) const;
  // On one line, spaced as in the source.
  std::string text(Span span) const;

 private:
  static const Token kNothing;

  TokenId item_end(Span span, bool in_types) const;

  std::vector<Token> list_;
};

}  // namespace csimc
