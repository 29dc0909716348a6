#pragma once

#include "csim/lang/core.h"
#include "csim/scheduler.h"

namespace csim::lang {

// An entry of a scheduler's list. Where a process is wanted, it stands for its client.
class ScheduleType : public Ref<ScheduleEntry> {
 public:
  constexpr ScheduleType() = default;
  constexpr ScheduleType(std::nullptr_t) {}
  ScheduleType(const Ref<ScheduleEntry>& entry) : Ref(entry) {}

  // As the entry, but its `next` is a ScheduleType too.
  struct Fields;
  Fields operator->() const;

  operator ProcessType() const { return ProcessType::trusted(*this ? (**this).client() : nullptr); }
  template <class P>
    requires(!std::is_same_v<P, ScheduleEntry>)
  friend bool operator==(const ScheduleType& entry, const Ref<P>& process) {
    return entry.operator ProcessType() == process;
  }
};

struct ScheduleType::Fields {
  const Fields* operator->() const { return this; }

  double& Time;
  ScheduleType next;
};

inline ScheduleType::Fields ScheduleType::operator->() const {
  ScheduleEntry& entry = **this;
  return {entry.Time, entry.next};
}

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
