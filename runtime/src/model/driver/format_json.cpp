#include <nlohmann/json.hpp>

#include "model/driver/formats.h"

namespace csim::model {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

// NaN and infinities become null, and bytes that are not UTF-8 become U+FFFD.
std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// The file is written result by result, so an object is left open for more members.
std::string unclosed(const Json& object) {
  std::string text = text_of(object);
  text.back() = ',';
  return text;
}

Json scenario_facts(const ExperimentSummary& summary, const ScenarioSummary& scenario) {
  Json facts;
  facts["label"] = scenario.scenario.label;
  Json& parameters = facts["parameters"] = Json::object();
  for (const Setting& setting : scenario.parameters()) {
    Json& entry = parameters[summary.model().parameters[setting.parameter].name];
    std::visit([&](const auto& value) { entry = value; }, setting.value);
  }
  facts["replications"] = scenario.runs.size();
  int replication = summary.options().first_replication;
  for (const ScenarioSummary::Run& run : scenario.runs) {
    if (run.status == RunStatus::kFailed) facts["failed"].push_back(replication);
    ++replication;
  }
  if (scenario.precision_reached) facts["precision_reached"] = *scenario.precision_reached;
  return facts;
}

Json result_facts(const ExperimentSummary& summary, const ScenarioSummary& scenario,
                  size_t result) {
  const Series& series = scenario.results.at(result);
  Json facts;
  facts["n"] = series.estimate.count();
  facts["mean"] = series.estimate.mean();
  facts["half_width"] = series.estimate.half_width();
  if (summary.scenarios().size() > 1) {
    const Estimate difference = summary.difference(series, result);
    facts["difference"] = difference.mean();
    facts["difference_half_width"] = difference.half_width();
  }
  Json& values = facts["values"] = Json::array();
  for (size_t run = 0; run < scenario.runs.size(); ++run) values.push_back(series.at(run));
  return facts;
}

}  // namespace

void write_json(const ExperimentSummary& summary, OutputFile& file) {
  Json facts;
  facts["format"] = kFormat;
  facts["model"] = summary.model().name;
  facts["seed"] = summary.options().seed;
  facts["warmup"] = summary.options().warmup;
  facts["first_replication"] = summary.options().first_replication;
  facts["complete"] = summary.complete();
  file.append(unclosed(facts) + "\"scenarios\":[");
  for (const ScenarioSummary& scenario : summary.scenarios()) {
    file.append(&scenario == &summary.scenarios().front() ? "\n " : ",\n ");
    file.append(unclosed(scenario_facts(summary, scenario)) + "\"results\":{");
    for (const auto& [result, series] : scenario.results) {
      file.append(result == scenario.results.begin()->first ? "\n  " : ",\n  ");
      file.append(text_of(summary.result_names()[result]) + ":");
      file.append(text_of(result_facts(summary, scenario, result)));
    }
    file.append("}}");
  }
  file.append("]}\n");
}

}  // namespace csim::model
