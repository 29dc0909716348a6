#pragma once

// How a layer takes part in a run without the core knowing it. See also Tie and QueueListener.

namespace csim {

class Process;
class Queue;

// Acts at a set time, ahead of the steps at that time.
class Alarm {
 public:
  virtual void ring() = 0;
  // Whether a run with no step left should go on for its sake.
  virtual bool awaited() { return false; }

 protected:
  ~Alarm() = default;
};

// State that changes between steps.
class Flow {
 public:
  // Moves the state from now towards `time`, which may be kNever, and returns the time reached.
  // That is earlier if a waiter's condition has come true.
  // If it `may_lag`, it may leave the state behind the clock until catch_up().
  virtual double advance(double time, bool may_lag) = 0;
  virtual void catch_up() = 0;
  // Up to this time, steps may be taken without advance().
  virtual double horizon() const = 0;
  virtual bool awaited() = 0;

 protected:
  ~Flow() = default;
};

// Watches a run and changes nothing in it.
class Observer {
 public:
  virtual void step_begins(Process& process) = 0;
  virtual void process_started(Process& /*process*/) {}
  // `owner` is the process whose inbox it is, or null.
  virtual void queue_made(Queue& /*queue*/, Process* /*owner*/) {}

 protected:
  ~Observer() = default;
};

}  // namespace csim
