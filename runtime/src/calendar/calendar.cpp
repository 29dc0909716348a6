#include "csim/calendar.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace csim {
namespace {

struct Calendars : Layer {
  explicit Calendars(Simulation& /*simulation*/) {}
  std::vector<Owned<Calendar>> all;
};

[[noreturn]] void refuse(const std::string& fault) { fail("bad-calendar", "a calendar " + fault); }

void check(const std::vector<Calendar::Point>& points, double period) {
  if (points.empty()) refuse("needs at least one time and value");
  if (!(period > 0)) refuse(fmt::format("needs a period greater than 0, not {}", period));
  double before = -kNever;
  for (const auto& [time, value] : points) {
    if (!(time >= 0 && time < kNever)) refuse(fmt::format("cannot change at time {}", time));
    if (time <= before) refuse(fmt::format("needs rising times, but {} follows {}", time, before));
    if (time >= period) {
      refuse(fmt::format("with period {} needs times below that, but has {}", period, time));
    }
    if (!std::isfinite(value)) refuse(fmt::format("has the value {} at time {}", value, time));
    before = time;
  }
}

bool by_value(const Calendar::Point& a, const Calendar::Point& b) { return a.value < b.value; }

}  // namespace

Calendar& Calendar::make(Simulation& simulation, std::vector<Point> points, double period) {
  check(points, period);
  return *simulation.layer<Calendars>().all.emplace_back(
      new Calendar(simulation, std::move(points), period));
}

Calendar::Calendar(Simulation& simulation, std::vector<Point> points, double period)
    : simulation_(simulation),
      points_(std::move(points)),
      areas_{0},
      highest_from_(points_.size() + 1),
      period_(period),
      lowest_(std::min_element(points_.begin(), points_.end(), by_value)->value),
      value_(period < kNever ? points_.back().value : 0),
      watched_(simulation.layer<Reads>()) {
  for (std::size_t index = 1; index < points_.size(); ++index) {
    const Point& from = points_[index - 1];
    areas_.push_back(areas_.back() + from.value * (points_[index].time - from.time));
  }
  for (std::size_t index = points_.size(); index-- > 0;) {
    highest_from_[index] = std::max(points_[index].value, highest_from_[index + 1]);
  }
  if (period < kNever) {
    const double last_span = period - points_.back().time + points_.front().time;
    areas_.push_back(areas_.back() + points_.back().value * last_span);
    cycle_ = std::max(0.0, std::floor(simulation.now() / period) - 1);
  }
  while (change_time() <= simulation.now()) pass_change();
  set_alarm();
}

double Calendar::change_time() const {
  if (next_ == points_.size()) return kNever;
  return cycle_ == 0 ? points_[next_].time : cycle_ * period_ + points_[next_].time;
}

void Calendar::pass_change() {
  value_ = points_[next_++].value;
  if (next_ == points_.size() && period_ < kNever) {
    next_ = 0;
    ++cycle_;
  }
}

void Calendar::set_alarm() {
  if (change_time() < kNever) simulation_.set_alarm(*this, change_time());
}

// With followers, a change rings twice. The second alarm comes behind those of all other calendars
// at that time.
void Calendar::ring() {
  is_settling_ = !is_settling_;
  if (is_settling_) {
    while (change_time() <= simulation_.now()) pass_change();
    watched_.note_change();
    for (Follower& follower : followers_) follower.change_to(value_);
    if (!followers_.empty()) return simulation_.set_alarm(*this, simulation_.now());
    is_settling_ = false;
  }
  // A victim's destructor may dispose of a resource meanwhile.
  for (unsettled_ = followers_.first(); unsettled_ != nullptr;) {
    std::exchange(unsettled_, followers_.after(*unsettled_))->settle();
  }
  set_alarm();
}

bool Calendar::awaited() {
  for (const Follower& follower : followers_) {
    if (follower.awaits_change()) return true;
  }
  return watched_.is_awaited();
}

double Calendar::delay_until(double amount) const {
  const double to_change = change_time() - simulation_.now();
  if (lowest_ >= 0 && value_ > 0 && amount < value_ * to_change) return amount / value_;
  return delay_beyond_change(amount, to_change);
}

[[gnu::noinline]] double Calendar::delay_beyond_change(double amount, double to_change) const {
  if (lowest_ < 0) refuse(fmt::format("that is used as a rate has the value {}", lowest_));
  if (to_change == kNever) return kNever;

  double area = areas_[next_] + (amount - value_ * to_change);
  double skipped = 0;
  if (period_ < kNever && area >= areas_.back()) {
    if (areas_.back() == 0) return kNever;
    const double rest = std::fmod(area, areas_.back());
    skipped = std::round((area - rest) / areas_.back()) * period_;
    area = rest;
  }
  // Mostly the amount is reached in the very next span, which spares a search.
  auto above = areas_.begin() + static_cast<std::ptrdiff_t>(next_ + 1);
  if (skipped > 0 || above == areas_.end() || *above <= area) {
    above = std::upper_bound(areas_.begin(), areas_.end(), area);
  }
  const auto index = above - areas_.begin() - 1;
  const Point& from = points_[index];
  if (from.value == 0) return kNever;  // only the endless last span can be found without a rate
  const double to_span = to_change + skipped + (from.time - points_[next_].time);
  return to_span + (area - areas_[index]) / from.value;
}

}  // namespace csim
