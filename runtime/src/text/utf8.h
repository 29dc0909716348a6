#pragma once

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <string>
#include <string_view>

// Header-only, so that the compiler can share it without linking the runtime.
namespace csim::text {

// Every character has one byte for which this is false.
inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

// In columns of a terminal: two for a Chinese character, none for a combining accent. A control
// character, and a byte that is not UTF-8, count as one.
inline std::size_t width_of(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) return text.size();
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before = uselocale(utf8);
  std::size_t width = 0;
  while (!text.empty()) {
    wchar_t character = 0;
    std::mbstate_t state{};
    const std::size_t bytes = std::mbrtowc(&character, text.data(), text.size(), &state);
    const bool is_valid = bytes > 0 && bytes <= text.size();
    const int columns = is_valid ? wcwidth(character) : -1;
    width += columns < 0 ? 1 : columns;
    text.remove_prefix(is_valid ? bytes : 1);
  }
  uselocale(before);
  if (utf8 != nullptr) freelocale(utf8);
  return width;
}

// Blanks as wide as `text` on a terminal. Its tabs stay.
inline std::string blanks_under(std::string_view text) {
  std::string blanks;
  for (std::size_t tab = 0; (tab = text.find('\t')) != std::string_view::npos;) {
    blanks.append(width_of(text.substr(0, tab)), ' ') += '\t';
    text.remove_prefix(tab + 1);
  }
  return blanks.append(width_of(text), ' ');
}

}  // namespace csim::text
