#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "csim/continuous.h"

namespace csim {

using Values = std::vector<double>;

// Up to this size, rates are called one by one.
inline constexpr std::size_t kLargestSmallSystem = 4;

// Bit for bit, so that NaN equals itself.
inline bool identical(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

// The model's equations as y' = f(t, y). Evaluating f leaves t in the clock and y in the variables.
class System {
 public:
  System(Simulation& simulation, const Equations& equations)
      : simulation_(simulation), equations_(equations.all), whole_(equations) {}

  Process* owner() const { return whole_.owner; }
  bool has_inlined_step() const {
    return whole_.inlined.take != nullptr && whole_.inlined.size == size();
  }
  void take_inlined_step(const StepData& data) const {
    whole_.inlined.take(simulation_, owner(), data);
  }

  std::size_t size() const { return equations_.size(); }
  const Equation& equation(std::size_t index) const { return equations_[index]; }

  void read(Values& state) const {
    state.resize(size());
    for (std::size_t i = 0; i < size(); ++i) state[i] = *equations_[i].value;
  }
  template <class Vector>
  void show(double time, const Vector& state) const {
    simulation_.set_clock_for_flow(time);
    const Equation* const equations = equations_.data();
    for (std::size_t i = 0, count = state.size(); i < count; ++i) *equations[i].value = state[i];
  }
  // Sets each variable to its own index, so that an address leads to that without a search.
  void show_indexes() const {
    double index = 0;
    for (const Equation& equation : equations_) *equation.value = index++;
  }
  // Nothing if the variable has no equation.
  std::optional<std::size_t> shown_index(const double* variable) const {
    if (!(*variable >= 0 && *variable < static_cast<double>(size()))) return std::nullopt;
    const auto index = static_cast<std::size_t>(*variable);
    return equations_[index].value == variable ? std::optional(index) : std::nullopt;
  }
  bool shows(const Values& state) const {
    const double* value = state.data();
    for (const Equation& equation : equations_) {
      if (!identical(*equation.value, *value++)) return false;
    }
    return true;
  }

  // The rates of what is shown.
  template <class Vector>
  void find_rates(Vector& rates) const {
    const Equation* const equations = equations_.data();
    if (const std::size_t count = rates.size(); count <= kLargestSmallSystem) {
      for (std::size_t i = 0; i < count; ++i)
        rates[i] = rate_or_nan(equations[i].rate, equations[i].owner);
      return;
    }
    std::size_t first = 0;
    for (const auto& [function, end] : whole_.batches) {
      if (first < end) function(equations + first, end - first, &rates[first]);
      first = end;
    }
  }
  // As Odeint calls it.
  template <class Vector>
  void operator()(const Vector& state, Vector& rates, double time) const {
    show(time, state);
    find_rates(rates);
  }

 private:
  Simulation& simulation_;
  const std::vector<Equation>& equations_;
  const Equations& whole_;
};

}  // namespace csim
