#pragma once

// A model executable's command line. options.cpp has the table of options.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "csim/integration.h"
#include "model/parameters.h"
#include "model/trace/trace_filter.h"

namespace csim::model {

inline constexpr int kMaxRuns = 100'000'000;
inline constexpr int kMaxJobs = 1000;
// --precision makes at least so many runs of a scenario, and at most so many unless told otherwise.
inline constexpr int kMinPrecisionRuns = 10;
inline constexpr int kDefaultMaxPrecisionRuns = 10'000;

struct PrecisionTarget {
  std::string result;
  double percent;
};

struct Options {
  std::string program;  // as it was called
  std::vector<std::string> model_arguments;
  bool help = false;

  uint64_t seed = 1;
  double warmup = 0;
  Settings settings;
  Integration integration;
  // The options, other than settings, that change what a run computes. They are part of a
  // journal's key and of the command that replays a run.
  std::vector<std::string> run_arguments;

  std::vector<std::string> sweeps;
  std::string scenario_file;
  int first_replication = 1;
  int last_replication = 1;  // with targets of precision, the last that may be needed
  bool replications_chosen = false;
  std::vector<PrecisionTarget> precision;

  int jobs = 0;  // 0 is all cores
  std::string journal;
  std::string json;
  std::string csv;
  std::string records;
  std::string html;

  bool trace = false;
  std::string trace_file;
  TraceScope trace_scope;

  int replication_count() const { return last_replication - first_replication + 1; }
  // How many of the outputs are "-".
  int standard_outputs() const;
};

// Throws UsageError. `arguments` begins with the program.
Options parse_options(const ModelDescription& model, std::vector<std::string> arguments);
std::string help_text(const ModelDescription& model, const Options& options);

// Splits "NAME=VALUE"; `form` is how the message shows it.
std::pair<std::string, std::string> split_assignment(const std::string& text, const char* form);

}  // namespace csim::model
