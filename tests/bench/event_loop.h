#pragma once

// The yardstick: bare events on std::priority_queue with <random> variates, as a C++ programmer
// would write a simulation with no library.

#include <cstdint>
#include <queue>
#include <random>

struct Event {
  double time;
  std::uint64_t order;
  int kind;
  int subject;
  bool operator<(const Event& other) const {
    return time != other.time ? time > other.time : order > other.order;
  }
};

class Loop {
 public:
  double now = 0;

  std::uint64_t after(double delay, int kind, int subject = 0) {
    events_.push({now + delay, ++order_, kind, subject});
    return order_;
  }

  template <class Handler>
  void run(double end, Handler handle) {
    while (!events_.empty() && events_.top().time <= end) {
      const Event event = events_.top();
      events_.pop();
      now = event.time;
      handle(event);
    }
  }

  double exponential(double mean) { return mean * std::exponential_distribution<>()(random_); }
  double uniform(double low, double up) {
    return std::uniform_real_distribution<>(low, up)(random_);
  }
  int integer(int low, int up) { return std::uniform_int_distribution<>(low, up)(random_); }
  template <class Distribution>
  auto draw(Distribution& distribution) {
    return distribution(random_);
  }

 private:
  std::priority_queue<Event> events_;
  std::uint64_t order_ = 0;
  std::mt19937_64 random_{1};
};
