#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "csim/lang/variates.h"

using namespace csim;
using namespace csim::lang;

TEST_CASE("the generator is xoshiro256++") {
  // Worked from the definition: rotl(1 + 4, 23) + 1, and then the state is {7, 0, 2^18 + 2, 6 *
  // 2^45}.
  Generator generator({1, 2, 3, 4});
  CHECK(generator.bits() == 5 * (1ULL << 23) + 1);
  CHECK(generator.bits() == 7 * (1ULL << 23) + 6 * (1ULL << 4) + 7);
}

TEST_CASE("every layer of a ziggurat has the same area and ends on the density") {
  const auto check = [](const Ziggurat& ziggurat, double (*density)(double)) {
    const double area = ziggurat.layers[0].step * ziggurat.heights[1];
    for (std::size_t i = 1; i < Ziggurat::kLayers; ++i) {
      const double step = ziggurat.layers[i].step;
      CHECK(std::abs(step * (ziggurat.heights[i + 1] - ziggurat.heights[i]) / area - 1) < 1e-10);
      CHECK(std::abs(density(step * 0x1p53) / ziggurat.heights[i] - 1) < 1e-14);
    }
  };
  check(from_bits::kExponentialZiggurat, [](double x) { return std::exp(-x); });
  check(from_bits::kNormalZiggurat, [](double x) { return std::exp(-x * x / 2); });
}

TEST_CASE("no two streams are alike") {
  std::set<std::uint64_t> seen;
  for (std::uint64_t i = 0; i < 10'000; ++i) {
    Stream stream("Server#" + std::to_string(i % 10), {i / 10 % 10, i / 100 % 10, i / 1000});
    for (int draw = 0; draw < 4; ++draw) seen.insert(stream.bits());
  }
  CHECK(seen.size() == 40'000);
}

TEST_CASE("the first draws of neighbouring replications are uncorrelated") {
  constexpr int kRuns = 100'000;
  double products = 0;
  double previous = 0;
  for (std::uint64_t replication = 1; replication <= kRuns; ++replication) {
    const double centred = Stream("Door#0", {1, replication}).exponential() - 1;
    products += centred * std::exchange(previous, centred);
  }
  CHECK(std::abs(products) < 5 * std::sqrt(kRuns));
}

TEST_CASE("reseeding forgets the value drawn ahead") {
  Stream used("a");
  NegExp(used, 1);
  used.reseed({5, 6, 7});
  Stream fresh("a", {5, 6, 7});
  CHECK(NegExp(used, 1) == NegExp(fresh, 1));
}

TEST_CASE("a draw does not depend on the arguments of earlier draws") {
  const std::vector<std::function<double(Stream&, double)>> variates = {
      [](Stream& at, double x) { return NegExp(at, x); },
      [](Stream& at, double x) { return Normal(at, 1, x); },
      [](Stream& at, double x) { return LogNormal(at, 1, x); },
      [](Stream& at, double x) { return Is_True(at, x / 100); },
      [](Stream& at, double x) { return Equal(at, 0L, static_cast<long>(x * 7e16)) % 1000; },
      [](Stream& at, double x) { return Erlang(at, 1, x + 1); },
      [](Stream& at, double x) { return Gamma(at, x + 0.1, 1); },
      [](Stream& at, double x) { return Beta(at, x + 0.1, 2); },
      [](Stream& at, double x) { return Triangular(at, 0, 0, x); },
      [](Stream& at, double x) { return GeometricMean(at, x + 1); },
      [](Stream& at, double x) { return Poisson(at, x); },
      [](Stream& at, double x) { return Binomial(at, 100, x / 100); },
  };
  for (const auto& variate : variates) {
    Stream steady("place");
    Stream varied("place");
    for (int i = 0; i < 1000; ++i) {
      const double usual = i < 500 ? 7 : 70;  // small counts that repeat come from a table
      variate(steady, usual);
      variate(varied, i % 101);
      REQUIRE(variate(steady, usual) == variate(varied, usual));
    }
  }
}
