#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace csimc {

// A line that starts with #, with its continuation lines and without its last newline.
struct Directive {
  std::size_t begin;
  std::size_t end;
  std::string_view name;  // "include", or the number of a line marker
  std::string_view rest;  // from the first thing behind the name
};

// Skips what only looks like a directive, inside a comment or a raw string.
std::vector<Directive> find_directives(std::string_view text);

// The offset behind the comment, literal, word or single character at `at`.
std::size_t skip_piece(std::string_view text, std::size_t at);

// Text from a web page or a word processor has no-break and zero-width spaces. Outside comments and
// literals, each of their bytes becomes a space, so that columns stay.
std::string with_plain_spaces(std::string text);

// g++ -E spells the letters of a name that are not ASCII as \U000000e4. This gives them as UTF-8.
std::string with_plain_letters(std::string_view text);

// The offset behind the raw string whose opening quote is at `quote`, or the end of the text.
std::size_t raw_string_end(std::string_view text, std::size_t quote);

// Whether `line` includes a header of the C++ library that may stand anywhere, such as <vector>.
bool is_standard_include(std::string_view line);

// `text` as a C++ string literal.
std::string string_literal(std::string_view text);

std::string in_utf8(char32_t code);

bool is_word_character(char c);
// The letters, digits and underscores that `text` starts with.
std::string_view leading_word(std::string_view text);
// Whether `word` stands in `text`, and not only as part of a longer one.
bool has_word(std::string_view text, std::string_view word);

}  // namespace csimc
