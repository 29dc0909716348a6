#include "csim/level.h"

#include <algorithm>

namespace csim {

void Course::extend(double position, double mean, const Extremes& extremes) {
  advance(position, [&](Stretch& stretch, double length) {
    stretch.merge({length, mean * length, extremes});
  });
}

Summary Level::summary(double now) const {
  Summary whole = summary_;
  if (courses_) whole.extremes().merge(courses_->at_checkpoint.extremes());
  whole.add_heavy(value_, now - since_);
  return whole;
}

void Level::extend(Course& course, double now) const {
  const Summary& earlier = courses_->at_checkpoint;
  if (summary_.weight() > earlier.weight()) {
    course.extend(since_, summary_.mean_since(earlier), summary_.extremes());
  }
  course.extend(now, value_, {value_, value_});
}

Course Level::brought_up_to(double now, Course course) const {
  extend(course, now);
  return course;
}

void Level::pass_checkpoint(double now) {
  checkpoint_ = start_ + (now - start_) * kRecentreGrowth;
  Summary whole = summary(now);
  whole.recentre();
  if (courses_) {
    for (Course* course : {courses_->batches.get(), courses_->history.get()}) {
      if (course == nullptr) continue;
      extend(*course, now);
      checkpoint_ = std::min(checkpoint_, course->next_boundary());
    }
    courses_->at_checkpoint = whole;
    whole.extremes() = {};
  }
  summary_ = whole;
  since_ = now;
}

void Level::clear(double now) {
  pass_checkpoint(now);
  summary_ = {};
  start_ = checkpoint_ = now;
  if (!courses_) return;
  courses_->at_checkpoint = {};
  if (courses_->batches) keep_batches();
}

// Settles the past, so that a new course can begin at since_.
Level::Courses& Level::courses() {
  if (!courses_) courses_ = Owned(new Courses);
  pass_checkpoint(since_);
  checkpoint_ = since_;
  return *courses_;
}

void Level::keep_batches() {
  Courses& kept = courses();
  kept.batches = Owned(new Course(kBatchLimit, since_));
}

void Level::keep_history(std::size_t most_spans) {
  Courses& kept = courses();
  kept.history = Owned(new Course(most_spans, since_));
}

}  // namespace csim
