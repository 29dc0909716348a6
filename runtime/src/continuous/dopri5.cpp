#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include "continuous/method.h"

namespace csim {
namespace {

class Dopri5 final : public Method {
 public:
  int error_order() const override { return 5; }
  void restart(std::size_t size) override {
    if (std::exchange(size_, size) != size) stepper_.adjust_size(Values(size));
  }
  void step(const System& system, const Point& from, Point& to, Values& error) override {
    // Odeint's last stage is at from.time plus the length, which Trajectory makes exactly to.time.
    stepper_.do_step(system, from.state, from.rates, from.time, to.state, to.rates,
                     to.time - from.time, error);
  }
  void interpolate(const Point& from, const Point& to, double time, Values& state) override {
    stepper_.calc_state(time, state, from.state, from.rates, from.time, to.state, to.rates,
                        to.time);
  }

 private:
  boost::numeric::odeint::runge_kutta_dopri5<Values> stepper_;
  std::size_t size_ = 0;
};

}  // namespace

std::unique_ptr<Method> make_dopri5() { return std::make_unique<Dopri5>(); }

}  // namespace csim
