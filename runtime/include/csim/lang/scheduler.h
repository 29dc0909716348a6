#pragma once

#include "csim/lang/core.h"
#include "csim/scheduler.h"

namespace csim::lang {

using ScheduleType = Ref<ScheduleEntry>;

inline void schedule_next_after(Process& process, ProcessState next, const ProcessType& scheduler,
                                double work) {
  layer<Schedulers>().submit(process, next, *scheduler, work);
}
inline ScheduleType ScheduleFirst() {
  return Schedulers::first(simulation.caller("ScheduleFirst"));
}
inline ScheduleType ScheduleLast() { return Schedulers::last(simulation.caller("ScheduleLast")); }
inline void Deschedule() { layer<Schedulers>().deschedule(simulation.caller("Deschedule")); }
inline void ScheduleNext() { Schedulers::rotate(simulation.caller("ScheduleNext")); }

}  // namespace csim::lang
