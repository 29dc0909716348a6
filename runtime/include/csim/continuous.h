#pragma once

// Variables that change between steps, each at its rate. They are the model's own plain doubles:
// a step reads and assigns them freely. Polled conditions are watched in between, and their waiters
// go on at the crossing; see also Condition::depend_on_flow() and probes.h.

#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <vector>

#include "csim/integration.h"
#include "csim/probes.h"
#include "csim/reads.h"
#include "csim/simulation.h"

namespace csim {

// So many crossings in a row at one instant, and ten more for each variable, end a run.
inline constexpr std::size_t kMostCrossingsAtOneTime = 10'000;

class ContinuousField;
class Solver;

struct Equation;

using RateFunction = double (*)(Process* owner);
using BatchFunction = void (*)(const Equation* equations, std::size_t count, double* rates);

// Finds the rates of many equations in one call.
void any_rates(const Equation* equations, std::size_t count, double* rates);

// d value / dt = rate(owner). The rate may read anything, the clock too, and must change nothing.
struct Equation {
  double* value;
  RateFunction rate;
  const char* name;
  Process* owner = nullptr;
  const SourcePlace* place = nullptr;
  BatchFunction batch = any_rates;
};

// The model may never get to the state that is tried, so an error only makes a rate NaN.
inline double rate_or_nan(RateFunction rate, Process* owner) {
  try {
    return rate(owner);
  } catch (const std::exception&) {
    return std::numeric_limits<double>::quiet_NaN();
  }
}

// As any_rates, for equations that all have this rate, which it inlines.
template <RateFunction kRate>
void same_rates(const Equation* equations, std::size_t count, double* rates) {
  for (std::size_t i = 0; i < count; ++i) rates[i] = rate_or_nan(kRate, equations[i].owner);
}

// Those with the same BatchFunction stand together.
struct Equations {
  struct Batch {
    BatchFunction function;
    std::size_t end;
  };

  std::vector<Equation> all;
  std::vector<Batch> batches;
};

class ContinuousState final : public Layer, private Flow {
 public:
  explicit ContinuousState(Simulation& simulation);
  ~ContinuousState() override;

  // The variable must outlive the simulation's runs. For a process's, see ContinuousField.
  void add(const Equation& equation) { add(equation, nullptr); }

  // From now on, the variables may lag behind the clock. The Model must call catch_up() before it
  // wakes a waiter, and before each step that may use a variable or change what a rate or a polled
  // condition reads.
  void allow_lag() { allows_lag_ = true; }
  void catch_up() override {
    if (lags_) end_lag();
  }

 private:
  friend class ContinuousField;

  double advance(double time, bool may_lag) override;
  double horizon() const override;
  bool awaited() override;
  void end_lag();
  void add(const Equation& equation, ContinuousField* field);
  void remove(const ContinuousField& field);
  void put(std::size_t index, const Equation& equation, ContinuousField* field);
  void move(std::size_t from, std::size_t to);

  Simulation& simulation_;
  Reads& reads_;
  Equations equations_;
  std::vector<ContinuousField*> fields_;  // for each equation, or null
  bool equations_changed_ = false;
  bool allows_lag_ = false;
  bool lags_ = false;
  std::uint64_t unpolled_ = 0;  // the conditions that are not polled while it lags
  Owned<Solver> solver_;
};

// Integrates a variable as long as it exists itself. A process keeps it behind that field.
class ContinuousField {
 public:
  ContinuousField(ContinuousState& state, const Equation& equation) : state_(state) {
    state.add(equation, this);
  }
  ContinuousField(const ContinuousField&) = delete;
  ContinuousField& operator=(const ContinuousField&) = delete;
  ~ContinuousField() { state_.remove(*this); }

 private:
  friend class ContinuousState;

  ContinuousState& state_;
  std::size_t index_ = 0;
};

}  // namespace csim
