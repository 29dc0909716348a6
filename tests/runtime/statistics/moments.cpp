#include <doctest/doctest.h>

#include <cmath>

#include "csim/measure.h"
#include "csim/stream.h"
#include "error_of.h"

using namespace csim;
using doctest::Approx;

namespace {

struct Moments {
  Simulation simulation;
  Measure sequence{simulation.layer<Statistics>(), Measure::Kind::kSequence};
  Measure level{simulation.layer<Statistics>(), Measure::Kind::kLevel};

  void add_from_to(int first, int last) {
    for (int value = first; value <= last; ++value) sequence.add(0, value);
  }
};

// Of the mean of `count` values that lie `step` apart.
double half_width_of_ramp(double t, double count, double step) {
  return t * step * std::sqrt((count + 1) / 12);
}

}  // namespace

TEST_CASE_FIXTURE(Moments, "few values get the plain t interval") {
  sequence.add(0, 1);
  CHECK(std::isnan(sequence.half_width(0, 0.95)));
  add_from_to(2, 10);
  CHECK(sequence.half_width(0, 0.95) == Approx(half_width_of_ramp(2.262157, 10, 1)));
  CHECK(sequence.half_width(0, 0.99) == Approx(half_width_of_ramp(3.249836, 10, 1)));
  CHECK(error_of([&] { sequence.half_width(0, 95); }).starts_with("statistic-argument"));
}

TEST_CASE_FIXTURE(Moments, "batches double, while BatchNumber counts thousands") {
  add_from_to(1, 41 * 128);
  CHECK(sequence.half_width(0, 0.95) == Approx(half_width_of_ramp(2.021075, 41, 128)));
  CHECK(sequence.batch_number == 5);
  CHECK(sequence.count() == 41 * 128);
}

TEST_CASE_FIXTURE(Moments, "a batch size that was set stays, even if it equals the default") {
  for (const int size : {1, 7, 1000}) {
    sequence.clear(0);
    sequence.batch_size = size;
    add_from_to(1, 121 * size + size / 2);
    CHECK(sequence.batch_number == 121);
    CHECK(sequence.half_width(0, 0.95) == Approx(half_width_of_ramp(1.979930, 121, size)));
  }
  sequence.clear(0);
  sequence.batch_size = 0;
  CHECK(error_of([&] { sequence.add(0, 1); }).starts_with("statistic-argument"));
}

TEST_CASE_FIXTURE(Moments, "a negative batch number discards batches") {
  sequence.batch_size = 10;
  sequence.batch_number = -2;
  add_from_to(1, 19);
  CHECK(sequence.batch_number == -1);
  CHECK(sequence.count() == 0);
  CHECK(std::isnan(sequence.summary(0).mean()));
  add_from_to(20, 50);
  CHECK(sequence.batch_number == 3);
  CHECK(sequence.count() == 30);
  CHECK(sequence.summary(0).minimum() == 21);
}

TEST_CASE_FIXTURE(Moments, "a level counts and discards batches of changes") {
  level.batch_size = 2;
  level.batch_number = -1;
  for (int t = 1; t <= 4; ++t) level.change(t, 10);
  CHECK(level.batch_number == 1);
  CHECK(level.summary(5).mean() == 30);
}

TEST_CASE_FIXTURE(Moments, "a level's batches are equal spans, up to the time of reading") {
  for (int span = 0; span < 41; ++span) level.add(span * 8, span);
  CHECK(level.half_width(41 * 8, 0.95) == Approx(half_width_of_ramp(2.021075, 41, 1)));
}

TEST_CASE_FIXTURE(Moments, "only a level accumulates, and only a histogram has quantiles") {
  CHECK(error_of([&] { sequence.change(0, 1); }).starts_with("not-a-level"));
  CHECK(error_of([&] { sequence.quantile(0, 0.5); }).starts_with("not-a-histogram"));
}

TEST_CASE("95% intervals cover the mean of correlated data") {
  // An autoregression around 5, whose neighbours have a correlation of 0.9.
  constexpr int kRuns = 1000;
  Stream stream("coverage");
  int sequences_covered = 0;
  int levels_covered = 0;
  for (int run = 0; run < kRuns; ++run) {
    Moments moments;
    double now = 0;
    double deviation = stream.normal() / std::sqrt(1 - 0.81);
    for (int i = 0; i < 10'000; ++i) {
      moments.sequence.add(now, 5 + deviation);
      moments.level.add(now, 5 + deviation);
      deviation = 0.9 * deviation + stream.normal();
      now += stream.exponential();
    }
    const auto covers = [&](const Measure& measure) {
      return std::abs(measure.summary(now).mean() - 5) < measure.half_width(now, 0.95) ? 1 : 0;
    };
    sequences_covered += covers(moments.sequence);
    levels_covered += covers(moments.level);
  }
  // The count has a standard deviation of 7.
  CHECK(std::abs(sequences_covered - 950) < 25);
  CHECK(std::abs(levels_covered - 950) < 25);
}
