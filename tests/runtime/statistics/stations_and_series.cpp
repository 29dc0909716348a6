#include <doctest/doctest.h>

#include <cmath>

#include "csim/series.h"
#include "csim/station.h"
#include "error_of.h"

using namespace csim;

namespace {

struct Listing {
  Simulation simulation;
  Statistics& statistics = simulation.layer<Statistics>();
};

std::vector<double> line_of(const Series& series, std::size_t line = 0) {
  std::vector<double> values;
  for (const Series::Point& point : series.points()) values.push_back(point.values[line]);
  return values;
}

}  // namespace

TEST_CASE_FIXTURE(Listing, "a station's readings") {
  Station station(statistics);
  CHECK(std::isnan(station.utilization(0)));
  station.enter(1, 3);
  station.leave(3, 2, 2);
  station.leave(6, 1, 5);
  station.enter(9, 1);
  CHECK(station.population(10).mean() == 1);
  CHECK(station.mean_sojourn() == 3);
  CHECK(station.throughput(10) == 0.3);
  CHECK(station.utilization(10) == 0.6);
  CHECK(station.service_rate(10) == 0.5);
  station.clear(10);
  CHECK(station.utilization(12) == 1);
  CHECK(std::isnan(station.mean_sojourn()));
  CHECK(error_of([&] { station.leave(12, 2, 1); }).starts_with("station-underflow"));
  CHECK(error_of([&] { station.leave(12, 1, -1); }).starts_with("statistic-argument"));
  CHECK(error_of([&] { station.enter(12, -1); }).starts_with("statistic-argument"));
}

TEST_CASE_FIXTURE(Listing, "a series keeps its latest points") {
  Series values(statistics, {}, 3, Series::Mode::kValues);
  Series means(statistics, {}, 3, Series::Mode::kSequenceMean);
  Series levels(statistics, {}, 3, Series::Mode::kLevelMean);
  for (int t = 1; t <= 5; ++t) {
    for (Series* series : {&values, &means, &levels}) series->add(t, 2 * t);
  }
  CHECK(line_of(values) == std::vector<double>{6, 8, 10});
  CHECK(line_of(means) == std::vector<double>{4, 5, 6});
  CHECK(line_of(levels) == std::vector<double>{2, 3, 4});
  CHECK(values.points().front().position == 3);
}

TEST_CASE_FIXTURE(Listing, "an index below 1 finishes a point of several lines") {
  Series series(statistics, {}, 10, Series::Mode::kValues, 2);
  series.set(0, 1, 5);
  series.set(0, 2, 6);
  series.set(0, 0, 0);
  series.set(1, 2, 7);
  series.set(1, -1, 0);
  CHECK(line_of(series, 1) == std::vector<double>{6, 7});
  CHECK(std::isnan(line_of(series, 0)[1]));
  CHECK(error_of([&] { series.set(1, 3, 0); }).starts_with("statistic-argument"));
}

TEST_CASE_FIXTURE(Listing, "a series as a table of counts") {
  Series series(statistics, {}, 4, Series::Mode::kCounts);
  for (const double value : {0.5, 2.0, 2.9, 4.0, -1.0}) series.add(0, value);
  series.set(0, 4, 9);
  CHECK(line_of(series) == std::vector<double>{1, 0, 2, 9});
  CHECK(error_of([&] { series.set(0, 5, 0); }).starts_with("statistic-argument"));
}

TEST_CASE_FIXTURE(Listing, "a series has limits") {
  const auto making = [&](long length, long lines) {
    return error_of(
        [&] { statistics.make<Series>(ChartStyle(), length, Series::Mode::kValues, lines); });
  };
  CHECK(making(kMostSeriesPoints, kMostSeriesLines) == "no error");
  CHECK(making(kMostSeriesPoints + 1, 1).starts_with("statistic-argument"));
  CHECK(making(1, kMostSeriesLines + 1).starts_with("statistic-argument"));
  CHECK(statistics.listed().size() == 1);
}
