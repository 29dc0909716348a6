#include "csim/processors.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <random>

namespace {

using csim::Processor;
using csim::Simulation;

struct Work {
  double arrival;
  double amount;
};

struct Task : csim::Process {
  Task(Processor& its_processor, double its_work, double& its_end)
      : processor(its_processor), work(its_work), end(its_end) {}

  void step(Simulation& simulation) {
    if (resume_state() == 0) {
      Processor::assign(*this, &processor);
      return simulation.delay(*this, 1, work);
    }
    end = simulation.now();
    simulation.terminate(*this);
  }

  Processor& processor;
  double work;
  double& end;
};

std::vector<double> ends_of(const std::vector<Work>& load, double slice, int* steps = nullptr) {
  std::vector<double> ends(load.size());
  Simulation simulation;
  Processor& processor = slice > 0 ? Processor::make_taking_turns(simulation, slice)
                                   : Processor::make_shared(simulation);
  for (std::size_t i = 0; i < load.size(); ++i) {
    simulation.start_after(load[i].arrival, simulation.population<Task>(), processor,
                           load[i].amount, ends[i]);
  }
  while (steps != nullptr && simulation.step()) ++*steps;
  simulation.run();
  return ends;
}
constexpr double kShared = 0;

// Whole numbers, so that arrivals, ends and slices often tie.
std::vector<Work> random_load(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Work> load;
  for (double time = 0; load.size() < 200; time += static_cast<double>(random() % 13)) {
    load.push_back({time, 1 + static_cast<double>(random() % 11)});
  }
  return load;
}

// One slice at a time. Whoever arrives at its end goes ahead of the one whose slice it was.
std::vector<double> naive_round_robin(std::vector<Work> load, double slice) {
  std::vector<double> ends(load.size());
  std::deque<std::size_t> line;
  std::size_t next = 0;
  for (double now = 0; next < load.size() || !line.empty();) {
    if (line.empty()) {
      now = load[next].arrival;
      line.push_back(next++);
    }
    const std::size_t served = line.front();
    line.pop_front();
    const double turn = std::min(slice, load[served].amount);
    ends[served] = now += turn;
    while (next < load.size() && load[next].arrival <= now) line.push_back(next++);
    load[served].amount -= turn;
    if (load[served].amount > 0) line.push_back(served);
  }
  return ends;
}

// Counts down every member's work at every change.
std::vector<double> naive_sharing(std::vector<Work> load) {
  std::vector<double> ends(load.size());
  std::vector<std::size_t> present;
  std::size_t next = 0;
  for (double now = 0; next < load.size() || !present.empty();) {
    const auto sharers = static_cast<double>(present.size());
    const double to_arrival = next < load.size() ? load[next].arrival - now : csim::kNever;
    double span = to_arrival;
    for (const std::size_t i : present) span = std::min(span, load[i].amount * sharers);
    now += span;
    for (const std::size_t i : present) {
      load[i].amount -= span / sharers;
      ends[i] = now;
    }
    std::erase_if(present, [&](std::size_t i) { return load[i].amount < 1e-11; });
    if (span == to_arrival) present.push_back(next++);
  }
  return ends;
}

TEST_CASE("taking turns agrees with counting slices one by one") {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    for (const double slice : {1.0, 2.0, 2.5, csim::kNever}) {
      CHECK(ends_of(random_load(seed), slice) == naive_round_robin(random_load(seed), slice));
    }
  }
}

TEST_CASE("sharing agrees with counting down all work") {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    const std::vector<double> ends = ends_of(random_load(seed), kShared);
    const std::vector<double> expected = naive_sharing(random_load(seed));
    for (std::size_t i = 0; i < ends.size(); ++i) {
      REQUIRE(ends[i] == doctest::Approx(expected[i]).epsilon(1e-10));
    }
  }
}

TEST_CASE("a lone member takes no step for a slice") {
  int steps = 0;
  CHECK(ends_of({{0, 1000}}, 0.001, &steps)[0] == 1000);
  CHECK(steps == 2);
}

TEST_CASE("rounding earns no extra turn") {
  // The first needs ten turns, and the second has had nine by then.
  CHECK(ends_of({{0, 1}, {0, 5}}, 0.1)[0] == doctest::Approx(1.9));
}

TEST_CASE("sharing does not drift over a long busy period") {
  constexpr int kVisitors = 100'000;
  std::vector<Work> load{{0, kVisitors}};
  for (int i = 0; i < kVisitors; ++i) load.push_back({0.3 + i, 0.1});
  const std::vector<double> ends = ends_of(load, kShared);
  CHECK(ends.back() - load.back().arrival == doctest::Approx(0.2).epsilon(1e-9));
  CHECK(ends[0] == doctest::Approx(1.1 * kVisitors).epsilon(1e-11));
}

TEST_CASE("members may be killed in any order, and left at work when the simulation ends") {
  for (const bool shares : {false, true}) {
    double end = 0;
    double other_ends = 0;
    Simulation simulation;
    Processor& processor =
        shares ? Processor::make_shared(simulation) : Processor::make_taking_turns(simulation, 1);
    simulation.start<Task>(processor, 2, end);
    std::vector<csim::Ref<Task>> others(99);
    for (auto& other : others) other = simulation.start<Task>(processor, csim::kNever, other_ends);
    simulation.run_until(100);  // each has had 1
    for (std::size_t i = 0; i < 96; ++i) simulation.kill(*others[i * 7 % 96]);
    simulation.run_until(200);
    CHECK(end == (shares ? 104 : 101));
    CHECK(other_ends == 0);
  }
}

}  // namespace
