#pragma once

#include "model/driver/options.h"
#include "model/driver/plan.h"
#include "model/driver/worker_pool.h"

namespace csim::model {

// Has the workers make all runs, prints their output and the table, and writes the files.
// Returns the exit status.
int run_experiment(const ModelDescription& model, const Options& options, const Plan& plan,
                   WorkerPool& workers);

}  // namespace csim::model
