#include "csim/queues.h"

#include <algorithm>

#include "queues/far_jobs.h"

namespace csim {
namespace {

// A list with more different priorities than this gives half as many jobs to the FarJobs.
constexpr std::size_t kMostNearPriorities = 64;

[[noreturn]] void fail_mixed() {
  fail("mixed-priorities", "a queue is given jobs with and without priorities at once");
}

}  // namespace

QueueStatistics::QueueStatistics(Simulation& simulation, const Queue& queue)
    : QueueListener(&kTypeTag<QueueStatistics>),
      Statistic(simulation.layer<Statistics>(), "Queue"),
      queue_(queue),
      now_(simulation.now()),
      since_(now_),
      start_(now_),
      shown_(now_) {
  show_level(shown_);
}

QueueStatistics& QueueStatistics::keep_for(Queue& queue) {
  auto* const statistics = new QueueStatistics(queue.record_header().pool->simulation(), queue);
  queue.add_listener(statistics);
  return *statistics;
}

inline void QueueStatistics::change_length(int from, int to) {
  const double lasted = now_ - std::exchange(since_, now_);
  area_ += lasted * from;
  if (from > longest_ && lasted > 0) longest_ = from;
  if (shown_.has_history()) [[unlikely]] {
    shown_.set(now_, to);
  }
}

void QueueStatistics::entered(Queue& queue, Job& job) {
  since(job) = now_;
  change_length(queue.length() - 1, queue.length());
}

void QueueStatistics::leaving(Queue& queue, Job& job) {
  waited_ += now_ - since(job);
  ++departures_;
  change_length(queue.length(), queue.length() - 1);
}

void QueueStatistics::clear(double now) {
  shown_.clear(now);
  start_ = since_ = now;
  area_ = waited_ = departures_ = 0;
  longest_ = 0;
}

void QueueStatistics::report(Results& readings, double now) const {
  const int longest = now > since_ ? std::max(longest_, queue_.length()) : longest_;
  readings.set("length", ratio_or_no_data(area_ + (now - since_) * queue_.length(), now - start_));
  readings.set("max", now > start_ ? longest : kNoData);
  readings.set("wait", ratio_or_no_data(waited_, departures_));
  readings.set("count", departures_);
}

QueuePriorities::QueuePriorities() : QueueListener(&kTypeTag<QueuePriorities>) {}
QueuePriorities::~QueuePriorities() = default;

void QueuePriorities::insert(Queue& queue, Job& job, Priority rank) {
  auto* order = queue.find_listener<QueuePriorities>();
  if (order == nullptr) queue.add_listener(order = new QueuePriorities);
  if (order->ranked_ != queue.length()) fail_mixed();
  Queue::check_unqueued(job);
  priority(job) = rank.value;
  ++order->ranked_;
  if (order->far_ && order->far_->covers(rank.value)) {
    queue.push_back(job);
    hide(job);
    return order->far_->add({rank.value, &job});
  }
  Link* const earlier = order->index_.add(links_of(queue), link_of(job), kRank);
  queue.insert_behind(earlier == nullptr ? nullptr : &job_of(*earlier), job);
  if (order->index_.size() > kMostNearPriorities && order->may_hide_) order->hide_back(queue);
}

void QueuePriorities::entered(Queue& queue, Job& job) {
  if (ranked_ == 0 || ranked_ == queue.length()) return;
  // The job stays, so that the queue is left as one without priorities.
  link_of(job).unlink();
  reveal(queue);
  links_of(queue).push_back(link_of(job));
  index_.clear();
  ranked_ = 0;
  fail_mixed();
}

void QueuePriorities::leaving(Queue& queue, Job& job) {
  if (ranked_ == 0) return;
  Link& link = link_of(job);
  if (link.next_link == nullptr) reveal(queue);
  if (far_ && link.next_link == link.previous_link) bring_forward(queue);
  index_.remove(links_of(queue), link, kRank);
  if (--ranked_ == 0) may_hide_ = true;
}

// Whoever has looked once may look again, and each time would have all sorted anew.
void QueuePriorities::reveal(Queue& queue) {
  may_hide_ = false;
  while (far_) bring_forward(queue);
}

void QueuePriorities::hide(Job& job) {
  link_of(job).unlink();
  link_of(job).next_link = nullptr;
}

void QueuePriorities::hide_back(Queue& queue) {
  FarJobs::Entries back(kMostNearPriorities / 2);
  for (std::size_t i = back.size(); i-- > 0;) {
    Job& job = job_of(links_of(queue).back());
    index_.remove(links_of(queue), link_of(job), kRank);
    hide(job);
    back[i] = {priority(job), &job};
  }
  if (!far_) far_ = Owned(new FarJobs);
  far_->add_ahead(std::move(back));
  set_hides(queue, true);
}

void QueuePriorities::bring_forward(Queue& queue) {
  const FarJobs::Entries nearest = far_->take_nearest();
  for (const FarJobs::Entry& entry : nearest) __builtin_prefetch(entry.job, 1);
  const List<Link>& links = links_of(queue);
  for (const FarJobs::Entry& entry : nearest) {
    // There is an earlier one, since the list is never without its first job.
    Link& link = link_of(*entry.job);
    link.link_after(*index_.add(links, link, kRank));
  }
  if (!far_->empty()) return;
  far_ = {};
  set_hides(queue, false);
}

}  // namespace csim
