#include "schedulers/member.h"

namespace csim {
namespace {

struct Processors : Layer {
  explicit Processors(Simulation& /*simulation*/) {}
  std::vector<Owned<Processor>> all;
};

// An activation without a job may queue for the processor, but the timeout of the Await must not.
struct DeadlineTimer : Process {
  static constexpr const char* kNoun = "";

  explicit DeadlineTimer(Process& its_awaiter) : awaiter(its_awaiter) {}
  void step(Simulation& simulation) {
    Process& late = awaiter;
    simulation.terminate(*this);
    if (late.has_mail()) return;
    Simulation::withdraw(late, Withdrawal::kTimeout);
    simulation.wake_first(late, Cause::kTimeout);
  }

  Process& awaiter;
};

}  // namespace

void Member::watch_deadline() {
  Simulation& simulation = processor.simulation();
  DeadlineTimer& timer = simulation.population<DeadlineTimer>().make(process);
  deadline_timer_ = Ref<Process>(timer);
  simulation.await_deadline_of(timer, process);
}

Processor& keep_processor(Simulation& simulation, Processor* processor) {
  Owned<Processor> owned(processor);
  return *simulation.layer<Processors>().all.emplace_back(std::move(owned));
}

Processor::Processor(Simulation& simulation)
    : simulation_(simulation), members_(simulation.layer<PoolOf<Member>>()) {}

Processor* Processor::of(const Process& process) {
  const auto* const member = process.find_tie<Member>();
  return member == nullptr ? nullptr : &member->processor;
}

void Processor::assign(Process& process, Processor* processor) {
  auto* const old = process.find_tie<Member>();
  if (old != nullptr && &old->processor == processor) return;
  double work_left = 0;
  const bool had_work = old != nullptr && old->give_back(process, work_left);
  if (old != nullptr) {
    process.remove_tie(*old);
    process.remove_diversion();
    old->end(process);
  }
  if (processor != nullptr) {
    process.add_last_tie(processor->members_.make(process, *processor));
    process.add_diversion();
  }
  if (!had_work) return;
  AnyPopulation::of(process).simulation().schedule(process, process.wake_cause(), work_left);
}

}  // namespace csim
