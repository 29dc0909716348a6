#pragma once

#include "csim/lang/core.h"
#include "csim/queues.h"

namespace csim::lang {

// A template only so that it may be used above the model's QueueData.
template <class Q = csim_Queue>
QueueType NewQueue(OptionalName name = {}) {
  const QueueType queue = simulation.new_queue<Q>();
  QueueStatistics::keep_for(queue_at(queue)).name_once(name);
  return queue;
}
// The classic form, whose argument has no effect.
template <class Q = csim_Queue>
QueueType NewQueue(int /*unused*/, OptionalName name = {}) {
  return NewQueue<Q>(name);
}

inline void name_once(const QueueType& queue, OptionalName name) {
  if (!queue.alive()) return;
  auto* const statistics = queue_at(queue).find_listener<QueueStatistics>();
  if (statistics != nullptr) statistics->name_once(name);
}

inline void Insert(const JobType& job, const QueueType& queue, Priority priority) {
  QueuePriorities::insert(queue_at(queue), job_at(job), priority);
}

}  // namespace csim::lang
