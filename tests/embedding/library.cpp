#include <csim/library.h>

#include <doctest/doctest.h>
#include <malloc.h>
#include <pthread.h>

#include <cfenv>
#include <filesystem>
#include <fstream>
#include <future>
#include <iterator>
#include <string>
#include <vector>

#include "counter.h"
#include "dice.h"
#include "trail.h"

namespace {

csim::Error error_of(const std::string& fault) {
  try {
    dice::run({.Fault = fault});
  } catch (const csim::Error& error) {
    return error;
  }
  return {"none", ""};
}

bool mentions(const csim::Error& error, const char* text) {
  return std::string(error.what()).contains(text);
}

long open_descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

long mapped_images() {
  std::ifstream maps("/proc/self/maps");
  long count = 0;
  for (std::string line; std::getline(maps, line);) {
    if (line.contains("memfd:")) ++count;
  }
  return count;
}

}  // namespace

TEST_CASE("each call starts from fresh globals, statics and thread-locals") {
  for (int call = 0; call < 3; ++call) {
    const csim::Results results = counter::run();
    CHECK(results.at("ticks") == 6);  // at 0, 2, 4, 6, 8 and 10
    CHECK(results.at("calls") == 1);
    CHECK(results.at("left") == 99);
    CHECK(results.at("early") == 6);
    CHECK(results.at("Times.mean") == 5);
    CHECK(trail::run().at("trail") == 40);
    CHECK(trail::run().at("calls") == 1);
  }
}

TEST_CASE("parameters of every type are set before the globals are initialised") {
  const csim::Results results = counter::run(
      {.Gap = 1, .End = 3, .Weight = 7, .Large = -(1L << 40), .Negated = true, .Label = "a \"b\""},
      /*seed*/ 1, /*replication*/ 9);
  CHECK(results.at("ticks") == 4);
  CHECK(results.at("weight") == -14);
  CHECK(results.at("large") == -0x1p40);
  CHECK(results.at("a \"b\"") == 9);
}

TEST_CASE("literal defaults are in the header, and computed ones follow the other parameters") {
  const counter::Parameters defaults;
  CHECK(defaults.Gap == 2);
  CHECK(defaults.Large == 5'000'000'000);
  CHECK(defaults.Label == "tick");
  CHECK(!defaults.End);
  CHECK(counter::run({.Gap = 10}).at("Times.max") == 50);
}

TEST_CASE("the seed and the replication alone decide the numbers") {
  const double first = dice::run({}, 1, 1).at("sum");
  CHECK(dice::run({}, 2, 1).at("sum") != first);
  CHECK(dice::run({}, 1, 2).at("sum") != first);
  CHECK(dice::run({}, 1, 1).at("sum") == first);
  CHECK_THROWS_WITH(dice::run({}, 1, 0), doctest::Contains("[bad-replication]"));
}

TEST_CASE("threads may run two models at once") {
  constexpr int kThreads = 4;
  constexpr int kCalls = 50;
  const auto sums = [](int seed) {
    std::vector<double> values;
    for (int replication = 1; replication <= kCalls; ++replication) {
      values.push_back(dice::run({}, seed, replication).at("sum"));
      values.push_back(counter::run({.Weight = seed}).at("weight"));
      if (replication % 10 == 0) values.push_back(trail::run().at("trail"));
    }
    return values;
  };
  std::vector<std::future<std::vector<double>>> threads(kThreads);
  for (int seed = 0; seed < kThreads; ++seed) {
    threads[seed] = std::async(std::launch::async, sums, seed);
  }
  for (int seed = 0; seed < kThreads; ++seed) CHECK(threads[seed].get() == sums(seed));
}

TEST_CASE("a run-time error names its line, time, process and phase") {
  const csim::Error error = error_of("delay");
  CHECK(mentions(error, "dice.csim:14:"));
  CHECK(error.context() == "at time 2, in Clock#1, phase Tick");
}

TEST_CASE("an error in a global's initialiser is thrown like any other") {
  const csim::Error error = error_of("initialiser");
  CHECK(error.name() == "variate-argument");
  CHECK(mentions(error, "dice.csim:7:"));
}

TEST_CASE("a model that throws, exits or reports failure leaves the host running") {
  CHECK(mentions(error_of("throw"), "no such die"));
  CHECK(mentions(error_of("exit"), "exit status 3"));
  CHECK(error_of("status").name() == "main-failed");
}

TEST_CASE("a model leaves the calling thread as it was") {
  CHECK(mentions(error_of("handler"), "exit status 5"));
  CHECK(std::current_exception() == nullptr);
  dice::run({.Fault = "rounding"});
  CHECK(std::fegetround() == FE_TONEAREST);
}

TEST_CASE("a model has its full stack, however small the caller's is") {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, std::size_t{256} << 10U);
  const auto call = [](void* sum) -> void* {
    *static_cast<double*>(sum) = dice::run({.Fault = "stack"}).at("sum");
    return nullptr;
  };
  double sum = 0;
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &small, call, &sum) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&small);
  CHECK(sum == dice::run().at("sum"));
}

TEST_CASE("an image that cannot be loaded is an error") {
  CHECK_THROWS_WITH(csim::LibraryModel(nullptr, nullptr).run({}),
                    doctest::Contains("[cannot-load-model]"));
}

TEST_CASE("10,000 calls leak neither memory nor descriptors" * doctest::test_suite("long")) {
  const auto call = [](int count) {
    for (int i = 0; i < count; i += 5) {
      counter::run();
      dice::run();
      error_of("delay");
      error_of(i % 2 == 0 ? "initialiser" : "handler");
      trail::run();
    }
  };
  call(100);
  const long descriptors = open_descriptors();
  const long images = mapped_images();
  const std::size_t bytes = mallinfo2().uordblks;
  call(10'000);
  CHECK(open_descriptors() == descriptors);
  CHECK(mapped_images() == images);
  CHECK(mallinfo2().uordblks < bytes + 10'000);  // the least leak is 32 bytes in every tenth call
}
