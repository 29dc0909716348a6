#pragma once

// Variables that change between steps, each at its rate. They are the model's own plain doubles:
// a step reads and assigns them freely. Polled conditions are watched in between, and their waiters
// go on at the crossing; see also Condition::depend_on_flow() and probes.h.
//
// Equations are in one common system, unless a process has a system of its own. That is integrated
// in its own steps, so that the cost of an event does not grow with the number of such processes.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "csim/inlined_step.h"
#include "csim/integration.h"
#include "csim/probes.h"
#include "csim/reads.h"
#include "csim/simulation.h"

namespace csim {

// So many crossings in a row at one instant, and ten more for each variable, end a run.
inline constexpr std::size_t kMostCrossingsAtOneTime = 10'000;

class ContinuousField;
class ContinuousState;

struct Equation;

using BatchFunction = void (*)(const Equation* equations, std::size_t count, double* rates);

// Finds the rates of many equations in one call.
void any_rates(const Equation* equations, std::size_t count, double* rates);

// Where a rate may jump: at no place that is known, or where a Probe in it changes its outcome. An
// adaptive method ends a step there. kAtLevels is as Condition::promise_only_levels().
enum class Switching : std::uint8_t { kNever, kAtLevels, kAtProbes };

// d value / dt = rate(owner). The rate may read anything, the clock too, and must change nothing.
struct Equation {
  double* value;
  RateFunction rate;
  const char* name;
  Process* owner = nullptr;
  const SourcePlace* place = nullptr;
  BatchFunction batch = any_rates;
  Switching switching = Switching::kNever;
  bool reads_clock = false;  // which limits the length of adaptive steps
};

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

  std::vector<Equation> all{};
  std::vector<Batch> batches{};
  Process* owner = nullptr;  // null in the common system
  InlinedStep inlined{};     // used while it has the right size
};

// Equations that are integrated together. Either its variables show the state at the clock's time,
// or it lags: they are arbitrary then, until catch_up().
class EquationSystem : public Link {
 public:
  // A system of the owner's own. Its rates and the owner's conditions, which need
  // Condition::depend_on_own_flow(), must read no other continuous variable, and no other rate or
  // condition may read its variables. Each test of those conditions must call catch_up() first.
  EquationSystem(ContinuousState& state, Process* owner, InlinedStep inlined = {});
  EquationSystem(const EquationSystem&) = delete;
  EquationSystem& operator=(const EquationSystem&) = delete;
  ~EquationSystem();

  void catch_up() {
    if (lags_) end_lag();
  }

 private:
  friend class ContinuousField;
  friend class ContinuousState;
  struct Running;

  void add(const Equation& equation, ContinuousField* field);
  void remove(const ContinuousField& field);
  void put(std::size_t index, const Equation& equation, ContinuousField* field);
  void move(std::size_t from, std::size_t to);

  void begin_lag(double now);
  bool look_further(double now, double until, double target);
  void end_lag();
  void show();

  ContinuousState& state_;
  Equations equations_;
  std::vector<ContinuousField*> fields_;  // for each equation, or null
  bool equations_changed_ = false;
  bool lags_ = false;
  Owned<Running> running_;
};

class ContinuousState final : public Layer, private Flow {
 public:
  explicit ContinuousState(Simulation& simulation);
  ~ContinuousState() override;

  EquationSystem& common() { return common_; }
  // The variable must outlive the simulation's runs. For a process's, see ContinuousField.
  void add(const Equation& equation) { common_.add(equation, nullptr); }
  void use_in_common(InlinedStep inlined) { common_.equations_.inlined = inlined; }

  // From now on, the variables may lag behind the clock. The Model must have the common system
  // catch up before it wakes a waiter. It must call catch_up() before each step that may use a
  // variable or change what a rate or a polled condition reads. If that concerns only the process's
  // own system, that one's catch_up() will do.
  void allow_lag() { allows_lag_ = true; }
  void catch_up() override {  // NOLINT(misc-override-with-different-visibility)
    if (!lagging_.empty() || own_systems_ > 0) show_all();
  }

 private:
  friend class EquationSystem;
  struct Outlooks;

  double advance(double time, bool may_lag) override;
  double horizon() const override;
  bool awaited() override;
  double search(double now, double target);
  void follow(double now, double time);
  void show_all();

  Simulation& simulation_;
  Reads& reads_;
  Owned<Outlooks> outlooks_;
  List<EquationSystem> shown_;
  List<EquationSystem> lagging_;
  std::size_t own_systems_ = 0;
  bool allows_lag_ = false;
  std::uint64_t unpolled_ = 0;  // the conditions that are not polled while the common system lags
  EquationSystem common_;
};

// Integrates a variable as long as it exists itself. A process keeps it behind that field.
class ContinuousField {
 public:
  ContinuousField(EquationSystem& system, const Equation& equation) : system_(system) {
    system.add(equation, this);
  }
  ContinuousField(const ContinuousField&) = delete;
  ContinuousField& operator=(const ContinuousField&) = delete;
  ~ContinuousField() { system_.remove(*this); }

 private:
  friend class EquationSystem;

  EquationSystem& system_;
  std::size_t index_ = 0;
};

}  // namespace csim
