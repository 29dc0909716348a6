#pragma once

// A simulation with two global variables, and processes that are given as lambdas.

#include <functional>
#include <vector>

#include "csim/conditions.h"
#include "csim/continuous.h"

class Rig {
 public:
  using Rate = std::function<double()>;

  explicit Rig(const csim::Integration& integration = {}) {
    simulation.layer<csim::IntegrationChoice>().chosen = integration;
  }

  double now() const { return simulation.now(); }
  csim::Probe<double> probe(const double& left, csim::Shape shape = csim::Shape::kPlain) {
    return {probes_, left, shape};
  }
  // For a variable that is compared with a level. All comparisons must then be so.
  csim::Probe<double> variable(const double& left) {
    condition.promise_only_levels();
    return {probes_, left, csim::Shape::kPlain, csim::LevelSide::kRight};
  }

  void integrate(double& variable, Rate rate) {
    auto& owner = simulation.population<RateOwner>().make(std::move(rate));
    const auto call = [](csim::Process* it) { return static_cast<RateOwner*>(it)->rate(); };
    simulation.layer<csim::ContinuousState>().add({&variable, call, "v", &owner});
  }
  // Each time the condition holds, notes the time in `crossings` and acts.
  void whenever(std::function<bool()> holds, std::function<void()> action) {
    simulation.start<Watcher>(*this, std::move(holds), std::move(action));
  }
  void once(const std::function<bool()>& holds) {
    whenever([this, holds] { return crossings.empty() && holds(); }, [] {});
  }
  void every(double period, std::function<void()> action) {
    simulation.start_after(period, simulation.population<Ticker>(), period, std::move(action));
  }

  double x = 0;
  double y = 0;
  std::vector<double> crossings;
  csim::Condition condition;  // outlives the waiters
  csim::Simulation simulation;

 private:
  struct RateOwner : csim::Process {
    explicit RateOwner(Rate its_rate) : rate(std::move(its_rate)) {}
    void step(csim::Simulation& /*simulation*/) {}
    Rate rate;
  };

  struct Ticker : csim::Process {
    Ticker(double its_period, std::function<void()> its_action)
        : period(its_period), action(std::move(its_action)) {}
    void step(csim::Simulation& simulation) {
      action();
      simulation.delay(*this, 0, period);
    }
    double period;
    std::function<void()> action;
  };

  struct Watcher : csim::Process {
    Watcher(Rig& its_rig, std::function<bool()> its_test, std::function<void()> its_action)
        : rig(its_rig), holds(std::move(its_test)), action(std::move(its_action)) {}
    void step(csim::Simulation& simulation) {
      if (resume_state() == 1) {
        rig.crossings.push_back(simulation.now());
        action();
      }
      const auto test = [](csim::Process& it, void* /*locals*/) {
        return static_cast<Watcher&>(it).holds();
      };
      rig.condition.depend_on_flow();
      simulation.layer<csim::Conditions>().wait(*this, 1, rig.condition, test);
    }
    Rig& rig;
    std::function<bool()> holds;
    std::function<void()> action;
  };

  csim::Probes& probes_ = simulation.layer<csim::Probes>();
};
