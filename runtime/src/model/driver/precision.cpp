#include "model/driver/precision.h"

#include <algorithm>
#include <cmath>

#include "model/text.h"
#include "text/nearest_name.h"

namespace csim::model {
namespace {

void check_name(const ExperimentSummary& summary, const std::string& result) {
  const std::vector<std::string>& names = summary.result_names();
  if (summary.succeeded() == 0 || std::ranges::contains(names, result)) return;
  // "Wait" is likely to mean "Wait.mean".
  std::string hint = csim::text::did_you_mean(result, names);
  if (hint.empty()) hint = csim::text::did_you_mean(result + ".mean", names);
  if (hint.empty()) hint = "; --json - lists those that it has";
  throw UsageError("--precision: the model has no result " + in_quotes(result) + hint);
}

std::string shortfall(const PrecisionTarget& target, const Estimate& estimate, double percent) {
  if (estimate.count() < kMinPrecisionRuns) {
    return target.result + " has only " + counted(estimate.count(), "value");
  }
  if (estimate.mean() == 0) return target.result + " has a mean of 0";
  return target.result + " is within " + rounded_text(percent, 3) + "%, not " +
         exact_text(target.percent) + "%";
}

}  // namespace

PrecisionVerdict judge_precision(const ExperimentSummary& summary) {
  const size_t scenario = summary.scenarios().size() - 1;
  const size_t runs = summary.scenarios().back().runs.size();
  const auto most_runs = static_cast<size_t>(summary.options().last_replication);
  if (runs < kMinPrecisionRuns) return {false, "", kMinPrecisionRuns};

  std::vector<std::string> shortfalls;
  bool hopeless = false;
  double growth = 1;
  for (const PrecisionTarget& target : summary.options().precision) {
    const Series* series = summary.find(scenario, target.result);
    if (series == nullptr) check_name(summary, target.result);
    const Estimate estimate = series == nullptr ? Estimate() : series->estimate;
    const double percent = 100 * estimate.half_width() / std::fabs(estimate.mean());
    if (estimate.count() >= kMinPrecisionRuns && percent <= target.percent) continue;
    shortfalls.push_back(shortfall(target, estimate, percent));
    hopeless = hopeless || series == nullptr;
    growth = std::fmax(growth, std::pow(percent / target.percent, 2));
  }
  if (shortfalls.empty() || hopeless || runs >= most_runs) {
    return {true, joined(shortfalls, "; "), runs};
  }
  const double likely =
      std::fmin(growth * static_cast<double>(runs), static_cast<double>(most_runs));
  return {false, "", static_cast<size_t>(likely)};
}

}  // namespace csim::model
