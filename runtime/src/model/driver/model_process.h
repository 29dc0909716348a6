#pragma once

// A process that runs the model: the only one of a single run, or a worker's child.
//
// Both begin functions return into the model's static initialisers. The run ends in an exit
// handler, behind the destructors of the model's globals, which may still print or add results.

#include "model/driver/options.h"
#include "model/driver/plan.h"
#include "model/driver/worker.h"

namespace csim::model {

// The arguments must live until the process ends.
void begin_single_run(Options& options, const Plan& plan);
void begin_run_for_worker(Options& options, Assignment assignment);

// Calls the model's main, and returns what it does.
int run_model_main();

// Prints the exception in flight as the driver's own complaint, and returns the exit status.
int report_driver_error();

}  // namespace csim::model
