#include "model/driver/plan.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "model/text.h"

namespace csim::model {
namespace {

using ValueAt = std::function<ParameterValue(size_t)>;

size_t range_size(const std::string& sweep, long double from, long double to, long double step,
                  long double slack) {
  if (!std::isfinite(from) || !std::isfinite(to) || !std::isfinite(step)) {
    throw UsageError("the range " + sweep + " needs finite numbers");
  }
  if (step == 0) throw UsageError("the range " + sweep + " has a step of 0");
  if ((to - from) / step < 0) {
    throw UsageError("the range " + sweep + " is empty: its step leads away from its end");
  }
  // Plan refuses what is too large; it only has to stay so.
  return static_cast<size_t>(std::fmin((to - from) / step + slack, 2.0L * kMaxScenarios)) + 1;
}

// How many decimals the shortest text of a number has.
int decimals_of(double number) {
  std::string digits(32, '\0');
  std::to_chars(digits.data(), digits.data() + digits.size(), std::fabs(number),
                std::chars_format::scientific);
  const size_t exponent = digits.find('e');
  const int in_mantissa = std::max(0, static_cast<int>(exponent) - 2);
  return std::max(0, in_mantissa - std::stoi(digits.substr(exponent + 1)));
}

// 0.1:0.5:0.1 must give the 0.3 that --set would give, not 0.1 + 2 * 0.1.
double round_to_decimals(double number, int decimals) {
  std::string digits(std::numeric_limits<double>::max_exponent10 + 3 + decimals, '\0');
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number,
                                  std::chars_format::fixed, decimals)
                        .ptr;
  std::from_chars(digits.data(), end, number);
  return number + 0.0;  // no -0
}

std::pair<size_t, ValueAt> real_range(const ParameterDescription& parameter,
                                      const std::string& sweep,
                                      const std::vector<std::string>& parts) {
  const double from = parse_real(parts[0], parameter.name);
  const double to = parse_real(parts[1], parameter.name);
  const double step = parse_real(parts[2], parameter.name);
  // Half a step too far at most; the last value decides.
  size_t size = range_size(sweep, from, to, step, 0.5L);
  const auto at = [=, decimals = std::max(decimals_of(from), decimals_of(step))](size_t index) {
    return round_to_decimals(from + static_cast<double>(index) * step, decimals);
  };
  if ((at(size - 1) - to) / step > 1e-9) --size;
  return {size, at};
}

std::pair<size_t, ValueAt> integer_range(const ParameterDescription& parameter,
                                         const std::string& sweep,
                                         const std::vector<std::string>& parts) {
  const auto number = [&](const std::string& text) -> long double {  // holds any long exactly
    const ParameterValue value = parse_value(parameter, text);
    return parameter.type == ParameterType::kInt ? std::get<int>(value) : std::get<long>(value);
  };
  const long double from = number(parts[0]);
  const long double step = number(parts[2]);
  return {range_size(sweep, from, number(parts[1]), step, 0),
          [=, type = parameter.type](size_t index) -> ParameterValue {
            const long double value = from + static_cast<long double>(index) * step;
            if (type == ParameterType::kInt) return static_cast<int>(value);
            return static_cast<long>(value);
          }};
}

std::pair<size_t, ValueAt> sweep_values(const ParameterDescription& parameter,
                                        const std::string& sweep, const std::string& text) {
  const bool is_number =
      parameter.type != ParameterType::kString && parameter.type != ParameterType::kBool;
  if (const std::vector<std::string> parts = split(text, ':'); is_number && parts.size() > 1) {
    if (parts.size() != 3) {
      throw UsageError("a range has the form from:to:step, which " + sweep + " has not");
    }
    return parameter.type == ParameterType::kDouble ? real_range(parameter, sweep, parts)
                                                    : integer_range(parameter, sweep, parts);
  }
  std::vector<ParameterValue> values;
  for (const std::string& item : split(text, ',')) values.push_back(parse_value(parameter, item));
  return {values.size(), [values](size_t index) { return values[index]; }};
}

}  // namespace

void check_scenario_count(size_t count) {
  if (count <= kMaxScenarios) return;
  throw UsageError("an experiment has at most " + counted(kMaxScenarios, "scenario") +
                   ", and this one would have more");
}

Axis parse_sweep(ParameterTable parameters, const std::string& sweep) {
  const auto [name, text] = split_assignment(sweep, "--sweep NAME=a,b,c or NAME=from:to:step");
  const size_t parameter = find_parameter(parameters, name);
  const std::pair<size_t, ValueAt> values = sweep_values(parameters[parameter], sweep, text);
  return {{parameter}, values.first, [=](size_t index) {
            const Setting setting{parameter, values.second(index)};
            return Scenario{setting_text(parameters, setting), {setting}};
          }};
}

Plan::Plan(ParameterTable parameters, const Options& options) : fixed_(options.settings) {
  if (!options.scenario_file.empty()) {
    axes_.push_back(read_scenario_file(parameters, options.scenario_file));
  }
  for (const std::string& sweep : options.sweeps) axes_.push_back(parse_sweep(parameters, sweep));

  std::vector<bool> given(parameters.size());
  for (const Setting& setting : fixed_) given[setting.parameter] = true;
  for (const Axis& axis : axes_) {
    for (const size_t parameter : axis.parameters) {
      if (given[parameter]) {
        throw UsageError(std::string(parameters[parameter].name) +
                         " gets values from more than one --set, --sweep or --scenarios column");
      }
      given[parameter] = true;
    }
    size_ *= axis.size;
    check_scenario_count(size_);
  }
  if (options.precision.empty() && size_ * options.replication_count() > kMaxRuns) {
    throw UsageError("an experiment has at most " + counted(kMaxRuns, "run") +
                     ", and this one would have " +
                     std::to_string(size_ * options.replication_count()));
  }
}

Scenario Plan::scenario(size_t index) const {
  Settings settings = fixed_;
  std::vector<std::string> labels;
  size_t stride = size_;
  for (const Axis& axis : axes_) {
    stride /= axis.size;
    const Scenario part = axis.at(index / stride % axis.size);
    labels.push_back(part.label);
    settings.insert(settings.end(), part.settings.begin(), part.settings.end());
  }
  std::ranges::sort(settings, {}, &Setting::parameter);
  return {joined(labels, " "), settings};
}

}  // namespace csim::model
