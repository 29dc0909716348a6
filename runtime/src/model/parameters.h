#pragma once

// Values of a model's parameters, and their form as text.

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "csim/lang/launch.h"

namespace csim::model {

// In the order of ParameterType.
using ParameterValue = std::variant<double, int, long, bool, std::string>;
using ParameterTable = std::span<const ParameterDescription>;

struct Setting {
  size_t parameter;  // an index into the model's table
  ParameterValue value;
};
using Settings = std::vector<Setting>;

// A mistake on the command line or in a file that it names. The exit status is 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

const char* type_name(ParameterType type);

// These throw UsageError. `subject` names what the number is for.
size_t find_parameter(ParameterTable parameters, std::string_view name);
double parse_real(std::string_view text, std::string_view subject);
long parse_integer(std::string_view text, std::string_view subject, long lowest, long highest);
ParameterValue parse_value(const ParameterDescription& parameter, std::string_view text);

// parse_value reads it back exactly.
std::string value_text(const ParameterValue& value);
// "Servers=3"
std::string setting_text(ParameterTable parameters, const Setting& setting);

}  // namespace csim::model
