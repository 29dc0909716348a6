#pragma once

#include <algorithm>
#include <string>
#include <string_view>

// Header-only, so that the compiler can share it without linking the runtime.
namespace csim::text {

// Every character has one byte for which this is false.
inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

// In characters.
inline std::size_t width_of(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

// Blanks as wide as `text` on a terminal. Its tabs stay.
inline std::string blanks_under(std::string_view text) {
  std::string blanks;
  for (const char byte : text) {
    if (!continues_character(byte)) blanks += byte == '\t' ? '\t' : ' ';
  }
  return blanks;
}

}  // namespace csim::text
