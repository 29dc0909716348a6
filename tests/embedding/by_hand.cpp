#include <csim/simulation.h>
#include <csim/variates.h>
#include <doctest/doctest.h>

#include <cstdint>
#include <future>

namespace {

struct Walker : csim::Process {
  static constexpr const char* kNoun = "Walker";

  explicit Walker(std::uint64_t seed) : stream("walk", {.seed = seed}) {}
  void step(csim::Simulation& simulation) {
    last_step = simulation.now();
    simulation.delay(*this, 0, csim::variates::exponential(stream, 1));
  }

  csim::Stream stream;
  double last_step = 0;
};

constexpr int kEnd = 10'000;

double walk_alone(std::uint64_t seed) {
  csim::Simulation simulation;
  const auto walker = simulation.start<Walker>(seed);
  simulation.run_until(kEnd);
  return walker->last_step;
}

}  // namespace

TEST_CASE("simulations side by side do not disturb each other") {
  csim::Simulation first;
  csim::Simulation second;
  const auto one = first.start<Walker>(1);
  const auto two = second.start<Walker>(2);
  for (int time = 1; time <= kEnd; ++time) {
    first.run_until(time);
    while (second.next_time() <= time) second.step();
  }
  CHECK(one->last_step == walk_alone(1));
  CHECK(two->last_step == walk_alone(2));
  CHECK(one->last_step != two->last_step);
}

TEST_CASE("simulations on different threads do not disturb each other") {
  auto one = std::async(std::launch::async, walk_alone, 1);
  auto two = std::async(std::launch::async, walk_alone, 2);
  CHECK(one.get() == walk_alone(1));
  CHECK(two.get() == walk_alone(2));
}
