#include "model/page/page.h"

#include <fcntl.h>

#include <cstdio>
#include <system_error>

#include "model/driver/output_file.h"
#include "model/json_writer.h"
#include "model/page/limits.h"

namespace csim::model {
namespace {

constexpr std::chrono::seconds kRefreshInterval{2};
// However slow a page is to make, the run has this many times as long to itself.
constexpr int kRunShare = 10;

// Whether nothing of the user's is lost if `path` is replaced.
bool is_page_or_absent(const std::string& path) {
  constexpr std::string_view kMark = "<meta name=\"generator\" content=\"C-SIM\">";
  constexpr size_t kMarkReach = 200;
  try {
    const Descriptor file = open_file(path, O_RDONLY | O_NONBLOCK);
    return read_at(file, 0, kMarkReach).contains(kMark);
  } catch (const std::system_error& error) {
    return error.code() == std::errc::no_such_file_or_directory;
  }
}

void write_settings(JsonWriter& out, const Settings& settings) {
  out.begin_array();
  for (const Setting& setting : settings) {
    out.row(setting.parameter, clipped(value_text(setting.value)));
  }
  out.end_array();
}

void write_parameters(JsonWriter& out, const ExperimentSummary& summary) {
  out.key("parameters").begin_array();
  for (const ParameterDescription& parameter : summary.model().parameters) {
    out.begin_object().member("name", clipped(parameter.name));
    out.member("help", clipped(parameter.help));
    out.member("isNumber", parameter.type < ParameterType::kBool).end_object();
  }
  out.end_array();
}

// Returns how many it has written.
size_t write_result_names(JsonWriter& out, const std::vector<std::string>& names) {
  const size_t size_limit = out.size() + kMostResultNameBytes;
  size_t written = 0;
  out.key("resultNames").begin_array();
  while (written < names.size() && out.size() < size_limit) out.value(clipped(names[written++]));
  out.end_array().member("resultsLeftOut", names.size() - written);
  return written;
}

void write_scenario(JsonWriter& out, const ExperimentSummary& summary,
                    const ScenarioSummary& scenario, size_t results) {
  out.begin_object().member("label", clipped(scenario.scenario.label));
  write_settings(out.key("settings"), scenario.scenario.settings);
  write_settings(out.key("values"), scenario.parameters());
  out.member("runs", scenario.runs.size()).key("results").begin_array();
  for (const auto& [result, series] : scenario.results) {
    if (result >= results) break;
    const bool is_first = &scenario == &summary.scenarios().front();
    const Estimate difference = is_first ? Estimate() : summary.difference(series, result);
    out.row(result, series.estimate.mean(), series.estimate.half_width(), difference.mean(),
            difference.half_width());
  }
  out.end_array().end_object();
}

void write_summary(JsonWriter& out, const ExperimentSummary& summary) {
  const Options& options = summary.options();
  out.member("model", clipped(summary.model().name)).member("seed", std::to_string(options.seed));
  out.member("warmup", options.warmup).member("firstReplication", options.first_replication);
  out.member("succeeded", summary.succeeded()).member("failed", summary.failed());
  out.member("interrupted", summary.interrupted());
  out.member("hasScenarioFile", !options.scenario_file.empty());
  write_parameters(out, summary);
  const size_t results = write_result_names(out, summary.result_names());

  const size_t size_limit = out.size() + kMostScenarioBytes;
  const std::vector<ScenarioSummary>& scenarios = summary.scenarios();
  size_t written = 0;
  out.key("scenarios").begin_array();
  while (written < scenarios.size() && out.size() < size_limit) {
    write_scenario(out, summary, scenarios[written++], results);
  }
  out.end_array().member("scenariosLeftOut", scenarios.size() - written);
}

}  // namespace

std::string unasked_page_path(const std::string& model_name) {
  std::string path = model_name + ".html";
  std::string problem = path + " is another file";
  try {
    const OutputFile probe(path);
    if (is_page_or_absent(path)) return path;
  } catch (const std::system_error& error) {
    problem = error.what();
  }
  std::fprintf(stderr, "warning: no page is written: %s; name a file with --html\n",
               problem.c_str());
  return "";
}

Page::Page(const std::string& path) : path_(path), due_(Clock::time_point::max()) {
  // Any other file waits for the end, when it is known that the model has not read it.
  if (path != kStandardOutputPath && is_page_or_absent(path))
    due_ = Clock::now() + kRefreshInterval;
}

std::string Page::text(const ExperimentSummary& summary, bool is_final) const {
  JsonWriter out;
  write_summary(out.begin_object(), summary);
  out.key("run").raw(run_view_.empty() ? "null" : std::string_view(run_view_));
  if (!is_final) {
    const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
    out.member("writtenAt", std::chrono::duration<double, std::milli>(since_1970).count());
  }
  return kPageHead + out.end_object().text() + kPageTail;
}

void Page::refresh(const ExperimentSummary& summary, bool is_final) {
  was_refreshed_ = true;
  try {
    OutputFile file(path_);
    file.append(text(summary, is_final));
    file.commit();
  } catch (const std::system_error&) {
    return;  // the final page will say so, if the trouble lasts
  }
  const Clock::time_point now = Clock::now();
  due_ = now + std::max<Clock::duration>(kRefreshInterval, (now - asked_at_) * kRunShare);
}

}  // namespace csim::model
