#include "csim/scheduler.h"

namespace csim {

bool ScheduleEntry::withdraw(Process& process, Withdrawal /*why*/) {
  process.remove_tie(*this);
  end(process);
  return true;
}

void ScheduleEntry::end(Process& /*process*/) {
  client_ = nullptr;
  Time = 0;
}

Process* ScheduleEntry::release() {
  if (client_ != nullptr) client_->remove_tie(*this);
  return client_;
}

Process* ScheduleList::drop_first() {
  ScheduleEntry& entry = take_first();
  Process* const client = entry.release();
  entry.record_header().pool->destroy(entry);
  return client;
}

void ScheduleList::end(Process& /*process*/) {
  while (first_ != nullptr) drop_first();
  record_header().pool->destroy(*this);
}

Schedulers::Schedulers(Simulation& simulation)
    : simulation_(simulation),
      entries_(simulation.layer<PoolOf<ScheduleEntry>>()),
      lists_(simulation.layer<PoolOf<ScheduleList>>()) {}

void Schedulers::submit(Process& client, ProcessState next, Process& scheduler, double work) {
  simulation_.deadline_after(work);  // refuses work that is no delay
  if (&client == &scheduler) {
    fail("acts-on-itself",
         client.process_name() + " is its own scheduler, and would wait for ever");
  }
  auto* list = scheduler.find_tie<ScheduleList>();
  if (list == nullptr) scheduler.add_tie(*(list = &lists_.make()));
  ScheduleEntry& entry = entries_.make(client, work);
  list->append(entry);
  client.add_tie(entry);
  Simulation::block(client, next);
  simulation_.activate(scheduler);
}

void Schedulers::deschedule(Process& scheduler) {
  auto* const list = scheduler.find_tie<ScheduleList>();
  if (list == nullptr || list->first_ == nullptr) {
    fail("empty-schedule", "Deschedule finds no client in the list of " + scheduler.process_name());
  }
  if (Process* const client = list->drop_first())
    simulation_.wake_first(*client, Cause::kScheduler);
}

}  // namespace csim
