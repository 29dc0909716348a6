#pragma once

// How a process that runs the model ends when something goes wrong: with what it has printed so
// far, a message that says when and where, and exit status 1.

#include "csim/error.h"

namespace csim::model {

// Covers uncaught exceptions, also from static initialisers and noexcept functions, and crashes.
void report_faults();
// Whether the process is exiting because of one.
bool fault_reported();

// Both stdout and std::cout. Returns false if anything could not be written.
bool flush_standard_output();
void print_error(const Error& error);

}  // namespace csim::model
