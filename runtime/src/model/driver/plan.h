#pragma once

// The scenarios of an experiment: the product of the rows of --scenarios and of each --sweep, with
// the last varying fastest. They are computed when asked for, so a large sweep takes no memory.

#include <functional>
#include <string>
#include <vector>

#include "model/driver/options.h"
#include "model/parameters.h"

namespace csim::model {

inline constexpr size_t kMaxScenarios = 1'000'000;

struct Scenario {
  std::string label;  // its name in the file, or else the settings that vary
  Settings settings;
};

// One factor of the product.
struct Axis {
  std::vector<size_t> parameters;
  size_t size = 0;
  std::function<Scenario(size_t)> at;
};

// All of these throw UsageError.
void check_scenario_count(size_t count);
Axis parse_sweep(ParameterTable parameters, const std::string& sweep);
Axis read_scenario_file(ParameterTable parameters, const std::string& path);

class Plan {
 public:
  Plan(ParameterTable parameters, const Options& options);

  size_t size() const { return size_; }
  // Counted from 0. The settings include those of --set, and are in the order of the parameters.
  Scenario scenario(size_t index) const;

 private:
  Settings fixed_;
  std::vector<Axis> axes_;
  size_t size_ = 1;
};

}  // namespace csim::model
