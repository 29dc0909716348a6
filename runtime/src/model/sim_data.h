#pragma once

#include <string>

namespace csim {

// Writes `contents` to the first of SimData1, SimData2, ... that does not exist yet.
void write_sim_data(const std::string& contents);

// Where HistogramOutput sends its text; write_sim_data at first.
extern void (*histogram_sink)(const std::string& contents);

}  // namespace csim
