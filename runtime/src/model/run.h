#pragma once

// One run of the model on the global simulation:
//
//   begin_run(...);  the model's static initialisers;  call_main(argc, argv);  finish_run();
//
// Nothing here forks, exits or handles signals, so a model in a library runs the same way as an
// executable. The run's state belongs to the simulation, and ends with it.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "csim/error.h"
#include "csim/integration.h"
#include "csim/results.h"
#include "model/parameters.h"
#include "model/records.h"

namespace csim::model {

// What tells one run from another.
struct RunSetup {
  uint64_t seed = 1;
  int replication = 1;
  size_t scenario = 1;
  double warmup = 0;
  Settings settings;  // the other parameters keep their defaults
  Integration integration{};
};

// Where a run's by-products go.
struct RunOutputs {
  void (*print_report)(const std::string& text) = nullptr;  // without it, Report does nothing
  RecordSink records;                                       // without one, Record does nothing
};

struct FinishedRun {
  std::vector<ParameterValue> parameters;  // all of them, in the order of the model's table
  Results results;
  std::vector<std::string> warnings;
};

void begin_run(RunSetup setup, RunOutputs outputs);
// Returns what the model's main returns.
int call_main(int argc, char** argv);
// Throws if the run must not end here, and returns its warnings. finish_run does this too.
std::vector<std::string> check_run();
FinishedRun finish_run();
// As if the run ended now, but without checks or effects. None while a parameter has no value.
std::optional<FinishedRun> run_so_far();

// An error with the simulation's time, process and phase, and the place of the global that is
// being initialised, if one is.
Error error_here(std::string name, std::string message);
// The same for the exception in flight, of whatever type.
Error current_error();

}  // namespace csim::model
