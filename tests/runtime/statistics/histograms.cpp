#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <vector>

#include "csim/measure.h"
#include "csim/stream.h"
#include "error_of.h"

using namespace csim;
using doctest::Approx;

namespace {

struct Histograms {
  Simulation simulation;
  Measure sequence{simulation.layer<Statistics>(), Measure::Kind::kSequence, true};
  Measure level{simulation.layer<Statistics>(), Measure::Kind::kLevel, true};

  void add(std::initializer_list<double> values) {
    for (const double value : values) sequence.add(0, value);
  }
};

std::vector<double> weights_of(const BinTable& table) {
  return table.rows | std::views::transform(&BinTable::Row::weight) |
         std::ranges::to<std::vector>();
}

// Data of every sign, scale and order, by stream and position.
const std::vector<std::function<double(Stream&, int)>>& awkward_data() {
  static const std::vector<std::function<double(Stream&, int)>> data = {
      [](Stream& at, int) { return at.exponential(); },
      [](Stream& at, int) { return at.normal() * 1e-200; },
      [](Stream& at, int) { return 1e9 + at.unit(); },
      [](Stream& at, int) { return std::max(0.0, at.normal()); },
      [](Stream& at, int) { return -std::exp(at.normal() * 100); },
      [](Stream&, int i) { return std::pow(1.01, i); },
      [](Stream&, int i) { return -i * 0.37; },
  };
  return data;
}

}  // namespace

TEST_CASE("quantiles and found ranges agree with the sorted values") {
  constexpr int kCount = 10'000;
  for (const auto& datum : awkward_data()) {
    Histograms both;
    Stream stream("awkward");
    std::vector<double> values;
    for (int i = 0; i < kCount; ++i) both.sequence.add(0, values.emplace_back(datum(stream, i)));
    std::ranges::sort(values);
    for (const int rank : {1, 10, 700, 5000, 9000, 9990, 10'000}) {
      const double exact = values[rank - 1];
      CHECK(std::abs(both.sequence.quantile(0, rank / 1e4) - exact) <= std::abs(exact) / 256);
    }
    const BinTable table = both.sequence.bin_table(0);
    CHECK(table.rows.size() > kDefaultBins / 2);
    for (const BinTable::Row& row : table.rows) {
      REQUIRE(row.weight == std::ranges::lower_bound(values, row.to) -
                                std::ranges::lower_bound(values, row.from));
    }
    CHECK(table.rows.front().weight + table.rows.back().weight == 0);
  }
}

TEST_CASE_FIXTURE(Histograms, "small whole numbers have exact quantiles, and bins of width 1") {
  CHECK(std::isnan(sequence.quantile(0, 0.5)));
  CHECK(sequence.bin_table(0).rows.empty());
  add({3, 1, 3, 4});
  CHECK(sequence.quantile(0, 0) == 1);
  CHECK(sequence.quantile(0, 0.25) == 1);
  CHECK(sequence.quantile(0, 0.26) == 3);
  CHECK(sequence.quantile(0, 1) == 4);
  CHECK(weights_of(sequence.bin_table(0)) == std::vector<double>{0, 1, 0, 2, 1, 0});
  CHECK(sequence.bin_table(0).rows[1].from == 1);
}

TEST_CASE_FIXTURE(Histograms, "a value on an edge goes to the bin above") {
  sequence.bin_width = 0.1;
  sequence.bin_count = 4;
  add({-1e-300, -0.0, 0.1, 0.3, 0.39, 0.4, 1e300, HUGE_VAL});
  CHECK(weights_of(sequence.bin_table(0)) == std::vector<double>{1, 1, 1, 0, 2, 3});
  CHECK(sequence.bin_table(0).rows[4].distribution == 5.0 / 8);
}

TEST_CASE_FIXTURE(Histograms, "a found range leaves infinities outside") {
  add({HUGE_VAL, 0.3, -HUGE_VAL});
  CHECK(weights_of(sequence.bin_table(0)) == std::vector<double>{1, 1, 1});
}

TEST_CASE_FIXTURE(Histograms, "a level's histogram weighs by time, up to the time of reading") {
  level.add(1, 99);
  level.add(1, 2);
  level.change(4, -1);
  CHECK(weights_of(level.bin_table(10)) == std::vector<double>{0, 1, 6, 3, 0});
  CHECK(level.quantile(10, 0.7) == 1);
  CHECK(level.quantile(10, 0.71) == 2);
  level.clear(10);
  CHECK(weights_of(level.bin_table(12)) == std::vector<double>{0, 2, 0});
}

TEST_CASE_FIXTURE(Histograms, "a bin's interval comes from its share in each batch") {
  // 32 batches of two values: half of them have all in the first bin, and half have none.
  for (int i = 0; i < 16; ++i) add({0, 0, 1, 2});
  const BinTable table = sequence.bin_table(0);
  const double t = 2.039513;
  CHECK(table.rows[1].share_half_width == Approx(t * 0.5 / std::sqrt(31)));
  CHECK(table.rows[2].distribution_half_width == Approx(t * 0.25 / std::sqrt(31)));
  CHECK(table.rows[3].distribution_half_width == 0);
}

TEST_CASE_FIXTURE(Histograms, "bad settings and values are errors") {
  const auto first_value = [&](double width, long count) {
    sequence.clear(0);
    sequence.bin_width = width;
    sequence.bin_count = count;
    return error_of([&] { add({1}); });
  };
  CHECK(first_value(-1, 10).starts_with("statistic-argument"));
  CHECK(first_value(1, 0).starts_with("statistic-argument"));
  CHECK(first_value(1, kMostBins + 1).starts_with("statistic-argument"));
  CHECK(first_value(1, kMostBins) == "no error");
  CHECK(error_of([&] { add({NAN}); }).starts_with("statistic-argument"));
  CHECK(error_of([&] { sequence.quantile(0, 95); }).starts_with("statistic-argument"));
  sequence.bin_width = 2;
  CHECK(error_of([&] { sequence.bin_table(0); }).starts_with("bins-changed"));
}
