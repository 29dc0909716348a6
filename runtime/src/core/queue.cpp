#include "csim/queue.h"

namespace csim {

Queue::~Queue() {
  while (listeners_ != nullptr) delete std::exchange(listeners_, listeners_->next_);
}

void Queue::reveal() {
  for (auto* listener = listeners_; listener != nullptr; listener = listener->next_) {
    listener->reveal(*this);
  }
}

void Queue::fail_queued_twice(const Job& job) {
  fail("job-in-two-queues",
       job.record_header().name() +
           " is put into a queue while it is in one; Remove or Seize it first");
}

void Queue::fail_absent(const Job& job) {
  fail("job-not-in-queue",
       job.record_header().name() + " is removed from a queue that it is not in");
}

void dispose_queue(Queue& queue) {
  if (queue.is_inbox()) {
    fail("dispose-inbox", "an EnterQueue is disposed of; it ends with its process");
  }
  if (queue.length() > 0) {
    fail("queue-not-empty", "a queue is disposed of while it holds " +
                                std::to_string(queue.length()) +
                                (queue.length() == 1 ? " job" : " jobs"));
  }
  queue.record_header().pool->destroy(queue);
}

}  // namespace csim
