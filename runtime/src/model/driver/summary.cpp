#include "model/driver/summary.h"

#include <cmath>

#include "statistics/student.h"

namespace csim::model {

void Estimate::add(double value) {
  if (!std::isnan(value)) values_.add(value);
}

double Estimate::half_width() const { return student_half_width(values_.summary(), 0.95); }

double Series::at(size_t run) const { return run < values.size() ? values[run] : kNoData; }

Settings ScenarioSummary::parameters(const Run& run) const {
  if (run.status != RunStatus::kOk) return scenario.settings;
  Settings all;
  for (const ParameterValue& value : parameter_sets[run.parameter_set]) {
    all.push_back({all.size(), value});
  }
  return all;
}

Settings ScenarioSummary::parameters() const {
  return parameter_sets.empty() ? scenario.settings : parameters({RunStatus::kOk, 0});
}

ExperimentSummary::ExperimentSummary(const ModelDescription& model, const Options& options,
                                     const Plan& plan)
    : model_(model), options_(options), plan_(plan) {}

void ExperimentSummary::add(size_t scenario, int replication, const Products* products) {
  while (scenarios_.size() <= scenario) {
    Scenario next = plan_.scenario(scenarios_.size());
    scenarios_.emplace_back().scenario = std::move(next);
  }
  ScenarioSummary& summary = scenarios_.back();
  const size_t run = replication - options_.first_replication;
  summary.runs.resize(run, {RunStatus::kUnfinished, 0});
  if (products == nullptr) {
    summary.runs.push_back({RunStatus::kFailed, 0});
    ++failed_;
    return;
  }

  auto& sets = summary.parameter_sets;
  if (sets.empty() || sets.back() != products->parameters) sets.push_back(products->parameters);
  summary.runs.push_back({RunStatus::kOk, static_cast<uint32_t>(sets.size() - 1)});
  ++succeeded_;
  for (const auto& [name, value] : products->results) {
    const auto [index, is_new] = result_index_.try_emplace(name, result_names_.size());
    if (is_new) result_names_.push_back(name);
    Series& series = summary.results[index->second];
    series.values.resize(run, kNoData);
    series.values.push_back(value);
    series.estimate.add(value);
  }
}

const Series* ExperimentSummary::find(size_t scenario, const std::string& result) const {
  const auto index = result_index_.find(result);
  if (index == result_index_.end()) return nullptr;
  const std::map<size_t, Series>& results = scenarios_[scenario].results;
  const auto series = results.find(index->second);
  return series == results.end() ? nullptr : &series->second;
}

Estimate ExperimentSummary::difference(const Series& series, size_t result) const {
  Estimate estimate;
  if (const Series* first = find(0, result_names_[result])) {
    for (size_t run = 0; run < series.values.size(); ++run) {
      estimate.add(series.values[run] - first->at(run));
    }
  }
  return estimate;
}

}  // namespace csim::model
