// Each system has an outlook: the time up to which none of its conditions holds. Time passes by
// integrating whichever system has the nearest outlook, so no system's integration step begins
// behind the next event, and each can show its state there. Systems for which nobody waits follow
// once the time of that event is known, each in one go.
//
// Where the model allows it, the systems lag: steps are taken as far as the nearest outlook, with
// nothing shown and no condition polled, until one of them asks to catch up.
#include "csim/continuous.h"

#include <algorithm>
#include <boost/heap/d_ary_heap.hpp>
#include <cmath>

#include "continuous/solver.h"

namespace csim {
namespace {

struct Outlook {
  double time;
  bool has_found;  // a condition holds then
  EquationSystem* system;

  // The heap's top is the greatest.
  bool operator<(const Outlook& other) const {
    return time != other.time ? time > other.time : !has_found && other.has_found;
  }
};

using OutlookHeap =
    boost::heap::d_ary_heap<Outlook, boost::heap::arity<2>, boost::heap::mutable_<true>>;

}  // namespace

// A system that is shown keeps its place, but its outlook means nothing until it lags again.
struct ContinuousState::Outlooks {
  OutlookHeap watched;
  OutlookHeap unwatched;
};

struct EquationSystem::Running {
  explicit Running(EquationSystem& its_system)
      : system(its_system), solver(system.state_.simulation_, system.equations_) {}
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    if (heap != nullptr) heap->erase(place);
  }

  Outlook outlook() const {
    return {solver.lookout().cleared(), solver.lookout().has_found(), &system};
  }
  void take_place(ContinuousState::Outlooks& outlooks) {
    OutlookHeap& right = solver.lookout().is_watching() ? outlooks.watched : outlooks.unwatched;
    if (heap == &right) return heap->update(place, outlook());
    const OutlookHeap::handle_type taken = right.push(outlook());
    if (heap != nullptr) heap->erase(place);
    heap = &right;
    place = taken;
  }

  EquationSystem& system;
  Solver solver;
  OutlookHeap* heap = nullptr;
  OutlookHeap::handle_type place;
};

ContinuousState::ContinuousState(Simulation& simulation)
    : simulation_(simulation),
      reads_(simulation.layer<Reads>()),
      outlooks_(new Outlooks),
      common_(*this, nullptr) {
  simulation.set_flow(*this);
}

ContinuousState::~ContinuousState() = default;

double ContinuousState::advance(double time, bool may_lag) {
  const double now = simulation_.now();
  while (!shown_.empty()) shown_.front().begin_lag(now);
  const double reached = search(now, time);
  if (reached < kNever) follow(now, reached);
  simulation_.set_clock_for_flow(reached < kNever ? reached : now);
  OutlookHeap& watched = outlooks_->watched;
  while (!watched.empty() && watched.top().has_found && watched.top().time == reached) {
    EquationSystem& found = *watched.top().system;
    watched.decrease(found.running_->place, {kNever, false, &found});
    found.show();
    if (found.equations_.owner != nullptr) Conditions::touch(*found.equations_.owner);
  }
  if (!allows_lag_ || (!may_lag && reached == time)) catch_up();
  return reached;
}

// Returns the time of the first crossing, or else the target.
double ContinuousState::search(double now, double target) {
  const OutlookHeap& watched = outlooks_->watched;
  while (!watched.empty()) {
    const auto [time, has_found, system] = watched.top();
    if (has_found || time >= target) return std::min(time, target);
    if (system->look_further(now, watched.size() == 1 ? target : time, target)) continue;
    while (!watched.empty()) {
      Owned<EquationSystem::Running>& running = watched.top().system->running_;
      running->solver.require_rest(now);
      running = {};  // its steps have grown beyond any use
    }
  }
  return target;
}

void ContinuousState::follow(double now, double time) {
  const OutlookHeap& unwatched = outlooks_->unwatched;
  while (!unwatched.empty() && unwatched.top().time < time) {
    unwatched.top().system->look_further(now, time, time);
  }
}

double ContinuousState::horizon() const {
  if (!shown_.empty()) return simulation_.now();
  const auto horizon_of = [](const OutlookHeap& heap) {
    if (heap.empty()) return kNever;
    return heap.top().has_found ? std::nextafter(heap.top().time, -kNever) : heap.top().time;
  };
  return std::min(horizon_of(outlooks_->watched), horizon_of(outlooks_->unwatched));
}

bool ContinuousState::awaited() {
  return (own_systems_ > 0 || !common_.equations_.all.empty()) &&
         simulation_.layer<Conditions>().awaits_flow();
}

void ContinuousState::show_all() {
  if (own_systems_ > 0) simulation_.layer<Conditions>().touch_flow_waiters();
  while (!lagging_.empty()) lagging_.front().show();
  simulation_.update_horizon();
}

EquationSystem::EquationSystem(ContinuousState& state, Process* owner, InlinedStep inlined)
    : Link(), state_(state), equations_{.owner = owner, .inlined = inlined} {
  state.shown_.push_back(*this);
  if (owner == nullptr) return;
  ++state.own_systems_;
  state.simulation_.update_horizon();
}

EquationSystem::~EquationSystem() {
  unlink();
  if (equations_.owner != nullptr) --state_.own_systems_;
}

void EquationSystem::begin_lag(double now) {
  if (equations_.all.empty()) {
    running_ = {};
  } else {
    if (!running_) running_ = Owned(new Running(*this));
    running_->solver.heed_changes(now, std::exchange(equations_changed_, false));
    running_->take_place(*state_.outlooks_);
  }
  lags_ = true;
  unlink();
  state_.lagging_.push_back(*this);
  if (equations_.owner == nullptr) state_.unpolled_ = std::exchange(state_.reads_.stale, 0);
}

bool EquationSystem::look_further(double now, double until, double target) {
  lags_ = false;  // for the conditions that the solver tests
  const bool goes_on = running_->solver.look_further(now, until, target);
  lags_ = true;
  running_->heap->decrease(running_->place, running_->outlook());
  return goes_on;
}

void EquationSystem::end_lag() {
  show();
  state_.simulation_.update_horizon();
}

void EquationSystem::show() {
  lags_ = false;
  unlink();
  state_.shown_.push_back(*this);
  if (equations_.owner == nullptr) state_.reads_.stale |= std::exchange(state_.unpolled_, 0);
  if (!running_) return;
  Simulation& simulation = state_.simulation_;
  Process* const current = simulation.act_for(nullptr);
  running_->solver.show(simulation.now());
  simulation.act_for(current);
}

// Each later batch makes room by moving its first equation to its end.
void EquationSystem::add(const Equation& equation, ContinuousField* field) {
  std::vector<Equation>& all = equations_.all;
  std::vector<Equations::Batch>& batches = equations_.batches;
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
void EquationSystem::remove(const ContinuousField& field) {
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

void EquationSystem::put(std::size_t index, const Equation& equation, ContinuousField* field) {
  equations_.all[index] = equation;
  fields_[index] = field;
  if (field != nullptr) field->index_ = index;
}

void EquationSystem::move(std::size_t from, std::size_t to) {
  if (from != to) put(to, equations_.all[from], fields_[from]);
}

void any_rates(const Equation* equations, std::size_t count, double* rates) {
  for (std::size_t i = 0; i < count; ++i)
    rates[i] = rate_or_nan(equations[i].rate, equations[i].owner);
}

}  // namespace csim
