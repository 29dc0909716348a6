#pragma once

// The language's names for the core, all on the one simulation of a compiled model.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

#include "csim/simulation.h"

namespace csim::lang {
class ModelProcess;
class ProcessorField;
}  // namespace csim::lang

// Every model defines these two, with the fields of its JobData and QueueData.
struct csim_Job;    // NOLINT(readability-identifier-naming): kept apart from the model's own names
struct csim_Queue;  // NOLINT(readability-identifier-naming)

template <>
struct csim::RecordBase<csim_Job> {
  using Type = Job;
};
template <>
struct csim::RecordBase<csim_Queue> {
  using Type = Queue;
};

namespace csim {

// For `for (JobType job : queue)`.
inline Queue::Iterator<csim_Job> begin(const Ref<csim_Queue>& queue) {
  return Queue::Iterator<csim_Job>(*Ref<Queue>(queue));
}
inline Queue::Iterator<csim_Job> end(const Ref<csim_Queue>& /*queue*/) { return {}; }

namespace lang {

// Made before the model's static initialisers run, and never destroyed by the language.
union SimulationHolder {
  SimulationHolder() : simulation() {}
  ~SimulationHolder() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  Simulation simulation;
};
[[gnu::visibility("hidden")]] extern SimulationHolder simulation_holder;
inline constexpr Simulation& simulation = simulation_holder.simulation;

template <class L>
inline constinit L* known_layer = nullptr;

// As simulation.layer<L>(), without the search.
template <class L>
[[gnu::always_inline]] inline L& layer() {
  if (known_layer<L> == nullptr) [[unlikely]] {
    known_layer<L> = &simulation.layer<L>();
  }
  return *known_layer<L>;
}

using TimeType = double;
using JobType = Ref<csim_Job>;
using QueueType = Ref<csim_Queue>;
using ProcessType = Ref<ModelProcess>;

inline constexpr std::nullptr_t Null = nullptr;
inline constexpr const double& SystemTime = simulation.now();

// The base of a model's process types. `p->EnterQueue` becomes `p->csim_inbox()`.
class ModelProcess : public Process {
 public:
  ModelProcess() {}  // NOLINT(modernize-use-equals-default): T() must not zero the event

  QueueType csim_inbox() { return QueueType::trusted(&simulation.inbox(*this)); }
  // Status and ProcessTypeNumber, in classic.h.
  int csim_status() const;
  int& csim_type_number();
  ProcessorField csim_processor();  // `p->Processor`, defined in lang/processors.h
};

// `Self` outside a process's text.
inline ProcessType Self() { return ProcessType::trusted(&simulation.caller("Self")); }

template <class T, class... Arguments>
[[gnu::always_inline]] inline Ref<T> StartAfter(double delay, Arguments&&... arguments) {
  return simulation.start_after(delay, layer<Population<T>>(),
                                std::forward<Arguments>(arguments)...);
}
template <class T, class... Arguments>
[[gnu::always_inline]] inline Ref<T> Start(Arguments&&... arguments) {
  return StartAfter<T>(0, std::forward<Arguments>(arguments)...);
}

// For what does nothing to an ended process. Null is still an error.
inline Process* unless_ended(const ProcessType& process) {
  return process.alive() || !process ? &*process : nullptr;
}

inline bool Alive(const AnyRef& reference) { return reference.alive(); }
inline void Stop() { simulation.stop(); }

inline void Kill(const ProcessType& process) {
  if (Process* const living = unless_ended(process)) simulation.kill(*living);
}
[[gnu::always_inline]] inline void Activate(const ProcessType& process) {
  if (Process* const living = unless_ended(process)) simulation.activate(*living);
}
inline void Activate(const ProcessType& process, double delay) {
  if (Process* const living = unless_ended(process)) simulation.activate_after(*living, delay);
}
inline void Activate_all() { simulation.activate_all(); }

// A template only so that it may be used above the model's JobData.
template <class J = csim_Job>
[[gnu::always_inline]] inline JobType NewJob() {
  return JobType(layer<PoolOf<J>>().make());
}

inline Job& job_at(const JobType& job) { return *Ref<Job>(job); }
inline Queue& queue_at(const QueueType& queue) { return *Ref<Queue>(queue); }

inline void Insert(const JobType& job, const QueueType& queue) {
  queue_at(queue).push_back(job_at(job));
}
inline void InsertFirst(const JobType& job, const QueueType& queue) {
  queue_at(queue).push_front(job_at(job));
}
inline void Remove(const JobType& job, const QueueType& queue) {
  queue_at(queue).remove(job_at(job));
}
inline JobType Seize(const QueueType& queue) {
  Queue& jobs = queue_at(queue);
  return JobType::trusted(jobs.length() == 0 ? nullptr : &jobs.pop_front());
}
inline JobType First(const QueueType& queue) {
  return JobType::trusted(queue_at(queue).first_job());
}
inline JobType Last(const QueueType& queue) { return JobType::trusted(queue_at(queue).last_job()); }
inline QueueType QueueOf(const JobType& job) {
  return QueueType::trusted(simulation.queue_of(job_at(job)));
}
// The job that ends an Await. The process must have mail.
inline JobType receive(Process& process) { return JobType::trusted(&Simulation::receive(process)); }

[[gnu::always_inline]] inline void Enter(const JobType& job, const ProcessType& process) {
  simulation.send(job_at(job), *process);
}
[[gnu::always_inline]] inline void Enter(JobType& job, const ProcessType& process) {
  Enter(std::exchange(job, Null), process);
}

[[gnu::always_inline]] inline void Dispose(const JobType& job) { dispose_job(job_at(job)); }
inline void Dispose(const QueueType& queue) { dispose_queue(queue_at(queue)); }
// The variable is cleared first, since it may be a field of what is disposed of.
[[gnu::always_inline]] inline void Dispose(JobType& job) { Dispose(std::exchange(job, Null)); }
inline void Dispose(QueueType& queue) { Dispose(std::exchange(queue, Null)); }

}  // namespace lang
}  // namespace csim
