// Integration runs ahead of the clock, and shows the model an interpolated state at each event or
// pause. Afterwards it goes on along the same trajectory, unless the model has changed a variable,
// or a rate has changed either now or at the end of the integration step. So events that have
// nothing to do with it, and pauses, change no digit of a result.
//
// Where the model allows it, the variables lag: steps are taken as far as the lookout has cleared,
// with nothing shown and no condition polled, until one of them asks to catch up.
#include "csim/continuous.h"

#include <fmt/format.h>

#include <algorithm>

#include "continuous/lookout.h"

namespace csim {
namespace {

// A search without a time limit gives up here, well before anything that grows with time overflows.
constexpr double kEndOfTime = 1e30;
// Crossings are at one instant if they are apart by this share of the time or the integration step.
constexpr double kInstant = 1e-12;
constexpr std::size_t kMostCrossingsOfAVariable = 10;

}  // namespace

class Solver {
 public:
  Solver(Simulation& simulation, const Equations& equations)
      : simulation_(simulation),
        integration_(simulation.layer<IntegrationChoice>().chosen),
        system_(simulation, equations),
        trajectory_(system_, integration_),
        lookout_(simulation, system_, trajectory_, integration_.tolerance) {}

  // Begins anew as far as the steps since show() have made that necessary.
  void heed_changes(bool equations_changed) {
    const double now = simulation_.now();
    if (equations_changed || !is_on_trajectory(now)) {
      trajectory_.restart(now);
      lookout_.restart(now);
    } else if ((lookout_.has_found() && lookout_.cleared() <= now) || !lookout_.is_valid()) {
      lookout_.restart(now);
    }
  }

  // Returns the time reached. What the system shows is then arbitrary.
  double advance(double now, double target) {
    if (target == kNever) trajectory_.state_at(now, shown_.state);  // to tell if it is at rest
    if (!look_as_far_as(target)) return give_up(now, target);
    return std::min(target, lookout_.cleared());
  }

  void show(double time) {
    trajectory_.state_at(time, shown_.state);
    shown_.time = time;
    shown_.rates.resize(system_.size());
    system_(shown_.state, shown_.rates, time);
    if (lookout_.has_found() && time == lookout_.cleared()) count_crossing(time);
  }

  const Lookout& lookout() const { return lookout_; }

 private:
  // If not, the system is left as it was.
  bool is_on_trajectory(double now) {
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

  bool has_rates(const Values& rates) {
    present_rates_.resize(rates.size());
    system_.find_rates(present_rates_);
    return std::ranges::equal(present_rates_, rates,
                              [](double a, double b) { return identical(a, b); });
  }

  // Returns false if that takes too long.
  bool look_as_far_as(double target) {
    std::uint64_t steps_left = target == kNever            ? integration_.most_idle_steps
                               : trajectory_.is_adaptive() ? integration_.most_steps
                                                           : -1;
    while (!lookout_.has_found() && lookout_.cleared() < target) {
      if (steps_left-- == 0 || (target == kNever && lookout_.cleared() > kEndOfTime)) return false;
      if (lookout_.cleared() == trajectory_.end().time) trajectory_.step();
      lookout_.look_further();
    }
    return true;
  }

  // A state at rest ends a run as any other WaitFor does that never comes true.
  double give_up(double now, double target) {
    const Point& end = trajectory_.end();
    system_.show(end.time, end.state);
    if (target < kNever) {
      fail(
          "integration-stalls",
          fmt::format("{} integration steps in a row have not reached the next event, and the last "
                      "was {:.3g} long; either a rate flips back and forth at a threshold (switch "
                      "it in a process, with WaitFor), or the model needs --integrator stiff",
                      integration_.most_steps, trajectory_.step_length()));
    }
    if (end.state != shown_.state) {
      simulation_.set_clock_for_flow(now);
      fail("endless-wait",
           fmt::format("nothing is scheduled, and integrating as far as time {:g} has made no "
                       "waiter's condition true; give Simulate a time limit",
                       end.time));
    }
    return kNever;
  }

  void count_crossing(double time) {
    const double instant = kInstant * std::max(time, trajectory_.step_length());
    if (time - std::exchange(last_crossing_, time) > instant) piled_up_ = 0;
    if (++piled_up_ <= kMostCrossingsAtOneTime + kMostCrossingsOfAVariable * system_.size()) return;
    simulation_.act_for(lookout_.waiter());
    fail("events-pile-up",
         fmt::format("{} crossings in a row have come at one instant; let the model come to rest "
                     "below some speed, or switch on and off at two different thresholds",
                     piled_up_ - 1));
  }

  Simulation& simulation_;
  Integration integration_;
  System system_;
  Trajectory trajectory_;
  Lookout lookout_;
  Point shown_;  // what the model was left with
  Values present_rates_;
  double last_crossing_ = 0;
  std::size_t piled_up_ = 0;
};

ContinuousState::ContinuousState(Simulation& simulation)
    : simulation_(simulation), reads_(simulation.layer<Reads>()) {
  simulation.set_flow(*this);
}

ContinuousState::~ContinuousState() = default;

double ContinuousState::advance(double time, bool may_lag) {
  if (equations_.all.empty()) return time;
  if (!solver_) solver_ = Owned<Solver>(new Solver(simulation_, equations_));
  const double now = simulation_.now();
  if (!std::exchange(lags_, false)) solver_->heed_changes(std::exchange(equations_changed_, false));
  reads_.stale |= std::exchange(unpolled_, 0);
  const double reached = solver_->advance(now, time);
  if (reached == kNever) {
    solver_ = Owned<Solver>();  // its steps have grown beyond any use
  } else if (may_lag && allows_lag_ && !solver_->lookout().has_found()) {
    lags_ = true;
    unpolled_ = std::exchange(reads_.stale, 0);
  } else {
    solver_->show(reached);
  }
  return reached;
}

double ContinuousState::horizon() const {
  return lags_ ? solver_->lookout().cleared() : simulation_.now();
}

void ContinuousState::end_lag() {
  lags_ = false;
  reads_.stale |= std::exchange(unpolled_, 0);
  Process* const current = simulation_.act_for(nullptr);
  solver_->show(simulation_.now());
  simulation_.act_for(current);
  simulation_.update_horizon();
}

bool ContinuousState::awaited() {
  return !equations_.all.empty() && simulation_.layer<Conditions>().awaits_flow();
}

// Each later batch makes room by moving its first equation to its end.
void ContinuousState::add(const Equation& equation, ContinuousField* field) {
  auto& [all, batches] = equations_;
  std::size_t hole = all.size();
  if (std::ranges::count(batches, equation.batch, &Equations::Batch::function) == 0) {
    batches.push_back({equation.batch, hole});
  }
  all.push_back(equation);
  fields_.push_back(nullptr);
  auto batch = batches.rbegin();
  for (; batch->function != equation.batch; ++batch) {
    const std::size_t first = std::next(batch)->end;
    move(first, std::exchange(hole, first));
    ++batch->end;
  }
  ++batch->end;
  put(hole, equation, field);
  equations_changed_ = true;
}

// Its own batch, and each later one, fills the hole with its last equation.
void ContinuousState::remove(const ContinuousField& field) {
  const std::size_t index = field.index_;
  std::size_t hole = index;
  for (Equations::Batch& batch : equations_.batches) {
    if (batch.end <= index) continue;
    --batch.end;
    move(batch.end, std::exchange(hole, batch.end));
  }
  equations_.all.pop_back();
  fields_.pop_back();
  equations_changed_ = true;
}

void ContinuousState::put(std::size_t index, const Equation& equation, ContinuousField* field) {
  equations_.all[index] = equation;
  fields_[index] = field;
  if (field != nullptr) field->index_ = index;
}

void ContinuousState::move(std::size_t from, std::size_t to) {
  if (from != to) put(to, equations_.all[from], fields_[from]);
}

void any_rates(const Equation* equations, std::size_t count, double* rates) {
  for (std::size_t i = 0; i < count; ++i)
    rates[i] = rate_or_nan(equations[i].rate, equations[i].owner);
}

}  // namespace csim
