#pragma once

// What a queue can have beyond the core: statistics, and an order by priority.

#include "csim/priority_index.h"
#include "csim/simulation.h"
#include "csim/statistics.h"

namespace csim {

class FarJobs;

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
  QueueStatistics(Simulation& simulation, const Queue& queue);

  void change_length(int from, int to);

  const Queue& queue_;
  const double& now_;
  double since_;  // the last change of length
  double area_ = 0;
  int longest_ = 0;  // of the lengths that have lasted some time
  double start_;
  Level shown_;  // follows the length only if a chart needs it
  double waited_ = 0;
  double departures_ = 0;
};

// Keeps a queue in order of priority, and keeps jobs without one out of it meanwhile. Of many
// different priorities, it hides all but the highest among its FarJobs, until someone looks there.
class QueuePriorities final : public QueueListener {
 public:
  // Behind every job of higher or equal priority.
  static void insert(Queue& queue, Job& job, Priority rank);

  ~QueuePriorities() override;
  void entered(Queue& queue, Job& job) override;
  void leaving(Queue& queue, Job& job) override;
  void reveal(Queue& queue) override;

 private:
  QueuePriorities();

  static constexpr auto kRank = [](Link& link) { return priority(job_of(link)); };

  static void hide(Job& job);
  void hide_back(Queue& queue);
  void bring_forward(Queue& queue);

  PriorityIndex index_;
  int ranked_ = 0;  // jobs with a priority
  bool may_hide_ = true;
  Owned<FarJobs> far_;  // null while there are none
};

}  // namespace csim
