// A processor that serves one member at a time: round robin or, with an endless slice, in order.
//
// A turn that ends with the member's work needs only the member's own event. So does a member that
// is alone, however many slices it takes. Only a turn that must be cut short sets the timer.
// A member's `tally` counts the slices granted to it, so that rounding errors do not add up.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "schedulers/member.h"

namespace csim {
namespace {

// Work of 1 takes ten slices of 0.1, though neither number is exact in binary.
constexpr double kRoundingShare = 1e-9;

class TakingTurns;

struct TurnTimer : Process {
  static constexpr const char* kNoun = "";

  explicit TurnTimer(TakingTurns& its_processor) : processor(its_processor) {}
  void step(Simulation& simulation);

  TakingTurns& processor;
};

class TakingTurns final : public Processor {
 public:
  TakingTurns(Simulation& simulation, double slice)
      : Processor(simulation),
        slice_(slice),
        timer_(simulation.population<TurnTimer>().make(*this)) {}

  void pass_turn() {
    line_.push_back(*served_);
    serve_next();
  }

 private:
  bool admit(Member& member, double work) override {
    member.work = work;
    member.tally = 0;
    if (served_ == nullptr) {
      begin_turn(member);
      return false;
    }
    if (line_.empty() && !is_cut_ && slice_ < kNever) cut_lone_turn();
    line_.push_back(member);
    return true;
  }

  void finish(Member& /*member*/) override { serve_next(); }

  double remove(Member& member) override {
    if (&member != served_) {
      member.unlink();
      return work_left(member);
    }
    const double left = (is_cut_ ? work_left(member) : 0) + (turn_ends_ - simulation().now());
    simulation().unschedule(member.process);
    if (timer_.alive()) simulation().unschedule(*timer_);
    serve_next();
    return left;
  }

  double work_left(const Member& member) const {
    return member.tally == 0 ? member.work
                             : member.work - static_cast<double>(member.tally) * slice_;
  }
  bool needs_more_than(double slices) const {
    return work_left(*served_) > (slices + kRoundingShare) * slice_;
  }

  void begin_turn(Member& member) {
    served_ = &member;
    is_cut_ = false;
    turn_began_ = simulation().now();
    turn_ends_ = turn_began_ + work_left(member);
  }

  void serve_next() {
    served_ = nullptr;
    if (line_.empty()) return;
    begin_turn(line_.pop_front());
    if (!line_.empty() && needs_more_than(1)) return cut_after(1);
    simulation().enqueue(served_->process, turn_ends_);
  }

  // A newcomer waits for the end of the slice under way, which may be this instant.
  void cut_lone_turn() {
    const double used = (simulation().now() - turn_began_) / slice_;
    const double slices = std::max(1.0, std::ceil(used - kRoundingShare));
    if (!needs_more_than(slices)) return;
    simulation().unschedule(served_->process);
    cut_after(slices);
  }

  void cut_after(double slices) {
    is_cut_ = true;
    served_->tally += static_cast<std::uint64_t>(slices);
    turn_ends_ = std::max(simulation().now(), turn_began_ + slices * slice_);
    // When a simulation ends, the timer may end ahead of the members.
    if (timer_.alive()) simulation().enqueue(*timer_, turn_ends_);
  }

  double slice_;
  Ref<TurnTimer> timer_;
  List<Member> line_;
  Member* served_ = nullptr;
  bool is_cut_ = false;
  double turn_began_ = 0;
  double turn_ends_ = 0;
};

void TurnTimer::step(Simulation& /*simulation*/) {
  Simulation::block(*this, 0);
  processor.pass_turn();
}

}  // namespace

Processor& Processor::make_taking_turns(Simulation& simulation, double slice) {
  if (!(slice > 0)) {
    fail("bad-slice", fmt::format("a slice must be greater than 0, but this one is {}", slice));
  }
  return keep_processor(simulation, new TakingTurns(simulation, slice));
}

}  // namespace csim
