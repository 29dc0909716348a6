// Asking for units, granting them and giving them back.
#include "csim/resources.h"

#include <fmt/format.h>

#include <algorithm>

#include "csim/interrupts.h"

namespace csim {
namespace {

[[gnu::noinline]] void end_preemption(Simulation& simulation, Process& process) {
  simulation.layer<Interrupts>().resume(process, Interrupts::Pauser::kPreemption);
}

}  // namespace

void Units::refuse(double given) {
  fail("bad-units",
       fmt::format("units and capacities are whole numbers from 0 to {}, but this is {}", kMost,
                   given));
}

Resources::Resources(Simulation& simulation)
    : simulation_(simulation),
      claims_(simulation.layer<PoolOf<Claim>>()),
      resources_(simulation.layer<PoolOf<Resource>>()) {}

Ref<Resource> Resources::make(Units capacity, Discipline discipline) {
  return Ref<Resource>(resources_.make(*this, capacity.value, nullptr, discipline));
}

Ref<Resource> Resources::make(Calendar& capacity, Discipline discipline) {
  for (const Calendar::Point& point : capacity.points()) static_cast<void>(Units(point.value));
  return Ref<Resource>(
      resources_.make(*this, static_cast<int>(capacity.value()), &capacity, discipline));
}

Resource::Resource(Resources& layer, int capacity, Calendar* calendar, Discipline discipline)
    : layer_(layer),
      claims_(layer.claims_),
      now_(layer.simulation_.now()),
      capacity_(capacity),
      traits_(discipline == Discipline::kPreemptive ? kPreemptive : kPlain),
      watched_(layer.simulation_.layer<Reads>()),
      statistics_(*this),
      calendar_(calendar) {
  if (statistics_.is_charted() || layer.observer_ != nullptr) become(kShown);
  if (calendar_ != nullptr) calendar_->add_follower(*this);
}

Resource::~Resource() {
  watched_.note_change();
  if (calendar_ != nullptr) calendar_->remove_follower(*this);
}

void Resource::dispose() {
  if (in_use_ > 0 || waiting_ > 0) {
    fail("resource-in-use", name() + " is disposed of while it is held or waited for");
  }
  layer_.resources_.destroy(*this);
}

std::string Resource::name() const {
  return statistics_.name().empty() ? record_header().name() : statistics_.name();
}

void Resource::fail_not_held(const Process& process) const {
  fail("not-held", process.process_name() + " releases " + name() + ", but holds none of it");
}

void Resource::fail_no_units() const { fail("bad-units", "Acquire asks for 0 units of " + name()); }

int Resource::held_by(const Process& process) const {
  const Claim* const claim = holding_of(process);
  return read(claim == nullptr ? 0 : claim->units);
}

bool Resource::ask_out_of_line(Claim& claim, ProcessState next) {
  return ask(layer_.simulation_, claim, next);
}

void Resource::drop(Claim& claim) {
  claim.process.remove_tie(claim);
  claims_.recycle(claim.record_header());
}

// The claim takes in the holding that its process had.
void Resource::merge_holdings(Claim& claim) noexcept {
  if (Claim* const earlier = holding_of(claim.process)) {
    claim.units += earlier->units;
    claim.unwoken += earlier->unwoken;
    claim.arrival = std::min(claim.arrival, earlier->arrival);
    if (is(kPreemptive)) holders_.remove(*earlier);
    drop(*earlier);
  }
}

[[gnu::noinline]] bool Resources::serve_or_block(Claim& claim, ProcessState next) {
  Process& process = claim.process;
  asker_ = &process;
  claim.resource.before_change(simulation_.now());
  claim.resource.serve();
  if (std::exchange(asker_, nullptr) == nullptr) return false;
  Simulation::block(process, next);
  return true;
}

[[gnu::noinline]] void Resource::serve() {
  while (may_serve()) {
    Claim& first = line_.claims().front();
    if (first.is_joint()) [[unlikely]] {
      if (!can_grant_jointly(first)) break;
      layer_.grant_jointly(first);
    } else if (fits(first.units)) {
      grant_and_wake(first);
    } else if (!is(kPreemptive) || !first.may_evict || !evict_for(first)) {
      break;
    }
  }
  if (!layer_.pending_.empty()) layer_.serve_pending();
}

void Resource::grant_and_wake(Claim& claim) {
  const Claim::Stage stage = claim.stage;
  grant(claim, stage == Claim::Stage::kEvicted ? claim.unwoken : claim.units, now_);
  layer_.wake(claim.process, stage);
}

void Resources::wake(Process& process, Claim::Stage stage) {
  if (stage == Claim::Stage::kEvicted) [[unlikely]] {
    end_preemption(simulation_, process);
  } else if (&process == asker_) {
    asker_ = nullptr;
  } else {
    simulation_.wake_last(process, Cause::kGrant);
  }
}

[[gnu::noinline]] void Resources::serve_pending() {
  if (std::exchange(is_serving_pending_, true)) return;
  for (std::size_t served = 0; served < pending_.size();) {
    const Ref<Resource> resource = pending_[served++];
    if (resource.alive()) resource->serve();
  }
  pending_.clear();
  is_serving_pending_ = false;
}

void Resource::release(Process& process, Units units) {
  Claim& claim = required_holding(process);
  if (units.value > claim.units) {
    fail("not-held", fmt::format("{} releases {} units of {}, but holds only {}",
                                 process.process_name(), units.value, name(), claim.units));
  }
  take_back(claim, units.value, now_);
  if (claim.units == 0) drop(claim);
  serve();
}

// Takes a claim out of the line, or takes back its unwoken units. The line is served later.
void Resource::give_up(Claim& claim) {
  layer_.pending_.emplace_back(*this);
  if (claim.stage == Claim::Stage::kHeld) {
    take_back(claim, std::exchange(claim.unwoken, 0), now_);
    if (claim.units > 0) return;
  } else {
    before_change(now_);
    leave_line(claim, now_);
    statistics_.count_abandoned(now_ - claim.queued_since);
  }
  drop(claim);
}

// Gives up for all of the process's claims at once, so that serving one line cannot grant another.
bool Claim::withdraw(Process& /*process*/, Withdrawal why) {
  if (std::exchange(is_spared, false)) {
    resource.serve();
    return true;
  }
  const bool has_grant = why == Withdrawal::kInterrupt &&
                         process.run_status() == Status::kScheduled &&
                         process.wake_cause() == Cause::kGrant;
  const auto is_open = [has_grant, why](const Claim& claim) {
    // Serving the lines that an interrupted process leaves may evict it. It then waits its turn.
    if (claim.stage == Stage::kEvicted) return why == Withdrawal::kKill;
    return claim.stage == Stage::kAsked || (has_grant && claim.unwoken > 0);
  };
  if (!is_open(*this)) return false;
  Resources& layer = resource.layer_;
  for (Tie* tie = this; tie != nullptr;) {
    auto* const claim = std::exchange(tie, tie->next_tie())->as<Claim>();
    if (claim != nullptr && is_open(*claim)) claim->resource.give_up(*claim);
  }
  layer.serve_pending();
  return true;
}

[[gnu::flatten]] void Claim::end(Process& /*process*/) {
  resource.free_and_serve(resource.layer_.simulation_, *this);
}

void Resource::set_capacity(Units capacity) {
  change_to(capacity.value);
  serve();
}

void Resource::change_to(double value) {
  before_change(now_);
  capacity_ = static_cast<int>(value);
}

int Resource::highest_capacity() const {
  return std::max(capacity_,
                  calendar_ == nullptr ? 0 : static_cast<int>(calendar_->highest_ahead()));
}

// The first in line lacks units, and a higher capacity would make them up, perhaps by evicting.
bool Resource::awaits_change() const {
  if (waiting_ == 0) return false;
  const Claim& first = line_.claims().front();
  long kept = in_use_;
  for (const Claim& holder : holders_.claims()) {
    if (first.may_evict && holder.priority < first.priority) kept -= holder.units;
  }
  return !fits(first.units) && kept + first.units <= highest_capacity();
}

}  // namespace csim
