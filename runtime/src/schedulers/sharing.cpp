// A processor that serves all its members at once.
//
// `served_` is the service that a member would have had by now if it had been there since the
// processor was last idle. Work ends when that reaches the value on admission plus the work, a goal
// that no later change touches. The goals form a heap, and only the first one's process is in the
// event list. Each finish sets `served_` to its goal exactly, so rounding errors do not add up.
#include <algorithm>

#include "schedulers/member.h"

namespace csim {
namespace {

class Sharing final : public Processor {
 public:
  explicit Sharing(Simulation& simulation) : Processor(simulation) {}

 private:
  // The goal of a member that has left early stays in the heap until it is noticed.
  struct Goal {
    double service;
    std::uint64_t ticket;
    Ref<Member> member;

    bool is_void() const { return !member.alive() || member->tally != ticket; }
    bool operator<(const Goal& other) const {
      if (service == other.service) [[unlikely]] {
        return ticket > other.ticket;
      }
      return service > other.service;
    }
  };

  bool admit(Member& member, double work) override {
    if (work == 0) {
      member.forget_work();
      simulation().enqueue(member.process, simulation().now());
      return true;
    }
    catch_up();
    member.work = served_ + work;
    member.tally = ++tickets_;
    goals_.push_back({member.work, member.tally, Ref<Member>(member)});
    std::push_heap(goals_.begin(), goals_.end());
    ++sharers_;
    schedule_first();
    return true;
  }

  void finish(Member& member) override {
    catch_up();
    leave(member);
  }

  double remove(Member& member) override {
    catch_up();
    const double left = member.work - served_;
    simulation().unschedule(member.process);
    leave(member);
    return left;
  }

  bool first_is_done() const { return first_ != nullptr && first_ends_ <= simulation().now(); }

  void catch_up() {
    const double elapsed = simulation().now() - std::exchange(updated_, simulation().now());
    if (first_ == nullptr) {
      served_ = 0;
    } else {
      served_ =
          first_is_done() ? first_->work : std::min(first_->work, served_ + elapsed / sharers_);
    }
  }

  void leave(Member& member) {
    member.tally = 0;
    --sharers_;
    if (&member == first_) first_ = nullptr;
    if (static_cast<double>(goals_.size()) > 2 * sharers_ + 1) {
      std::erase_if(goals_, [](const Goal& goal) { return goal.is_void(); });
      std::make_heap(goals_.begin(), goals_.end());
    }
    while (!goals_.empty() && goals_.front().is_void()) {
      std::pop_heap(goals_.begin(), goals_.end());
      goals_.pop_back();
    }
    if (!goals_.empty()) schedule_first();
  }

  void schedule_first() {
    if (first_is_done()) return;  // it keeps its place among the steps that are due now
    if (first_ != nullptr) simulation().unschedule(first_->process);
    first_ = &*goals_.front().member;
    first_ends_ = simulation().now() + (first_->work - served_) * sharers_;
    simulation().enqueue(first_->process, first_ends_);
  }

  std::vector<Goal> goals_;
  Member* first_ = nullptr;
  double first_ends_ = 0;
  double sharers_ = 0;
  double served_ = 0;
  double updated_ = 0;
  std::uint64_t tickets_ = 0;
};

}  // namespace

Processor& Processor::make_shared(Simulation& simulation) {
  return keep_processor(simulation, new Sharing(simulation));
}

}  // namespace csim
