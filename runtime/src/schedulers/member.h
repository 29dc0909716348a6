#pragma once

#include <cstdint>

#include "csim/processors.h"

namespace csim {

// Ties a process to its processor, and diverts it. It comes behind the tie of a suspension, so it
// is offered no work while that lasts.
class Member final : public Tie, public Pooled, public Link {
 public:
  static constexpr const char* kNoun = "member";

  Member(Process& its_process, Processor& its_processor)
      : Tie(&kTypeTag<Member>), process(its_process), processor(its_processor) {}

  bool take_over(Process& /*process*/, double delay) override {
    const Cause cause = process.wake_cause();
    if (cause != Cause::kDelay && cause != Cause::kActivation) return false;
    has_work_ = true;
    if (cause == Cause::kActivation && process.keeps_deadline() && !process.has_mail()) {
      watch_deadline();
    }
    return processor.admit(*this, delay);
  }
  void step_begins(Process& /*process*/) override {
    forget_deadline();
    if (std::exchange(has_work_, false)) processor.finish(*this);
  }
  bool give_back(Process& /*process*/, double& remaining) override {
    forget_deadline();
    if (!std::exchange(has_work_, false)) return false;
    remaining = processor.remove(*this);
    return true;
  }
  bool withdraw(Process& /*process*/, Withdrawal /*why*/) override {
    double remaining = 0;
    return give_back(process, remaining);
  }
  void end(Process& /*process*/) override { record_header().pool->destroy(*this); }

  // The processor has scheduled the step, and need not hear of it again.
  void forget_work() { has_work_ = false; }

  Process& process;
  Processor& processor;
  // The processor's account of the present piece of work.
  double work = 0;
  std::uint64_t tally = 0;

 private:
  void watch_deadline();
  void forget_deadline() {
    if (deadline_timer_.alive()) processor.simulation().kill(*deadline_timer_);
  }

  bool has_work_ = false;
  Ref<Process> deadline_timer_;
};

// Gives a new processor to its simulation.
Processor& keep_processor(Simulation& simulation, Processor* processor);

}  // namespace csim
