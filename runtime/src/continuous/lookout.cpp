#include "continuous/lookout.h"

#include <algorithm>
#include <cmath>

namespace csim {
namespace {

constexpr std::size_t kNone = -1;
// A gap counts as straight if it stays this many second differences away from 0, or moves as far.
constexpr double kMargin = 12;
// The shortest stretch, as a share of the integration step. A wavy gap begins with it.
constexpr double kFinestShare = 1e-7;
constexpr double kStrideChange = 3;
// What is so small a share of the tolerance says nothing about the true solution.
constexpr double kNoiseShare = 1e-3;

}  // namespace

Lookout::Lookout(Simulation& simulation, const System& system, Trajectory& trajectory,
                 double tolerance)
    : conditions_(simulation.layer<Conditions>()),
      probes_(simulation.layer<Probes>()),
      system_(system),
      trajectory_(trajectory),
      levels_(system, trajectory),
      noise_share_(std::max(kNoiseShare * tolerance, 0x1p-50)) {}

void Lookout::restart(double time) {
  ignores_rates_ = trajectory_.chatters();
  look(time, *cleared_);
  take_up_cleared();
  stride_ = kNever;
  if (std::ranges::any_of(cleared_->gaps, &Gap::is_wavy)) stride_ = 0;
  change_at_ = kNever;
}

void Lookout::take_up_cleared() {
  cleared_until_ = cleared_->time;
  if (cleared_->has_only_levels && !has_found()) levels_.watch(cleared_->levels, cleared_->state);
}

bool Lookout::is_valid() {
  test_conditions(cleared_->time, cleared_->state, *far_);
  const auto same_gap = [](const Gap& a, const Gap& b) {
    return a.outcome == b.outcome && identical(a.value, b.value);
  };
  const auto same_level = [](const LevelTest& a, const LevelTest& b) {
    return a.variable == b.variable && identical(a.value, b.value) &&
           a.is_passed_when_equal == b.is_passed_when_equal;
  };
  return std::ranges::equal(far_->gaps, cleared_->gaps, same_gap) &&
         std::ranges::equal(far_->levels, cleared_->levels, same_level);
}

[[gnu::flatten]] void Lookout::look(double time, Sight& sight) {
  sight.time = time;
  trajectory_.state_at(time, sight.state);
  test_conditions(time, sight.state, sight);
}

void Lookout::test_conditions(double time, const Values& state, Sight& sight) {
  system_.show(time, state);
  sight.gaps.clear();
  sight.levels.clear();
  sight.has_only_levels = true;
  sight.waiter = nullptr;
  probes_.made = &sight;
  for (const Equation& equation : trajectory_.switching()) {
    if (ignores_rates_) break;
    rate_or_nan(equation.rate, equation.owner);
    sight.has_only_levels &= equation.switching == Switching::kAtLevels;
  }
  sight.switches = sight.gaps.size();
  conditions_.test_for_flow(system_.owner(), [&sight](Process& waiter, std::uint64_t ticket,
                                                      bool holds, bool has_only_levels) {
    sight.has_only_levels &= has_only_levels;
    sight.gaps.emplace_back(static_cast<double>(ticket), 0, holds, false);
    if (holds) sight.waiter = &waiter;
  });
  probes_.made = nullptr;
}

std::size_t Lookout::difference(const Sight& sight) const {
  const auto [ours, theirs] =
      std::ranges::mismatch(cleared_->gaps, sight.gaps, {}, &Gap::outcome, &Gap::outcome);
  if (ours == cleared_->gaps.end() && theirs == sight.gaps.end() && sight.waiter == nullptr)
    return kNone;
  return ours - cleared_->gaps.begin();
}

void Lookout::look_further() {
  if (change_at_ < kNever) return pass_change();
  if (ignores_rates_ != trajectory_.chatters()) return restart(cleared());
  if (cleared_->has_only_levels) {
    if (const std::optional<Bracket> change = levels_.first_change(cleared())) {
      cleared_until_ = change->before;
      change_at_ = change->behind;
      return;
    }
    look(cleared(), *cleared_);
  }
  if (!has_found()) clear_stretch();
  take_up_cleared();
}

void Lookout::pass_change() {
  std::swap(cleared_, far_);
  restart(change_at_);
  if (difference(*far_) >= std::max(cleared_->switches, far_->switches)) return;
  trajectory_.cut(cleared());
  restart(cleared());
}

void Lookout::clear_stretch() {
  const double from = cleared();
  const double end = trajectory_.end().time;
  const double finest = std::max(kFinestShare * trajectory_.step_length(), resolution(from, end));
  stride_ = std::max(stride_, finest);
  look(std::min(end, from + stride_), *far_);
  if (far_->time < end) stride_ *= kStrideChange;
  while (true) {
    const std::size_t differing = difference(*far_);
    if (differing != kNone && is_flicker(differing)) break;
    if (differing != kNone) change_at_ = close_in();
    const double length = far_->time - from;
    if (length <= finest) break;

    look(from + length / 3, *third_);
    if (difference(*third_) == kNone) {
      look(from + 2 * length / 3, *two_thirds_);
      if (difference(*two_thirds_) != kNone) {
        std::swap(third_, two_thirds_);
      } else if (is_straight()) {
        break;
      } else {
        stride_ = length / kStrideChange;
      }
    }
    std::swap(far_, third_);
    change_at_ = kNever;
  }
  std::swap(cleared_, far_);
}

// Two sides that differ only by rounding change places at every look, and lead nowhere.
bool Lookout::is_flicker(std::size_t index) const {
  const auto is_noise = [&](const Sight& sight) {
    return index < sight.gaps.size() &&
           std::fabs(sight.gaps[index].value) < noise(sight.gaps[index]);
  };
  return far_->waiter == nullptr && is_noise(*cleared_) && is_noise(*far_);
}

// Each gap either keeps well away from 0, or runs one way. A wavy one must run one way however
// far from 0 it is, since a faint bend may be the foot of a narrow peak.
bool Lookout::is_straight() const {
  constexpr double kLeastRiseInBends = 4;
  constexpr double kFaintestShare = 1e-9;
  constexpr double kLongShare = 1e-3;  // bounds the looks that rounding errors can cost
  const bool is_long = far_->time - cleared() > kLongShare * trajectory_.step_length();
  for (std::size_t i = 0; i < cleared_->gaps.size(); ++i) {
    const double a = cleared_->gaps[i].value;
    const double b = third_->gaps[i].value;
    const double c = two_thirds_->gaps[i].value;
    const double d = far_->gaps[i].value;
    const double bend = std::max(std::fabs(a - 2 * b + c), std::fabs(b - 2 * c + d));
    const double room = std::max(std::min(std::fabs(a), std::fabs(d)), std::fabs(d - a));
    if (kMargin * bend > room && bend > noise(cleared_->gaps[i])) return false;
    // A corner close to an end, as fabs makes, may reach past 0 and still bend very little.
    const double nearest = std::min(std::fabs(a), std::fabs(change_at_ < kNever ? a : d));
    if (cleared_->gaps[i].is_wavy && bend > std::max(nearest, noise(cleared_->gaps[i])))
      return false;
    const bool may_be_foot = is_long && cleared_->gaps[i].is_wavy && bend > kFaintestShare * room;
    if (may_be_foot && kLeastRiseInBends * bend > std::fabs(d - a)) return false;
  }
  return true;
}

// Moves `far_` back to just before a change of outcome, and returns the time just behind that.
double Lookout::close_in() {
  const std::size_t index = difference(*far_);
  const auto gap_in = [index](const Sight& sight) {
    return index < sight.gaps.size() ? sight.gaps[index].value : 0;
  };
  Bracket bracket{cleared(), far_->time};
  const double gap_behind = gap_in(*far_);
  *far_ = *cleared_;
  bracket.close_in(gap_in(*cleared_), gap_behind, [&](double time) {
    look(time, *third_);
    const Bracket::Finding finding{gap_in(*third_), difference(*third_) != kNone};
    if (!finding.has_changed) std::swap(far_, third_);
    return finding;
  });
  return bracket.behind;
}

}  // namespace csim
