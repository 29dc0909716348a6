#pragma once

// A Dormand-Prince step for a few variables that are known while compiling. Their rates are inlined
// and the stages stay in registers, which makes it twice as fast as a stepper that calls them.
// The coefficients are those of DOPRI5 by Hairer and Wanner.

#include <cstddef>
#include <exception>
#include <limits>
#include <utility>

#include "csim/simulation.h"

namespace csim {

inline constexpr std::size_t kMostInlinedVariables = 8;

using RateFunction = double (*)(Process* owner);

// The model may never get to the state that is tried, so an error only makes a rate NaN.
[[gnu::always_inline]] inline double rate_or_nan(RateFunction rate, Process* owner) {
  try {
    return rate(owner);
  } catch (const std::exception&) {
    return std::numeric_limits<double>::quiet_NaN();
  }
}

// Each array has an element for each variable.
struct StepData {
  double from;
  double to;
  const double* state;
  const double* rates;
  double* new_state;
  double* new_rates;
  double* errors;
  double* humps;  // the terms of degree 4 in the state within the step
};

struct InlinedStep {
  std::size_t size = 0;
  void (*take)(Simulation& simulation, Process* owner, const StepData& data) = nullptr;
};

template <double& (*kValue)(Process* owner), RateFunction kRate>
struct InlinedVariable {
  static double& value(Process* owner) { return kValue(owner); }
  [[gnu::always_inline]] static double rate(Process* owner) { return rate_or_nan(kRate, owner); }
};

template <class... Variables>
class InlinedDopri5 {
 public:
  static void take(Simulation& simulation, Process* owner, const StepData& data) {
    InlinedDopri5().take(simulation, owner, data, std::index_sequence_for<Variables...>());
  }

 private:
  static constexpr int kStages = 7;
  using Row = double[kStages];

  static constexpr Row kTimes = {0, 1. / 5, 3. / 10, 4. / 5, 8. / 9, 1, 1};
  static constexpr Row kWeights[kStages] = {
      {},
      {1. / 5},
      {3. / 40, 9. / 40},
      {44. / 45, -56. / 15, 32. / 9},
      {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
      {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
      {35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84}};
  static constexpr Row kErrors = {71. / 57600,      0,         -71. / 16695, 71. / 1920,
                                  -17253. / 339200, 22. / 525, -1. / 40};
  static constexpr Row kHumps = {-12715105075. / 11282082432,  0,
                                 87487479700. / 32700410799,   -10690763975. / 1880347072,
                                 701980252875. / 199316789632, -1453857185. / 822651844,
                                 69997945. / 29380423};

  template <std::size_t... kEach>
  [[gnu::always_inline]] void take(Simulation& simulation, Process* owner, const StepData& data,
                                   std::index_sequence<kEach...> /*each*/) {
    const double length = data.to - data.from;
    const double start[] = {data.state[kEach]...};
    ((rates_[kEach][0] = data.rates[kEach]), ...);
#pragma GCC unroll 6
    for (int stage = 1; stage < kStages; ++stage) {
      simulation.set_clock_for_flow(data.from + kTimes[stage] * length);
      // The latest rate comes last, since the processor has to wait for it.
      const Row& weights = kWeights[stage];
      ((Variables::value(owner) = start[kEach] + length * sum(weights, kEach, stage - 1) +
                                  length * weights[stage - 1] * rates_[kEach][stage - 1]),
       ...);
      ((rates_[kEach][stage] = Variables::rate(owner)), ...);
    }
    ((data.new_state[kEach] = Variables::value(owner)), ...);
    ((data.new_rates[kEach] = rates_[kEach][kStages - 1]), ...);
    ((data.errors[kEach] = length * sum(kErrors, kEach, kStages)), ...);
    ((data.humps[kEach] = length * sum(kHumps, kEach, kStages)), ...);
  }

  [[gnu::always_inline]] double sum(const Row& weights, std::size_t variable, int stages) const {
    double total = -0.0;  // which adds no instruction
#pragma GCC unroll 7
    for (int stage = 0; stage < stages; ++stage) {
      if (weights[stage] != 0) total += weights[stage] * rates_[variable][stage];
    }
    return total;
  }

  Row rates_[sizeof...(Variables)];
};

// The variables are InlinedVariables, in the order in which their equations are added.
template <class... Variables>
constexpr InlinedStep inlined_step() {
  if constexpr (sizeof...(Variables) <= kMostInlinedVariables) {
    return {sizeof...(Variables), InlinedDopri5<Variables...>::take};
  }
  return {};
}

}  // namespace csim
