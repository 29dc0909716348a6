#include "csim/conditions.h"

#include <algorithm>
#include <bit>
#include <map>

#include "conditions/key_index.h"

namespace csim {
namespace {

// A search that passes this many waiters is worth an index.
constexpr int kLongestPlainSearch = 32;

// Out of line, since a heap here seldom has more than one entry.
[[gnu::noinline]] void push_heap(auto& heap) { std::push_heap(heap.begin(), heap.end()); }
[[gnu::noinline]] void pop_heap(auto& heap) { std::pop_heap(heap.begin(), heap.end()); }

}  // namespace

void Watched::add_reader() const {
  is_read_ = true;
  const Ref<Waiter> reader = Ref<Waiter>::trusted(reads_.reader);
  if (!reader_.alive()) reader_ = reader;
  if (!reader || reader_ != reader) others_ |= reads_.reading;
}

void Watched::tell_readers() {
  is_read_ = false;
  reads_.stale |= std::exchange(others_, 0);
  if (reader_.alive()) reader_->touch();
  reader_ = nullptr;
}

bool Watched::is_awaited() const {
  for (std::uint64_t bits = others_; bits != 0; bits &= bits - 1) {
    if (reads_.waiters[std::countr_zero(bits)] > 0) return true;
  }
  return reader_.alive();
}

// Those who wait for a job in one queue, and the conditions that have read its length.
// A suspended waiter is passed over only once: it leaves the line when it is at its head. So it is
// older than all who are still in line, and once resumed, it goes ahead of them.
class JobWaiters final : public QueueListener {
 public:
  explicit JobWaiters(Conditions& layer)
      : QueueListener(&kTypeTag<JobWaiters>), watched(layer.reads_), layer_(layer) {}
  ~JobWaiters() override {
    watched.note_change();
    for (List<Waiter>* const list : {&waiters, &passed_over_}) {
      while (!list->empty()) {
        Waiter& orphan = list->pop_front();
        layer_.orphans_.push_back(orphan);
        orphan.line_ = nullptr;
        orphan.is_passed_over_ = false;
        orphan.touch();
      }
    }
  }

  void entered(Queue& /*queue*/, Job& /*job*/) override {
    watched.note_change();
    touch_first();
  }
  void leaving(Queue& /*queue*/, Job& /*job*/) override { watched.note_change(); }

  void touch_first() {
    if (!passed_over_.empty() || (!waiters.empty() && waiters.front().is_suspended_)) [[unlikely]] {
      return touch_first_awake();
    }
    if (!waiters.empty()) waiters.front().touch();
  }
  // These two are for a waiter that has been passed over.
  void let_back(Waiter& waiter) { resumed_.emplace(waiter.ticket_, &waiter); }
  [[gnu::noinline]] void keep_out(const Waiter& waiter) { resumed_.erase(waiter.ticket_); }

  List<Waiter> waiters;
  Watched watched;

 private:
  [[gnu::noinline]] void touch_first_awake() {
    if (!resumed_.empty()) return resumed_.begin()->second->touch();
    while (!waiters.empty() && waiters.front().is_suspended_) {
      waiters.front().is_passed_over_ = true;
      passed_over_.push_back(waiters.pop_front());
    }
    if (!waiters.empty()) waiters.front().touch();
  }

  Conditions& layer_;
  List<Waiter> passed_over_;
  std::map<std::uint64_t, Waiter*> resumed_;  // those of them that are not suspended, by ticket
};

bool Waiter::withdraw(Process& process, Withdrawal /*why*/) {
  process.remove_tie(*this);
  end(process);
  return true;
}

void Waiter::end(Process& /*process*/) {
  JobWaiters* const line = is_touched_ ? line_ : nullptr;
  leave();
  if (line != nullptr) line->touch_first();
}

void Waiter::suspend(Process& /*process*/) {
  is_suspended_ = true;
  if (is_passed_over_) line_->keep_out(*this);
  if (is_touched_ && line_ != nullptr) line_->touch_first();
}

void Waiter::resume(Process& /*process*/) {
  is_suspended_ = false;
  if (is_passed_over_) line_->let_back(*this);
  touch();
}

void Waiter::touch() {
  if (condition_ != nullptr && condition_->kind_ == Condition::Kind::kAlikeForAll) {
    return condition_->touch();
  }
  layer_.reads_.stale |= Reads::kLookAgain;
  if (std::exchange(is_touched_, true)) return;
  layer_.touched_.push_back({ticket_, Ref<Waiter>(*this)});
  if (layer_.touched_.size() > 1) push_heap(layer_.touched_);
}

inline void Waiter::leave() {
  if (condition_ != nullptr) {
    if (condition_->untested_ == this) condition_->untested_ = condition_->waiters_.after(*this);
    if (condition_->index_ != nullptr) condition_->index_->remove(*this);
    --layer_.reads_.waiters[std::countr_zero(condition_->bit_)];
  } else if (is_passed_over_) {
    line_->keep_out(*this);
  }
  unlink();
  layer_.waiters_.recycle(record_header());
}

Conditions::Conditions(Simulation& simulation)
    : simulation_(simulation),
      reads_(simulation.layer<Reads>()),
      waiters_(simulation.layer<PoolOf<Waiter>>()) {
  simulation.set_waiter_test(
      [](void* layer) {
        auto& conditions = *static_cast<Conditions*>(layer);
        if (!conditions.is_quiet()) conditions.wake_waiter();
      },
      this);
}

Conditions::~Conditions() = default;

inline Waiter& Conditions::enlist(Process& process, ProcessState next) {
  Waiter& waiter = waiters_.make(*this, process, ++tickets_);
  process.add_tie(waiter);
  Simulation::block(process, next);
  return waiter;
}

inline bool Conditions::holds(Waiter& waiter) {
  if (waiter.is_suspended_) return false;
  if (waiter.condition_ == nullptr) return waiter.line_ == nullptr || waiter.queue_->length() > 0;
  const Condition& condition = *waiter.condition_;
  simulation_.act_for(&waiter.process_);
  reads_.reading = condition.bit_;
  reads_.reader = condition.kind_ == Condition::Kind::kWatched ? &waiter : nullptr;
  const bool result = condition.test_(waiter.process_, waiter.locals_);
  reads_.reading = 0;
  return result;
}

[[gnu::flatten]] void Conditions::wait(Process& process, ProcessState next, Condition& condition,
                                       Condition::Test test, void* locals) {
  if (condition.reads_ == nullptr) {
    condition.reads_ = &reads_;
    condition.bit_ = std::uint64_t{1} << (conditions_seen_++ % Reads::kConditionBits);
    condition.test_ = test;
  }
  if (!std::exchange(condition.is_active_, true)) active_.push_back(&condition);
  Waiter& waiter = enlist(process, next);
  waiter.locals_ = locals;
  waiter.condition_ = &condition;
  condition.waiters_.push_back(waiter);
  ++reads_.waiters[std::countr_zero(condition.bit_)];
  if (condition.index_ != nullptr) add_key(waiter);
  // Testing it once more notes what it reads. After a Stop, nobody would see what this step has
  // changed before the host can change it back.
  if (condition.kind_ == Condition::Kind::kPolled || simulation_.is_stopping() ||
      (condition.reading_ == Condition::Reading::kAnything && holds(waiter))) {
    condition.touch();
  }
}

inline JobWaiters& Conditions::waiters_at(Queue& queue) {
  auto* waiters = queue.find_listener<JobWaiters>();
  if (waiters == nullptr) queue.add_listener(waiters = new JobWaiters(*this));
  return *waiters;
}

void Conditions::wait_at(Queue& queue, Process& process, ProcessState next) {
  Waiter& waiter = enlist(process, next);
  waiter.queue_ = Ref<Queue>(queue);
  waiter.line_ = &waiters_at(queue);
  waiter.line_->waiters.push_back(waiter);
}

[[gnu::flatten]] void Conditions::note_length_read(Queue& queue) {
  waiters_at(queue).watched.note_read();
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

void Conditions::touch_flow_waiters() {
  for (Condition* const condition : active_) {
    if (condition->depends_on_flow_) condition->touch();
  }
}

[[gnu::noinline]] void Conditions::add_key(Waiter& waiter) {
  const Condition& condition = *waiter.condition_;
  condition.index_->add(waiter, condition.measure_(waiter.process_, waiter.locals_).own);
}

// The oldest touched waiter that may go on, which stays at the top of the heap.
inline Waiter* Conditions::first_touched() {
  for (; !touched_.empty(); drop_first_touched()) {
    if (!touched_.front().waiter.alive()) continue;
    Waiter& waiter = *touched_.front().waiter;
    if (waiter.condition_ != nullptr && waiter.condition_->index_ != nullptr) [[unlikely]] {
      waiter.condition_->index_->remove(waiter);
      add_key(waiter);
    }
    if (holds(waiter)) return &waiter;
    waiter.is_touched_ = false;
  }
  return nullptr;
}

inline void Conditions::drop_first_touched() {
  if (touched_.size() > 1) pop_heap(touched_);
  touched_.pop_back();
}

// Moves `untested_` to the first waiter whose condition holds, and returns it if it is old enough.
Waiter* Conditions::search(Condition& condition, std::uint64_t too_young) {
  const long tests = condition.index_ != nullptr     ? 1
                     : condition.measure_ != nullptr ? kLongestPlainSearch
                                                     : -1;
  reads_.reading = condition.bit_;
  reads_.reader = nullptr;
  const bool has_found = condition.scan_(condition, simulation_, too_young, tests);
  reads_.reading = 0;
  Waiter* const waiter = condition.untested_;
  if (has_found || waiter == nullptr) return waiter;
  return waiter->ticket_ < too_young ? search_by_key(condition, too_young) : nullptr;
}

// Few candidates are quickly gone through, and with many the line soon yields one. Which is the
// case is not known, so both searches advance in turns.
[[gnu::noinline]] Waiter* Conditions::search_by_key(Condition& condition, std::uint64_t too_young) {
  if (condition.index_ == nullptr) {
    condition.index_ = indexes_.emplace_back(new KeyIndex).get();
    for (Waiter& waiter : condition.waiters_) add_key(waiter);
  }
  Waiter*& waiter = condition.untested_;
  const double shared = condition.measure_(waiter->process_, waiter->locals_).shared;
  Waiter* oldest = nullptr;
  for (auto [it, end] = condition.index_->candidates(condition.relation_, shared); it != end;
       ++it) {
    if (waiter == nullptr || waiter->ticket_ >= too_young) return nullptr;
    if (holds(*waiter)) return waiter;
    waiter = condition.waiters_.after(*waiter);
    Waiter& candidate = *it->second;
    if ((oldest == nullptr || candidate.ticket_ < oldest->ticket_) && holds(candidate)) {
      oldest = &candidate;
    }
  }
  waiter = oldest;
  return oldest != nullptr && oldest->ticket_ < too_young ? oldest : nullptr;
}

// The oldest waiter of any condition that may go on, or else `rival`.
inline Waiter* Conditions::first_untested(Waiter* rival, std::uint64_t stale) {
  bool has_untested = false;
  bool has_deserted = false;
  for (Condition* const condition : active_) {
    if (!condition->has_waiters()) {
      has_deserted = true;
      continue;
    }
    if (condition->kind_ == Condition::Kind::kPolled) reads_.stale |= condition->bit_;
    if ((stale & condition->bit_) != 0) condition->untested_ = &condition->waiters_.front();
    if (condition->untested_ == nullptr) continue;
    if (Waiter* const found = search(*condition, rival == nullptr ? UINT64_MAX : rival->ticket_)) {
      rival = found;
    }
    has_untested |= condition->untested_ != nullptr;
  }
  has_untested_ = has_untested;
  if (has_deserted) drop_deserted();
  return rival;
}

[[gnu::noinline]] void Conditions::drop_deserted() {
  for (Condition* const condition : active_) condition->is_active_ = condition->has_waiters();
  std::erase_if(active_, [](const Condition* condition) { return !condition->is_active_; });
}

inline void Conditions::wake(Waiter& waiter) {
  Process& process = waiter.process_;
  JobWaiters* const line = waiter.line_;
  if (waiter.condition_ == nullptr) awaited_queue_ = waiter.queue_;
  process.remove_tie(waiter);
  waiter.leave();
  if (line != nullptr && awaited_queue_->length() > 1) line->touch_first();
  if (has_untested_ || !touched_.empty()) reads_.stale |= Reads::kLookAgain;
  simulation_.wake_first(process, Cause::kCondition);
}

// `stale` are the conditions to be searched anew.
template <bool kSearches>
[[gnu::flatten, gnu::noinline]] void Conditions::wake_oldest(std::uint64_t stale) {
  Process* const current = simulation_.current();
  Waiter* const touched = first_touched();
  Waiter* const oldest = kSearches ? first_untested(touched, stale) : touched;
  simulation_.act_for(current);
  if (oldest == nullptr) return;
  if (oldest == touched) drop_first_touched();
  wake(*oldest);
}

void Conditions::wake_waiter() {
  const std::uint64_t stale = std::exchange(reads_.stale, 0) & ~Reads::kLookAgain;
  stale != 0 || has_untested_ ? wake_oldest<true>(stale) : wake_oldest<false>(0);
}

}  // namespace csim
