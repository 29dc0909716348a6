#pragma once

// A worker makes one run after another, each in a child process of its own.
//
// The worker is forked before the model's static initialisers, and never runs them. A child returns
// into them, so it has fresh globals, and its crash harms nobody. The worker stays small while the
// coordinator gathers results, so a fork costs the same for the last run as for the first.

#include "model/driver/channel.h"
#include "model/driver/outcome.h"

namespace csim::model {

// What a child is to do. It writes its encoded Products to `products` if it succeeds.
struct Assignment {
  Task task;
  Descriptor products;
  Descriptor log_of_reads;  // for watch_files_read
};

// Returns only in a child. The worker itself exits once the coordinator has gone.
Assignment serve(Channel coordinator, ParameterTable parameters);

}  // namespace csim::model
