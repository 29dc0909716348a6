#include "csim/level.h"

#include <algorithm>

namespace csim {

Summary Level::summary(double now) const {
  Summary whole = summary_;
  whole.add_heavy(value_, now - since_);
  return whole;
}

void Level::extend_batches(BatchMeans& course, double now) const {
  const Summary& earlier = batches_->at_checkpoint;
  if (summary_.weight() > earlier.weight()) course.extend(since_, summary_.mean_since(earlier));
  course.extend(now, value_);
}

BatchMeans Level::batches(double now) const {
  BatchMeans course = batches_->course;
  extend_batches(course, now);
  return course;
}

Course Level::history(double now) const {
  Course course = *history_;
  course.extend(now, value_);
  return course;
}

void Level::set_slowly(double now, double value) {
  if (history_) history_->extend(now, value_);
  now > checkpoint_ ? pass_checkpoint(now) : settle(now);
  since_ = now;
  value_ = value;
}

void Level::set_checkpoint(double time) {
  checkpoint_ = time;
  fast_until_ = history_ ? -std::numeric_limits<double>::infinity() : time;
}

void Level::pass_checkpoint(double now) {
  double next = start_ + (now - start_) * kRecentreGrowth;
  Summary whole = summary(now);
  whole.recentre();
  if (batches_) {
    extend_batches(batches_->course, now);
    next = std::min(next, batches_->course.next_boundary());
    batches_->at_checkpoint = whole;
  }
  summary_ = whole;
  set_checkpoint(next);
}

void Level::clear(double now) {
  if (history_) history_->extend(now, value_);
  summary_ = {};
  start_ = since_ = now;
  set_checkpoint(now);
  if (batches_) keep_batches();
}

void Level::keep_batches() {
  batches_ = Owned(new Batches{summary_, BatchMeans(since_)});
  set_checkpoint(since_);
}

void Level::keep_history(std::size_t most_spans) {
  history_ = Owned(new Course(most_spans, since_));
  set_checkpoint(checkpoint_);
}

}  // namespace csim
