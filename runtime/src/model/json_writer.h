#pragma once

#include <string>
#include <string_view>
#include <type_traits>

namespace csim::model {

// Appends JSON to a text, for output whose size must be known on the way.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return raw("{"); }
  JsonWriter& end_object() { return end_with('}'); }
  JsonWriter& begin_array() { return raw("["); }
  JsonWriter& end_array() { return end_with(']'); }
  JsonWriter& key(std::string_view name) { return value(name).end_with(':'); }

  // Bytes that are not UTF-8 become U+FFFD. A '<' is escaped, so that no text can end a script
  // element that holds the JSON.
  JsonWriter& value(std::string_view text);
  // NaN and infinities become null.
  template <class Number>
  requires std::is_arithmetic_v<Number> JsonWriter& value(Number number) {
    if constexpr (std::is_same_v<Number, bool>) return raw(number ? "true" : "false");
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

  const std::string& text() const { return text_; }
  size_t size() const { return text_.size(); }

 private:
  JsonWriter& real(double number);
  JsonWriter& end_with(char mark) {
    text_ += mark;
    return *this;
  }

  std::string text_;
};

}  // namespace csim::model
