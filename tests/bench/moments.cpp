// moments.csim by hand: Welford's method, and quantiles from the kept values.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string_view>
#include <vector>

#include "observations.h"

namespace {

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
  double result() const { return squares / weight; }
};

struct Sequence : Welford {
  void add(double /*now*/, double value) { weigh(value, 1); }
};

struct Level : Welford {
  double level = 0, since = 0;

  void add(double now, double value) {
    if (now > since) weigh(level, now - since);
    level = value;
    since = now;
  }
};

struct Histogram : Welford {
  std::array<long, 66> bins{};
  std::vector<double> values;

  void add(double /*now*/, double value) {
    weigh(value, 1);
    ++bins[static_cast<int>(std::clamp(value + 1, 0.0, 65.0))];
    values.push_back(value);
  }
  double result() {
    const auto at = values.begin() + static_cast<long>(0.9 * weight);
    std::ranges::nth_element(values, at);
    return *at;
  }
};

template <class Statistic>
void run() {
  std::vector<Statistic> measured(kStatistics);
  for (int now = 0; now <= kSteps; ++now) {
    for (int i = 0; i < kValuesPerStep; ++i) {
      const Observation seen = observation(now, i);
      measured[seen.statistic].add(now, seen.value);
    }
  }
  double sum = 0;
  for (Statistic& each : measured) sum += each.result();
  std::printf("result %.6f\n", sum / kStatistics);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "";
  if (name == "sequence") run<Sequence>();
  if (name == "level") run<Level>();
  if (name == "histogram") run<Histogram>();
}
