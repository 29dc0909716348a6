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

// How closely a change between two times is located.
double resolution(double from, double to) { return std::max(to * 0x1p-51, (to - from) * 0x1p-48); }

}  // namespace

Lookout::Lookout(Simulation& simulation, const System& system, const Trajectory& trajectory,
                 double tolerance)
    : conditions_(simulation.layer<Conditions>()),
      probes_(simulation.layer<Probes>()),
      system_(system),
      trajectory_(trajectory),
      noise_share_(std::max(kNoiseShare * tolerance, 0x1p-50)) {}

void Lookout::restart(double time) {
  look(time, *cleared_);
  stride_ = kNever;
  if (std::ranges::any_of(cleared_->gaps, &Gap::is_wavy)) stride_ = 0;
  change_at_ = kNever;
}

bool Lookout::is_valid() {
  test_conditions(cleared_->time, cleared_->state, *far_);
  return std::ranges::equal(far_->gaps, cleared_->gaps, [](const Gap& a, const Gap& b) {
    return a.outcome == b.outcome && identical(a.value, b.value);
  });
}

[[gnu::flatten]] void Lookout::look(double time, Sight& sight) {
  sight.time = time;
  trajectory_.state_at(time, sight.state);
  test_conditions(time, sight.state, sight);
}

void Lookout::test_conditions(double time, const Values& state, Sight& sight) {
  system_.show(time, state);
  sight.gaps.clear();
  sight.waiter = nullptr;
  probes_.gaps = &sight.gaps;
  conditions_.test_polled([&sight](Process& waiter, std::uint64_t ticket, bool holds) {
    sight.gaps.emplace_back(static_cast<double>(ticket), 0, holds, false);
    if (holds) sight.waiter = &waiter;
  });
  probes_.gaps = nullptr;
}

std::size_t Lookout::difference(const Sight& sight) const {
  const auto [ours, theirs] =
      std::ranges::mismatch(cleared_->gaps, sight.gaps, {}, &Gap::outcome, &Gap::outcome);
  if (ours == cleared_->gaps.end() && theirs == sight.gaps.end() && sight.waiter == nullptr)
    return kNone;
  return ours - cleared_->gaps.begin();
}

void Lookout::look_further() {
  if (change_at_ < kNever) return restart(change_at_);
  const double from = cleared();
  const double end = trajectory_.end().time;
  if (cleared_->gaps.empty()) return look(end, *cleared_);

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
    const bool may_be_foot = is_long && cleared_->gaps[i].is_wavy && bend > kFaintestShare * room;
    if (may_be_foot && kLeastRiseInBends * bend > std::fabs(d - a)) return false;
  }
  return true;
}

// Moves `far_` back to just before a change of outcome, and returns the time just behind that.
// It is the secant method on the gap that differs, kept inside a bracket. The gap serves only as a
// guide: it may be missing, and it may be exactly 0 over many representable times.
double Lookout::close_in() {
  constexpr int kMostGuesses = 12;  // after so many, every other try halves the bracket
  const std::size_t index = difference(*far_);
  const auto gap_in = [index](const Sight& sight) {
    return index < sight.gaps.size() ? sight.gaps[index].value : 0;
  };
  double before = cleared();
  double behind = far_->time;
  std::pair older(before, gap_in(*cleared_));
  std::pair newer(behind, gap_in(*far_));
  const double close_enough = resolution(before, behind);
  double least_move = close_enough;
  *far_ = *cleared_;
  for (int tries = 0; behind - before > close_enough; ++tries) {
    double time = newer.first;
    if (newer.second != 0) {
      time -= newer.second * (newer.first - older.first) / (newer.second - older.second);
    }
    if (!(time >= before - least_move && time <= behind + least_move) ||
        behind - before <= 2 * least_move || (tries > kMostGuesses && tries % 2 == 0)) {
      time = before + (behind - before) / 2;
    } else if (time < before + least_move || time > behind - least_move) {
      time = std::clamp(time, before + least_move, behind - least_move);
      least_move *= 4;
    }
    look(time, *third_);
    older = std::exchange(newer, {time, gap_in(*third_)});
    if (difference(*third_) != kNone) {
      behind = time;
    } else {
      before = time;
      std::swap(far_, third_);
    }
  }
  return behind;
}

}  // namespace csim
