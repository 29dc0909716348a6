#include "continuous/trajectory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace csim {
namespace {

constexpr double kFirstLength = 1e-6;
// From one try to the next, a step's length changes by at most this factor.
constexpr double kMostChange = 5;
constexpr double kSafety = 0.9;
// A small variable that keeps its sign may be in small units, or grow again, so its error is
// bounded relative to it. One that passes 0 may be mere rounding, which short steps do not help.
constexpr double kSmallScale = 100;
constexpr double kNegligibleError = 1e-16;
// A rate that reads the clock may wake from rest with no sign of it, so a step is at most this
// share of the time so far, or of 1.
constexpr double kClockShare = 0.01;

// A shorter step could not tell its stages' times apart.
double shortest_step(double time) { return std::max(time * 0x1p-49, 1e-100); }

// x^(-1/n) within 7%, which will do for a step's length at a tenth of the cost of pow. A double's
// bits are close to its logarithm.
double rough_inverse_root(double x, int n) {
  constexpr auto kOne = std::bit_cast<std::int64_t>(1.0);
  constexpr int kFractionBits = 16;
  const std::int64_t logarithm = std::bit_cast<std::int64_t>(x) - kOne;
  return std::bit_cast<double>(kOne - (logarithm >> kFractionBits) * ((1 << kFractionBits) / n));
}

std::unique_ptr<Method> make_method(Integrator integrator) {
  switch (integrator) {
    case Integrator::kEuler:
      return make_euler();
    case Integrator::kHeun:
      return make_heun();
    case Integrator::kRk4:
      return make_rk4();
    case Integrator::kAdams:
      return make_adams();
    case Integrator::kStiff:
      return make_stiff();
    case Integrator::kDopri5:
      break;
  }
  return make_dopri5();
}

[[noreturn]] void refuse(const Equation& equation, const char* what, double number) {
  const std::string owner = equation.owner == nullptr ? "" : equation.owner->process_name() + ".";
  Error error("bad-derivative", fmt::format("the {} of {}{} is {}", what, owner, equation.name,
                                            std::isnan(number) ? "NaN" : "infinite"));
  if (equation.place != nullptr) error.locate(*equation.place);
  throw Error(error);
}

}  // namespace

Trajectory::Trajectory(const System& system, const Integration& integration)
    : system_(system),
      per_tolerance_(1 / integration.tolerance),
      method_(make_method(integration.integrator)),
      error_order_(method_->error_order()),
      longest_(integration.step > 0 ? integration.step
               : is_adaptive()      ? kNever
                                    : kDefaultFixedStep),
      next_length_(is_adaptive() ? kFirstLength : longest_),
      curves_(system.size()) {}

void Trajectory::restart(double time) {
  // The step that is given up has not been used to its end, so it is no reason for a longer one.
  if (is_adaptive() && step_length() > 0) next_length_ = std::min(next_length_, step_length());
  const std::size_t size = system_.size();
  for (Values* values : {&from_.state, &from_.rates, &to_.rates, &error_}) values->resize(size);
  curves_.resize(size);
  survey_equations();
  is_defined_ = false;
  from_.time = to_.time = time;
  system_.read(to_.state);
  signs_ = to_.state;
  system_(to_.state, to_.rates, time);
  method_->restart(size);
  last_resort_->restart(size);
}

void Trajectory::survey_equations() {
  switching_.clear();
  reads_clock_ = false;
  for (std::size_t i = 0; is_adaptive() && i < system_.size(); ++i) {
    const Equation& equation = system_.equation(i);
    if (equation.switching != Switching::kNever) switching_.push_back(equation);
    reads_clock_ |= equation.reads_clock;
  }
}

// Stages behind the switch have spoilt the step by far more than its error estimate shows. So the
// way is gone again, to just short of the switch, and the last curves bridge the rest.
void Trajectory::cut(double time) {
  constexpr double kAlmost = 0.999;
  constexpr int kHastyCutsOfChatter = 4;
  constexpr double kChatterMargin = 1e4;
  const double length = time - from_.time;
  // A pulse may begin with a rate of 0, and only short steps then find it.
  const double next_length = std::min(next_length_, kFirstLength);
  hasty_cuts_ = length < (1 - kAlmost) * step_length() ? hasty_cuts_ + 1 : 0;
  if (hasty_cuts_ >= kHastyCutsOfChatter)
    chatters_below_ = kChatterMargin * std::max(next_length, shortest_step(time));
  if (length > 2 * shortest_step(time)) {
    to_ = from_;
    next_length_ = length;
    for (bool is_close = false; !is_close && time - to_.time > 2 * shortest_step(time);) {
      next_length_ = std::min(next_length_, kAlmost * (time - to_.time));
      step();
      is_close = time - to_.time < 2 * (1 - kAlmost) * step_length();
    }
  }
  next_length_ = next_length;
  state_at(time, to_.state);
  to_.time = time;
  system_(to_.state, to_.rates, time);
  is_defined_ = false;
}

[[gnu::flatten]] void Trajectory::step() {
  if (!is_defined_) refuse_undefined();
  from_.time = to_.time;
  from_.state.swap(to_.state);
  from_.rates.swap(to_.rates);
  const double shortest = shortest_step(from_.time);
  if (reads_clock_) next_length_ = std::min(next_length_, kClockShare * std::max(from_.time, 1.0));
  const double wanted = std::max(std::min(next_length_, longest_), shortest);
  for (double length = wanted; length >= shortest;) {
    const double error = attempt(*method_, length);
    double change = error == 0 ? kMostChange : 1 / kMostChange;
    if (error > 0 && error < kNever) {
      change = std::clamp(kSafety * rough_inverse_root(error, error_order_), change,
                          length == wanted ? kMostChange : 1);
    }
    length *= change;
    if (error <= 1) return accept(*method_, steadied(length));
  }
  // A rate jumps or ceases to be defined right here. Step over that: a crossing may lie there.
  attempt(*last_resort_, shortest);
  accept(*last_resort_, shortest);
}

// The length that the step before proposed serves as well if it is close. The processor can then
// begin the next step without waiting for this one's error estimate.
double Trajectory::steadied(double proposal) {
  constexpr double kClose = 0.08;
  const double earlier = std::exchange(last_proposal_, proposal);
  if (std::fabs(earlier - proposal) < kClose * earlier) return earlier;
  asm volatile("");  // keeps this a branch, which is predicted
  return proposal;
}

void Trajectory::accept(Method& method, double next_length) {
  next_length_ = is_adaptive() ? next_length : longest_;
  is_defined_ = &method == method_.get();
  per_length_ = 1 / step_length();
  if (step_length() > chatters_below_) chatters_below_ = 0;
  method.fit(from_, to_, curves_);
  for (std::size_t i = 0; i < signs_.size(); ++i) {
    if (!keeps_sign(i)) signs_[i] = 0;
  }
}

// Returns the largest error as a share of what is allowed, or kNever if anything is not finite.
double Trajectory::attempt(Method& method, double length) {
  // Twice, so that adding the difference of the two times to the first gives the second.
  to_.time = from_.time + ((from_.time + length) - from_.time);
  method.step(system_, from_, to_, error_);
  double worst = 0;
  for (std::size_t i = 0; i < error_.size(); ++i) {
    if (!std::isfinite(to_.state[i] + to_.rates[i] + error_[i])) return kNever;
    const double size = std::min(std::fabs(from_.state[i]), std::fabs(to_.state[i]));
    double scale = 1 + size;
    if (size < 1 / kSmallScale && keeps_sign(i))
      scale = kSmallScale * size + kNegligibleError * per_tolerance_;
    worst = std::max(worst, std::fabs(error_[i]) * (per_tolerance_ / scale));
  }
  return worst;
}

[[gnu::noinline]] void Trajectory::refuse_undefined() const {
  const auto first_undefined = [](const Values& values) {
    const auto is_finite = [](double value) { return std::isfinite(value); };
    return static_cast<std::size_t>(std::ranges::find_if_not(values, is_finite) - values.begin());
  };
  const std::size_t value = first_undefined(to_.state);
  const std::size_t rate = first_undefined(to_.rates);
  if (std::min(value, rate) == system_.size()) return;
  system_.show(to_.time, to_.state);
  if (value < system_.size()) refuse(system_.equation(value), "value", to_.state[value]);
  const Equation& equation = system_.equation(rate);
  // If the rate is NaN for an error of its own, this throws that.
  refuse(equation, "rate", equation.rate(equation.owner));
}

}  // namespace csim
