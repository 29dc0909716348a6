#include <boost/fusion/include/value_at.hpp>
#include <boost/numeric/odeint/stepper/adams_bashforth_moulton.hpp>
#include <boost/numeric/odeint/stepper/euler.hpp>
#include <boost/numeric/odeint/stepper/explicit_generic_rk.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4_classic.hpp>
#include <cmath>
#include <optional>

#include "continuous/method.h"

namespace csim {
namespace {

namespace odeint = boost::numeric::odeint;

template <class Stepper>
class OneStep : public Method {
 public:
  void restart(std::size_t size) override {
    if (std::exchange(size_, size) != size) stepper_.adjust_size(Values(size));
  }
  void step(const System& system, const Point& from, Point& to, Values& /*error*/) override {
    stepper_.do_step(system, from.state, from.rates, from.time, to.state, to.time - from.time);
    system(to.state, to.rates, to.time);
  }

 private:
  Stepper stepper_;
  std::size_t size_ = 0;
};

class Euler final : public OneStep<odeint::euler<Values>> {
 public:
  void fit(const Point& from, const Point& to, std::vector<Curve>& curves) override {
    for (std::size_t i = 0; i < curves.size(); ++i) {
      curves[i] = {from.state[i], (to.time - from.time) * from.rates[i], 0, 0, 0};
    }
  }
};

// Odeint has no Heun's method but by its Butcher tableau.
struct HeunStepper
    : odeint::explicit_generic_rk<2, 2, Values, double, Values, double, odeint::range_algebra,
                                  odeint::default_operations, odeint::initially_resizer> {
  // Which kind of array a row is differs between versions of Boost.
  using Row = boost::fusion::result_of::value_at_c<coef_a_type, 0>::type;

  HeunStepper() : explicit_generic_rk(coef_a_type(Row{{1.0}}), {{0.5, 0.5}}, {{0.0, 1.0}}) {}
};

// Predictor and corrector of order 4, begun with Runge-Kutta steps.
class Adams final : public Method {
 public:
  void restart(std::size_t size) override {
    if (std::exchange(size_, size) != size) stepper_.emplace();
    length_ = 0;
  }
  void step(const System& system, const Point& from, Point& to, Values& /*error*/) override {
    // The earlier rates are of use only if they lie evenly behind this step.
    constexpr double kUnevenness = 1e-3;
    const double length = to.time - from.time;
    if (from.time != reached_ || std::fabs(length - length_) > kUnevenness * length) {
      stepper_->reset();
    }
    length_ = length;
    reached_ = to.time;
    to.state = from.state;
    stepper_->do_step(system, to.state, from.time, length);
    system(to.state, to.rates, to.time);
  }

 private:
  std::optional<odeint::adams_bashforth_moulton<4, Values>> stepper_;
  std::size_t size_ = 0;
  double length_ = 0;
  double reached_ = 0;
};

}  // namespace

void Method::fit(const Point& from, const Point& to, std::vector<Curve>& curves) {
  for (std::size_t i = 0; i < curves.size(); ++i) curves[i] = cubic_through(from, to, i);
}

std::unique_ptr<Method> make_euler() { return std::make_unique<Euler>(); }
std::unique_ptr<Method> make_heun() { return std::make_unique<OneStep<HeunStepper>>(); }
std::unique_ptr<Method> make_rk4() {
  return std::make_unique<OneStep<odeint::runge_kutta4_classic<Values>>>();
}
std::unique_ptr<Method> make_adams() { return std::make_unique<Adams>(); }

}  // namespace csim
