#pragma once

// Units that processes hold, and the line for them. Whatever may let the first in line fit (a
// release, a withdrawal, a change of capacity, a new first) ends with serve(), so between two
// calls the first in line never fits. Units change hands in serve() itself, and the process wakes
// later; thus no newcomer can slip in between.
//
// Asking and releasing are inline, and take the simulation as an argument, since a compiled model
// knows its address. They are compiled twice. Behind is_plain(), the compiler drops every rare case
// and with it the need to save registers; any other resource gets the copy that is out of line.

#include <span>
#include <string>
#include <vector>

#include "csim/calendar.h"
#include "csim/claim.h"
#include "csim/reads.h"
#include "csim/resource_statistics.h"

namespace csim {

class Resources;

enum class Discipline { kPatient, kPreemptive };

// Watches the resources that are made later, and changes nothing in them.
class ResourceObserver {
 public:
  virtual void asked(Claim& claim) = 0;
  // Its line or its holders are about to change.
  virtual void changing(Resource& resource) = 0;

 protected:
  ~ResourceObserver() = default;
};

class Resource final : public Pooled, private Calendar::Follower {
 public:
  static constexpr const char* kNoun = "resource";

  // Use Resources::make.
  Resource(Resources& layer, int capacity, Calendar* calendar, Discipline discipline);
  ~Resource();

  // Returns false if the running process has the units at once. Else its step has ended.
  bool acquire(Simulation& simulation, Process& process, ProcessState next,
               const Request& request = {});
  void release_all(Simulation& simulation, Process& process);
  void release(Process& process, Units units);
  void set_capacity(Units capacity);
  // Ends a resource that nobody holds or waits for.
  void dispose();

  int capacity() const { return read_room(capacity_); }
  int in_use() const { return read(in_use_); }
  int waiting() const { return read(waiting_); }
  int available() const { return read_room(waiting_ > 0 || !fits(0) ? 0 : capacity_ - in_use_); }
  int held_by(const Process& process) const;
  ResourceStatistics& statistics() { return statistics_; }
  std::string name() const;

 private:
  friend struct Claim;
  friend class Deadlocks;
  friend class Resources;
  friend class ResourceStatistics;

  enum Trait : std::uint8_t {
    kPlain = 0,
    kPreemptive = 1,
    kShown = 2,   // in a chart, or to an observer
    kRanked = 4,  // some request has had a priority
  };

  int read(int value) const {
    watched_.note_read();
    return value;
  }
  // A condition that sees less room than a shift to come will bring waits for the calendar too.
  int read_room(int value) const {
    if (calendar_ != nullptr && capacity_ < calendar_->highest_ahead()) calendar_->note_read();
    return read(value);
  }
  bool fits(int units) const { return units <= capacity_ - in_use_; }
  bool is(Trait trait) const { return (traits_ & trait) != 0; }
  void become(Trait trait) { traits_ = static_cast<Trait>(traits_ | trait); }
  bool is_plain() const { return traits_ == kPlain && !watched_.is_read(); }
  bool may_serve() const { return (fits(1) || is(kPreemptive)) && waiting_ > 0; }
  static bool can_grant_jointly(const Claim& claim);
  Claim& new_claim(Process& process, const Request& request);
  bool ask(Simulation& simulation, Claim& claim, ProcessState next);
  bool ask_out_of_line(Claim& claim, ProcessState next);
  void free_and_serve(Simulation& simulation, Claim& claim);
  void drop(Claim& claim);
  Claim* holding_of(const Process& process) const;
  Claim& required_holding(const Process& process) const;
  void announce(Claim& claim);
  void announce_change();
  void before_change(double now);
  void enter_line(Claim& claim, double now);
  void count_in_line(Claim& claim, double now);
  void leave_line(Claim& claim, double now);
  void hold(Claim& claim, int unwoken);
  void merge_holdings(Claim& claim) noexcept;
  void take_back(Claim& claim, int units, double now);
  void give_up(Claim& claim);
  void serve();
  void grant(Claim& claim, int unwoken, double now);
  void grant_and_wake(Claim& claim);
  bool evict_for(Claim& claim);
  std::vector<Claim*>& victims_for(const Claim& claim);
  int highest_capacity() const;

  [[noreturn, gnu::cold]] void fail_not_held(const Process& process) const;
  [[noreturn, gnu::cold]] void fail_no_units() const;

  void change_to(double value) override;
  void settle() override { serve(); }
  bool awaits_change() const override;

  Resources& layer_;
  PoolOf<Claim>& claims_;
  const double& now_;
  int capacity_;
  int in_use_ = 0;
  int waiting_ = 0;
  Trait traits_;
  ClaimLine line_;
  Watched watched_;
  ResourceStatistics statistics_;
  ClaimLine holders_;  // only if it is preemptive
  Calendar* calendar_;
};

class Resources : public Layer {
 public:
  explicit Resources(Simulation& simulation);

  Ref<Resource> make(Units capacity, Discipline discipline = Discipline::kPatient);
  Ref<Resource> make(Calendar& capacity, Discipline discipline = Discipline::kPatient);
  // As Resource::acquire, for one unit of each, all at once.
  bool acquire_all(Process& process, ProcessState next, std::span<const Ref<Resource>> resources,
                   const Request& request = {});

  void set_observer(ResourceObserver& observer) { observer_ = &observer; }

  void ran_dry() override;
  void add_warnings(std::vector<std::string>& warnings) const override;

 private:
  friend struct Claim;
  friend class Resource;
  friend class ResourceStatistics;

  bool serve_or_block(Claim& claim, ProcessState next);
  void grant_jointly(Claim& claim);
  void wake(Process& process, Claim::Stage stage);
  void serve_pending();

  Simulation& simulation_;
  PoolOf<Claim>& claims_;
  PoolOf<Resource>& resources_;
  ResourceObserver* observer_ = nullptr;
  Process* asker_ = nullptr;  // the running process, while its request is neither granted nor left
  std::vector<Ref<Resource>> pending_;  // lines to serve, in a loop rather than by recursion
  bool is_serving_pending_ = false;
  std::vector<Claim*> victims_;
};

[[gnu::always_inline]] inline void Resource::announce(Claim& claim) {
  if (is(kShown) && layer_.observer_ != nullptr) [[unlikely]] {
    layer_.observer_->asked(claim);
  }
}

[[gnu::always_inline]] inline void Resource::announce_change() {
  if (is(kShown) && layer_.observer_ != nullptr) [[unlikely]] {
    layer_.observer_->changing(*this);
  }
  watched_.note_change();
}

// Comes ahead of any change in its units.
[[gnu::always_inline]] inline void Resource::before_change(double now) {
  announce_change();
  statistics_.catch_up(now, in_use_, capacity_);
}

[[gnu::always_inline]] inline void Resource::enter_line(Claim& claim, double now) {
  count_in_line(claim, now);
  is(kRanked) ? line_.add(claim) : line_.add_unranked(claim);
}

[[gnu::always_inline]] inline void Resource::count_in_line(Claim& claim, double now) {
  claim.queued_since = now;
  ++waiting_;
  if (is(kShown)) [[unlikely]] {
    statistics_.show_line(now);
  }
}

[[gnu::always_inline]] inline void Resource::leave_line(Claim& claim, double now) {
  is(kRanked) ? line_.remove(claim) : claim.unlink();
  --waiting_;
  if (is(kShown)) [[unlikely]] {
    statistics_.show_line(now);
  }
}

[[gnu::always_inline]] inline Claim& Resource::new_claim(Process& process, const Request& request) {
  Claim& claim = claims_.make(*this, process, request);
  if (holding_of(process) != nullptr) [[unlikely]] {
    claim.may_merge = true;
  }
  process.add_tie(claim);
  if (request.priority.value != 0) become(kRanked);
  return claim;
}

inline Claim* Resource::holding_of(const Process& process) const {
  for (Tie* tie = process.first_tie(); tie != nullptr; tie = tie->next_tie()) {
    auto* const claim = tie->as<Claim>();
    if (claim != nullptr && &claim->resource == this && claim->stage == Claim::Stage::kHeld)
        [[likely]] {
      return claim;
    }
  }
  return nullptr;
}

inline Claim& Resource::required_holding(const Process& process) const {
  Claim* const claim = holding_of(process);
  if (claim == nullptr) fail_not_held(process);
  return *claim;
}

// The claim becomes the process's holding.
[[gnu::always_inline]] inline void Resource::hold(Claim& claim, int unwoken) {
  in_use_ += claim.units;
  statistics_.count_grant();
  claim.unwoken = unwoken;
  if (claim.may_merge) [[unlikely]] {
    merge_holdings(claim);
  }
  claim.stage = Claim::Stage::kHeld;
  if (is(kPreemptive)) [[unlikely]] {
    holders_.add(claim);
  }
}

// Someone has called before_change() at this instant.
[[gnu::always_inline]] inline void Resource::grant(Claim& claim, int unwoken, double now) {
  leave_line(claim, now);
  statistics_.add_wait(now - claim.queued_since);
  hold(claim, unwoken);
}

// Leaves the claim tied, even if it has no units left.
[[gnu::always_inline]] inline void Resource::take_back(Claim& claim, int units, double now) {
  before_change(now);
  in_use_ -= units;
  claim.units -= units;
  if (claim.units == 0 && is(kPreemptive)) [[unlikely]] {
    holders_.remove(claim);
  }
}

// It tests every part, which is quicker than guessing the one that fails.
inline bool Resource::can_grant_jointly(const Claim& claim) {
  int obstacles = 0;
  for_each_part(claim, [&](const Claim& part) {
    obstacles += static_cast<int>(&part.resource.line_.claims().front() != &part) +
                 static_cast<int>(!part.resource.fits(part.units));
  });
  return obstacles == 0;
}

[[gnu::always_inline]] inline bool Resource::ask(Simulation& simulation, Claim& claim,
                                                 ProcessState next) {
  Process& process = claim.process;
  announce(claim);
  const bool has_room = fits(claim.units);
  if (has_room && waiting_ == 0) {
    before_change(simulation.now());
    hold(claim, 0);
    return false;
  }
  announce_change();
  enter_line(claim, simulation.now());
  if ((is(kPreemptive) || has_room) && &line_.claims().front() == &claim) [[unlikely]] {
    return layer_.serve_or_block(claim, next);
  }
  Simulation::block(process, next);
  return true;
}

[[gnu::always_inline]] inline bool Resource::acquire(Simulation& simulation, Process& process,
                                                     ProcessState next, const Request& request) {
  if (request.units.value == 0) fail_no_units();
  keep_grants(process);
  Claim& claim = new_claim(process, request);
  if (claim.may_merge || !is_plain()) [[unlikely]] {
    return ask_out_of_line(claim, next);
  }
  return ask(simulation, claim, next);
}

// The claim has been untied. This makes the usual one grant, and leaves any other to serve().
[[gnu::always_inline]] inline void Resource::free_and_serve(Simulation& simulation, Claim& claim) {
  take_back(claim, claim.units, simulation.now());
  claims_.recycle(claim.record_header());
  if (!may_serve()) return;
  Claim& first = line_.claims().front();
  if (!is(kPreemptive) && !first.is_joint() && !first.may_merge && fits(first.units)) [[likely]] {
    grant(first, first.units, simulation.now());
    simulation.wake_last(first.process, Cause::kGrant);
    if (!fits(1) || waiting_ == 0) [[likely]] {
      return;
    }
  }
  serve();
}

[[gnu::always_inline]] inline void Resource::release_all(Simulation& simulation, Process& process) {
  Claim& claim = required_holding(process);
  process.remove_tie(claim);
  if (!is_plain()) [[unlikely]] {
    return claim.end(process);
  }
  free_and_serve(simulation, claim);
}

}  // namespace csim
