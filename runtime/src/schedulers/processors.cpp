#include "schedulers/member.h"

namespace csim {
namespace {

struct Processors : Layer {
  explicit Processors(Simulation& /*simulation*/) {}
  std::vector<Owned<Processor>> all;
};

}  // namespace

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
  if (had_work) AnyPopulation::of(process).simulation().schedule(process, Cause::kDelay, work_left);
}

}  // namespace csim
