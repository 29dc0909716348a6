#include <doctest/doctest.h>

#include <cmath>

#include "csim/level.h"
#include "csim/stream.h"
#include "statistics/student.h"

using namespace csim;
using doctest::Approx;

TEST_CASE("a tally has no data at first, and again after clear") {
  Tally tally;
  for (int round = 0; round < 2; ++round) {
    const Summary& all = tally.summary();
    for (const double reading : {all.mean(), all.variance(), all.minimum(), all.maximum()}) {
      CHECK(std::isnan(reading));
    }
    CHECK(all.sum() == 0);
    tally.add(5);
    CHECK(std::isnan(all.sample_variance()));
    tally.clear();
  }
}

TEST_CASE("a large offset costs no precision, and sums of whole numbers are exact") {
  constexpr double kCount = 100'000;
  for (const double offset : {0.0, -7.0, 1e9, 1e15}) {
    Tally tally;
    for (int i = 1; i <= kCount; ++i) tally.add(offset + i);
    CHECK(tally.summary().sample_variance() == Approx(kCount * (kCount + 1) / 12).epsilon(1e-13));
    CHECK(tally.summary().sum() == kCount * offset + kCount * (kCount + 1) / 2);
    CHECK(tally.summary().minimum() == offset + 1);
  }
}

TEST_CASE("equal values have their own mean and no variance") {
  Tally tally;
  for (int i = 0; i < 1000; ++i) {
    tally.add(0.1);
    REQUIRE(tally.summary().mean() == 0.1);
    REQUIRE(tally.summary().variance() == 0);
  }
}

TEST_CASE("a NaN spoils every reading for good") {
  Tally tally;
  for (const double value : {1.0, double{NAN}, 3.0}) tally.add(value);
  CHECK(std::isnan(tally.summary().mean()));
  CHECK(std::isnan(tally.summary().variance()));
  CHECK(std::isnan(tally.summary().minimum()));
}

TEST_CASE("a level is weighted by time, and ignores what lasted no time") {
  Level level(10);
  CHECK(std::isnan(level.summary(10).mean()));
  level.set(10, 2);
  level.set(13, INFINITY);
  level.set(13, -50);
  level.set(13, 6);
  const Summary all = level.summary(14);
  CHECK(all.mean() == 3);
  CHECK(all.mean_square() == 12);
  CHECK(all.minimum() == 2);
  CHECK(all.maximum() == 6);
  level.clear(14);
  CHECK(level.summary(15).minimum() == 6);
}

TEST_CASE("a level far from zero keeps its variance") {
  Level level(0);
  for (int i = 0; i < 1000; ++i) level.set(i * 0.1, 1e12 + i % 2);
  CHECK(level.summary(100).variance() == Approx(0.25).epsilon(1e-12));
}

TEST_CASE("a history is bounded, keeps peaks and areas, and outlasts clear") {
  Level level(0);
  level.keep_history(100);
  for (int t = 0; t < 100'000; ++t) {
    if (t == 50'000) level.clear(t);
    level.set(t, t == 31'416 ? 1001 : t % 2);
  }
  const Course history = level.history(100'000);
  CHECK(history.width() == 1024);
  REQUIRE(history.finished().size() == 97);
  for (std::size_t i = 0; i < 97; ++i) {
    const Stretch& stretch = history.finished()[i];
    CHECK(stretch.extremes.least == 0);
    CHECK(stretch.extremes.greatest == (i == 30 ? 1001 : 1));
    CHECK(stretch.area == Approx(i == 30 ? 1513 : 512));
  }
  CHECK(level.summary(100'000).maximum() == 1);
}

TEST_CASE("a history changes no bit of a level's readings") {
  Stream stream("history");
  Level plain(0);
  Level charted(0);
  charted.keep_history(100);
  double now = 0;
  for (int i = 0; i < 10'000; ++i) {
    now += stream.unit();
    const double value = stream.unit();
    plain.set(now, value);
    charted.set(now, value);
  }
  CHECK(charted.summary(now).mean() == plain.summary(now).mean());
  CHECK(charted.summary(now).variance() == plain.summary(now).variance());
}

TEST_CASE("a level agrees with the plain sums over jumps of scale") {
  Stream stream("level");
  Level level(0);
  level.keep_batches();
  double now = 0;
  long double area = 0;
  for (int i = 0; i < 20'000; ++i) {
    const double lasted = stream.below(3) == 0 ? 0 : stream.unit() * std::pow(10, i / 2000 - 5);
    area += level.value() * (now + lasted - now);
    now += lasted;
    level.set(now, stream.normal() + 3);
  }
  CHECK(level.summary(now).sum() == Approx(static_cast<double>(area)).epsilon(1e-12));
  const BatchMeans batches = level.batches(now);
  Area whole = batches.open();
  for (const Area& batch : batches.finished()) whole.merge(batch);
  CHECK(whole.value == Approx(static_cast<double>(area)).epsilon(1e-12));
  CHECK(batches.finished().size() / 32 == 1);
}

TEST_CASE("Student's t has its tabulated quantiles") {
  CHECK(student_t_quantile(0.975, 1) == Approx(12.706).epsilon(1e-4));
  CHECK(student_t_quantile(0.975, 9) == Approx(2.262).epsilon(1e-4));
  CHECK(student_t_quantile(0.995, 30) == Approx(2.750).epsilon(1e-4));
}
