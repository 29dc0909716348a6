#include "csim/joins.h"

namespace csim {

// Tied to the process that waits.
class Joiner final : public Tie, public Pooled, public Link {
 public:
  static constexpr const char* kNoun = "joiner";

  explicit Joiner(Process& process) : Tie(&kTypeTag<Joiner>), process_(process) {}

  bool withdraw(Process& process, Withdrawal /*why*/) override {
    process.remove_tie(*this);
    end(process);
    return true;
  }
  void end(Process& /*process*/) override {
    unlink();
    record_header().pool->destroy(*this);
  }
  void wake() {
    Process& process = process_;
    Simulation& simulation = record_header().pool->simulation();
    process.remove_tie(*this);
    end(process);
    simulation.wake_last(process, Cause::kJoin);
  }

 private:
  Process& process_;
};

// Tied to the process that is waited for.
class Joiners final : public Tie, public Pooled {
 public:
  static constexpr const char* kNoun = "joiners";

  Joiners() : Tie(&kTypeTag<Joiners>) {}

  void end(Process& /*process*/) override {
    while (!waiting.empty()) waiting.front().wake();
    record_header().pool->destroy(*this);
  }

  List<Joiner> waiting;
};

Joins::Joins(Simulation& simulation)
    : joiners_(simulation.layer<PoolOf<Joiner>>()), lists_(simulation.layer<PoolOf<Joiners>>()) {}

void Joins::wait(Process& process, ProcessState next, Process& target) {
  if (&process == &target) {
    fail("acts-on-itself", process.process_name() + " joins itself, and would wait for ever");
  }
  auto* list = target.find_tie<Joiners>();
  if (list == nullptr) {
    list = &lists_.make();
    target.add_last_tie(*list);  // its units are released before its joiners wake
  }
  Joiner& joiner = joiners_.make(process);
  list->waiting.push_back(joiner);
  process.add_tie(joiner);
  Simulation::block(process, next);
}

}  // namespace csim
