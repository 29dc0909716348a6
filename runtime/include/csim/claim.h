#pragma once

#include <cstdint>

#include "csim/priority_index.h"
#include "csim/simulation.h"

namespace csim {

class Resource;

// A number of units or a capacity as a model gives it: any whole number from 0.
struct Units {
  template <class Number>
    requires std::is_convertible_v<Number, double>
  Units(const Number& number) {
    const auto given = static_cast<double>(number);
    if (!(given >= 0 && given <= kMost && given == static_cast<int>(given))) refuse(given);
    value = static_cast<int>(given);
  }

  static constexpr int kMost = std::numeric_limits<int>::max();
  int value;

 private:
  [[noreturn, gnu::cold]] static void refuse(double given);
};

struct Request {
  Units units = 1;
  Priority priority = 0;
  int preempted = -1;  // the state that an eviction interrupts it to, if any
};

// What one process wants or has of one resource. It holds at most one claim on each; a further
// grant is merged into that.
struct Claim final : Tie, Pooled, Link {
  enum class Stage : std::uint8_t { kAsked, kHeld, kEvicted };

  static constexpr const char* kNoun = "claim";

  Claim(Resource& of, Process& by, const Request& request)
      : Tie(&kTypeTag<Claim>),
        resource(of),
        process(by),
        priority(request.priority.value),
        arrival(record_header().serial),
        units(request.units.value),
        preempted(request.preempted) {}

  bool withdraw(Process& process, Withdrawal why) override;
  void end(Process& process) override;

  bool is_joint() const { return sibling != this; }

  Resource& resource;
  Process& process;
  Claim* sibling = this;  // a ring of the claims that are granted together
  double priority;
  std::uint64_t arrival;
  double queued_since;
  int units;
  int unwoken = 0;  // those of its units that ended the process's latest wait
  int preempted;
  Stage stage = Stage::kAsked;
  bool may_evict = true;
  bool may_merge = false;  // the process may have other units of the resource
  bool is_spared = false;  // an eviction passed it over while an interrupt ran its destructors
};

// Claims by priority, highest first.
class ClaimLine {
 public:
  bool empty() const { return claims_.empty(); }
  const List<Claim>& claims() const { return claims_; }

  // Behind those of its priority.
  void add(Claim& claim) {
    Claim* const before = index_.add(claims_, claim, kRank);
    before == nullptr ? claims_.push_front(claim) : claim.link_after(*before);
  }
  // While all have had one priority.
  void add_unranked(Claim& claim) { claims_.push_back(claim); }
  // Among those of its priority, by arrival.
  void add_by_arrival(Claim& claim);
  void remove(Claim& claim) {
    index_.remove(claims_, claim, kRank);
    claim.unlink();
  }

 private:
  static constexpr auto kRank = [](const Claim& claim) { return claim.priority; };

  List<Claim> claims_;
  PriorityIndex index_;
};

// The claims of a process, for a loop that does not change its ties.
template <class Visit>
void for_each_claim(const Process& process, Visit visit) {
  for (Tie* tie = process.first_tie(); tie != nullptr; tie = tie->next_tie()) {
    if (auto* const claim = tie->as<Claim>()) visit(*claim);
  }
}

// The parts of a joint claim, or else the claim itself. `visit` may take each out of the ring.
template <class C, class Visit>
void for_each_part(C& claim, Visit visit) {
  C* part = &claim;
  do {
    visit(*std::exchange(part, part->sibling));
  } while (part != &claim);
}

// The process begins a new wait, so an interrupt can no longer undo its earlier grants.
inline void keep_grants(const Process& process) {
  for_each_claim(process, [](Claim& held) { held.unwoken = 0; });
}

}  // namespace csim
