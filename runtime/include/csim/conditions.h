#pragma once

// Waiting for a condition, or for a job in a shared queue. Ahead of each step, the waiter with the
// oldest ticket whose condition holds is woken.
//
// A Condition stands for one place in the model. Its waiters are in ticket order, and those ahead
// of `untested_` are known to fail, unless they are in `touched_`. It forgets that when it is
// touched as a whole or, if it is polled, after every step. Of those who wait at a queue that has a
// job, the first is always in `touched_`.

#include <cstdint>
#include <vector>

#include "csim/reads.h"
#include "csim/simulation.h"

namespace csim {

class Conditions;
class JobWaiters;
class KeyIndex;
class Waiter;

class Condition {
 public:
  // Whether the process, which is the current one meanwhile, may go on. It must change nothing.
  // `locals` is what it passed to Conditions::wait.
  using Test = bool (*)(Process&, void* locals);

  // Unless it is polled, touch it or its waiter whenever a variable that the test reads may change.
  enum class Kind : std::uint8_t { kPolled, kWatched, kAlikeForAll };

  // A comparison that must hold for the condition to hold, such as `THIS Need <= stock`. With it,
  // a long line is not searched through when only the shared side has changed.
  enum class Relation : std::uint8_t { kEqual, kAtMost, kAtLeast };
  struct Sides {
    double own;
    double shared;
  };
  using Measure = Sides (*)(Process&, void* locals);

  // Whether it may read a queue, a resource or a calendar.
  enum class Reading : std::uint8_t { kAnything, kOnlyVariables };

  explicit constexpr Condition(Kind kind = Kind::kPolled, Reading reading = Reading::kAnything)
      : kind_(kind), reading_(reading) {}

  bool has_waiters() const { return !waiters_.empty(); }
  // It may read continuous state: it is polled, and its waiters keep a run without a limit going.
  void depend_on_flow() {
    kind_ = Kind::kPolled;
    depends_on_flow_ = true;
  }
  // It reads no continuous state but that of its waiter's own EquationSystem, which touches it.
  void depend_on_own_flow() {
    kind_ = Kind::kWatched;
    depends_on_flow_ = true;
  }
  // Between steps, its outcome changes only with comparisons whose Probe names a level.
  void promise_only_levels() { has_only_levels_ = true; }
  void require(Relation relation, Measure measure) {
    relation_ = relation;
    measure_ = measure;
  }
  // Lets a search through its waiters inline its test, which is this lambda.
  template <class Lambda>
  void inline_test(Lambda /*test*/) {
    scan_ = scan<Lambda>;
  }
  void touch() {
    if (has_waiters()) reads_->stale |= bit_;
  }

 private:
  friend class Conditions;
  friend class Waiter;

  // Moves `untested_` on past waiters that fail, as far as tickets below `too_young` and a number
  // of `tests` allow. Returns whether it has stopped at one that holds. `Lambda` may be void.
  template <class Lambda>
  static bool scan(Condition& condition, Simulation& simulation, std::uint64_t too_young,
                   long tests);

  List<Waiter> waiters_;
  Waiter* untested_ = nullptr;
  Test test_ = nullptr;
  decltype(&scan<void>) scan_ = scan<void>;
  Measure measure_ = nullptr;
  KeyIndex* index_ = nullptr;  // once a search has been long
  Kind kind_;
  Reading reading_;
  Relation relation_ = Relation::kEqual;
  bool depends_on_flow_ = false;
  bool has_only_levels_ = false;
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
  void suspend(Process& process) override;
  void resume(Process& process) override;

 private:
  friend class Condition;
  friend class Conditions;
  friend class JobWaiters;
  friend class KeyIndex;
  friend class Watched;

  void touch();
  void leave();

  Conditions& layer_;
  Process& process_;
  std::uint64_t ticket_;
  Condition* condition_ = nullptr;  // or else it waits at `queue_`
  void* locals_ = nullptr;
  double key_ = 0;
  Ref<Queue> queue_;
  JobWaiters* line_ = nullptr;  // null once the queue has ended
  bool is_suspended_ = false;
  bool is_touched_ = false;
  bool is_passed_over_ = false;  // by its line, while it was suspended
};

template <class Lambda>
bool Condition::scan(Condition& condition, Simulation& simulation, std::uint64_t too_young,
                     long tests) {
  const Kind kind = condition.kind_;
  Reads& reads = *condition.reads_;
  const Link* const end = condition.waiters_.back().next_link;
  Link* next = condition.untested_;
  bool holds = false;
  for (; tests != 0; --tests) {
    auto& waiter = static_cast<Waiter&>(*next);
    if (waiter.ticket_ >= too_young) break;
    if (!waiter.is_suspended_) {
      simulation.act_for(&waiter.process_);
      if (kind == Kind::kWatched) reads.reader = &waiter;
      if constexpr (std::is_void_v<Lambda>) {
        holds = condition.test_(waiter.process_, waiter.locals_);
      } else {
        holds = Lambda()(waiter.process_, waiter.locals_);
      }
      if (holds) break;
    }
    next = waiter.next_link;
    if (next == end || (kind == Kind::kAlikeForAll && !waiter.is_suspended_)) {
      next = nullptr;
      break;
    }
  }
  condition.untested_ = static_cast<Waiter*>(next);
  return holds;
}

class Conditions : public Layer {
 public:
  explicit Conditions(Simulation& simulation);
  ~Conditions() override;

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
  Job& seize_awaited() {
    Queue& queue = *awaited_queue_;
    if (queue.length() == 0)
      fail("queue-changed", "the job that ended an Await has left its queue");
    return queue.pop_front();
  }

  // Whether wake_waiter() would certainly do nothing.
  bool is_quiet() const { return reads_.stale == 0; }
  void wake_waiter();
  // Tests the process's condition again, if it waits for one.
  static void touch(Process& process) {
    if (auto* const waiter = process.find_tie<Waiter>()) waiter->touch();
  }
  // The condition that is being tested depends on the queue's length.
  void note_length_read(Queue& queue);

  // For a Flow. Whether anyone waits for it.
  bool awaits_flow() const;
  void touch_flow_waiters();
  // The outcomes of the tests that concern an owner's system, or the common one. Nobody is woken.
  template <class Visit>
  void test_for_flow(const Process* owner, Visit visit);

 private:
  friend class JobWaiters;
  friend class Waiter;

  struct Touched {
    std::uint64_t ticket;
    Ref<Waiter> waiter;
    bool operator<(const Touched& other) const { return ticket > other.ticket; }
  };

  Waiter& enlist(Process& process, ProcessState next);
  void wait_at(Queue& queue, Process& process, ProcessState next);
  JobWaiters& waiters_at(Queue& queue);
  bool holds(Waiter& waiter);
  Waiter* first_touched();
  void drop_first_touched();
  Waiter* first_untested(Waiter* rival, std::uint64_t stale);
  void drop_deserted();
  template <bool kSearches>
  void wake_oldest(std::uint64_t stale);
  void wake(Waiter& waiter);
  Waiter* search(Condition& condition, std::uint64_t too_young);
  Waiter* search_by_key(Condition& condition, std::uint64_t too_young);
  static void add_key(Waiter& waiter);

  Simulation& simulation_;
  Reads& reads_;
  PoolOf<Waiter>& waiters_;
  std::uint64_t tickets_ = 0;
  unsigned conditions_seen_ = 0;
  std::vector<Condition*> active_;
  bool has_untested_ = false;
  std::vector<Touched> touched_;  // a heap
  std::vector<Owned<KeyIndex>> indexes_;
  Ref<Queue> awaited_queue_;
  List<Waiter> orphans_;  // their queue has been disposed of: they wake, and find that out
};

// A test that throws counts as true. If the run gets that far, it throws again in wake_waiter().
template <class Visit>
void Conditions::test_for_flow(const Process* owner, Visit visit) {
  const auto try_test = [&](const Condition& condition, const Waiter& waiter) {
    if (waiter.is_suspended_) return;
    simulation_.act_for(&waiter.process_);
    bool holds = false;
    try {
      holds = condition.test_(waiter.process_, waiter.locals_);
    } catch (const std::exception&) {
      holds = true;
    }
    visit(waiter.process_, waiter.ticket_, holds, condition.has_only_levels_);
  };
  if (owner == nullptr) {
    for (const Condition* const condition : active_) {
      if (condition->kind_ != Condition::Kind::kPolled) continue;
      for (const Waiter& waiter : condition->waiters_) try_test(*condition, waiter);
    }
  } else if (const auto* const waiter = owner->find_tie<Waiter>()) {
    const Condition* const condition = waiter->condition_;
    if (condition != nullptr && condition->depends_on_flow_ &&
        condition->kind_ == Condition::Kind::kWatched) {
      try_test(*condition, *waiter);
    }
  }
  simulation_.act_for(nullptr);
}

}  // namespace csim
