// Holds the event list against a plain sorted list.
#include "csim/event_list.h"

#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace {

using csim::Event;
using csim::kNever;
using Random = std::mt19937_64;

constexpr double kNoHorizon = std::numeric_limits<double>::max();

double exponential(Random& random) { return std::exponential_distribution<>()(random); }

// A multimap keeps equal times in the order of their insertion.
class Pair {
 public:
  explicit Pair(std::size_t size) : events_(size), places_(size, sorted_.end()) {}

  bool is_scheduled(std::size_t index) const { return places_[index] != sorted_.end(); }

  void schedule(std::size_t index, double delay) {
    const double time = list_.now() + delay;
    if (time == list_.now()) list_.move_clock(time);
    index % 2 == 0 ? list_.insert(events_[index], time)
                   : list_.insert_timeout(events_[index], time);
    places_[index] = sorted_.emplace(time, index);
  }
  void cancel(std::size_t index) {
    list_.remove(events_[index]);
    if (is_scheduled(index)) sorted_.erase(std::exchange(places_[index], sorted_.end()));
  }
  // Returns whether both agree, and sets `taken` if there was an event.
  bool take(double horizon, std::size_t& taken) {
    list_.set_horizon(horizon);
    const Event* const event = list_.take();
    if (first_time() > horizon) {
      if (horizon < kNoHorizon) list_.move_clock(horizon);
      return event == nullptr && list_.first_time() == first_time();
    }
    const auto [time, index] = *sorted_.begin();
    sorted_.erase(std::exchange(places_[index], sorted_.end()));
    taken = index;
    return event == &events_[index] && list_.now() == time &&
           (list_.may_be_tied() || first_time() > time);
  }
  double now() const { return list_.now(); }

 private:
  double first_time() const {
    if (sorted_.empty()) return kNever;
    return sorted_.begin()->first;
  }

  csim::EventList list_;
  std::vector<Event> events_;
  std::multimap<double, std::size_t> sorted_;
  std::vector<std::multimap<double, std::size_t>::iterator> places_;
};

// `progress` runs from 0 to 1.
using Delays = std::function<double(Random&, double progress)>;

// The population grows to `size` and collapses, `waves` times. Returns the step at which the two
// disagree.
long first_disagreement(std::size_t size, const Delays& delays, std::uint64_t seed, long steps,
                        int waves = 2) {
  Random random(seed);
  Pair pair(size);
  for (long step = 0; step < steps; ++step) {
    const double progress = static_cast<double>(step) / static_cast<double>(steps);
    const bool collapsing = std::fmod(waves * progress, 1) > 0.7;
    const std::size_t chosen = random() % size;
    if (random() % 8 == 0) pair.cancel(chosen);
    if (!pair.is_scheduled(chosen) && (!collapsing || chosen < 2)) {
      pair.schedule(chosen, delays(random, progress));
    }
    const double horizon = random() % 16 == 0 ? pair.now() + exponential(random) / 64 : kNoHorizon;
    std::size_t taken = size;
    if (!pair.take(horizon, taken)) return step;
    if (taken < size && !collapsing) pair.schedule(taken, delays(random, progress));
  }
  return -1;
}

const std::map<std::string, Delays> kDelays = {
    {"exponential", [](Random& random, double) { return exponential(random); }},
    {"all equal", [](Random&, double) { return 1.0; }},
    {"all zero", [](Random&, double) { return 0.0; }},
    {"small integers", [](Random& random, double) { return static_cast<double>(random() % 5); }},
    {"some long and equal",
     [](Random& random, double) { return random() % 8 == 0 ? 30 : exponential(random); }},
    {"heavy tail", [](Random& random, double) { return std::exp(3 * exponential(random)); }},
    {"two scales",
     [](Random& random, double) { return exponential(random) * (random() % 100 == 0 ? 1e6 : 1); }},
    {"clusters",
     [](Random& random, double) {
       return static_cast<double>(random() % 2) + exponential(random) / 1e9;
     }},
    {"jumping scale",
     [](Random& random, double progress) {
       return exponential(random) * std::pow(1e5, static_cast<int>(progress * 9) % 3 - 1);
     }},
    {"every magnitude",
     [](Random& random, double progress) {
       return exponential(random) * std::pow(10, std::floor(progress * 60) * 10 - 305);
     }},
    {"some endless",
     [](Random& random, double) { return random() % 10 == 0 ? kNever : exponential(random); }},
};

}  // namespace

TEST_CASE("the event list agrees with a sorted list") {
  std::uint64_t seed = 0;
  for (const auto& delays : kDelays) {
    for (const std::size_t size : {2, 5, 9, 15, 18, 30, 100, 3000}) {
      CAPTURE(delays.first);
      CAPTURE(size);
      const long steps = 30'000 + 12 * static_cast<long>(size);
      CHECK(first_disagreement(size, delays.second, ++seed, steps) == -1);
    }
  }
}

TEST_CASE("the event list agrees with a sorted list while it keeps changing its form") {
  for (const auto& delays : kDelays) {
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
      CAPTURE(delays.first);
      CAPTURE(seed);
      CHECK(first_disagreement(16 + seed, delays.second, seed, 1200, 10) == -1);
    }
  }
}

TEST_CASE("the event list grows again after cancellations have left a few") {
  constexpr std::size_t kSize = 20;
  for (std::size_t left = 1; left < kSize; ++left) {
    CAPTURE(left);
    Pair pair(kSize);
    std::size_t taken = 0;
    for (std::size_t index = 0; index < kSize; ++index) pair.schedule(index, 1);
    for (std::size_t index = left; index < kSize; ++index) pair.cancel(index);
    CHECK(pair.take(kNoHorizon, taken));
    for (std::size_t index = left; index < kSize; ++index) pair.schedule(index, 1);
    for (std::size_t step = 0; step < kSize; ++step) CHECK(pair.take(kNoHorizon, taken));
  }
}

TEST_CASE("the event list agrees with a sorted list beyond the cache") {
  for (const char* name : {"exponential", "jumping scale"}) {
    CAPTURE(name);
    CHECK(first_disagreement(60'000, kDelays.at(name), 1, 750'000) == -1);
  }
}
