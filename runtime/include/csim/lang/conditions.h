#pragma once

#include "csim/conditions.h"
#include "csim/lang/core.h"

namespace csim::lang {

inline Conditions& conditions() { return layer<Conditions>(); }

inline void wait_for(Process& process, ProcessState next, Condition& condition,
                     Condition::Test test, void* locals) {
  conditions().wait(process, next, condition, test, locals);
}
inline bool await_in(Process& process, ProcessState next, const QueueType& queue) {
  return conditions().await_job(process, next, queue_at(queue));
}
inline JobType seize_awaited() { return JobType::trusted(&conditions().seize_awaited()); }

}  // namespace csim::lang
