#pragma once

#include "continuous/method.h"

namespace csim {

// The solution of a system, one integration step at a time. Its steps take no account of events.
class Trajectory {
 public:
  Trajectory(const System& system, const Integration& integration);

  // Begins anew from what the system shows, with a step of no length.
  void restart(double time);
  // Replaces the present step by the next.
  void step();

  // Ends the present step early, directly behind a switch of a rate.
  void cut(double time);

  const Point& end() const { return to_; }
  double step_length() const { return to_.time - from_.time; }
  // Those of the equations that may switch, unless the steps are fixed.
  const std::vector<Equation>& switching() const { return switching_; }
  // Whether a rate flips back and forth at a threshold. Cutting would then get nowhere.
  bool chatters() const { return chatters_below_ > 0; }
  bool is_adaptive() const { return error_order_ > 0; }
  const Curve& curve(std::size_t index) const { return curves_[index]; }
  // For these two, `time` lies in the present step.
  double value_at(double time, std::size_t index) const {
    return time == to_.time ? to_.state[index]
                            : curves_[index].at((time - from_.time) * per_length_);
  }
  void state_at(double time, Values& state) const {
    state.resize(curves_.size());
    for (std::size_t i = 0; i < curves_.size(); ++i) state[i] = value_at(time, i);
  }

 private:
  double attempt(Method& method, double length);
  double steadied(double proposal);
  void accept(Method& method, double next_length);
  bool keeps_sign(std::size_t index) const { return signs_[index] * to_.state[index] > 0; }
  void survey_equations();
  void refuse_undefined() const;

  System system_;
  double per_tolerance_;
  std::unique_ptr<Method> method_;
  std::unique_ptr<Method> last_resort_ = make_euler();
  int error_order_;
  double longest_;
  double next_length_;
  double last_proposal_ = 0;
  std::vector<Equation> switching_;
  bool reads_clock_ = false;
  int hasty_cuts_ = 0;         // in a row, at the very start of their steps
  double chatters_below_ = 0;  // a longer step ends the chatter
  Point from_;
  Point to_;
  Values error_;
  Values signs_;  // each variable at the restart, or 0 once it has passed 0
  std::vector<Curve> curves_;
  double per_length_ = 0;
  bool is_defined_ = false;  // all at the end is known to be finite
};

}  // namespace csim
