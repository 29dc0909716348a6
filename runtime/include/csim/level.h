#pragma once

#include "csim/owned.h"
#include "csim/spans.h"
#include "csim/summary.h"

namespace csim {

// A value over time, 0 at first. Readings are weighted by time, and ignore a value that lasted no
// time. All rare work (recentring, batches, history) waits behind one comparison with the next
// checkpoint, so what is not switched on costs nothing. Neither reading nor a history changes later
// results, not even in their last bit.
class Level {
 public:
  explicit Level(double now) : since_(now), fast_until_(now), checkpoint_(now), start_(now) {}

  // `now` must not decrease from call to call.
  void set(double now, double value) {
    if (now > fast_until_) [[unlikely]] {
      return set_slowly(now, value);
    }
    settle(now);
    since_ = now;
    value_ = value;
  }
  void change(double now, double difference) { set(now, value_ + difference); }
  // Forgets the past, but keeps the value and the history.
  void clear(double now);

  double value() const { return value_; }
  // The time of the last set() or clear().
  double since() const { return since_; }
  Summary summary(double now) const;

  // Each of these begins to keep a course, from the last set() or clear() on.
  void keep_batches();
  void keep_history(std::size_t most_spans);
  // Each of these needs its keep_...() first.
  BatchMeans batches(double now) const;
  Course history(double now) const;
  bool has_history() const { return static_cast<bool>(history_); }

 private:
  struct Batches {
    Summary at_checkpoint;
    BatchMeans course;
  };

  void settle(double now) {
    // The first test is nearly always true, and spares the processor a guess at the second.
    if (summary_.covers(value_)) [[likely]] {
      summary_.add_covered(value_, now - since_);
    } else if (now > since_) {
      summary_.add(value_, now - since_);
    }
  }
  void set_slowly(double now, double value);
  void pass_checkpoint(double now);
  void set_checkpoint(double time);
  void extend_batches(BatchMeans& course, double now) const;

  double value_ = 0;
  double since_;
  double fast_until_;  // the checkpoint or, with a history, before all time
  Summary summary_;    // up to since_
  double checkpoint_;
  double start_;
  Owned<Batches> batches_;
  Owned<Course> history_;
};

}  // namespace csim
