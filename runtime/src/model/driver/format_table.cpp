#include <algorithm>

#include "model/driver/formats.h"
#include "model/text.h"

namespace csim::model {
namespace {

constexpr int kMeanDigits = 6;
constexpr int kHalfWidthDigits = 3;

std::string heading(const ExperimentSummary& summary) {
  const std::vector<ScenarioSummary>& scenarios = summary.scenarios();
  const Options& options = summary.options();
  std::vector<std::string> facts{counted(summary.succeeded(), "run")};
  if (scenarios.size() > 1) facts[0] += " of " + counted(scenarios.size(), "scenario");
  if (scenarios.size() == 1 && !scenarios[0].scenario.label.empty()) {
    facts[0] += " of " + scenarios[0].scenario.label;
  }
  if (options.first_replication > 1) {
    facts.push_back("from replication " + std::to_string(options.first_replication));
  }
  facts.push_back("seed " + std::to_string(options.seed));
  if (options.warmup > 0) facts.push_back("warm-up " + exact_text(options.warmup));
  return summary.model().name + (": " + joined(facts, ", ")) + "\n";
}

TableRow estimate_row(const std::string& label, const Estimate& estimate) {
  return {label, std::to_string(estimate.count()), rounded_text(estimate.mean(), kMeanDigits),
          rounded_text(estimate.half_width(), kHalfWidthDigits)};
}

std::vector<TableRow> rows_of_one_scenario(const ExperimentSummary& summary) {
  std::vector<TableRow> rows{{"result", "n", "mean", "+/- 95%"}};
  for (const auto& [result, series] : summary.scenarios()[0].results) {
    rows.push_back(estimate_row(summary.result_names()[result], series.estimate));
  }
  return rows;
}

// Under each result stand the scenarios, since those are what a reader compares.
std::vector<TableRow> rows_of_comparison(const ExperimentSummary& summary) {
  std::vector<std::vector<TableRow>> groups;
  for (const std::string& name : summary.result_names()) groups.push_back({TableRow{name}});
  for (const ScenarioSummary& scenario : summary.scenarios()) {
    for (const auto& [result, series] : scenario.results) {
      TableRow row = estimate_row("  " + scenario.scenario.label, series.estimate);
      if (&scenario != &summary.scenarios().front()) {
        const Estimate difference = summary.difference(series, result);
        row.push_back((difference.mean() > 0 ? "+" : "") +
                      rounded_text(difference.mean(), kMeanDigits));
        row.push_back(rounded_text(difference.half_width(), kHalfWidthDigits));
      }
      groups[result].push_back(std::move(row));
    }
  }
  std::vector<TableRow> rows{{"result", "n", "mean", "+/- 95%", "difference", "+/- 95%"}};
  for (std::vector<TableRow>& group : groups) std::ranges::move(group, std::back_inserter(rows));
  return rows;
}

}  // namespace

std::string summary_table(const ExperimentSummary& summary) {
  std::string text = heading(summary);
  if (!summary.result_names().empty()) {
    text += table_text(summary.scenarios().size() == 1 ? rows_of_one_scenario(summary)
                                                       : rows_of_comparison(summary));
  } else if (summary.succeeded() > 0) {
    text += "The model has no statistics and no Result().\n";
  }
  if (summary.failed() > 0) {
    text += "This table is incomplete: " + counted(summary.failed(), "run") + " failed.\n";
  }
  if (summary.interrupted()) text += "This table is incomplete: the experiment was interrupted.\n";
  return text;
}

}  // namespace csim::model
