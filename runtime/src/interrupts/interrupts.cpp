#include "csim/interrupts.h"

#include <array>
#include <optional>

namespace csim {

// Tied to a process from its first suspension or interrupt until it ends. While the process is
// suspended, it holds the one step that is due: the frozen delay or timeout, or a later wake-up.
class Pause final : public Tie, public Pooled {
 public:
  static constexpr const char* kNoun = "pause";

  Pause() : Tie(&kTypeTag<Pause>) {}

  void end(Process& /*process*/) override { record_header().pool->destroy(*this); }
  bool take_over(Process& /*process*/, double delay) override {
    if (is_on()) step_in = delay;
    return is_on();
  }

  bool is_on() const { return counts[0] + counts[1] > 0; }
  long& count(Interrupts::Pauser pauser) { return counts[static_cast<std::size_t>(pauser)]; }

  std::array<long, 2> counts{};
  double since = 0;
  std::optional<double> step_in;
  std::optional<ProcessState> interrupt_to;  // held back by a suspension or by another interrupt
  bool is_being_interrupted = false;
  double remaining = 0;
};

namespace {

void refuse_running(const Process& process, const char* action) {
  if (process.run_status() != Status::kRunning) return;
  fail("acts-on-itself",
       std::string(action) + " is given the running process, " + process.process_name());
}

}  // namespace

Interrupts::Interrupts(Simulation& simulation)
    : simulation_(simulation), pauses_(simulation.layer<PoolOf<Pause>>()) {}

Pause& Interrupts::pause_of(Process& process) {
  auto* pause = process.find_tie<Pause>();
  if (pause == nullptr) process.add_tie(*(pause = &pauses_.make()));
  return *pause;
}

double Interrupts::remaining(const Process& process) {
  const auto* const pause = process.find_tie<Pause>();
  return pause == nullptr ? 0 : pause->remaining;
}

bool Interrupts::is_suspended(const Process& process) {
  const auto* const pause = process.find_tie<Pause>();
  return pause != nullptr && pause->is_on();
}

bool Interrupts::is_being_interrupted(const Process& process) {
  const auto* const pause = process.find_tie<Pause>();
  return pause != nullptr && pause->is_being_interrupted;
}

// Returns whether a step was due, and sets `remaining` to the time or work left until then.
bool Interrupts::stop_timer(Process& process, double& remaining) {
  for (Tie* tie = process.first_tie(); tie != nullptr; tie = tie->next_tie()) {
    if (tie->give_back(process, remaining)) return true;
  }
  if (!Simulation::has_timer(process)) {
    remaining = kNever;  // no list holds an infinite delay
    return process.run_status() == Status::kScheduled;
  }
  remaining = simulation_.timer(process) - simulation_.now();
  simulation_.unschedule(process);
  return true;
}

void Interrupts::interrupt(Process& process, ProcessState next) {
  refuse_running(process, "Interrupt");
  Pause& pause = pause_of(process);
  pause.interrupt_to = next;
  if (pause.is_on() || pause.is_being_interrupted) return;
  double remaining = 0;
  stop_timer(process, remaining);
  if (redirect(process, pause, remaining)) simulation_.wake_first(process, Cause::kInterrupt);
}

// Leaving a line may evict this very process, which then is a later interrupt and wins. It may also
// evict one whose destructor kills it; then the result is false.
bool Interrupts::redirect(Process& process, Pause& pause, double remaining) {
  const bool is_scheduled = process.run_status() == Status::kScheduled;
  if (!is_scheduled || process.wake_cause() != Cause::kInterrupt) {
    pause.remaining = is_scheduled ? remaining : 0;
  }
  const Ref<Process> target(process);
  pause.is_being_interrupted = true;
  Simulation::withdraw(process, Withdrawal::kInterrupt);
  if (!target.alive()) return false;
  simulation_.unwind(process);
  // It could not be evicted while its destructors ran, so its claims have lines to serve again.
  Simulation::withdraw(process, Withdrawal::kInterrupt);
  if (!target.alive()) return false;
  pause.is_being_interrupted = false;
  Simulation::set_state(process, *std::exchange(pause.interrupt_to, std::nullopt));
  return true;
}

void Interrupts::suspend(Process& process, Pauser pauser) {
  refuse_running(process, "Suspend");
  Pause& pause = pause_of(process);
  const bool was_on = pause.is_on();
  ++pause.count(pauser);
  if (was_on) return;
  pause.since = simulation_.now();
  if (double remaining = 0; stop_timer(process, remaining)) pause.step_in = remaining;
  process.add_diversion();
  for (Tie* tie = process.first_tie(); tie != nullptr; tie = tie->next_tie()) tie->suspend(process);
}

void Interrupts::resume(Process& process, Pauser pauser) {
  auto* const pause = process.find_tie<Pause>();
  if (pause == nullptr || pause->count(pauser) == 0) return;
  --pause->count(pauser);
  if (pause->is_on()) return;
  process.remove_diversion();
  for (Tie* tie = process.first_tie(); tie != nullptr; tie = tie->next_tie()) tie->resume(process);

  const std::optional<double> step_in = std::exchange(pause->step_in, std::nullopt);
  if (pause->is_being_interrupted) return;  // that interrupt will schedule it
  if (pause->interrupt_to) {
    if (redirect(process, *pause, step_in.value_or(0))) {
      simulation_.wake_last(process, Cause::kInterrupt);
    }
  } else if (step_in && process.run_status() == Status::kScheduled) {
    simulation_.postpone_deadline(process, simulation_.now() - pause->since);
    simulation_.schedule(process, process.wake_cause(), *step_in);
  } else if (step_in) {
    simulation_.set_timeout(process, simulation_.now() + *step_in);
    Simulation::keep_deadline(process);
  }
}

}  // namespace csim
