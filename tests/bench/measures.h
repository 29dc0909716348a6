#pragma once

// What a plain C++ model needs to print the same results as Report().

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

struct Welford {
  double weight = 0, mean = 0, squares = 0, least = HUGE_VAL, greatest = -HUGE_VAL;

  void weigh(double value, double by) {
    const double offset = value - mean;
    weight += by;
    mean += offset * by / weight;
    squares += by * offset * (value - mean);
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  double variance() const { return squares / weight; }
  void print(const char* name) const {
    std::printf("%s: mean %g, sd %g, min %g, max %g, weight %g\n", name, mean,
                std::sqrt(variance()), least, greatest, weight);
  }
};

struct Level : Welford {
  double level = 0, since = 0;

  void add(double now, double value) {
    if (now > since) weigh(level, now - since);
    level = value;
    since = now;
  }
};

inline double quantile(std::vector<double>& values, double share) {
  const auto at = values.begin() + static_cast<long>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, at);
  return *at;
}

// The counters of a resource. Call advance() before changing them.
struct Servers {
  int capacity = 0, busy = 0, waiting = 0;
  double since = 0, busy_time = 0, offered_time = 0, waiting_time = 0, waited = 0;
  long grants = 0, abandoned = 0;

  bool has_room() const { return busy < capacity; }
  void advance(double now) {
    busy_time += (now - since) * busy;
    offered_time += (now - since) * std::max(busy, capacity);
    waiting_time += (now - since) * waiting;
    since = now;
  }
  void grant(double wait) {
    --waiting;
    ++busy;
    ++grants;
    waited += wait;
  }
  void print(const char* name) const {
    std::printf("%s: utilization %g, queue %g, wait %g, abandoned %ld, waiting %d\n", name,
                busy_time / offered_time, waiting_time / since,
                waited / static_cast<double>(grants), abandoned, waiting);
  }
};
