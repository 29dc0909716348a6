#include <array>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>

#include "continuous/method.h"

namespace csim {
namespace {

namespace odeint = boost::numeric::odeint;

// `State` is Values, or an array, whose stages are unrolled and stay in registers.
template <class State>
class Dopri5 final : public Method {
 public:
  int error_order() const override { return 5; }
  void restart([[maybe_unused]] std::size_t size) override {
    if constexpr (!kIsSmall) {
      if (size == zero_.size()) return;
      zero_.resize(size);
      half_way_.resize(size);
      stepper_.adjust_size(zero_);
    }
  }
  [[gnu::flatten]] void step(const System& system, const Point& from, Point& to,
                             Values& error) override {
    // Odeint's last stage is at from.time plus the length, which Trajectory makes exactly to.time.
    const double length = to.time - from.time;
    if constexpr (kIsSmall) {
      State state;
      State rates;
      State errors;
      stepper_.do_step(system, as_state(from.state), as_state(from.rates), from.time, state, rates,
                       length, errors);
      for (std::size_t i = 0; i < state.size(); ++i) {
        to.state[i] = state[i];
        to.rates[i] = rates[i];
        error[i] = errors[i];
      }
    } else {
      stepper_.do_step(system, from.state, from.rates, from.time, to.state, to.rates, length,
                       error);
    }
  }
  // The quartic that also goes through Odeint's value at the middle. That is asked for a step from
  // 0 and of length 1, whose weights are constants.
  [[gnu::flatten]] void fit(const Point& from, const Point& to,
                            std::vector<Curve>& curves) override {
    const double length = to.time - from.time;
    stepper_.calc_state(0.5, half_way_, zero_, as_state(from.rates), 0, zero_, as_state(to.rates),
                        1);
    for (std::size_t i = 0; i < zero_.size(); ++i) {
      Curve curve = cubic_through(from, to, i);
      curve.hump = 16 * length * half_way_[i] - (8 * curve.rise + 4 * curve.bulge + 2 * curve.skew);
      curves[i] = curve;
    }
  }

 private:
  static constexpr bool kIsSmall = !std::is_same_v<State, Values>;

  static decltype(auto) as_state(const Values& values) {
    if constexpr (kIsSmall) {
      State state;
      for (std::size_t i = 0; i < state.size(); ++i) state[i] = values[i];
      return state;
    } else {
      return values;
    }
  }

  odeint::runge_kutta_dopri5<State> stepper_;
  State zero_{};
  State half_way_{};
};

class Inlined final : public Method {
 public:
  int error_order() const override { return 5; }
  void restart(std::size_t /*size*/) override {}
  void step(const System& system, const Point& from, Point& to, Values& error) override {
    system.take_inlined_step({from.time, to.time, from.state.data(), from.rates.data(),
                              to.state.data(), to.rates.data(), error.data(), humps_.data()});
  }
  void fit(const Point& from, const Point& to, std::vector<Curve>& curves) override {
    for (std::size_t i = 0; i < from.state.size(); ++i) {
      curves[i] = cubic_through(from, to, i);
      curves[i].hump = humps_[i];
    }
  }

 private:
  std::array<double, kMostInlinedVariables> humps_{};
};

}  // namespace

std::unique_ptr<Method> make_dopri5(const System& system) {
  if (system.has_inlined_step()) return std::make_unique<Inlined>();
  switch (system.size()) {
    case 1:
      return std::make_unique<Dopri5<std::array<double, 1>>>();
    case 2:
      return std::make_unique<Dopri5<std::array<double, 2>>>();
    case 3:
      return std::make_unique<Dopri5<std::array<double, 3>>>();
    case kLargestSmallSystem:
      return std::make_unique<Dopri5<std::array<double, kLargestSmallSystem>>>();
    default:
      return std::make_unique<Dopri5<Values>>();
  }
}

}  // namespace csim
