#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace csim::model {

// Appends JSON to a text, so that output can be written piece by piece, and its size known.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return begin_with("{"); }
  JsonWriter& end_object() { return end_with('}'); }
  JsonWriter& begin_array() { return begin_with("["); }
  JsonWriter& end_array() { return end_with(']'); }
  JsonWriter& key(std::string_view name) {
    value(name).text_ += ':';
    needs_comma_ = false;
    return *this;
  }

  // Bytes that are not UTF-8 become U+FFFD. A '<' is escaped, so that no text can end a script
  // element that holds the JSON.
  JsonWriter& value(std::string_view text);
  // A real number has a point or an exponent. NaN and infinities become null.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  JsonWriter& value(Number number) {
    if constexpr (std::is_same_v<Number, bool>) return raw(number ? "true" : "false");
    if constexpr (std::is_integral_v<Number>) return raw(std::to_string(number));
    return real(static_cast<double>(number));
  }
  template <class Value>
  JsonWriter& member(std::string_view name, const Value& content) {
    return key(name).value(content);
  }
  // An array of these values.
  template <class... Values>
  JsonWriter& row(const Values&... values) {
    begin_array();
    (value(values), ...);
    return end_array();
  }
  // A value that is JSON already.
  JsonWriter& raw(std::string_view json);
  // Puts the next key or value on a line of its own.
  JsonWriter& new_line(size_t indent) { return begin_with('\n' + std::string(indent, ' ')); }

  // Hands out what has been written since the last call.
  std::string take() { return std::exchange(text_, {}); }
  const std::string& text() const { return text_; }
  size_t size() const { return text_.size(); }

 private:
  JsonWriter& real(double number);
  JsonWriter& begin_with(std::string_view marks) {
    raw(marks).needs_comma_ = false;
    return *this;
  }
  JsonWriter& end_with(char mark) {
    text_ += mark;
    needs_comma_ = true;
    return *this;
  }

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace csim::model
