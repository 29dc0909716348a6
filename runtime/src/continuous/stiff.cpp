// A Rosenbrock method of order 4 (Hairer and Wanner's RODAS), with derivatives by differences.

// uBLAS would otherwise check each solution in a debug build, and throw at a NaN.
#define BOOST_UBLAS_NDEBUG

#include <algorithm>
#include <boost/numeric/odeint/stepper/rosenbrock4.hpp>
#include <cmath>
#include <optional>

#include "continuous/method.h"

namespace csim {
namespace {

namespace odeint = boost::numeric::odeint;

// Odeint has the wrong sign for d4, which lowers the order once a rate reads the clock.
struct Coefficients : odeint::default_rosenbrock_coefficients<double> {
  const double d4 = -std::fabs(default_rosenbrock_coefficients::d4);
};

using Stepper = odeint::rosenbrock4<double, Coefficients>;
using Vector = Stepper::state_type;
using Matrix = Stepper::matrix_type;

// About the square root of a double's precision, where rounding and curvature do equal harm.
constexpr double kNudge = 0x1p-26;

class Stiff final : public Method {
 public:
  int error_order() const override { return 4; }

  void restart(std::size_t size) override {
    if (size == from_.size()) return;
    stepper_.emplace();
    for (Vector* vector : {&from_, &to_, &error_, &within_, &scratch_, &rates_, &by_time_}) {
      vector->resize(size);
    }
    by_state_.resize(size, size, false);
  }

  // The state within a step is far less exact than at its end, and events see that state. So a
  // second, shorter step checks it.
  void step(const System& system, const Point& from, Point& to, Values& error) override {
    constexpr double kCheckedShare = 0.4;
    const double length = to.time - from.time;
    std::copy(from.state.begin(), from.state.end(), from_.begin());
    differentiate_by_state(system, from);
    differentiate_by_time(system, from, length);
    const auto derivatives = [this](const Vector& /*state*/, Matrix& by_state, double /*time*/,
                                    Vector& by_time) {
      by_state = by_state_;
      by_time = by_time_;
    };
    const std::pair both(system, derivatives);
    stepper_->do_step(both, from_, from.time, within_, kCheckedShare * length, error_);
    stepper_->do_step(both, from_, from.time, to_, length, error_);
    stepper_->prepare_dense_output();
    stepper_->calc_state(kCheckedShare, scratch_, from_, 0, to_, 1);
    for (std::size_t i = 0; i < error.size(); ++i) {
      to.state[i] = to_[i];
      error[i] = std::fabs(error_[i]) + std::fabs(scratch_[i] - within_[i]);
    }
    system(to.state, to.rates, to.time);
  }

  // Odeint's cubic, found from two of its values. The rates at the ends would be no guide: in a
  // stiff system they magnify the least error.
  void fit(const Point& from, const Point& to, std::vector<Curve>& curves) override {
    Vector& early = scratch_;
    Vector& late = rates_;
    stepper_->calc_state(0.25, early, from_, 0, to_, 1);
    stepper_->calc_state(0.75, late, from_, 0, to_, 1);
    for (std::size_t i = 0; i < curves.size(); ++i) {
      Curve& curve = curves[i] = {from.state[i], to.state[i] - from.state[i], 0, 0, 0};
      const double first = (early[i] - curve.at(0.25)) / (0.25 * 0.75);
      const double second = (late[i] - curve.at(0.75)) / (0.25 * 0.75);
      curve.skew = 2 * (second - first);
      curve.bulge = first - curve.skew / 4;
    }
  }

 private:
  void differentiate_by_state(const System& system, const Point& at) {
    constexpr double kLeastScale = 1e-3;
    scratch_ = from_;
    for (std::size_t column = 0; column < from_.size(); ++column) {
      scratch_[column] += kNudge * std::max(std::fabs(from_[column]), kLeastScale);
      system(scratch_, rates_, at.time);
      const double nudge = std::exchange(scratch_[column], from_[column]) - from_[column];
      for (std::size_t row = 0; row < from_.size(); ++row) {
        by_state_(row, column) = (rates_[row] - at.rates[row]) / nudge;
      }
    }
  }

  void differentiate_by_time(const System& system, const Point& at, double length) {
    const double later =
        std::nextafter(at.time + kNudge * std::sqrt(length * std::max(length, at.time)), kNever);
    system(from_, rates_, later);
    for (std::size_t row = 0; row < from_.size(); ++row) {
      by_time_[row] = (rates_[row] - at.rates[row]) / (later - at.time);
    }
  }

  std::optional<Stepper> stepper_;
  Vector from_, to_, error_, within_, scratch_, rates_, by_time_;
  Matrix by_state_;
};

}  // namespace

std::unique_ptr<Method> make_stiff() { return std::make_unique<Stiff>(); }

}  // namespace csim
