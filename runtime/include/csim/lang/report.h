#pragma once

// What a run hands to the outside: results, the report, and rows of records.

#include <concepts>
#include <initializer_list>
#include <string_view>
#include <type_traits>

namespace csim {

// One {"column", value} of a Record call. It only views its texts.
struct RecordCell {
  enum class Kind { kText, kReal, kSigned, kUnsigned };

  RecordCell(std::string_view name, std::string_view value) : column(name), text(value) {}
  RecordCell(std::string_view name, const char* value)
      : column(name), text(value == nullptr ? "" : value) {}
  // It views the letter, which lives to the end of the Record call. The 8-bit integers are numbers.
  RecordCell(std::string_view name, const std::same_as<char> auto& letter)
      : column(name), text(&letter, letter == '\0' ? 0 : 1) {}

  template <class T>
  RecordCell(std::string_view name, T value)
    requires((std::is_arithmetic_v<T> && !std::is_same_v<T, char>) || std::is_enum_v<T>)
      : column(name) {
    if constexpr (std::is_floating_point_v<T>) {
      kind = Kind::kReal;
      real = static_cast<double>(value);
    } else {
      kind = std::is_unsigned_v<T> ? Kind::kUnsigned : Kind::kSigned;
      integer = static_cast<long long>(value);
    }
  }

  std::string_view column;
  Kind kind = Kind::kText;
  std::string_view text;
  double real = 0;
  long long integer = 0;  // exact, where a double would round
};

namespace lang {

void Result(std::string_view name, double value);
void Report();
void Record(std::string_view table, std::initializer_list<RecordCell> cells);

}  // namespace lang
}  // namespace csim
