// Finds processes that can never get the resources they wait for, and a cycle among them.
//
// Every process that is not waiting for a resource, or has a timeout, is assumed to give back all
// it holds. The lines are then served on paper, and whoever is served gives back everything too.
// Those who are left are stuck, and each waits for another of them or for too low a capacity.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "csim/resources.h"

namespace csim {

class Deadlocks {
 public:
  explicit Deadlocks(const std::vector<Pooled*>& records) {
    for (Pooled* const record : records) claims_.push_back(static_cast<Claim*>(record));
    std::sort(claims_.begin(), claims_.end(),
              [](const Claim* a, const Claim* b) { return a->arrival < b->arrival; });
    find_stuck();
  }

  // "" if there is none.
  std::string describe_cycle() {
    for (const Claim* const claim : claims_) {
      if (!is_stuck(*claim)) continue;
      if (claim->stage == Claim::Stage::kHeld) holders_[&claim->resource].push_back(claim);
    }
    for (const Claim* const claim : claims_) {
      if (is_stuck(*claim) && search_from(claim->process)) return describe_path();
    }
    return "";
  }

 private:
  struct Line {
    long free;
    const Claim* first;
  };
  // A process on the search's path, and who it waits for.
  struct Visit {
    const Process* process;
    std::vector<const Claim*> blockers;  // the last is being followed
  };

  bool is_stuck(const Claim& claim) const { return open_claims_.contains(&claim.process); }

  void find_stuck() {
    for (const Claim* const claim : claims_) {
      const Resource& resource = claim->resource;
      lines_.try_emplace(&resource,
                         Line{resource.highest_capacity(), resource.line_.claims().first()});
      const bool gives_up = claim->stage == Claim::Stage::kAsked && has_deadline(*claim);
      if (claim->stage != Claim::Stage::kHeld && !gives_up) ++open_claims_[&claim->process];
    }
    for (const Claim* const claim : claims_) {
      if (claim->stage == Claim::Stage::kHeld && is_stuck(*claim) && !can_be_evicted(*claim)) {
        lines_[&claim->resource].free -= claim->units;
        withheld_.insert(claim);
      }
    }
    for (const auto& [resource, line] : lines_) to_serve_.push_back(resource);
    while (!to_serve_.empty()) {
      const Resource* const resource = to_serve_.back();
      to_serve_.pop_back();
      serve(*resource);
    }
  }

  static bool has_deadline(const Claim& claim) {
    return Simulation::has_timer(claim.process) &&
           claim.record_header().pool->simulation().timer(claim.process) < kNever;
  }

  // Only by a shift to come: a holder that an eviction has passed over as running stays.
  static bool can_be_evicted(const Claim& held) {
    const Claim* const first = held.resource.line_.claims().first();
    return held.resource.is(Resource::kPreemptive) && first != nullptr && first->may_evict &&
           first->priority > held.priority && &first->process != &held.process &&
           held.resource.highest_capacity() > held.resource.capacity_ &&
           held.resource.awaits_change();
  }

  void serve(const Resource& resource) {
    Line& line = lines_[&resource];
    for (; line.first != nullptr; line.first = resource.line_.claims().after(*line.first)) {
      if (!is_stuck(*line.first)) continue;
      if (line.first->units > line.free) return;
      served_.insert(line.first);
      if (--open_claims_[&line.first->process] == 0) set_free(line.first->process);
    }
  }

  void set_free(const Process& process) {
    open_claims_.erase(&process);
    for_each_claim(process, [this](const Claim& claim) {
      if (withheld_.contains(&claim)) lines_[&claim.resource].free += claim.units;
      to_serve_.push_back(&claim.resource);
    });
  }

  // The stuck holders of what the process waits for. Each resource is expanded once for each of
  // its waiters on the path, and is emptied once its holders are all known to lead nowhere.
  Visit visit(const Process& process) {
    Visit visit{&process, {}};
    for_each_claim(process, [&](const Claim& claim) {
      if (claim.stage == Claim::Stage::kHeld || served_.contains(&claim)) return;
      std::vector<const Claim*>& holders = holders_[&claim.resource];
      std::erase_if(holders, [this](const Claim* held) { return done_.contains(&held->process); });
      visit.blockers.insert(visit.blockers.end(), holders.rbegin(), holders.rend());
    });
    on_path_.insert(&process);
    return visit;
  }

  // On success the path holds just the cycle.
  bool search_from(const Process& start) {
    if (!done_.contains(&start)) path_.push_back(visit(start));
    while (!path_.empty()) {
      if (path_.back().blockers.empty()) {
        on_path_.erase(path_.back().process);
        done_.insert(path_.back().process);
        path_.pop_back();
        continue;
      }
      const Process* const next = &path_.back().blockers.back()->process;
      if (on_path_.contains(next)) {
        const auto is_next = [next](const Visit& visit) { return visit.process == next; };
        path_.erase(path_.begin(), std::find_if(path_.begin(), path_.end(), is_next));
        return true;
      }
      done_.contains(next) ? path_.back().blockers.pop_back() : path_.push_back(visit(*next));
    }
    return false;
  }

  std::string describe_path() const {
    constexpr std::size_t kMostNamed = 20;
    std::string text = "deadlock: ";
    for (std::size_t index = 0; index < std::min(path_.size(), kMostNamed); ++index) {
      const Claim& blocker = *path_[index].blockers.back();
      text += fmt::format("{}{} waits for {}, which {} holds", index == 0 ? "" : "; ",
                          path_[index].process->process_name(), blocker.resource.name(),
                          blocker.process.process_name());
    }
    if (path_.size() > kMostNamed) text += fmt::format("; and {} more", path_.size() - kMostNamed);
    return text;
  }

  std::vector<const Claim*> claims_;
  std::unordered_map<const Resource*, Line> lines_;
  std::unordered_map<const Process*, int> open_claims_;  // of the stuck
  std::unordered_set<const Claim*> withheld_;
  std::unordered_set<const Claim*> served_;  // on paper, though another line may hold up the rest
  std::vector<const Resource*> to_serve_;

  std::unordered_map<const Resource*, std::vector<const Claim*>> holders_;
  std::vector<Visit> path_;
  std::unordered_set<const Process*> on_path_;
  std::unordered_set<const Process*> done_;
};

void Resources::ran_dry() {
  const std::string cycle = Deadlocks(claims_.living()).describe_cycle();
  if (!cycle.empty()) fail("deadlock", cycle);
}

void Resources::add_warnings(std::vector<std::string>& warnings) const {
  const std::string cycle = Deadlocks(claims_.living()).describe_cycle();
  if (!cycle.empty()) warnings.push_back("the run has ended with a " + cycle);
}

}  // namespace csim
