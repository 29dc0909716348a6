#pragma once

// When --precision has run a scenario often enough. It looks only at the replications from 1 up to
// the latest in the summary, so the count does not depend on which worker finished first.

#include <string>

#include "model/driver/summary.h"

namespace csim::model {

struct PrecisionVerdict {
  bool stop = false;
  std::string shortfall;  // if it stops short of a target: what was reached
  size_t likely_runs = 0;
};

// Judges the summary's last scenario. Throws UsageError for a result that the model does not yield.
PrecisionVerdict judge_precision(const ExperimentSummary& summary);

}  // namespace csim::model
