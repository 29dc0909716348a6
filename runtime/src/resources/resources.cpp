// Asking for units, granting them and giving them back.
#include "csim/resources.h"

#include <fmt/format.h>

#include <algorithm>

#include "csim/interrupts.h"

namespace csim {
namespace {

[[noreturn, gnu::cold, gnu::noinline]] void fail_not_held(const Process& process,
                                                          const Resource& resource) {
  fail("not-held",
       process.process_name() + " releases " + resource.name() + ", but holds none of it");
}

[[noreturn, gnu::cold, gnu::noinline]] void fail_no_units(const Resource& resource) {
  fail("bad-units", "Acquire asks for 0 units of " + resource.name());
}

[[gnu::noinline]] void end_preemption(Simulation& simulation, Process& process) {
  simulation.layer<Interrupts>().resume(process, Interrupts::Pauser::kPreemption);
}

// Visits the parts of a joint claim for as long as `visit` returns true, and says if it always did.
template <class Visit>
bool all_parts(Claim& claim, Visit visit) {
  Claim* part = &claim;
  do {
    if (!visit(*std::exchange(part, part->sibling))) return false;
  } while (part != &claim);
  return true;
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
      now_(layer.simulation_.now()),
      capacity_(capacity),
      is_preemptive_(discipline == Discipline::kPreemptive),
      watched_(layer.simulation_.layer<Reads>()),
      statistics_(*this),
      calendar_(calendar) {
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

void Resource::before_change() {
  if (layer_.observer_ != nullptr) [[unlikely]] {
    layer_.observer_->changing(*this);
  }
  statistics_.catch_up(now_);
  watched_.note_change();
}

void Resource::chart_line() {
  if (statistics_.is_charted_) statistics_.charted_line_.set(now_, waiting_);
}

void Resource::enter_line(Claim& claim) {
  claim.queued_since = now_;
  claim.stage == Claim::Stage::kEvicted ? line_.add_by_arrival(claim) : line_.add(claim);
  ++waiting_;
  chart_line();
}

void Resource::leave_line(Claim& claim) {
  line_.remove(claim);
  --waiting_;
  chart_line();
}

Claim* Resource::holding_of(const Process& process) const {
  for (Tie* tie = process.first_tie(); tie != nullptr; tie = tie->next_tie()) {
    auto* const claim = tie->as<Claim>();
    if (claim != nullptr && &claim->resource == this && claim->stage == Claim::Stage::kHeld) {
      return claim;
    }
  }
  return nullptr;
}

Claim& Resource::required_holding(const Process& process) const {
  Claim* const claim = holding_of(process);
  if (claim == nullptr) fail_not_held(process, *this);
  return *claim;
}

int Resource::held_by(const Process& process) const {
  const Claim* const claim = holding_of(process);
  return read(claim == nullptr ? 0 : claim->units);
}

Claim& Resources::new_claim(Resource& resource, Process& process, const Request& request) {
  Claim& claim = claims_.make(resource, process, request, ++arrivals_);
  process.add_tie(claim);
  if (observer_ != nullptr) [[unlikely]] {
    observer_->asked(claim);
  }
  return claim;
}

void Resources::drop(Claim& claim) {
  claim.process.remove_tie(claim);
  claims_.recycle(claim.record_header());
}

// The claim becomes the process's holding, and takes in the one it had.
void Resource::hold(Claim& claim, int unwoken) {
  in_use_ += claim.units;
  ++statistics_.grants_;
  claim.unwoken = unwoken;
  if (Claim* const earlier = holding_of(claim.process)) [[unlikely]] {
    claim.units += earlier->units;
    claim.unwoken += earlier->unwoken;
    claim.arrival = std::min(claim.arrival, earlier->arrival);
    if (is_preemptive_) holders_.remove(*earlier);
    layer_.drop(*earlier);
  }
  claim.stage = Claim::Stage::kHeld;
  claim.sibling = &claim;
  if (is_preemptive_) holders_.add(claim);
}

[[gnu::flatten]] bool Resource::acquire(Process& process, ProcessState next,
                                        const Request& request) {
  if (request.units.value == 0) fail_no_units(*this);
  for_each_claim(process, [](Claim& held) { held.unwoken = 0; });
  Claim& claim = layer_.new_claim(*this, process, request);
  before_change();
  if (waiting_ == 0 && fits(claim.units)) {
    hold(claim, 0);
    return false;
  }
  enter_line(claim);
  if (&line_.claims().front() == &claim && (is_preemptive_ || fits(claim.units))) [[unlikely]] {
    return layer_.serve_or_block(claim, next);
  }
  Simulation::block(process, next);
  return true;
}

[[gnu::flatten]] bool Resources::acquire_all(Process& process, ProcessState next,
                                             std::span<const Ref<Resource>> resources,
                                             const Request& request) {
  for (const Ref<Resource>& resource : resources) resource->before_change();
  for_each_claim(process, [](Claim& held) { held.unwoken = 0; });
  Claim* first = nullptr;
  for (const Ref<Resource>& resource : resources) {
    // A resource that is named twice gets one claim for both.
    const auto merge_or_pass = [&](Claim& part) {
      if (&part.resource == &*resource) part.units += request.units.value;
      return &part.resource != &*resource;
    };
    if (first != nullptr && !all_parts(*first, merge_or_pass)) continue;
    Claim& claim = new_claim(*resource, process, request);
    claim.may_evict = false;
    if (first == nullptr) first = &claim;
    claim.sibling = std::exchange(first->sibling, &claim);
  }
  if (first == nullptr) return false;
  const bool is_free = all_parts(*first, [](const Claim& part) {
    return part.resource.waiting_ == 0 && part.resource.fits(part.units);
  });
  all_parts(*first, [is_free](Claim& part) {
    is_free ? part.resource.hold(part, 0) : part.resource.enter_line(part);
    return true;
  });
  return !is_free && serve_or_block(*first, next);
}

[[gnu::noinline]] bool Resources::serve_or_block(Claim& claim, ProcessState next) {
  Process& process = claim.process;
  asker_ = &process;
  claim.resource.serve();
  if (std::exchange(asker_, nullptr) == nullptr) return false;
  Simulation::block(process, next);
  return true;
}

void Resource::serve() {
  while (waiting_ > 0) {
    Claim& first = line_.claims().front();
    if (first.is_joint()) [[unlikely]] {
      if (!layer_.grant_jointly(first)) break;
    } else if (fits(first.units)) {
      Process& process = first.process;
      const Claim::Stage stage = first.stage;
      grant(first);
      layer_.wake(process, stage);
    } else if (!is_preemptive_ || !first.may_evict || !evict_for(first)) {
      break;
    }
  }
  if (!layer_.pending_.empty()) layer_.serve_pending();
}

// Someone has called before_change() at this instant.
void Resource::grant(Claim& claim) {
  leave_line(claim);
  statistics_.waited_ += now_ - claim.queued_since;
  hold(claim, claim.stage == Claim::Stage::kEvicted ? claim.unwoken : claim.units);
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

[[gnu::noinline, gnu::flatten]] bool Resources::grant_jointly(Claim& claim) {
  const auto is_first_and_fits = [](const Claim& part) {
    return &part.resource.line_.claims().front() == &part && part.resource.fits(part.units);
  };
  if (!all_parts(claim, is_first_and_fits)) return false;
  all_parts(claim, [this](Claim& part) {
    part.resource.before_change();
    part.resource.grant(part);
    if (part.resource.waiting_ > 0) pending_.emplace_back(part.resource);
    return true;
  });
  wake(claim.process, Claim::Stage::kAsked);
  return true;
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

// Leaves the claim tied, even if it has no units left.
void Resource::take_back(Claim& claim, int units) {
  before_change();
  in_use_ -= units;
  claim.units -= units;
  if (claim.units == 0 && is_preemptive_) holders_.remove(claim);
}

[[gnu::flatten]] void Resource::release_all(Process& process) {
  Claim& claim = required_holding(process);
  take_back(claim, claim.units);
  layer_.drop(claim);
  serve();
}

void Resource::release(Process& process, Units units) {
  Claim& claim = required_holding(process);
  if (units.value > claim.units) {
    fail("not-held", fmt::format("{} releases {} units of {}, but holds only {}",
                                 process.process_name(), units.value, name(), claim.units));
  }
  take_back(claim, units.value);
  if (claim.units == 0) layer_.drop(claim);
  serve();
}

// Takes a claim out of the line, or takes back its unwoken units. The line is served later.
void Resource::give_up(Claim& claim) {
  layer_.pending_.emplace_back(*this);
  if (claim.stage == Claim::Stage::kHeld) {
    take_back(claim, std::exchange(claim.unwoken, 0));
    if (claim.units > 0) return;
  } else {
    before_change();
    leave_line(claim);
    ++statistics_.abandoned_;
  }
  layer_.drop(claim);
}

// Gives up for all of the process's claims at once, so that serving one line cannot grant another.
bool Claim::withdraw(Process& /*process*/, Withdrawal why) {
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
  Resource& held = resource;
  held.take_back(*this, units);
  held.layer_.claims_.recycle(record_header());
  held.serve();
}

void Resource::set_capacity(Units capacity) {
  change_to(capacity.value);
  serve();
}

void Resource::change_to(double value) {
  before_change();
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
