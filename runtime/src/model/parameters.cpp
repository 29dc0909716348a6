#include "model/parameters.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "model/text.h"
#include "text/nearest_name.h"

namespace csim::model {
namespace {

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

[[noreturn]] void refuse(std::string_view subject, const std::string& need, std::string_view text) {
  std::string message = std::string(subject) + " needs " + need + ", not " + in_quotes(text);
  const bool has_comma = text.contains(',');
  if (has_comma && text.find_first_not_of("0123456789+-.,eE") == std::string_view::npos) {
    message += "; a number takes a decimal point and no comma";
  }
  throw UsageError(message);
}

bool parse_boolean(std::string_view text, std::string_view subject) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  refuse(subject, "true or false", text);
}

template <class Integer>
Integer parse_integer_of(std::string_view text, std::string_view subject) {
  using Limits = std::numeric_limits<Integer>;
  return static_cast<Integer>(parse_integer(text, subject, Limits::min(), Limits::max()));
}

}  // namespace

const char* type_name(ParameterType type) {
  constexpr std::array kNames{"double", "int", "long", "bool", "string"};
  return kNames[static_cast<size_t>(type)];
}

size_t find_parameter(ParameterTable parameters, std::string_view name) {
  std::vector<std::string> names;
  for (const ParameterDescription& parameter : parameters) {
    if (parameter.name == name) return names.size();
    names.emplace_back(parameter.name);
  }
  const std::string suggestion = csim::text::did_you_mean(name, names);
  const std::string known =
      names.empty() ? "; it has none" : "; its parameters are " + joined(names, ", ");
  throw UsageError("the model has no parameter " + in_quotes(name) +
                   (suggestion.empty() ? known : suggestion));
}

double parse_real(std::string_view text, std::string_view subject) {
  const std::optional<double> number = read_number<double>(text);
  if (!number || std::isnan(*number)) refuse(subject, "a number", text);
  return *number;
}

long parse_integer(std::string_view text, std::string_view subject, long lowest, long highest) {
  std::optional<long> number = read_number<long>(text);
  if (!number) {  // 1e6 and 3.0 are whole numbers too
    const std::optional<long double> real = read_number<long double>(text);
    if (!real || *real != std::floor(*real)) refuse(subject, "a whole number", text);
    if (std::fabs(*real) < 0x1p63L) number = static_cast<long>(*real);
  }
  if (!number || *number < lowest || *number > highest) {
    refuse(subject, "a number from " + std::to_string(lowest) + " to " + std::to_string(highest),
           text);
  }
  return *number;
}

ParameterValue parse_value(const ParameterDescription& parameter, std::string_view text) {
  switch (parameter.type) {
    case ParameterType::kDouble:
      return parse_real(text, parameter.name);
    case ParameterType::kInt:
      return parse_integer_of<int>(text, parameter.name);
    case ParameterType::kLong:
      return parse_integer_of<long>(text, parameter.name);
    case ParameterType::kBool:
      return parse_boolean(text, parameter.name);
    case ParameterType::kString:
      break;
  }
  return std::string(text);
}

std::string value_text(const ParameterValue& value) {
  struct Writer {
    std::string operator()(double real) const { return exact_text(real); }
    std::string operator()(int integer) const { return std::to_string(integer); }
    std::string operator()(long integer) const { return std::to_string(integer); }
    std::string operator()(bool truth) const { return truth ? "true" : "false"; }
    std::string operator()(const std::string& text) const { return text; }
  };
  return std::visit(Writer(), value);
}

std::string setting_text(ParameterTable parameters, const Setting& setting) {
  return parameters[setting.parameter].name + ("=" + value_text(setting.value));
}

}  // namespace csim::model
