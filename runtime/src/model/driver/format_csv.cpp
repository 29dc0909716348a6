#include "model/driver/formats.h"
#include "model/text.h"

namespace csim::model {
namespace {

std::string header(const ExperimentSummary& summary) {
  std::vector<std::string> names{"scenario", "replication", "status"};
  for (const ParameterDescription& parameter : summary.model().parameters) {
    names.emplace_back(parameter.name);
  }
  names.insert(names.end(), summary.result_names().begin(), summary.result_names().end());
  return csv_header(names);
}

void append_parameters(std::string& row, const Settings& settings, size_t count) {
  std::vector<std::string> cells(count);
  for (const auto& [parameter, value] : settings) {
    if (const auto* text = std::get_if<std::string>(&value)) {
      append_csv_text(cells[parameter], *text);
    } else {
      cells[parameter] = value_text(value);
    }
  }
  for (const std::string& cell : cells) row.append(",").append(cell);
}

void append_results(std::string& row, const ScenarioSummary& scenario, size_t run, size_t count) {
  size_t cells = 0;
  for (const auto& [result, series] : scenario.results) {
    row.append(result + 1 - cells, ',');
    append_csv_number(row, series.at(run));
    cells = result + 1;
  }
  row.append(count - cells, ',');
}

}  // namespace

void write_csv(const ExperimentSummary& summary, OutputFile& file) {
  file.append(header(summary));
  size_t number = 0;
  for (const ScenarioSummary& scenario : summary.scenarios()) {
    ++number;
    for (size_t run = 0; run < scenario.runs.size(); ++run) {
      const RunStatus status = scenario.runs[run].status;
      if (status == RunStatus::kUnfinished) continue;
      std::string row = std::to_string(number) + "," +
                        std::to_string(summary.options().first_replication + run) +
                        (status == RunStatus::kOk ? ",ok" : ",failed");
      append_parameters(row, scenario.parameters(scenario.runs[run]),
                        summary.model().parameters.size());
      append_results(row, scenario, run, summary.result_names().size());
      file.append(row + "\n");
    }
  }
}

}  // namespace csim::model
