#pragma once

// One Dormand-Prince step, with the coefficients of DOPRI5 by Hairer and Wanner. It is not
// Odeint's, since a model could not inline its rates into that without compiling Boost.

#include <cstddef>
#include <utility>

namespace csim {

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

struct Dopri5 {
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

  // `stages` has room for a `state` and for the `rates` of each stage. Its for_each(visit) passes
  // each variable's index, and evaluate(time, stage) finds that stage's rates for the state.
  template <class Stages>
  [[gnu::always_inline]] static void step(Stages& stages, const StepData data) {
    const double length = data.to - data.from;
    const auto sum = [&](const Row& weights, std::size_t variable, int count) {
      double total = -0.0;  // which adds no instruction
#pragma GCC unroll 7
      for (int stage = 0; stage < count; ++stage) {
        if (weights[stage] != 0) total += weights[stage] * stages.rates[stage][variable];
      }
      return length * total;
    };
    stages.for_each([&](std::size_t i) { stages.rates[0][i] = data.rates[i]; });
    const auto take_stage = [&]<int kStage>() {
      // The latest rate comes last, since the processor has to wait for it.
      constexpr int kLatest = kStage - 1;
      stages.for_each([&](std::size_t i) {
        stages.state[i] = data.state[i] + sum(kWeights[kStage], i, kLatest) +
                          length * kWeights[kStage][kLatest] * stages.rates[kLatest][i];
      });
      stages.evaluate(data.from + kTimes[kStage] * length, kStage);
    };
    [&]<int... kEarlier>(std::integer_sequence<int, kEarlier...> /*each*/) {
      (take_stage.template operator()<kEarlier + 1>(), ...);
    }(std::make_integer_sequence<int, kStages - 1>());
    stages.for_each([&](std::size_t i) {
      data.new_state[i] = stages.state[i];
      data.new_rates[i] = stages.rates[kStages - 1][i];
      data.errors[i] = sum(kErrors, i, kStages);
      data.humps[i] = sum(kHumps, i, kStages);
    });
  }
};

}  // namespace csim
