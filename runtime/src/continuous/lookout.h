#pragma once

// Looks ahead along a trajectory for the first time at which a waiter's condition holds.
//
// A sight is the outcome and the gap of every comparison that the conditions make at one time. The
// lookout clears one stretch at a time: the outcomes are the same at its ends and its thirds, and
// no gap bends enough to reach 0 in between. Where outcomes differ, it closes in on the change and
// ends the stretch there, whether or not a whole condition has come true: `x > 1 && x < 1.001` may
// hold only briefly. What it does never depends on how far it is asked to look.
// While all comparisons are with levels, it leaves the search to Levels, and takes no new sight.
//
// The comparisons in rates are followed likewise. Where one of them changes, the lookout cuts the
// integration step short: if that had passed over a whole pulse, it would have noticed nothing.

#include "continuous/levels.h"
#include "continuous/trajectory.h"
#include "csim/conditions.h"

namespace csim {

class Lookout {
 public:
  Lookout(Simulation& simulation, const System& system, Trajectory& trajectory, double tolerance);

  // Begins anew at a time in the trajectory's present step.
  void restart(double time);
  // Moves cleared() on, at most to the end of that step.
  void look_further();

  bool is_watching() const { return cleared_->gaps.size() > cleared_->switches; }
  // No condition holds before this time.
  double cleared() const { return cleared_until_; }
  // Whether one holds at that time.
  bool has_found() const { return waiter() != nullptr; }
  Process* waiter() const { return cleared_->waiter; }
  // Whether the conditions are still those that have been cleared. Changes what the system shows.
  bool is_valid();

 private:
  // Behind each waiter's gaps is one that stands for the waiter and its result.
  struct Sight : Comparisons {
    double time = 0;
    Values state;
    std::size_t switches = 0;  // so many first gaps are those of rates
    bool has_only_levels = false;
    Process* waiter = nullptr;  // one whose condition holds
  };
  using Slot = std::unique_ptr<Sight>;

  void pass_change();
  void take_up_cleared();
  void clear_stretch();
  void look(double time, Sight& sight);
  void test_conditions(double time, const Values& state, Sight& sight);
  // The index of the first outcome in which `sight` differs from the cleared one, or kNone.
  std::size_t difference(const Sight& sight) const;
  double close_in();
  bool is_flicker(std::size_t index) const;
  bool is_straight() const;
  double noise(const Gap& gap) const { return noise_share_ * (1 + gap.magnitude); }

  Conditions& conditions_;
  Probes& probes_;
  System system_;
  Trajectory& trajectory_;
  Levels levels_;
  double noise_share_;
  Slot cleared_ = std::make_unique<Sight>();
  Slot third_ = std::make_unique<Sight>();
  Slot two_thirds_ = std::make_unique<Sight>();
  Slot far_ = std::make_unique<Sight>();
  bool ignores_rates_ = false;
  double cleared_until_ = 0;
  double stride_ = 0;          // the next stretch's length
  double change_at_ = kNever;  // an outcome changes directly behind cleared()
};

}  // namespace csim
