#include <doctest/doctest.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "csim/lang/variates.h"

using namespace csim;
using namespace csim::lang;

TEST_CASE("the generator multiplies and carries") {
  // It stands for the congruential generator that divides by 2^64, modulo a * 2^128 - 1. Its state
  // is that number's three digits.
  using boost::multiprecision::cpp_int;
  const cpp_int modulus = (cpp_int(Generator::kMultiplier) << 128) - 1;
  const cpp_int inverse = cpp_int(Generator::kMultiplier) << 64;
  cpp_int state = 1 + (cpp_int(2) << 64) + (cpp_int(3) << 128);
  Generator generator(1, 2, 3);
  for (int draw = 0; draw < 1000; ++draw) {
    state = state * inverse % modulus;
    REQUIRE(generator.bits() == static_cast<std::uint64_t>(state & UINT64_MAX));
  }
}

TEST_CASE("every layer of a ziggurat has the same area and ends on the density") {
  const auto check = [](const Ziggurat& ziggurat, double (*density)(double)) {
    const double area = ziggurat.steps[0] * ziggurat.heights[1];
    for (std::size_t i = 1; i < Ziggurat::kLayers; ++i) {
      const double step = ziggurat.steps[i];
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

TEST_CASE("reseeding forgets the values drawn ahead") {
  Stream used("a");
  NegExp(used, 1);
  Erlang(used, 1, 2);
  used.reseed({5, 6, 7});
  Stream fresh("a", {5, 6, 7});
  CHECK(NegExp(used, 1) == NegExp(fresh, 1));
  CHECK(Erlang(used, 1, 2) == Erlang(fresh, 1, 2));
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
