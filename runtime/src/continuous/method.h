#pragma once

// The integration methods, each a thin cover on a stepper: Odeint's, or Dopri5. Choosing
// the length of a step is left to Trajectory, since it must also back away from where a rate is
// undefined.

#include <cmath>
#include <memory>

#include "continuous/system.h"

namespace csim {

struct Point {
  double time = 0;
  Values state;
  Values rates;
};

// A variable within a step, as a polynomial in the share of the step that is done.
struct Curve {
  double start;
  double rise;
  double bulge;
  double skew;
  double hump;

  double at(double done) const {
    const double left = 1 - done;
    return start + (done * rise + done * left * (bulge + done * skew + done * left * hump));
  }
  // Bounds how far the slope is from `rise`. The curve is within a quarter of this of its chord.
  double wiggle() const { return std::fabs(bulge) + std::fabs(skew) + std::fabs(hump); }
  bool runs_one_way() const { return std::fabs(rise) >= wiggle(); }
  bool keeps_off(double level) const {
    constexpr double kRounding = 0x1p-48;
    const double reach = std::fabs(rise) / 2 + wiggle() / 4;
    return std::fabs(start + rise / 2 - level) > reach + kRounding * (reach + std::fabs(start));
  }
};

// The cubic through a variable's values and rates at the ends of a step.
inline Curve cubic_through(const Point& from, const Point& to, std::size_t index) {
  const double length = to.time - from.time;
  const double rise = to.state[index] - from.state[index];
  const double bulge = length * from.rates[index] - rise;
  return {from.state[index], rise, bulge, rise - length * to.rates[index] - bulge, 0};
}

class Method {
 public:
  virtual ~Method() = default;

  // The power of a step's length with which its error estimate grows, or 0 if there is none.
  virtual int error_order() const { return 0; }
  // Forgets earlier steps. The system now has `size` variables.
  virtual void restart(std::size_t size) = 0;
  // Fills in `to`, whose time is set, and the error estimate.
  virtual void step(const System& system, const Point& from, Point& to, Values& error) = 0;
  // Fits each variable's curve within the last step. By default, it is cubic_through().
  virtual void fit(const Point& from, const Point& to, std::vector<Curve>& curves);
};

std::unique_ptr<Method> make_euler();
std::unique_ptr<Method> make_heun();
std::unique_ptr<Method> make_rk4();
std::unique_ptr<Method> make_adams();
std::unique_ptr<Method> make_dopri5();
std::unique_ptr<Method> make_stiff();

}  // namespace csim
