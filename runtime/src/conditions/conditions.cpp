#include "csim/conditions.h"

#include <algorithm>

namespace csim {
namespace {

constexpr unsigned kConditionBits = 63;
constexpr std::uint64_t kLookAgain = Reads::kLookAgain;

}  // namespace

// Those who wait for a job in one queue, and the conditions that have read its length.
class JobWaiters final : public QueueListener {
 public:
  explicit JobWaiters(Conditions& layer)
      : QueueListener(&kTypeTag<JobWaiters>), watched(layer.reads_), layer_(layer) {}
  ~JobWaiters() override {
    watched.note_change();
    while (!waiters.empty()) layer_.join_condition(waiters.pop_front(), layer_.orphaned_);
  }

  void entered(Queue& queue, Job& /*job*/) override {
    watched.note_change();
    if (!is_stocked) layer_.note_stocked(queue, *this);
  }
  void leaving(Queue& /*queue*/, Job& /*job*/) override { watched.note_change(); }

  Waiter* first_awake() const {
    Waiter* waiter = waiters.first();
    while (waiter != nullptr && waiter->is_suspended_) waiter = waiters.after(*waiter);
    return waiter;
  }

  List<Waiter> waiters;
  Watched watched;
  bool is_stocked = false;

 private:
  Conditions& layer_;
};

bool Waiter::withdraw(Process& process, Withdrawal /*why*/) {
  process.remove_tie(*this);
  leave();
  return true;
}

void Waiter::end(Process& /*process*/) { leave(); }

void Waiter::resume(Process& /*process*/) {
  is_suspended_ = false;
  if (condition_ != nullptr) return touch();
  layer_.note_stocked(*queue_, layer_.waiters_at(*queue_));
}

void Waiter::touch() {
  if (condition_ == nullptr || is_touched_) return;
  if (condition_->kind_ == Condition::Kind::kAlikeForAll) return condition_->touch();
  layer_.reads_.touch(Ref<Waiter>(*this));
}

void Waiter::leave() {
  if (condition_ != nullptr && condition_->untested_ == this) {
    condition_->untested_ = condition_->waiters_.after(*this);
  }
  unlink();
  if (condition_ != nullptr && !condition_->has_waiters()) layer_.reads_.stale |= kLookAgain;
  layer_.waiters_.recycle(record_header());
}

Conditions::Conditions(Simulation& simulation)
    : simulation_(simulation),
      reads_(simulation.layer<Reads>()),
      waiters_(simulation.layer<PoolOf<Waiter>>()) {
  orphaned_.test_ = [](Process& /*process*/, void* /*locals*/) { return true; };
  simulation.set_waiter_test(
      [](void* layer) {
        auto& conditions = *static_cast<Conditions*>(layer);
        if (!conditions.is_quiet()) conditions.wake_waiter();
      },
      this);
}

Waiter& Conditions::enlist(Process& process, ProcessState next) {
  Waiter& waiter = waiters_.make(*this, process, ++tickets_);
  process.add_tie(waiter);
  Simulation::block(process, next);
  return waiter;
}

void Conditions::wait(Process& process, ProcessState next, Condition& condition,
                      Condition::Test test, void* locals) {
  Waiter& waiter = enlist(process, next);
  waiter.locals_ = locals;
  condition.test_ = test;
  join_condition(waiter, condition);
}

// The newcomer counts as untested, so that the condition's reads are noted.
void Conditions::join_condition(Waiter& waiter, Condition& condition) {
  if (condition.reads_ == nullptr) {
    condition.reads_ = &reads_;
    condition.bit_ = std::uint64_t{1} << (conditions_seen_++ % kConditionBits);
  }
  if (!std::exchange(condition.is_active_, true)) active_.push_back(&condition);
  waiter.condition_ = &condition;
  condition.waiters_.push_back(waiter);
  if (condition.untested_ == nullptr) condition.untested_ = &waiter;
  reads_.stale |= kLookAgain;
}

JobWaiters& Conditions::waiters_at(Queue& queue) {
  auto* waiters = queue.find_listener<JobWaiters>();
  if (waiters == nullptr) queue.add_listener(waiters = new JobWaiters(*this));
  return *waiters;
}

void Conditions::wait_at(Queue& queue, Process& process, ProcessState next) {
  Waiter& waiter = enlist(process, next);
  waiter.queue_ = Ref<Queue>(queue);
  waiters_at(queue).waiters.push_back(waiter);
}

int Conditions::watched_length(Queue& queue) {
  if (reads_.reading != 0) waiters_at(queue).watched.note_read();
  return queue.length();
}

bool Conditions::awaits_flow() const {
  for (const Condition* const condition : active_) {
    if (!condition->depends_on_flow_) continue;
    for (const Waiter& waiter : condition->waiters_) {
      if (!waiter.is_suspended_) return true;
    }
  }
  return false;
}

void Conditions::note_stocked(Queue& queue, JobWaiters& waiters) {
  const Waiter* const first = waiters.first_awake();
  if (first == nullptr) return;
  waiters.is_stocked = true;
  stocked_.push_back({first->ticket_, Ref<Queue>(queue), &waiters});
  std::push_heap(stocked_.begin(), stocked_.end());
  reads_.stale |= kLookAgain;
}

Waiter* Conditions::first_job_waiter() {
  while (!stocked_.empty()) {
    const Stocked top = stocked_.front();
    const bool has_job = top.queue.alive() && top.queue->length() > 0;
    Waiter* const first = has_job ? top.waiters->first_awake() : nullptr;
    if (first != nullptr && first->ticket_ == top.ticket) return first;
    std::pop_heap(stocked_.begin(), stocked_.end());
    stocked_.pop_back();
    if (top.queue.alive()) top.waiters->is_stocked = false;
    if (first != nullptr) note_stocked(*top.queue, *top.waiters);
  }
  return nullptr;
}

bool Conditions::holds(Waiter& waiter) {
  if (waiter.is_suspended_) return false;
  const Condition& condition = *waiter.condition_;
  simulation_.act_for(&waiter.process_);
  reads_.reading = condition.bit_;
  reads_.reader = condition.kind_ == Condition::Kind::kWatched ? Ref<Waiter>(waiter) : nullptr;
  const bool result = condition.test_(waiter.process_, waiter.locals_);
  reads_.reading = 0;
  return result;
}

// These two return the first waiter whose condition holds, if it has waited longer than `rival`.
Waiter* Conditions::first_touched(const Waiter* rival) {
  for (const Ref<Waiter>& waiter : reads_.touched) {
    if (!waiter.alive() || std::exchange(waiter->is_touched_, true)) continue;
    touched_.push_back({waiter->ticket_, waiter});
    std::push_heap(touched_.begin(), touched_.end());
  }
  reads_.touched.clear();
  while (!touched_.empty() && (rival == nullptr || touched_.front().ticket < rival->ticket_)) {
    if (touched_.front().waiter.alive()) {
      Waiter& waiter = *touched_.front().waiter;
      if (holds(waiter)) return &waiter;
      waiter.is_touched_ = false;
    }
    std::pop_heap(touched_.begin(), touched_.end());
    touched_.pop_back();
  }
  return nullptr;
}

Waiter* Conditions::first_satisfied(Condition& condition, const Waiter* rival) {
  const std::uint64_t too_young = rival == nullptr ? tickets_ + 1 : rival->ticket_;
  Waiter*& waiter = condition.untested_;
  while (waiter != nullptr && waiter->ticket_ < too_young) {
    if (holds(*waiter)) return waiter;
    const bool all_fail =
        condition.kind_ == Condition::Kind::kAlikeForAll && !waiter->is_suspended_;
    waiter = all_fail ? nullptr : condition.waiters_.after(*waiter);
  }
  return nullptr;
}

void Conditions::wake_waiter() {
  Waiter* oldest = first_job_waiter();
  const std::uint64_t stale = std::exchange(reads_.stale, 0);
  Process* const current = simulation_.current();
  if (Waiter* const satisfied = first_touched(oldest)) oldest = satisfied;
  reads_.waiting = 0;
  std::size_t kept = 0;
  for (Condition* const condition : active_) {
    condition->is_active_ = condition->has_waiters();
    if (!condition->is_active_) continue;
    active_[kept++] = condition;
    reads_.waiting |= condition->bit_;
    const bool is_polled = condition->kind_ == Condition::Kind::kPolled;
    if (is_polled) reads_.stale = kLookAgain;
    if (is_polled || (stale & condition->bit_) != 0) {
      condition->untested_ = condition->waiters_.first();
    }
    if (Waiter* const satisfied = first_satisfied(*condition, oldest)) oldest = satisfied;
  }
  active_.resize(kept);
  simulation_.act_for(current);
  if (oldest == nullptr) return;

  reads_.stale |= kLookAgain;
  Process& process = oldest->process_;
  awaited_queue_ = oldest->queue_;
  process.remove_tie(*oldest);
  oldest->leave();
  simulation_.wake_first(process, Cause::kCondition);
}

}  // namespace csim
