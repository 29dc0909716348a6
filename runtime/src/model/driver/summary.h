#pragma once

// The results of an experiment's runs, and the intervals that follow from them.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "csim/summary.h"
#include "model/driver/outcome.h"
#include "model/driver/plan.h"

namespace csim::model {

// The mean of independent values. NaN is left out.
class Estimate {
 public:
  void add(double value);

  size_t count() const { return static_cast<size_t>(values_.summary().weight()); }
  double mean() const { return values_.summary().mean(); }
  // Of the 95% interval, by Student's t. NaN below two values.
  double half_width() const;

 private:
  Tally values_;
};

// One result in one scenario.
struct Series {
  std::vector<double> values;  // by run; may end early
  Estimate estimate;

  double at(size_t run) const;
};

enum class RunStatus : uint8_t { kOk, kFailed, kUnfinished };

struct ScenarioSummary {
  struct Run {
    RunStatus status;
    uint32_t parameter_set;  // of a run that succeeded
  };

  Scenario scenario;
  std::vector<Run> runs;  // from the first replication asked for
  // Nearly always one, but a default may depend on Replication or on a draw.
  std::vector<std::vector<ParameterValue>> parameter_sets;
  std::map<size_t, Series> results;  // by index into ExperimentSummary::result_names
  std::optional<bool> precision_reached;

  // All parameters of a run that succeeded; of any other, those that the scenario sets.
  Settings parameters(const Run& run) const;
  // Those of the first run that succeeded.
  Settings parameters() const;
};

class ExperimentSummary {
 public:
  ExperimentSummary(const ModelDescription& model, const Options& options, const Plan& plan);

  // Runs are added in order. `products` is null for one that failed; one that is skipped counts as
  // unfinished.
  void add(size_t scenario, int replication, const Products* products);
  void set_precision_reached(bool reached) { scenarios_.back().precision_reached = reached; }
  void set_interrupted() { interrupted_ = true; }

  const ModelDescription& model() const { return model_; }
  const Options& options() const { return options_; }
  const std::vector<ScenarioSummary>& scenarios() const { return scenarios_; }
  // In order of first appearance.
  const std::vector<std::string>& result_names() const { return result_names_; }
  size_t succeeded() const { return succeeded_; }
  size_t failed() const { return failed_; }
  bool interrupted() const { return interrupted_; }
  bool complete() const { return failed_ == 0 && !interrupted_; }

  // Null if no run of the scenario has this result.
  const Series* find(size_t scenario, const std::string& result) const;
  // From the first scenario, over the replications in which both have a value.
  Estimate difference(const Series& series, size_t result) const;

 private:
  const ModelDescription& model_;
  const Options& options_;
  const Plan& plan_;
  std::vector<ScenarioSummary> scenarios_;
  std::vector<std::string> result_names_;
  std::unordered_map<std::string, size_t> result_index_;
  size_t succeeded_ = 0;
  size_t failed_ = 0;
  bool interrupted_ = false;
};

}  // namespace csim::model
