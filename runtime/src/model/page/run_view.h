#pragma once

// What the page shows of one run: levels over time, histograms, series and the flow.

#include <string>

#include "csim/simulation.h"

namespace csim::model {

// Call this before the model makes anything.
void watch_for_page(Simulation& simulation);
// The run so far, as the JSON that RunView in web/types.d.ts describes.
std::string run_view(Simulation& simulation);

}  // namespace csim::model
