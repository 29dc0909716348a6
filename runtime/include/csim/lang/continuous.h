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

inline bool integrate_by(InlinedStep inlined) {
  continuous_state().use_in_common(inlined);
  return true;
}

// `a < b` becomes `probe(a, ...) < b`, which for anything but numbers is `a < b` again.
template <class Left>
  requires std::is_arithmetic_v<Left>
[[gnu::always_inline]] inline Probe<Left> probe(const Left& left, Shape shape, LevelSide side) {
  return Probe<Left>(layer<Probes>(), left, shape, side);
}
template <class Left>
  requires(!std::is_arithmetic_v<std::remove_cvref_t<Left>>)
Left&& probe(Left&& left, Shape /*shape*/, LevelSide /*side*/) {
  return std::forward<Left>(left);
}

// `int(x)` becomes `int(truncated(x, 0))`, and `round(x)` becomes `round(truncated(x, 0.5))`.
template <class Number>
  requires std::is_arithmetic_v<Number>
constexpr Number truncated(Number number, double shift) {
  if (std::is_floating_point_v<Number> && !std::is_constant_evaluated()) {
    if (Comparisons* made = layer<Probes>().made)
      note_whole_part(*made, static_cast<double>(number) + shift);
  }
  return number;
}
template <class Other>
  requires(!std::is_arithmetic_v<std::remove_cvref_t<Other>>)
constexpr Other&& truncated(Other&& other, double /*shift*/) {
  return std::forward<Other>(other);
}

inline double probed_fmod(double number, double period) {
  truncated(number / period, 0);
  return std::fmod(number, period);
}

// `choose`, which is a maximum or a minimum, with a probe on its two arguments.
template <class Choose>
[[gnu::always_inline]] inline auto probed(Choose choose, Shape shape, LevelSide side) {
  return [=](const auto& left, const auto& right) {
    static_cast<void>(probe(left, shape, side) < right);
    return choose(left, right);
  };
}

}  // namespace csim::lang
