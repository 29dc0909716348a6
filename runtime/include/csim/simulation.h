#pragma once

// One simulation: the clock, the order of steps, and the owner of every record and layer.
//
// The next step is the front of `ready_`, or else the first of `events_`. An activation goes to the
// front of `ready_`. What is scheduled for now goes to its back, unless `events_` may still hold
// something for now; then it goes there, behind that. So wake-ups seldom touch the event list.

#include <cstdint>
#include <string>
#include <vector>

#include "csim/error.h"
#include "csim/event_list.h"
#include "csim/hooks.h"
#include "csim/layer.h"
#include "csim/owned.h"
#include "csim/process.h"
#include "csim/queue.h"
#include "csim/ready_list.h"
#include "csim/record.h"

namespace csim {

// A run ends with an error after this many steps in a row at one time.
inline constexpr std::uint64_t kMostStepsAtOneTime = 100'000'000;
// A run without a time limit ends with an error after this many alarms in a row that wake nobody.
inline constexpr std::uint64_t kMostIdleAlarms = 1'000'000;

// What run() needs to know about a model. Derive from it to step processes through a switch.
struct Model {
  // Called ahead of every step, to wake a process whose condition holds.
  static void wake_waiter(Simulation& simulation);
  static void step(Simulation& simulation, Process& process);
};

class Simulation {
 public:
  using State = ProcessState;

  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();
  // The destructor's first half: ends every process, job and queue, and keeps the layers.
  void end_records();

  constexpr const double& now() const { return events_.now(); }
  // The process whose step it is, or for which a destructor or condition runs. Else null.
  Process* current() const { return current_; }
  // As current(), for an `action` that only a process can take.
  Process& caller(const char* action) const {
    if (current_ == nullptr) [[unlikely]] {
      fail_outside_step(action);
    }
    return *current_;
  }
  // "at time 5.25, in Clerk#1, phase Work".
  std::string context() const;
  std::vector<std::string> warnings() const;

  // Running. A run without a limit ends when nothing is scheduled.
  template <class M = Model>
  void run_until(double time, M model = {});
  template <class M = Model>
  void run(M model = {}) {
    run_until(kNever, model);
  }
  // Takes one step, and returns false if there was none.
  template <class M = Model>
  bool step(M model = {}) {
    single_step_ = true;
    run(model);
    return !std::exchange(single_step_, false);
  }
  // The time of the next scheduled step, or kNever.
  double next_time() { return ready_.empty() ? events_.first_time() : now(); }
  void stop() {
    stopping_ = true;
    unwatched_steps_ = 0;
  }
  bool is_stopping() const { return stopping_; }

  // Making things. Keep the reference from population() or layer() where speed matters.
  template <class L>
  L& layer();
  template <class L>
  L* find_layer() const {
    return static_cast<L*>(find_layer(&kTypeTag<L>));
  }
  template <class T>
  Population<T>& population() {
    return layer<Population<T>>();
  }
  template <class T, class... Arguments>
  Ref<T> start(Arguments&&... arguments) {
    return start_after(0, population<T>(), std::forward<Arguments>(arguments)...);
  }
  template <class T, class... Arguments>
  [[gnu::always_inline]] Ref<T> start_after(double delay, Population<T>& population,
                                            Arguments&&... arguments) {
    T& process = population.make(std::forward<Arguments>(arguments)...);
    const Ref<T> started(process);
    if (delay == 0 && !needs_watching(process)) {
      set_due(process, Cause::kStart);
      enqueue_now(process);
    } else {
      start_slowly(process, delay);
    }
    return started;
  }
  template <class J = Job>
  Ref<J> new_job() {
    static_assert(!std::is_polymorphic_v<J>, "a job cannot have virtual functions");
    return Ref<J>(layer<PoolOf<J>>().make());
  }
  template <class Q = Queue>
  Ref<Q> new_queue(Process* owner = nullptr) {
    Q& queue = layer<PoolOf<Q>>().make();
    queue.Queue::mark_as_inbox(owner != nullptr);
    for (Observer* observer : observers_) observer->queue_made(queue, owner);
    return Ref<Q>(queue);
  }
  template <class Q>
  void use_for_inboxes() {
    make_inbox_ = make_inbox<Q>;
  }

  // Ending a step. The running process calls exactly one of these, and then returns.
  [[gnu::always_inline]] void delay(Process& process, State next, double delay) {
    process.state_ = next;
    schedule(process, Cause::kDelay, delay);
  }
  // As delay, but if the process would be the next to run anyway, its next step begins at once and
  // the result is true. Call these only while Model::wake_waiter would do nothing.
  [[gnu::always_inline]] bool go_on_after(Process& process, State next, double delay) {
    process.state_ = next;
    const double time = now() + delay;
    if (!(time > now())) {
      if (!(delay >= 0)) fail_delay(delay);
      return go_on(process, next);
    }
    if (process.diversions_ != 0) [[unlikely]] {
      delay_diverted(process, delay);
      return false;
    }
    if (events_.is_next(time) && ready_.empty() && unwatched_steps_ != 0) {
      events_.skip_to(time);
      steps_at_this_time_ = 0;
      return true;
    }
    set_due(process, Cause::kDelay);
    events_.insert(process.event_, time);
    return false;
  }
  [[gnu::always_inline]] bool go_on(Process& process, State next) {
    process.state_ = next;
    if (ready_.empty() && !events_.may_be_tied() && process.diversions_ == 0 &&
        steps_at_this_time_ + 1 < unwatched_steps_) {
      ++steps_at_this_time_;
      return true;
    }
    schedule_now(process, Cause::kDelay);
    return false;
  }
  void passivate(Process& process, State next) {
    wait_as(Status::kPassive, process, next);
    process.event_.home = Event::Home::kPassive;
    passive_.push_back(process.event_);
  }
  // Waits for an activation, which send() brings.
  void await(Process& process, State next) { wait_as(Status::kAwaiting, process, next); }
  // As await, but wakes with Cause::kTimeout at `deadline` unless it is activated first.
  [[gnu::always_inline]] void await_until(Process& process, State next, double deadline) {
    await(process, next);
    set_timeout(process, deadline);
  }
  // As await_until, for a wait that goes on if an activation brings no job.
  [[gnu::always_inline]] void await_job_until(Process& process, State next, double deadline) {
    await_until(process, next, deadline);
    process.keeps_deadline_ = true;
    keep_deadline(process);
  }
  // Takes up the last await_job_until again, as if the activation had not come.
  void await_again(Process& process) { await_deadline_of(process, process); }
  template <class T>
  void terminate(T& process) {
    RecordHeader& header = static_cast<Process&>(process).record_header();
    process.~T();
    header.pool->recycle(header);
    current_ = nullptr;
  }
  // The time at which a wait of at most `delay` gives up.
  double deadline_after(double delay) const {
    if (!(delay >= 0)) [[unlikely]] {
      fail_delay(delay);
    }
    return now() + delay;
  }

  // Acting on other processes.
  [[gnu::always_inline]] void activate(Process& process) {
    if (process.status_ <= Status::kAwaiting) wake_first(process, Cause::kActivation);
  }
  void activate_after(Process& process, double delay);
  void activate_all();
  void kill(Process& process);

  // Its mail as a queue, which is made when it is first asked for.
  Queue& inbox(Process& process) {
    return process.inbox_ != nullptr ? *process.inbox_ : open_inbox(process);
  }
  // Null if it is in none.
  Queue* queue_of(const Job& job);
  [[gnu::always_inline]] void send(Job& job, Process& process) {
    if (process.inbox_ != nullptr || unwatched_steps_ == 0) [[unlikely]] {
      return send_slowly(job, process);
    }
    process.mail_.add(job, process);
    activate(process);
  }
  // The process must have mail.
  static Job& receive(Process& process) {
    if (process.mail_.empty()) [[unlikely]] {
      return process.inbox_->pop_front();
    }
    return process.mail_.take();
  }

  // For layers, from here on.
  static void block(Process& process, State next) { wait_as(Status::kBlocked, process, next); }
  [[gnu::always_inline]] void set_timeout(Process& process, double deadline) {
    process.cause_ = Cause::kTimeout;
    if (deadline > now()) [[likely]] {
      return events_.insert_timeout(process.event_, deadline);
    }
    if (!(deadline <= now())) fail_delay(deadline);
    enqueue_now(process);
  }
  // Notes the timeout that has just been set, for await_again.
  static void keep_deadline(Process& process) {
    process.deadline_ = process.event_.time;
    process.deadline_order_ = process.event_.order;
  }
  // At the start of a step: whether it is a timeout's. If so, the wait is withdrawn.
  static bool timed_out(Process& process) {
    if (process.cause_ != Cause::kTimeout) return false;
    withdraw(process, Withdrawal::kTimeout);
    return true;
  }
  static void withdraw(Process& process, Withdrawal why);
  // Both drop the timeout. The first goes directly behind the running process, the second behind
  // all that is due now.
  [[gnu::always_inline]] void wake_first(Process& process, Cause cause) {
    unschedule(process);
    if (!taken_over(process, cause, 0)) enqueue_first(process);
  }
  [[gnu::always_inline]] void wake_last(Process& process, Cause cause) {
    unschedule(process);
    schedule_now(process, cause);
  }
  // Schedules a process that is in no list, behind all that is due at that time.
  [[gnu::always_inline]] void schedule(Process& process, Cause cause, double delay) {
    const double time = now() + delay;
    if (!(time > now())) {
      if (!(delay >= 0)) fail_delay(delay);
      return schedule_now(process, cause);
    }
    if (!taken_over(process, cause, delay)) events_.insert(process.event_, time);
  }
  // As schedule, but leaves status and cause alone and asks no tie.
  void enqueue(Process& process, double time);
  [[gnu::always_inline]] void unschedule(Process& process) {
    Event& event = process.event_;
    if (event.home == Event::Home::kNone) return;
    event.home > Event::Home::kReady ? events_.remove(event) : unlist(event);
  }
  // Whether its delay or timeout is running, and the time for which that is set.
  static bool has_timer(const Process& process);
  double timer(const Process& process) const;
  // Makes `waiter` await the kept deadline of `owner`, in its place among the steps at that time.
  void await_deadline_of(Process& waiter, const Process& owner);
  // Moves the deadline of an Await that has stood still for `pause`.
  void postpone_deadline(Process& process, double pause);
  // In place of the step that has just begun: stops the run, with that step as the next one.
  void put_back(Process& process) {
    process.status_ = Status::kScheduled;
    enqueue_first(process);
    stop();
  }
  static void set_state(Process& process, State state) { process.state_ = state; }

  // Makes `process` the current one while code runs on its behalf, and returns the one before.
  Process* act_for(Process* process) { return std::exchange(current_, process); }
  // Destroys the saved locals of a process that is not running.
  void unwind(Process& process);

  void set_alarm(Alarm& alarm, double time);
  void set_flow(Flow& flow);
  void update_horizon();  // after the flow's has changed
  // Lets the flow evaluate rates and conditions at a time between steps.
  void set_clock_for_flow(double time) { events_.move_clock(time); }
  void add_observer(Observer& observer);
  // Sets what Model::wake_waiter calls.
  void set_waiter_test(void (*test)(void*), void* layer) {
    waiter_test_ = test;
    waiter_layer_ = layer;
  }

 private:
  friend struct Model;

  struct LayerEntry {
    const void* type_tag;
    Owned<Layer> layer;
  };
  struct AlarmEntry {
    double time;
    std::uint64_t order;
    Alarm* alarm;
    bool operator>(const AlarmEntry& other) const {
      return time != other.time ? time > other.time : order > other.order;
    }
  };

  static Process* process_of(Event* event) { return reinterpret_cast<Process*>(event); }
  static void wait_as(Status status, Process& process, State next) {
    process.status_ = status;
    process.state_ = next;
    process.keeps_deadline_ = false;
  }
  bool needs_watching(const Process& process) const {
    return unwatched_steps_ == 0 || process.diversions_ != 0;
  }
  static void set_due(Process& process, Cause cause) {
    process.status_ = Status::kScheduled;
    process.cause_ = cause;
  }
  [[gnu::always_inline]] static bool taken_over(Process& process, Cause cause, double delay) {
    set_due(process, cause);
    if (process.diversions_ == 0) [[likely]] {
      return false;
    }
    return offer_to_ties(process, delay);
  }
  [[gnu::always_inline]] void schedule_now(Process& process, Cause cause) {
    if (!taken_over(process, cause, 0)) enqueue_now(process);
  }
  void enqueue_first(Process& process) {
    process.event_.order = 0;  // ahead of all that has a stamp
    ready_.push_front(process.event_);
  }
  [[gnu::always_inline]] void enqueue_now(Process& process) {
    events_.stamp(process.event_, now());
    if (events_.may_be_tied()) [[unlikely]] {
      return events_.reinsert(process.event_);
    }
    ready_.push_back(process.event_);
  }
  [[gnu::always_inline]] Process* take_next() {
    if (!ready_.empty()) {
      Process& process = *process_of(&ready_.pop_front());
      process.event_.home = Event::Home::kNone;
      ++steps_at_this_time_;
      return &process;
    }
    const std::uint64_t if_tied = -static_cast<std::uint64_t>(events_.may_be_tied());
    Event* const event = events_.take();
    if (event == nullptr) return nullptr;
    steps_at_this_time_ = (steps_at_this_time_ + 1) & if_tied;
    return process_of(event);
  }

  template <class Q>
  static Queue* make_inbox(Simulation& simulation, Process& owner) {
    return &*simulation.new_queue<Q>(&owner);
  }
  Layer* find_layer(const void* type_tag) const;
  void add_layer(const void* type_tag, Layer* layer);
  template <class P>
  std::vector<Ref<Pooled>> living() const;

  void begin_run(double limit);
  void end_run();
  bool pass_time();
  double next_alarm() const;
  bool ring_due_alarms();
  bool anyone_awaits_time();
  void watch_step(Process& process);
  void unlist(Event& event) noexcept;
  void delay_diverted(Process& process, double delay);
  Queue& open_inbox(Process& process);
  void send_slowly(Job& job, Process& process);
  void start_slowly(Process& process, double delay);
  static bool offer_to_ties(Process& process, double delay);
  [[noreturn, gnu::cold]] static void fail_delay(double delay);
  [[noreturn, gnu::cold]] static void fail_outside_step(const char* action);
  [[noreturn, gnu::cold]] void fail_standstill() const;

  double limit_ = 0;  // first, since g++ spends an instruction more on reaching the first member
  ReadyList ready_;
  EventList events_;
  Process* current_ = nullptr;
  std::uint64_t steps_at_this_time_ = 0;
  // From this many steps at one time on, each goes through the loop and watch_step().
  std::uint64_t unwatched_steps_ = kMostStepsAtOneTime;
  bool stopping_ = false;
  bool single_step_ = false;
  bool running_ = false;
  List<Event> passive_;
  void (*waiter_test_)(void*) = nullptr;
  void* waiter_layer_ = nullptr;
  Queue* (*make_inbox_)(Simulation&, Process&) = make_inbox<Queue>;

  std::vector<AlarmEntry> alarms_;  // a heap
  std::uint64_t alarms_set_ = 0;
  std::uint64_t idle_alarms_ = 0;
  Flow* flow_ = nullptr;
  std::vector<Observer*> observers_;
  std::vector<LayerEntry> layers_;
};

inline void Model::wake_waiter(Simulation& simulation) {
  if (simulation.waiter_test_ != nullptr) simulation.waiter_test_(simulation.waiter_layer_);
}

template <class L>
[[gnu::noinline]] L& Simulation::layer() {
  if (L* const found = find_layer<L>()) return *found;
  L* const made = new L(*this);
  add_layer(&kTypeTag<L>, made);
  return *made;
}

template <class M>
[[gnu::always_inline]] inline void Simulation::run_until(double time, M model) {
  try {
    begin_run(time);
    while (!stopping_) {
      model.wake_waiter(*this);
      Process* const process = take_next();
      if (process == nullptr) [[unlikely]] {
        if (pass_time()) continue;
        break;
      }
      current_ = process;
      process->status_ = Status::kRunning;
      if (steps_at_this_time_ >= unwatched_steps_ || process->diversions_ != 0) [[unlikely]] {
        watch_step(*process);
      }
      model.step(*this, *process);
    }
    end_run();
  } catch (Error& error) {
    error.set_context(context());
    throw;
  }
}

}  // namespace csim
