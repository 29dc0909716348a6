#include "csim/queues.h"

namespace csim {
namespace {

[[noreturn]] void fail_mixed() {
  fail("mixed-priorities", "a queue is given jobs with and without priorities at once");
}

}  // namespace

QueueStatistics::QueueStatistics(Simulation& simulation)
    : QueueListener(&kTypeTag<QueueStatistics>),
      Statistic(simulation.layer<Statistics>(), "Queue"),
      now_(simulation.now()),
      length_(now_) {
  show_level(length_);
}

QueueStatistics& QueueStatistics::keep_for(Queue& queue) {
  auto* const statistics = new QueueStatistics(queue.record_header().pool->simulation());
  queue.add_listener(statistics);
  return *statistics;
}

void QueueStatistics::entered(Queue& queue, Job& job) {
  since(job) = now_;
  length_.set(now_, queue.length());
}

void QueueStatistics::leaving(Queue& queue, Job& job) {
  waited_ += now_ - since(job);
  ++departures_;
  length_.set(now_, queue.length() - 1);
}

void QueueStatistics::clear(double now) {
  length_.clear(now);
  waited_ = departures_ = 0;
}

void QueueStatistics::report(Results& readings, double now) const {
  const Summary length = length_.summary(now);
  readings.set("length", length.mean());
  readings.set("max", length.maximum());
  readings.set("wait", ratio_or_no_data(waited_, departures_));
  readings.set("count", departures_);
}

PriorityIndex::Entry QueuePriorities::entry(Job* job) {
  return job == nullptr ? PriorityIndex::Entry() : PriorityIndex::Entry{job, priority(*job)};
}

void QueuePriorities::insert(Queue& queue, Job& job, Priority rank) {
  auto* order = queue.find_listener<QueuePriorities>();
  if (order == nullptr) queue.add_listener(order = new QueuePriorities);
  if (order->ranked_ != queue.length()) fail_mixed();
  Queue::check_unqueued(job);
  priority(job) = rank.value;
  ++order->ranked_;
  queue.insert_behind(static_cast<Job*>(order->index_.add(entry(&job), entry(queue.last_job()))),
                      job);
}

void QueuePriorities::entered(Queue& queue, Job& /*job*/) {
  if (ranked_ != 0 && ranked_ != queue.length()) fail_mixed();
}

void QueuePriorities::leaving(Queue& queue, Job& job) {
  if (ranked_ != queue.length()) return;
  --ranked_;
  index_.remove(entry(queue.job_before(job)), entry(&job), entry(queue.job_after(job)));
}

}  // namespace csim
