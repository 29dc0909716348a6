#pragma once

#include "csim/simulation.h"

namespace csim {

class Member;

// Serves its members' delays and activations as work. It lives as long as its simulation.
class Processor {
 public:
  // One piece of work at a time, in order, and in turns of at most `slice`.
  static Processor& make_taking_turns(Simulation& simulation, double slice = kNever);
  // All work at once, each piece at 1/n of the speed.
  static Processor& make_shared(Simulation& simulation);

  // The processor of which the process is a member, or null.
  static Processor* of(const Process& process);
  // Makes it a member of `processor`, or of none. Work that it has begun moves with it.
  static void assign(Process& process, Processor* processor);

  Processor(const Processor&) = delete;
  Processor& operator=(const Processor&) = delete;
  virtual ~Processor() = default;

 protected:
  explicit Processor(Simulation& simulation);

  Simulation& simulation() const { return simulation_; }

 private:
  friend class Member;

  // Returns false if the member's next step is to be scheduled as if there were no processor.
  virtual bool admit(Member& member, double work) = 0;
  // Its work is done, and its step begins.
  virtual void finish(Member& member) = 0;
  // Takes it off, out of the event list too, and returns the work left.
  virtual double remove(Member& member) = 0;

  Simulation& simulation_;
  PoolOf<Member>& members_;
};

}  // namespace csim
