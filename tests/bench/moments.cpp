// moments.csim by hand: Welford's method, and quantiles from the kept values.
#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>
#include <vector>

#include "measures.h"
#include "observations.h"

namespace {

struct Sequence : Welford {
  void add(double /*now*/, double value) { weigh(value, 1); }
  double result() const { return variance(); }
};

struct Function : Level {
  double result() const { return variance(); }
};

struct Histogram : Welford {
  std::array<long, 66> bins{};
  std::vector<double> values;

  void add(double /*now*/, double value) {
    weigh(value, 1);
    ++bins[static_cast<int>(std::clamp(value + 1, 0.0, 65.0))];
    values.push_back(value);
  }
  double result() { return quantile(values, 0.9); }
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
  if (name == "level") run<Function>();
  if (name == "histogram") run<Histogram>();
}
