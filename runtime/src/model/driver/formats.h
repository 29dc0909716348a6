#pragma once

// A summary for people and for programs; see docs/formats.md.

#include <string>

#include "model/driver/output_file.h"
#include "model/driver/summary.h"

namespace csim::model {

std::string summary_table(const ExperimentSummary& summary);
void write_json(const ExperimentSummary& summary, OutputFile& file);
void write_csv(const ExperimentSummary& summary, OutputFile& file);

}  // namespace csim::model
