#pragma once

#include "csim/simulation.h"

namespace csim {

class Joiner;
class Joiners;

// Waiting for another process to end.
class Joins : public Layer {
 public:
  explicit Joins(Simulation& simulation);

  // Ends the step of `process` until `target` has ended. Joiners wake in the order they came.
  void wait(Process& process, ProcessState next, Process& target);

 private:
  PoolOf<Joiner>& joiners_;
  PoolOf<Joiners>& lists_;
};

}  // namespace csim
