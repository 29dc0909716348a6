#include "continuous/solver.h"

#include <fmt/format.h>

#include <algorithm>

namespace csim {
namespace {

// A search without a time limit gives up here, well before anything that grows with time overflows.
constexpr double kEndOfTime = 1e30;
// Crossings are at one instant if they are apart by this share of the time or the integration step.
constexpr double kInstant = 1e-12;
constexpr std::size_t kMostCrossingsOfAVariable = 10;

}  // namespace

Solver::Solver(Simulation& simulation, const Equations& equations)
    : simulation_(simulation),
      integration_(simulation.layer<IntegrationChoice>().chosen),
      system_(simulation, equations),
      trajectory_(system_, integration_),
      lookout_(simulation, system_, trajectory_, integration_.tolerance) {}

void Solver::heed_changes(double now, bool equations_changed) {
  search_began_ = kNever;
  simulation_.set_clock_for_flow(now);
  if (equations_changed || !is_on_trajectory(now)) {
    trajectory_.restart(now);
    lookout_.restart(now);
  } else if ((lookout_.has_found() && lookout_.cleared() <= now) || !lookout_.is_valid()) {
    lookout_.restart(now);
  }
}

// If not, the system is left as it was.
bool Solver::is_on_trajectory(double now) {
  if (shown_.state.empty() || shown_.time != now || !system_.shows(shown_.state) ||
      !has_rates(shown_.rates)) {
    return false;
  }
  const Point& end = trajectory_.end();
  system_.show(end.time, end.state);
  if (has_rates(end.rates)) return true;
  system_.show(now, shown_.state);
  return false;
}

bool Solver::has_rates(const Values& rates) {
  present_rates_.resize(rates.size());
  system_.find_rates(present_rates_);
  return std::ranges::equal(present_rates_, rates,
                            [](double a, double b) { return identical(a, b); });
}

void Solver::begin_search(double now, double target) {
  if (std::exchange(search_began_, now) == now) return;
  if (target == kNever) trajectory_.state_at(now, state_before_search_);
  steps_left_ = target == kNever            ? integration_.most_idle_steps
                : trajectory_.is_adaptive() ? integration_.most_steps
                                            : -1;
}

bool Solver::look_further(double now, double until, double target) {
  begin_search(now, target);
  do {
    if (steps_left_-- == 0 || (target == kNever && lookout_.cleared() > kEndOfTime)) {
      if (target < kNever) fail_stalled();
      return false;
    }
    if (lookout_.cleared() == trajectory_.end().time) trajectory_.step();
    lookout_.look_further();
  } while (!lookout_.has_found() && lookout_.cleared() < until);
  return true;
}

void Solver::fail_stalled() const {
  system_.show(trajectory_.end().time, trajectory_.end().state);
  fail("integration-stalls",
       fmt::format("{} integration steps in a row have not reached the next event, and the last "
                   "was {:.3g} long; either a rate flips back and forth at a threshold (switch "
                   "it in a process, with WaitFor), or the model needs --integrator stiff",
                   integration_.most_steps, trajectory_.step_length()));
}

// A state at rest ends a run as any other WaitFor does that never comes true.
void Solver::require_rest(double now) {
  begin_search(now, kNever);
  const Point& end = trajectory_.end();
  system_.show(now, end.state);
  if (end.state == state_before_search_) return;
  fail("endless-wait",
       fmt::format("nothing is scheduled, and integrating as far as time {:g} has made no "
                   "waiter's condition true; give Simulate a time limit",
                   end.time));
}

void Solver::show(double time) {
  trajectory_.state_at(time, shown_.state);
  shown_.time = time;
  shown_.rates.resize(system_.size());
  system_(shown_.state, shown_.rates, time);
  if (lookout_.has_found() && time == lookout_.cleared()) count_crossing(time);
}

void Solver::count_crossing(double time) {
  const double instant = kInstant * std::max(time, trajectory_.step_length());
  if (time - std::exchange(last_crossing_, time) > instant) piled_up_ = 0;
  if (++piled_up_ <= kMostCrossingsAtOneTime + kMostCrossingsOfAVariable * system_.size()) return;
  simulation_.act_for(lookout_.waiter());
  fail("events-pile-up",
       fmt::format("{} crossings in a row have come at one instant; let the model come to rest "
                   "below some speed, or switch on and off at two different thresholds",
                   piled_up_ - 1));
}

}  // namespace csim
