#pragma once

#include "csim/owned.h"
#include "csim/spans.h"
#include "csim/summary.h"

namespace csim {

// A value over time, 0 at first. Readings are weighted by time, and ignore a value that lasted no
// time. All rare work (recentring, batches, history) waits behind one comparison with the next
// checkpoint, so what is not switched on costs nothing. Reading never changes later results.
class Level {
 public:
  explicit Level(double now) : since_(now), checkpoint_(now), start_(now) {}

  // `now` must not decrease from call to call.
  void set(double now, double value) {
    if (now > checkpoint_) [[unlikely]] {
      pass_checkpoint(now);
    } else if (summary_.extremes().cover(value_) || now > since_) {
      // The first test is nearly always true, and spares the processor a guess at the second.
      summary_.add(value_, now - since_);
    }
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
  Course batches(double now) const { return brought_up_to(now, *courses_->batches); }
  Course history(double now) const { return brought_up_to(now, *courses_->history); }
  bool has_history() const { return courses_ && courses_->history; }

 private:
  // While these exist, summary_ has only the extremes since the last checkpoint.
  struct Courses {
    Summary at_checkpoint;
    Owned<Course> batches;
    Owned<Course> history;
  };

  void pass_checkpoint(double now);
  Courses& courses();
  void extend(Course& course, double now) const;
  Course brought_up_to(double now, Course course) const;

  double value_ = 0;
  double since_;
  double checkpoint_;
  Summary summary_;  // up to since_
  double start_;
  Owned<Courses> courses_;
};

}  // namespace csim
