#pragma once

#include <cstdint>
#include <string>

#include "csim/event.h"
#include "csim/queue.h"
#include "csim/record.h"

namespace csim {

class Process;

// Where a process goes on. Its type gives the numbers their meaning; 0 is the start.
using ProcessState = std::uint16_t;

enum class Status : std::uint8_t {
  kPassive,    // until it is activated
  kAwaiting,   // until it is activated, for a job in its inbox, or until its deadline
  kBlocked,    // until a layer wakes it, or until its timeout
  kScheduled,  // for a time, or as work for a processor
  kRunning,
};

// Why a process takes its next step.
enum class Cause : std::uint8_t {
  kStart,
  kDelay,
  kActivation,
  kTimedActivation,
  kTimeout,
  kGrant,
  kJoin,
  kCondition,
  kInterrupt,
  kScheduler,
};

// Why a process gives up what it waits for.
enum class Withdrawal : std::uint8_t { kTimeout, kInterrupt, kKill };

// Something that a layer has attached to a process: a place in a line, a unit held, a suspension.
// The layer owns it. The core only passes on what happens to the process.
class Tie {
 public:
  // A tie of type T passes &kTypeTag<T>.
  explicit Tie(const void* type_tag) : type_tag_(type_tag) {}
  Tie(const Tie&) = delete;
  Tie& operator=(const Tie&) = delete;

  // The process gives up its delay or wait. A tie that acts on that, and may thus change the
  // process's ties, returns true; then all that are left are asked again.
  virtual bool withdraw(Process& /*process*/, Withdrawal /*why*/) { return false; }
  // The process ends, and has untied this already.
  virtual void end(Process& process) = 0;
  virtual void suspend(Process& /*process*/) {}
  virtual void resume(Process& /*process*/) {}

  // These three are called only for a process that is diverted.
  // Returns true if the tie sees to the next step, which is due after `delay`, by itself.
  virtual bool take_over(Process& /*process*/, double /*delay*/) { return false; }
  // The process is suspended or interrupted. If the tie has taken over its next step, it lets go,
  // sets `remaining` to what is left of the delay, and returns true.
  virtual bool give_back(Process& /*process*/, double& /*remaining*/) { return false; }
  virtual void step_begins(Process& /*process*/) {}

  template <class T>
  T* as() {
    return type_tag_ == &kTypeTag<T> ? static_cast<T*>(this) : nullptr;
  }
  Tie* next_tie() const { return next_; }

 protected:
  ~Tie() = default;

 private:
  friend class Process;

  const void* type_tag_;
  Tie* next_;  // set when it is tied
};

// The first base of every process type. See Population for what else a type provides.
class Process : public Pooled {
 public:
  static constexpr const char* kNoun = "process";

  Process() {}  // NOLINT(modernize-use-equals-default): T() must not zero the event
  // Runs behind the destructors of the fields, which may thus still use what the process holds.
  ~Process() {
    if (ties_ != nullptr || inbox_ != nullptr || !mail_.empty()) end_belongings();
  }

  ProcessState resume_state() const { return state_; }
  Status run_status() const { return status_; }
  Cause wake_cause() const { return cause_; }
  // The type's kDispatchIndex, or 0 if it has none.
  int dispatch_index() const { return dispatch_index_; }
  // "Server#2".
  std::string process_name() const;
  // Its phase's name, or "" if the type gives none.
  const char* phase_name() const;
  // Whether its inbox holds a job.
  bool has_mail() const { return !mail_.empty() || (inbox_ != nullptr && inbox_->length() > 0); }
  // Whether its latest wait has a timeout that an activation without a job leaves running.
  bool keeps_deadline() const { return keeps_deadline_; }

  void add_tie(Tie& tie) { tie.next_ = std::exchange(ties_, &tie); }
  // As add_tie, for a tie that must end behind all others.
  void add_last_tie(Tie& tie);
  void remove_tie(const Tie& tie) {
    Tie** link = &ties_;
    while (*link != &tie) [[unlikely]] {
      link = &(*link)->next_;
    }
    *link = tie.next_;
  }
  Tie* first_tie() const { return ties_; }
  template <class T>
  T* find_tie() const {
    Tie* tie = ties_;
    while (tie != nullptr && tie->type_tag_ != &kTypeTag<T>) tie = tie->next_;
    return static_cast<T*>(tie);
  }
  // While a tie has diverted the process, its ties are asked to take over each wake-up.
  void add_diversion() { ++diversions_; }
  void remove_diversion() { --diversions_; }

 private:
  friend class Simulation;
  template <class T>
  friend class Population;

  void end_belongings();

  [[no_unique_address]] Event event_;  // first, so that a list's event is its process
  Cause cause_ = Cause::kStart;
  Status status_ = Status::kRunning;  // while it is constructed, so that nothing can wake it
  bool keeps_deadline_ = false;
  ProcessState state_ = 0;
  std::uint16_t dispatch_index_ = 0;
  std::uint8_t diversions_ = 0;
  Mailbox mail_;  // empty once there is an inbox
  Queue* inbox_ = nullptr;
  Tie* ties_ = nullptr;
  // The timeout of an Await, kept for when an activation brings no job.
  double deadline_;
  std::uint64_t deadline_order_;
};

static_assert(sizeof(RecordHeader) + sizeof(Process) <= 128);

// The pool of a process type, for code that does not know the type.
class AnyPopulation : public Pool {
 public:
  static AnyPopulation& of(const Process& process) {
    return static_cast<AnyPopulation&>(*process.record_header().pool);
  }

  const char* ending() const override { return "ended"; }
  bool holds_processes() const override { return true; }
  virtual void step(Process& process) = 0;
  virtual void unwind(Process& process) = 0;
  virtual const char* phase_name(ProcessState state) const = 0;
  // Where a step in that state begins, or null.
  virtual const SourcePlace* place(ProcessState state) const = 0;

 protected:
  using Pool::Pool;
};

// All processes of type T, which derives from Process and has
//   static constexpr const char* kNoun;        its name
//   void step(Simulation&);                    or a kDispatchIndex, for a Model that steps it
// and may have
//   void csim_unwind();                        destroys its saved locals, for an interrupt
//   static const char* csim_phase(ProcessState);      for messages and traces
//   static const SourcePlace* csim_place(ProcessState);
template <class T>
class Population final : public AnyPopulation {
 public:
  explicit Population(Simulation& simulation)
      : AnyPopulation(simulation, T::kNoun, &kTypeTag<T>, sizeof(T), alignof(T),
                      destructor_of<T>()) {}

  // The process is in no list until Simulation::start or Simulation::passivate.
  template <class... Arguments>
  T& make(Arguments&&... arguments) {
    static_assert(!std::is_polymorphic_v<T>, "a process cannot have virtual functions");
    T& process = construct<T>(std::forward<Arguments>(arguments)...);
    static_cast<Process&>(process).status_ = Status::kPassive;
    if constexpr (requires { T::kDispatchIndex; }) {
      static_cast<Process&>(process).dispatch_index_ = T::kDispatchIndex;
    }
    return process;
  }

  void step([[maybe_unused]] Process& process) override {
    if constexpr (requires { T::kDispatchIndex; }) {
      fail("no-dispatch", std::string(T::kNoun) + " has a kDispatchIndex that its model omits");
    } else {
      static_cast<T&>(process).step(simulation());
    }
  }
  void unwind([[maybe_unused]] Process& process) override {
    if constexpr (requires(T& typed) { typed.csim_unwind(); })
      static_cast<T&>(process).csim_unwind();
  }
  const char* phase_name([[maybe_unused]] ProcessState state) const override {
    if constexpr (requires { T::csim_phase(state); }) return T::csim_phase(state);
    return "";
  }
  const SourcePlace* place([[maybe_unused]] ProcessState state) const override {
    if constexpr (requires { T::csim_place(state); }) return T::csim_place(state);
    return nullptr;
  }
};

}  // namespace csim
