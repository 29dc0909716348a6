#include "csim/simulation.h"

#include <fmt/format.h>

#include <algorithm>

namespace csim {

std::string Simulation::context() const {
  std::string text = fmt::format("at time {}", now());
  if (current_ == nullptr) return text;
  text += ", in " + current_->process_name();
  const std::string phase = current_->phase_name();
  return phase.empty() ? text : text + ", phase " + phase;
}

std::vector<std::string> Simulation::warnings() const {
  std::vector<std::string> found;
  for (const LayerEntry& entry : layers_) entry.layer->add_warnings(found);
  return found;
}

void Simulation::await_deadline_of(Process& waiter, const Process& owner) {
  waiter.status_ = Status::kAwaiting;
  waiter.cause_ = Cause::kTimeout;
  Event& timeout = waiter.event_;
  timeout.time = std::max(owner.deadline_, now());
  timeout.order = owner.deadline_order_;
  const bool due_now = timeout.time == now();
  events_.reinsert(timeout);
  // What has been scheduled for now since the deadline was set must not overtake it.
  while (due_now && !ready_.empty() && ready_.back().order != 0) {
    Event& later = ready_.back();
    ready_.remove(later);
    events_.reinsert(later);
  }
}

void Simulation::activate_after(Process& process, double delay) {
  deadline_after(delay);
  if (process.status_ != Status::kPassive) return;
  unschedule(process);
  schedule(process, Cause::kTimedActivation, delay);
}

void Simulation::activate_all() {
  // The last to go to the front runs first, but a processor serves its members in the order of
  // their activations. So ties are asked in one pass, and the rest is placed in a second.
  List<Event> due;
  while (!passive_.empty()) {
    Process& process = *process_of(&passive_.front());
    unschedule(process);
    if (!taken_over(process, Cause::kActivation, 0)) due.push_front(process.event_);
  }
  while (!due.empty()) enqueue_first(*process_of(&due.pop_front()));
}

void Simulation::kill(Process& process) {
  if (process.status_ == Status::kRunning) {
    fail("acts-on-itself", "Kill is given the running process, " + process.process_name() +
                               "; a process ends itself with Terminate");
  }
  unschedule(process);
  process.status_ = Status::kRunning;
  withdraw(process, Withdrawal::kKill);
  Process* const killer = act_for(&process);
  process.record_header().pool->destroy(process);
  act_for(killer == &process ? nullptr : killer);
}

void Simulation::unwind(Process& process) {
  const Status status = std::exchange(process.status_, Status::kRunning);
  Process* const interrupter = act_for(&process);
  AnyPopulation::of(process).unwind(process);
  act_for(interrupter);
  process.status_ = status;
}

void Simulation::withdraw(Process& process, Withdrawal why) {
  const Ref<Process> withdrawing(process);
  for (Tie* tie = process.first_tie(); tie != nullptr;) {
    const bool has_acted = tie->withdraw(process, why);
    if (!withdrawing.alive()) return;
    tie = has_acted ? process.first_tie() : tie->next_tie();
  }
}

bool Simulation::offer_to_ties(Process& process, double delay) {
  for (Tie* tie = process.first_tie(); tie != nullptr; tie = tie->next_tie()) {
    if (tie->take_over(process, delay)) return true;
  }
  return false;
}

void Simulation::unlist(Event& event) noexcept {
  event.home == Event::Home::kReady ? ready_.remove(event) : event.unlink();
  event.home = Event::Home::kNone;
}

void Simulation::delay_diverted(Process& process, double delay) {
  schedule(process, Cause::kDelay, delay);
}

Queue& Simulation::open_inbox(Process& process) {
  Queue& inbox = *(process.inbox_ = make_inbox_(*this, process));
  while (!process.mail_.empty()) inbox.push_back(process.mail_.take());
  return inbox;
}

Queue* Simulation::queue_of(const Job& job) {
  Pooled* const holder = job.current_holder();
  if (holder != nullptr && holder->record_header().pool->holds_processes()) {
    return &open_inbox(static_cast<Process&>(*holder));
  }
  return static_cast<Queue*>(holder);
}

void Simulation::send_slowly(Job& job, Process& process) {
  // Observers follow jobs through queues.
  if (process.inbox_ != nullptr || !observers_.empty()) {
    inbox(process).push_back(job);
  } else {
    process.mail_.add(job, process);
  }
  activate(process);
}

void Simulation::enqueue(Process& process, double time) {
  time > now() ? events_.insert(process.event_, time) : enqueue_now(process);
}

bool Simulation::has_timer(const Process& process) {
  return process.event_.home != Event::Home::kNone && process.status_ != Status::kPassive;
}

double Simulation::timer(const Process& process) const {
  return process.event_.home == Event::Home::kReady ? now() : process.event_.time;
}

void Simulation::postpone_deadline(Process& process, double pause) {
  if (!process.keeps_deadline_) return;
  Event stamp;
  events_.stamp(stamp, process.deadline_ + pause);
  process.deadline_ = stamp.time;
  process.deadline_order_ = stamp.order;
}

void Simulation::fail_delay(double delay) {
  fail("bad-delay", fmt::format("a delay must be 0 or more, but this one is {}", delay));
}

void Simulation::fail_outside_step(const char* action) {
  fail("outside-step", fmt::format("{} needs a running process, but there is none", action));
}

}  // namespace csim
