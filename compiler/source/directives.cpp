#include "source/directives.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <string>

namespace csimc {
namespace {

std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

std::size_t behind(std::string_view text, std::string_view closer, std::size_t from) {
  const std::size_t at = text.find(closer, from);
  return at == std::string_view::npos ? text.size() : at + closer.size();
}

}  // namespace

std::size_t skip_piece(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest.starts_with("/*")) return behind(text, "*/", at + 2);
  if (rest.starts_with("\\\n")) return at + 2;
  if (rest.starts_with("//") || rest[0] == '"' || rest[0] == '\'') {
    const char closer = rest[0] == '/' ? '\n' : rest[0];
    for (++at; at < text.size() && text[at] != '\n'; ++at) {
      if (text[at] == closer) return at + 1;
      if (text[at] == '\\') ++at;
    }
    return std::min(at, text.size());
  }
  const std::string_view word = leading_word(rest);
  const std::string_view next = rest.substr(word.size());
  if (word.empty()) return at + 1;
  if (word.ends_with('R') && word.size() <= 3 && next.starts_with('"')) {
    return raw_string_end(text, at + word.size());
  }
  const bool digit_separator =
      std::isdigit(static_cast<unsigned char>(word[0])) != 0 && next.starts_with('\'');
  return at + word.size() + (digit_separator ? 1 : 0);
}

std::string in_utf8(char32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const int followers = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  std::string bytes{static_cast<char>(0xFF80U >> followers | code >> (6 * followers))};
  for (int i = followers - 1; i >= 0; --i)
    bytes += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
  return bytes;
}

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string_view leading_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}

bool has_word(std::string_view text, std::string_view word) {
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const bool begins_word = at == 0 || !is_word_character(text[at - 1]);
    if (begins_word && leading_word(text.substr(at)) == word) return true;
  }
  return false;
}

bool is_standard_include(std::string_view line) {
  constexpr std::string_view kStart = "#include <";
  if (!line.starts_with(kStart)) return false;
  const std::string_view name = leading_word(line.substr(kStart.size()));
  const auto is_upper = [](unsigned char c) { return std::isupper(c) != 0; };
  // What <cassert> means depends on where it stands.
  return line.substr(kStart.size() + name.size()).starts_with('>') && name != "cassert" &&
         std::ranges::none_of(name, is_upper);
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < ' ' || byte > '~') {
      literal += fmt::format("\\{:03o}", byte);
    } else {
      // Two question marks could start a trigraph.
      if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) literal += '\\';
      literal += c;
    }
  }
  return literal + '"';
}

std::string with_plain_spaces(std::string text) {
  for (std::size_t at = 0; at < text.size(); at = skip_piece(text, at)) {
    for (const std::string_view space : {"\u00A0", "\u200B", "\u202F", "\uFEFF"}) {
      if (text[at] == space[0] && text.compare(at, space.size(), space) == 0) {
        text.replace(at, space.size(), space.size(), ' ');
      }
    }
  }
  return text;
}

std::string with_plain_letters(std::string_view text) {
  constexpr std::size_t kEscapeSize = 10;
  if (!text.contains("\\U")) return std::string(text);
  std::string plain;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view escape = text.substr(at, kEscapeSize);
    std::uint32_t code = 0;
    const bool is_letter =
        escape.starts_with("\\U") && escape.size() == kEscapeSize &&
        std::from_chars(escape.begin() + 2, escape.end(), code, 16).ptr == escape.end() &&
        0x80 <= code && code <= 0x10FFFF;
    const std::size_t end = is_letter ? at + kEscapeSize : skip_piece(text, at);
    if (is_letter) {
      plain += in_utf8(code);
    } else {
      plain += text.substr(at, end - at);
    }
    at = end;
  }
  return plain;
}

std::size_t raw_string_end(std::string_view text, std::size_t quote) {
  const std::size_t open = text.find_first_of("(\n", quote);
  if (open == std::string_view::npos || text[open] != '(') return quote + 1;
  return behind(text, ")" + std::string(text.substr(quote + 1, open - quote - 1)) + "\"", open);
}

std::vector<Directive> find_directives(std::string_view text) {
  std::vector<Directive> directives;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t begin = at;
    while (at < text.size() && text[at] != '\n') at = skip_piece(text, at);
    const std::string_view line = skip_blanks(text.substr(begin, at - begin));
    if (!line.starts_with('#')) continue;
    const std::string_view body = skip_blanks(line.substr(1));
    const std::string_view name = leading_word(body);
    directives.push_back({begin, at, name, skip_blanks(body.substr(name.size()))});
  }
  return directives;
}

}  // namespace csimc
