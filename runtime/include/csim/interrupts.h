#pragma once

#include "csim/simulation.h"

namespace csim {

class Pause;

// Interrupting and suspending other processes.
class Interrupts : public Layer {
 public:
  // Each pauser has its own count, so a model's Resume cannot end a preemption.
  enum class Pauser { kModel, kPreemption };

  explicit Interrupts(Simulation& simulation);

  // The process abandons its delay or wait, and goes on in `next`.
  void interrupt(Process& process, ProcessState next);
  // What was left of the process's delay when it was last interrupted.
  static double remaining(const Process& process);
  // Whether an interrupt is withdrawing its wait or destroying its locals at this moment.
  static bool is_being_interrupted(const Process& process);

  void suspend(Process& process, Pauser pauser = Pauser::kModel);
  // Does nothing unless that pauser has suspended the process.
  void resume(Process& process, Pauser pauser = Pauser::kModel);
  static bool is_suspended(const Process& process);

 private:
  Pause& pause_of(Process& process);
  bool stop_timer(Process& process, double& remaining);
  bool redirect(Process& process, Pause& pause, double remaining);

  Simulation& simulation_;
  PoolOf<Pause>& pauses_;
};

}  // namespace csim
