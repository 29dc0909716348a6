#include "model/driver/formats.h"
#include "model/json_writer.h"

namespace csim::model {
namespace {

constexpr int kFormat = 1;

void write_facts(JsonWriter& out, const ExperimentSummary& summary,
                 const ScenarioSummary& scenario) {
  out.member("label", scenario.scenario.label).key("parameters").begin_object();
  for (const Setting& setting : scenario.parameters()) {
    out.key(summary.model().parameters[setting.parameter].name);
    std::visit([&](const auto& value) { out.value(value); }, setting.value);
  }
  out.end_object().member("replications", scenario.runs.size());
  bool has_failures = false;
  for (size_t run = 0; run < scenario.runs.size(); ++run) {
    if (scenario.runs[run].status != RunStatus::kFailed) continue;
    if (!std::exchange(has_failures, true)) out.key("failed").begin_array();
    out.value(summary.options().first_replication + run);
  }
  if (has_failures) out.end_array();
  if (scenario.precision_reached) out.member("precision_reached", *scenario.precision_reached);
}

void write_result(JsonWriter& out, const ExperimentSummary& summary,
                  const ScenarioSummary& scenario, size_t result) {
  const Series& series = scenario.results.at(result);
  out.key(summary.result_names()[result]).begin_object().member("n", series.estimate.count());
  out.member("mean", series.estimate.mean()).member("half_width", series.estimate.half_width());
  if (summary.scenarios().size() > 1) {
    const Estimate difference = summary.difference(series, result);
    out.member("difference", difference.mean());
    out.member("difference_half_width", difference.half_width());
  }
  out.key("values").begin_array();
  for (size_t run = 0; run < scenario.runs.size(); ++run) out.value(series.at(run));
  out.end_array().end_object();
}

}  // namespace

void write_json(const ExperimentSummary& summary, OutputFile& file) {
  const Options& options = summary.options();
  JsonWriter out;
  out.begin_object().member("format", kFormat).member("model", summary.model().name);
  out.member("seed", options.seed).member("warmup", options.warmup);
  out.member("first_replication", options.first_replication).member("complete", summary.complete());
  out.key("scenarios").begin_array();
  for (const ScenarioSummary& scenario : summary.scenarios()) {
    write_facts(out.new_line(1).begin_object(), summary, scenario);
    out.key("results").begin_object();
    for (const auto& [result, series] : scenario.results) {
      write_result(out.new_line(2), summary, scenario, result);
      file.append(out.take());
    }
    out.end_object().end_object();
  }
  file.append(out.end_array().end_object().take() + "\n");
}

}  // namespace csim::model
