#pragma once

// What a queue can have beyond the core: statistics, and an order by priority.

#include "csim/priority_index.h"
#include "csim/simulation.h"
#include "csim/statistics.h"

namespace csim {

// Reports `length` (over time), `max`, `wait` (of the jobs that have left) and `count` (of those).
class QueueStatistics final : public QueueListener, public Statistic {
 public:
  // From now on, and until the queue ends. The queue must be empty.
  static QueueStatistics& keep_for(Queue& queue);

  void entered(Queue& queue, Job& job) override;
  void leaving(Queue& queue, Job& job) override;
  void clear(double now) override;
  void report(Results& readings, double now) const override;

 private:
  explicit QueueStatistics(Simulation& simulation);

  const double& now_;
  Level length_;
  double waited_ = 0;
  double departures_ = 0;
};

// Keeps a queue in order of priority, and keeps jobs without one out of it meanwhile.
class QueuePriorities final : public QueueListener {
 public:
  // Behind every job of higher or equal priority.
  static void insert(Queue& queue, Job& job, Priority rank);

  void entered(Queue& queue, Job& job) override;
  void leaving(Queue& queue, Job& job) override;

 private:
  QueuePriorities() : QueueListener(&kTypeTag<QueuePriorities>) {}

  static PriorityIndex::Entry entry(Job* job);

  PriorityIndex index_;
  int ranked_ = 0;  // jobs with a priority
};

}  // namespace csim
