#pragma once

// Waiting for a condition, or for a job in a shared queue. Ahead of each step, the waiter with the
// oldest ticket whose condition holds is woken.
//
// A Condition stands for one place in the model. Its waiters are in ticket order, and those ahead
// of `untested_` are known to fail, unless they are in `touched_`. It forgets that when it is
// touched as a whole or, if it is polled, after every step.

#include <cstdint>
#include <vector>

#include "csim/reads.h"
#include "csim/simulation.h"

namespace csim {

class Conditions;
class JobWaiters;
class Waiter;

class Condition {
 public:
  // Whether the process, which is the current one meanwhile, may go on. It must change nothing.
  // `locals` is what it passed to Conditions::wait.
  using Test = bool (*)(Process&, void* locals);

  // Unless it is polled, touch it or its waiter whenever a variable that the test reads may change.
  enum class Kind : std::uint8_t { kPolled, kWatched, kAlikeForAll };

  explicit constexpr Condition(Kind kind = Kind::kPolled) : kind_(kind) {}

  bool has_waiters() const { return !waiters_.empty(); }
  // It may read continuous state: it is polled, and its waiters keep a run without a limit going.
  void depend_on_flow() {
    kind_ = Kind::kPolled;
    depends_on_flow_ = true;
  }
  void touch() {
    if (has_waiters()) reads_->stale |= bit_;
  }

 private:
  friend class Conditions;
  friend class Waiter;

  List<Waiter> waiters_;
  Waiter* untested_ = nullptr;
  Test test_ = nullptr;
  Kind kind_;
  bool depends_on_flow_ = false;
  bool is_active_ = false;  // it is in Conditions::active_
  std::uint64_t bit_ = 0;
  Reads* reads_ = nullptr;
};

class Waiter final : public Tie, public Pooled, public Link {
 public:
  static constexpr const char* kNoun = "waiter";

  Waiter(Conditions& layer, Process& process, std::uint64_t ticket)
      : Tie(&kTypeTag<Waiter>), layer_(layer), process_(process), ticket_(ticket) {}

  bool withdraw(Process& process, Withdrawal why) override;
  void end(Process& process) override;
  void suspend(Process& /*process*/) override { is_suspended_ = true; }
  void resume(Process& process) override;

 private:
  friend class Conditions;
  friend class JobWaiters;

  void touch();
  void leave();

  Conditions& layer_;
  Process& process_;
  std::uint64_t ticket_;
  Condition* condition_ = nullptr;  // or else it waits at `queue_`
  void* locals_ = nullptr;
  Ref<Queue> queue_;
  bool is_suspended_ = false;
  bool is_touched_ = false;
};

class Conditions : public Layer {
 public:
  explicit Conditions(Simulation& simulation);

  // Ends the step of a process whose condition fails. `condition` must outlive the wait, and
  // always come with the same test.
  void wait(Process& process, ProcessState next, Condition& condition, Condition::Test test,
            void* locals = nullptr);
  // Ends the step and returns true, unless the queue has a job. Then comes seize_awaited().
  bool await_job(Process& process, ProcessState next, Queue& queue) {
    if (queue.length() == 0) {
      wait_at(queue, process, next);
      return true;
    }
    awaited_queue_ = Ref<Queue>(queue);
    return false;
  }
  Job& seize_awaited() { return awaited_queue_->pop_front(); }

  // Whether wake_waiter() would certainly do nothing.
  bool is_quiet() const { return reads_.stale == 0; }
  void wake_waiter();
  // Tests the process's condition again, if it waits for one.
  static void touch(Process& process) {
    if (auto* const waiter = process.find_tie<Waiter>()) waiter->touch();
  }
  // The queue's length, for a condition that is not polled.
  int watched_length(Queue& queue);

  // For a Flow. Whether anyone waits for it, and the outcome of each polled test, with nobody
  // woken.
  bool awaits_flow() const;
  template <class Visit>
  void test_polled(Visit visit);

 private:
  friend class JobWaiters;
  friend class Waiter;

  // A queue that had both jobs and waiters, the first of them with this ticket.
  struct Stocked {
    std::uint64_t ticket;
    Ref<Queue> queue;
    JobWaiters* waiters;
    bool operator<(const Stocked& other) const { return ticket > other.ticket; }
  };

  struct Touched {
    std::uint64_t ticket;
    Ref<Waiter> waiter;
    bool operator<(const Touched& other) const { return ticket > other.ticket; }
  };

  Waiter& enlist(Process& process, ProcessState next);
  void join_condition(Waiter& waiter, Condition& condition);
  void wait_at(Queue& queue, Process& process, ProcessState next);
  JobWaiters& waiters_at(Queue& queue);
  void note_stocked(Queue& queue, JobWaiters& waiters);
  Waiter* first_job_waiter();
  bool holds(Waiter& waiter);
  Waiter* first_touched(const Waiter* rival);
  Waiter* first_satisfied(Condition& condition, const Waiter* rival);

  Simulation& simulation_;
  Reads& reads_;
  PoolOf<Waiter>& waiters_;
  std::uint64_t tickets_ = 0;
  unsigned conditions_seen_ = 0;
  std::vector<Condition*> active_;
  std::vector<Stocked> stocked_;  // a heap, checked when an entry reaches the top
  std::vector<Touched> touched_;  // a heap
  Ref<Queue> awaited_queue_;
  // For those whose queue has been disposed of: they wake, and find that out.
  Condition orphaned_;
};

// A test that throws counts as true. If the run gets that far, it throws again in wake_waiter().
template <class Visit>
void Conditions::test_polled(Visit visit) {
  for (const Condition* const condition : active_) {
    if (condition->kind_ != Condition::Kind::kPolled) continue;
    for (const Waiter& waiter : condition->waiters_) {
      if (waiter.is_suspended_) continue;
      simulation_.act_for(&waiter.process_);
      bool holds = true;
      try {
        holds = condition->test_(waiter.process_, waiter.locals_);
      } catch (const std::exception&) {
      }
      visit(waiter.process_, waiter.ticket_, holds);
    }
  }
  simulation_.act_for(nullptr);
}

}  // namespace csim
