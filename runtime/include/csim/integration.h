#pragma once

// How continuous state is integrated. Apart from continuous.h, so that choosing links no method.

#include <cstdint>

#include "csim/layer.h"

namespace csim {

enum class Integrator { kEuler, kHeun, kRk4, kAdams, kDopri5, kStiff };

inline constexpr double kDefaultFixedStep = 0.01;
// Below this, rounding errors outweigh the method's.
inline constexpr double kLeastTolerance = 1e-14;

struct Integration {
  Integrator integrator = Integrator::kDopri5;
  // The step of a fixed method, or the longest of an adaptive one. 0 leaves it open.
  double step = 0;
  // An adaptive step's error in a variable x stays below tolerance * (1 + |x|).
  double tolerance = 1e-8;
  // A run ends with an error after so many integration steps with no process step between them:
  std::uint64_t most_steps = 100'000'000;      // of an adaptive method
  std::uint64_t most_idle_steps = 10'000'000;  // with nothing scheduled and no time limit
};

// Set this before the simulation's first run.
struct IntegrationChoice : Layer {
  explicit IntegrationChoice(Simulation& /*simulation*/) {}
  Integration chosen;
};

}  // namespace csim
