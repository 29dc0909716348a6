#pragma once

#include "csim/continuous.h"
#include "csim/lang/core.h"

namespace csim::lang {

inline ContinuousState& continuous_state() { return layer<ContinuousState>(); }

// A global's Rate. The result only lets the call stand at namespace scope.
inline bool integrate(const Equation& equation) {
  continuous_state().add(equation);
  return true;
}

// `a < b` in a WaitFor becomes `probe(a, ...) < b`.
template <class Left>
Probe<Left> probe(const Left& left, Shape shape, LevelSide side) {
  return Probe<Left>(layer<Probes>(), left, shape, side);
}

}  // namespace csim::lang
