#pragma once

// The names that only programs written for the macros use.

#include <type_traits>

#include "csim/lang/core.h"

namespace csim::lang {

inline constexpr int True = 1;
inline constexpr int False = 0;

inline constexpr int ACTIVE = 1;
inline constexpr int PASSIVE = 2;
inline constexpr int AWAITING = 3;
inline constexpr int WAITING = 4;

template <class A, class B>
constexpr std::common_type_t<A, B> MIN(A a, B b) {
  return a < b ? a : b;
}
template <class A, class B>
constexpr std::common_type_t<A, B> MAX(A a, B b) {
  return a > b ? a : b;
}

// What the macros kept in every process. Here only a process that uses it has one.
class ClassicData final : public Tie {
 public:
  static ClassicData& of(Process& process) {
    if (auto* const data = process.find_tie<ClassicData>()) return *data;
    process.add_tie(*new ClassicData);
    return *process.find_tie<ClassicData>();
  }

  int type_number = 0;
  // From AllocInitProcess to StartProcess.
  bool awaits_start = false;
  bool starts_active = false;
  double start_time = 0;

 private:
  ClassicData() : Tie(&kTypeTag<ClassicData>) {}
  void end(Process& /*process*/) override { delete this; }
};

inline int& ModelProcess::csim_type_number() { return ClassicData::of(*this).type_number; }

inline int ModelProcess::csim_status() const {
  switch (run_status()) {
    case Status::kPassive:
      return PASSIVE;
    case Status::kAwaiting:
      return AWAITING;
    case Status::kBlocked:
      return WAITING;
    default:
      return ACTIVE;
  }
}

// AllocInitProcess, but for the processor. The process is passive until StartProcess.
template <class T>
Ref<T> prepare_process(const Ref<T>& made, ProcessState phase, int type_number, double time,
                       int status) {
  if (status != ACTIVE && status != PASSIVE) {
    fail("bad-status", "AllocInitProcess takes the status ACTIVE or PASSIVE");
  }
  Process& process = *ProcessType(made);
  simulation.passivate(process, phase);
  ClassicData& data = ClassicData::of(process);
  data.type_number = type_number;
  data.awaits_start = true;
  data.starts_active = status == ACTIVE;
  data.start_time = time;
  return made;
}

inline void StartProcess(const ProcessType& process) {
  ClassicData& data = ClassicData::of(*process);
  if (!std::exchange(data.awaits_start, false)) {
    fail("started-twice", process->process_name() + " has been started already");
  }
  if (!data.starts_active || process->run_status() != Status::kPassive) return;
  if (!(data.start_time >= SystemTime)) {
    fail("time-in-past", process->process_name() + " is to start at a time that has passed");
  }
  simulation.unschedule(*process);
  simulation.schedule(*process, Cause::kStart, data.start_time - SystemTime);
}

inline void Activate_PT(const ProcessType& process, int type_number) {
  if (unless_ended(process) != nullptr && process->csim_type_number() == type_number)
    Activate(process);
}

// Steps the processes of model M for as long as a condition holds. M's steps return even if the
// process's next one has begun.
template <class M, class Test = std::true_type>
struct WhileModel : M {
  [[gnu::always_inline]] void step(Simulation& running, Process& process) {
    do {
      if (!holds()) return running.put_back(process);
      M::step(running, process);
    } while (running.current() != nullptr && process.run_status() == Status::kRunning);
  }

  Test holds;
};

}  // namespace csim::lang
