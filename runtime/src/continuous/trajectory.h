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

  const Point& end() const { return to_; }
  double step_length() const { return to_.time - from_.time; }
  bool is_adaptive() const { return method_->error_order() > 0; }
  // `time` lies in the present step.
  void state_at(double time, Values& state) const {
    if (time == to_.time) {
      state = to_.state;
      return;
    }
    state.resize(to_.state.size());
    last_method_->interpolate(from_, to_, time, state);
  }

 private:
  double attempt(Method& method, double length);
  void refuse_undefined() const;

  System system_;
  double tolerance_;
  std::unique_ptr<Method> method_;
  std::unique_ptr<Method> last_resort_ = make_euler();
  Method* last_method_ = nullptr;
  double longest_;
  double next_length_;
  Point from_;
  Point to_;
  Values error_;
};

}  // namespace csim
