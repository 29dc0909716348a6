#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include "continuous/method.h"

namespace csim {
namespace {

class Dopri5 final : public Method {
 public:
  int error_order() const override { return 5; }
  void restart(std::size_t size) override {
    if (size == middle_.size()) return;
    middle_.resize(size);
    stepper_.adjust_size(middle_);
  }
  [[gnu::flatten]] void step(const System& system, const Point& from, Point& to,
                             Values& error) override {
    // Odeint's last stage is at from.time plus the length, which Trajectory makes exactly to.time.
    stepper_.do_step(system, from.state, from.rates, from.time, to.state, to.rates,
                     to.time - from.time, error);
  }
  // The quartic that also goes through Odeint's value at the middle. Times are counted from the
  // step's start, so that the middle is exact.
  void fit(const Point& from, const Point& to, std::vector<Curve>& curves) override {
    const double length = to.time - from.time;
    stepper_.calc_state(length / 2, middle_, from.state, from.rates, 0, to.state, to.rates, length);
    Method::fit(from, to, curves);
    for (std::size_t i = 0; i < curves.size(); ++i) {
      curves[i].hump = 16 * (middle_[i] - curves[i].at(0.5));
    }
  }

 private:
  boost::numeric::odeint::runge_kutta_dopri5<Values> stepper_;
  Values middle_;
};

}  // namespace

std::unique_ptr<Method> make_dopri5() { return std::make_unique<Dopri5>(); }

}  // namespace csim
