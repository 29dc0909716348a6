// Evicting holders for the first in line.
#include <algorithm>

#include "csim/interrupts.h"
#include "csim/resources.h"

namespace csim {

// A victim arrived before nearly all who wait at its priority, so the search starts at their front.
void ClaimLine::add_by_arrival(Claim& claim) {
  Claim* const higher = index_.last_above(claims_, claim.priority, kRank);
  Claim* peer = higher == nullptr ? claims_.first() : claims_.after(*higher);
  for (; peer != nullptr && peer->priority == claim.priority; peer = claims_.after(*peer)) {
    if (peer->arrival > claim.arrival) return claim.link_before(*peer);
  }
  add(claim);
}

// The holders whose units make the claim fit, or none.
std::vector<Claim*>& Resource::victims_for(const Claim& claim) {
  std::vector<Claim*>& victims = layer_.victims_;
  victims.clear();
  long missing = static_cast<long>(in_use_) + claim.units - capacity_;
  for (Claim* holder = holders_.claims().last();
       missing > 0 && holder != nullptr && holder->priority < claim.priority;
       holder = holders_.claims().before(*holder)) {
    if (holder->process.run_status() == Status::kRunning || &holder->process == &claim.process) {
      holder->is_spared =
          &holder->process != &claim.process && Interrupts::is_being_interrupted(holder->process);
      continue;
    }
    victims.push_back(holder);
    missing -= holder->units;
  }
  if (missing > 0) victims.clear();
  // A large last victim may make earlier ones needless. The most deserving are spared first.
  std::for_each(victims.rbegin(), victims.rend(), [&missing](Claim*& victim) {
    if (missing + victim->units <= 0) missing += std::exchange(victim, nullptr)->units;
  });
  std::erase(victims, nullptr);
  return victims;
}

bool Resource::evict_for(Claim& claim) {
  const std::vector<Claim*>& victims = victims_for(claim);
  if (victims.empty()) return false;
  auto& interrupts = layer_.simulation_.layer<Interrupts>();
  std::vector<std::pair<Ref<Process>, ProcessState>> to_interrupt;
  for (Claim* const victim : victims) {
    const int units = victim->units;
    take_back(*victim, units, now_);
    if (victim->preempted >= 0) {
      to_interrupt.emplace_back(victim->process, victim->preempted);
      drop(*victim);
      continue;
    }
    victim->units = units;
    victim->stage = Claim::Stage::kEvicted;
    victim->may_merge = true;
    line_.add_by_arrival(*victim);
    count_in_line(*victim, now_);
    interrupts.suspend(victim->process, Interrupts::Pauser::kPreemption);
  }
  grant_and_wake(claim);
  // Last, since an interrupt runs destructors and serves other lines.
  for (const auto& [victim, next] : to_interrupt) {
    if (victim.alive()) interrupts.interrupt(*victim, next);
  }
  return true;
}

}  // namespace csim
