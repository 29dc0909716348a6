#pragma once

#include "csim/joins.h"
#include "csim/lang/core.h"

namespace csim::lang {

// Returns whether the step has ended.
inline bool join(Process& process, ProcessState next, const ProcessType& target) {
  Process* const living = unless_ended(target);
  if (living != nullptr) layer<Joins>().wait(process, next, *living);
  return living != nullptr;
}

}  // namespace csim::lang
