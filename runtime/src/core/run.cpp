// What a run does between steps: it begins, passes time, rings alarms and ends.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "csim/simulation.h"

namespace csim {

void Model::step(Simulation& simulation, Process& process) {
  AnyPopulation::of(process).step(process);
  if (simulation.current_ != nullptr && process.run_status() == Status::kRunning) {
    fail("step-without-end", "a step has returned without a delay, a wait or terminate()");
  }
}

void Simulation::begin_run(double limit) {
  if (running_) {
    fail("nested-run", "Simulate is called inside a step, or after the run has failed");
  }
  if (!(limit >= now())) {
    fail("time-in-past", fmt::format("Simulate({}) asks for a time that is not ahead of the clock, "
                                     "which is at {}",
                                     limit, now()));
  }
  running_ = true;
  stopping_ = false;
  unwatched_steps_ = single_step_ || !observers_.empty() ? 0 : kMostStepsAtOneTime;
  limit_ = limit;
  ring_due_alarms();
}

void Simulation::end_run() {
  if (flow_ != nullptr) flow_->catch_up();
  running_ = false;
  current_ = nullptr;
}

// No step is due up to the horizon. Returns whether there may be one now.
bool Simulation::pass_time() {
  current_ = nullptr;
  const double next_step = events_.first_time();
  const bool idle = next_step == kNever && limit_ == kNever;
  idle_alarms_ = idle && steps_at_this_time_ == 0 ? idle_alarms_ + 1 : 0;
  const auto run_dry = [this] {
    for (const LayerEntry& entry : layers_) entry.layer->ran_dry();
    return false;
  };
  if (idle && !anyone_awaits_time()) return run_dry();
  if (idle_alarms_ > kMostIdleAlarms) {
    fail("endless-wait", fmt::format("{} calendar changes in a row have woken nobody, though "
                                     "processes wait for them; give Simulate a time limit",
                                     kMostIdleAlarms));
  }

  const double before = now();
  const double next_halt = std::min(limit_, next_alarm());
  double time = std::min(next_step, next_halt);
  const bool flows = flow_ != nullptr && time > before;
  if (flows) {
    time = flow_->advance(time, next_step < next_halt && unwatched_steps_ != 0);
  } else if (flow_ != nullptr) {
    flow_->catch_up();
  }
  if (time == kNever) {
    events_.move_clock(before);
    return run_dry();
  }
  events_.move_clock(time);
  if (time > before) steps_at_this_time_ = 0;
  return ring_due_alarms() || flows;
}

bool Simulation::anyone_awaits_time() {
  const auto awaited = [](const AlarmEntry& entry) { return entry.alarm->awaited(); };
  return (flow_ != nullptr && flow_->awaited()) ||
         std::any_of(alarms_.begin(), alarms_.end(), awaited);
}

double Simulation::next_alarm() const {
  if (alarms_.empty()) return kNever;
  return alarms_.front().time;
}

bool Simulation::ring_due_alarms() {
  bool rang = false;
  while (next_alarm() <= now()) {
    std::pop_heap(alarms_.begin(), alarms_.end(), std::greater());
    Alarm& alarm = *alarms_.back().alarm;
    alarms_.pop_back();
    alarm.ring();
    rang = true;
  }
  update_horizon();
  return rang;
}

// No step is taken after the horizon without pass_time().
void Simulation::update_horizon() {
  const double flow = flow_ != nullptr ? flow_->horizon() : kNever;
  events_.set_horizon(std::min({limit_, flow, std::nextafter(next_alarm(), -kNever)}));
}

void Simulation::set_alarm(Alarm& alarm, double time) {
  alarms_.push_back({std::max(time, now()), ++alarms_set_, &alarm});
  std::push_heap(alarms_.begin(), alarms_.end(), std::greater());
  update_horizon();
}

void Simulation::set_flow(Flow& flow) {
  flow_ = &flow;
  update_horizon();
}

void Simulation::add_observer(Observer& observer) {
  observers_.push_back(&observer);
  unwatched_steps_ = 0;
}

void Simulation::watch_step(Process& process) {
  if (steps_at_this_time_ >= kMostStepsAtOneTime) fail_standstill();
  if (std::exchange(single_step_, false)) stop();
  for (Observer* const observer : observers_) observer->step_begins(process);
  if (process.diversions_ == 0) return;
  for (Tie* tie = process.first_tie(); tie != nullptr;) {
    std::exchange(tie, tie->next_tie())->step_begins(process);
  }
}

void Simulation::start_slowly(Process& process, double delay) {
  schedule(process, Cause::kStart, delay);
  for (Observer* const observer : observers_) observer->process_started(process);
}

void Simulation::fail_standstill() const {
  constexpr int kMostNamed = 5;
  std::string names = current_->process_name();
  int named = 1;
  for (Event* other = ready_.first(); other != nullptr && named < kMostNamed; ++named) {
    names += ", " + process_of(other)->process_name();
    other = ReadyList::after(*other);
  }
  fail("zero-time-loop",
       fmt::format("{} steps in a row have left the clock at {}, the last of them by {}; a loop "
                   "needs a delay greater than 0",
                   kMostStepsAtOneTime, now(), names));
}

}  // namespace csim
