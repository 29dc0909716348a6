#pragma once

// Integrates one system ahead of the clock, and shows the model an interpolated state when asked.
// Afterwards it goes on along the same trajectory, unless the model has changed a variable, or a
// rate has changed either now or at the end of the integration step. So events that have nothing to
// do with it, and pauses, change no digit of a result.

#include "continuous/lookout.h"

namespace csim {

class Solver {
 public:
  Solver(Simulation& simulation, const Equations& equations);

  // Begins anew as far as the steps since show() have made that necessary.
  void heed_changes(double now, bool equations_changed);
  // Clears one more stretch, and further ones up to `until`, on the way from `now` to `target`.
  // What the system shows is then arbitrary. Returns false if a search without a target gives up.
  bool look_further(double now, double until, double target);
  // After any search has given up. Fails unless the state has stayed as it is now, and shows it.
  void require_rest(double now);
  void show(double time);

  const Lookout& lookout() const { return lookout_; }

 private:
  bool is_on_trajectory(double now);
  bool has_rates(const Values& rates);
  void begin_search(double now, double target);
  [[noreturn]] void fail_stalled() const;
  void count_crossing(double time);

  Simulation& simulation_;
  Integration integration_;
  System system_;
  Trajectory trajectory_;
  Lookout lookout_;
  Point shown_;  // what the model was left with
  Values present_rates_;
  double search_began_ = kNever;
  Values state_before_search_;  // if that has no target
  std::uint64_t steps_left_ = 0;
  double last_crossing_ = 0;
  std::size_t piled_up_ = 0;
};

}  // namespace csim
