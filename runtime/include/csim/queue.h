#pragma once

#include "csim/list.h"
#include "csim/record.h"

namespace csim {

class Queue;

// What flows through a model. Derive from it to add fields.
class Job : public Pooled {
 public:
  static constexpr const char* kNoun = "job";

  Job() {}  // NOLINT(modernize-use-equals-default): the rest is written when it is queued

  // Its queue, the process in whose mailbox it lies, or null.
  Pooled* current_holder() const { return holder_; }

 private:
  friend class Mailbox;
  friend class Queue;
  friend class QueueListener;

  static Job* of(Link* link) { return reinterpret_cast<Job*>(link); }

  Link link_;  // first, so that a list's link is its job
  Pooled* holder_ = nullptr;
  double queued_since_;
  double queued_priority_;
};

// Lets a layer follow one queue. A queue without listeners pays one branch.
class QueueListener {
 public:
  explicit QueueListener(const void* type_tag) : type_tag_(type_tag) {}
  QueueListener(const QueueListener&) = delete;
  QueueListener& operator=(const QueueListener&) = delete;
  virtual ~QueueListener() = default;

  // Both see the queue with the job in it.
  virtual void entered(Queue& queue, Job& job) = 0;
  virtual void leaving(Queue& queue, Job& job) = 0;
  // Puts back all that it has hidden.
  virtual void reveal(Queue& /*queue*/) {}

 protected:
  // Room in a job for what a listener notes while the job is in its queue.
  static double& since(Job& job) { return job.queued_since_; }
  static double& priority(Job& job) { return job.queued_priority_; }
  // A listener may hide jobs other than the first, by unlinking them. They stay in the queue.
  static Link& link_of(Job& job) { return job.link_; }
  static Job& job_of(Link& link) { return reinterpret_cast<Job&>(link); }
  static List<Link>& links_of(Queue& queue);
  static void set_hides(Queue& queue, bool hides);

 private:
  friend class Queue;

  const void* type_tag_;
  QueueListener* next_ = nullptr;
};

// An ordered list of jobs. Derive from it to add fields.
class Queue : public Pooled {
 public:
  static constexpr const char* kNoun = "queue";

  // Visits the jobs in order as Ref<J>. The loop's body may remove or move the current one.
  template <class J>
  class Iterator;

  Queue() : length_(0) {}
  ~Queue();

  int length() const { return length_; }
  Job* first_job() const { return Job::of(jobs_.first()); }
  Job* last_job() { return Job::of(all_jobs().last()); }
  Job* job_after(const Job& job) { return Job::of(all_jobs().after(job.link_)); }
  Job* job_before(const Job& job) { return Job::of(all_jobs().before(job.link_)); }

  static void check_unqueued(const Job& job) {
    if (job.holder_ != nullptr) [[unlikely]] {
      fail_queued_twice(job);
    }
  }

  void push_back(Job& job) {
    admit(job);
    jobs_.push_back(job.link_);
    announce(job);
  }
  void push_front(Job& job) { insert_behind(nullptr, job); }
  // Null stands for the front.
  void insert_behind(Job* earlier, Job& job) {
    admit(job);
    earlier == nullptr ? jobs_.push_front(job.link_) : job.link_.link_after(earlier->link_);
    announce(job);
  }
  // The queue must not be empty.
  Job& pop_front() { return take_out(*Job::of(&jobs_.front())); }
  void remove(Job& job) {
    if (job.holder_ != this) [[unlikely]] {
      fail_absent(job);
    }
    take_out(job);
  }

  // An inbox ends only with its process.
  void mark_as_inbox(bool is_inbox) { is_inbox_ = is_inbox; }
  bool is_inbox() const { return is_inbox_; }

  // The queue owns its listeners.
  void add_listener(QueueListener* listener) {
    listener->next_ = std::exchange(listeners_, listener);
  }
  template <class L>
  L* find_listener() const {
    QueueListener* listener = listeners_;
    while (listener != nullptr && listener->type_tag_ != &kTypeTag<L>) listener = listener->next_;
    return static_cast<L*>(listener);
  }

  // A model reads the length as a plain int that it cannot write.
  union {
    const int Number;
    int length_;
  };

 private:
  friend class QueueListener;

  const List<Link>& all_jobs() {
    if (has_hidden_jobs_) [[unlikely]] {
      reveal();
    }
    return jobs_;
  }
  void reveal();
  void admit(Job& job) {
    check_unqueued(job);
    job.holder_ = this;
    ++length_;
  }
  void announce(Job& job) {
    for (auto* listener = listeners_; listener != nullptr; listener = listener->next_) {
      listener->entered(*this, job);
    }
  }
  Job& take_out(Job& job) {
    for (auto* listener = listeners_; listener != nullptr; listener = listener->next_) {
      listener->leaving(*this, job);
    }
    job.link_.unlink();
    job.holder_ = nullptr;
    --length_;
    return job;
  }

  [[noreturn, gnu::cold]] static void fail_queued_twice(const Job& job);
  [[noreturn, gnu::cold]] static void fail_absent(const Job& job);

  bool is_inbox_ = false;
  bool has_hidden_jobs_ = false;
  List<Link> jobs_;
  QueueListener* listeners_ = nullptr;
};

inline List<Link>& QueueListener::links_of(Queue& queue) { return queue.jobs_; }
inline void QueueListener::set_hides(Queue& queue, bool hides) { queue.has_hidden_jobs_ = hides; }

template <class J>
class Queue::Iterator {
 public:
  using iterator_category = std::forward_iterator_tag;
  using value_type = Ref<J>;
  using difference_type = std::ptrdiff_t;
  using reference = const Ref<J>;  // const, so that `auto&` can bind to it

  Iterator() = default;
  explicit Iterator(Queue& queue) : queue_(queue) { move_to(queue.first_job()); }

  reference operator*() const { return Ref<J>::trusted(&*current_); }
  Iterator& operator++() {
    Queue& queue = *queue_;
    const bool knows_next = !next_ || is_in(queue, next_);
    if (is_in(queue, current_) && (keeps_a_neighbour(queue) || !knows_next)) {
      move_to(queue.job_after(*current_));
    } else if (knows_next) {
      move_to(next_ ? &*next_ : nullptr);
    } else {
      fail("queue-changed",
           "a loop over a queue has removed both the current job and the one behind it");
    }
    return *this;
  }
  Iterator operator++(int) {
    const Iterator before = *this;
    ++*this;
    return before;
  }
  bool operator==(const Iterator& other) const { return current_ == other.current_; }

 private:
  static bool is_in(const Queue& queue, const Ref<Job>& job) {
    return job.alive() && job->current_holder() == &queue;
  }
  // If it does not, the current job has been taken out and put back elsewhere.
  bool keeps_a_neighbour(Queue& queue) const {
    return Ref<Job>::trusted(queue.job_after(*current_)) == next_ ||
           Ref<Job>::trusted(queue.job_before(*current_)) == previous_;
  }
  void move_to(Job* job) {
    current_ = Ref<Job>::trusted(job);
    if (job == nullptr) return;
    previous_ = Ref<Job>::trusted(queue_->job_before(*job));
    next_ = Ref<Job>::trusted(queue_->job_after(*job));
  }

  Ref<Queue> queue_;
  Ref<Job> previous_;
  Ref<Job> current_;
  Ref<Job> next_;
};

// The jobs sent to a process, for as long as nobody needs them as a queue.
class Mailbox {
 public:
  bool empty() const { return jobs_.empty(); }
  void add(Job& job, Pooled& owner) {
    Queue::check_unqueued(job);
    job.holder_ = &owner;
    jobs_.push_back(job.link_);
  }
  Job& take() {
    Job& job = *Job::of(&jobs_.pop_front());
    job.holder_ = nullptr;
    return job;
  }

 private:
  List<Link> jobs_;
};

// Ends a job that is in no queue.
inline void dispose_job(Job& job) {
  if (job.current_holder() != nullptr) [[unlikely]] {
    fail("job-in-queue", "a job that is still in a queue is disposed of; Remove or Seize it first");
  }
  job.record_header().pool->destroy(job);
}

// Ends an empty queue.
void dispose_queue(Queue& queue);

}  // namespace csim
