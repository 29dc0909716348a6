// Each variate against its exact distribution. Limits are such that a right generator fails a check
// about once in a million seeds.
#include <doctest/doctest.h>

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <functional>
#include <list>
#include <vector>

#include "csim/lang/variates.h"

namespace {

using namespace csim::lang;
using csim::Stream;
using Draw = std::function<double(Stream&)>;
using Distribution = std::function<double(double)>;  // P(X <= x)

constexpr int kDraws = 50'000;

// The number of draws up to x is binomial. This holds it to its mean from the far tails inward.
void check_fit(const Draw& draw, const Distribution& exact) {
  Stream stream("fit");
  std::vector<double> values(kDraws);
  for (double& value : values) value = draw(stream);
  std::ranges::sort(values);
  std::vector<int> ranks = {0, 5, 20, 100, 500};
  for (int rank = 1000; rank <= kDraws / 2; rank += 2000) ranks.push_back(rank);
  for (const int rank : ranks) {
    for (const double x : {values[rank], values[kDraws - 1 - rank]}) {
      const auto seen = static_cast<double>(std::ranges::upper_bound(values, x) - values.begin());
      const double p = exact(x);
      CAPTURE(x);
      CHECK(std::abs(seen - kDraws * p) <= 5.5 * std::sqrt(kDraws * p * (1 - p)) + 1);
    }
  }
}

double normal_below(double z) { return std::erfc(-z / std::sqrt(2)) / 2; }

// Pearson's statistic over cells half a layer wide, out to where 20 draws are expected.
void check_finely(const Draw& draw, const Distribution& exact, double low, double up) {
  constexpr int kMany = 5'000'000;
  constexpr int kCells = 500;
  Stream stream("fine");
  std::vector<double> seen(kCells + 2);
  const double width = (up - low) / kCells;
  for (int i = 0; i < kMany; ++i) {
    ++seen[static_cast<int>(std::clamp((draw(stream) - low) / width + 1, 0.0, kCells + 1.0))];
  }
  double pearson = 0;
  for (int cell = 0; cell < kCells + 2; ++cell) {
    const double below = cell == 0 ? 0 : exact(low + (cell - 1) * width);
    const double expected = kMany * ((cell > kCells ? 1 : exact(low + cell * width)) - below);
    if (expected > 0) pearson += (seen[cell] - expected) * (seen[cell] - expected) / expected;
  }
  CHECK(std::abs(pearson - kCells) < 5.5 * std::sqrt(2 * kCells));
}

}  // namespace

TEST_CASE("the ziggurats fit in every layer and beyond their bases") {
  check_finely([](Stream& at) { return NegExp(at, 1); }, [](double x) { return -std::expm1(-x); },
               0, 9);
  check_finely([](Stream& at) { return Normal(at, 0, 1); }, normal_below, -4.1, 4.1);
}

TEST_CASE("uniform values") {
  check_fit(Random, [](double x) { return x; });
  check_fit([](Stream& at) { return Equald(at, -2, 6); }, [](double x) { return (x + 2) / 8; });
  check_fit([](Stream& at) { return Equal(at, -3, 6); }, [](double x) { return (x + 4) / 10; });
  check_fit([](Stream& at) { return Is_True(at, 0.2); }, [](double x) { return x < 1 ? 0.8 : 1; });
}

TEST_CASE("whole numbers have no bias where the range is a large part of a word") {
  // Scaling without rejection would give half of the draws to multiples of 3.
  check_fit([](Stream& at) { return static_cast<double>(at.below(3ULL << 62) % 3); },
            [](double x) { return (x + 1) / 3; });
  check_fit([](Stream& at) { return static_cast<double>(Equal(at, LONG_MIN, LONG_MAX)); },
            [](double x) { return x / 0x1p64 + 0.5; });
}

TEST_CASE("exponential, normal and their transforms") {
  check_fit([](Stream& at) { return NegExp(at, 3); }, [](double x) { return -std::expm1(-x / 3); });
  check_fit([](Stream& at) { return Normal(at, 5, 2); },
            [](double x) { return normal_below((x - 5) / 2); });
  // exp(N(0, 1)) has mean sqrt(e) and variance (e - 1) e.
  const double e = std::exp(1);
  check_fit([e](Stream& at) { return LogNormal(at, std::sqrt(e), std::sqrt((e - 1) * e)); },
            [](double x) { return normal_below(std::log(x)); });
  for (const double shape : {0.3, 1.0, 4.0}) {
    check_fit([=](Stream& at) { return Weibull(at, shape, 2); },
              [=](double x) { return -std::expm1(-std::pow(x / 2, shape)); });
    check_fit([=](Stream& at) { return Pareto(at, shape, 2); },
              [=](double x) { return 1 - std::pow(2 / x, shape); });
  }
}

TEST_CASE("triangular, also with the mode at an end") {
  for (const double mode : {1.0, 2.0, 5.0}) {
    check_fit([=](Stream& at) { return Triangular(at, 1, mode, 5); },
              [=](double x) {
                return x < mode ? (x - 1) * (x - 1) / (4 * (mode - 1))
                                : 1 - (5 - x) * (5 - x) / (4 * (5 - mode));
              });
  }
}

TEST_CASE("the gamma method's shortcut keeps no value that its test would drop") {
  for (const double steps : {1, 2, 4}) {
    check_finely([=](Stream& at) { return Erlang(at, steps, steps); },
                 [=](double x) { return boost::math::gamma_p(steps, x); }, 0, 7 + 2 * steps);
  }
}

TEST_CASE("gamma, Erlang and beta") {
  for (const double shape : {0.05, 0.5, 1.0, 2.5, 1e6}) {
    check_fit([=](Stream& at) { return Gamma(at, shape, 3); },
              [=](double x) { return boost::math::gamma_p(shape, x / 3); });
  }
  for (const double steps : {1, 3, 6, 7, 2000}) {
    check_fit([=](Stream& at) { return Erlang(at, 6, steps); },
              [=](double x) { return boost::math::gamma_p(steps, x * steps / 6); });
  }
  for (const auto& shapes : {std::pair(0.5, 0.5), {2, 5}, {0.1, 3}, {1, 1}, {400, 900}}) {
    check_fit([=](Stream& at) { return Beta(at, shapes.first, shapes.second); },
              [=](double x) { return boost::math::ibeta(shapes.first, shapes.second, x); });
  }
  // Here both gamma variates underflow, and the limit is a coin with odds a : b.
  check_fit([](Stream& at) { return std::round(Beta(at, 1e-5, 3e-5)); },
            [](double x) { return x < 1 ? 0.75 : 1; });
}

TEST_CASE("geometric counts start at 1") {
  for (const double p : {1.0, 0.9, 0.25, 1e-12}) {
    const auto exact = [=](double x) { return -std::expm1(x * std::log1p(-p)); };
    check_fit([=](Stream& at) { return static_cast<double>(GeometricProb(at, p)); }, exact);
    check_fit([=](Stream& at) { return static_cast<double>(GeometricMean(at, 1 / p)); }, exact);
  }
}

TEST_CASE("Poisson, on both sides of each change of method") {
  for (const double mean : {0.01, 4.0, 0.9, 11.99, 12.0, 1000.0, 1e7}) {
    check_fit([=](Stream& at) { return static_cast<double>(Poisson(at, mean)); },
              [=](double x) { return boost::math::gamma_q(x + 1, mean); });
  }
  check_fit([](Stream& at) { return static_cast<double>(Poisson(at, 1e12)); },
            [](double x) { return normal_below((x - 1e12) / 1e6); });
}

TEST_CASE("binomial, on both sides of each change of method") {
  for (const auto& shape : {std::pair(1.0, 0.3),
                            {10, 0.5},
                            {20, 0.9},
                            {23, 0.5},
                            {24, 0.5},
                            {1000, 0.004},
                            {1000, 0.7},
                            {1e6, 0.3}}) {
    const double n = shape.first;
    const double p = shape.second;
    check_fit([=](Stream& at) { return static_cast<double>(Binomial(at, n, p)); },
              [=](double x) { return x == n ? 1 : boost::math::ibetac(x + 1, n - x, p); });
  }
  check_fit([](Stream& at) { return static_cast<double>(Binomial(at, 1e12, 0.5)); },
            [](double x) { return normal_below((x - 5e11) / 5e5); });
  check_fit([](Stream& at) { return static_cast<double>(Binomial(at, 1e12, 3e-12)); },
            [](double x) { return boost::math::gamma_q(x + 1, 3); });
}

TEST_CASE("choices") {
  const std::vector<double> below = {0, 0.1, 0.1, 0.7, 1, 1};
  check_fit([](Stream& at) { return Discrete(at, {0, 1, 0, 6, 3, 0}); },
            [&](double x) { return below.at(std::lround(x)); });
  check_fit([](Stream& at) { return Empirical(at, {4, 2.5, 4, 7}); },
            [](double x) { return x < 4 ? 0.25 : (x < 7 ? 0.75 : 1); });
}

TEST_CASE("a long list of weights may change between draws") {
  // A list has no table of sums, so it shows what the plain method draws.
  Stream with_table("weights");
  Stream plain("weights");
  std::vector<int> weights(37);
  for (int i = 0; i < 5000; ++i) {
    if (i % 10 == 0) weights[i * 7 % 37] = 1 + i % 3;
    if (i % 30 == 29) weights[i % 37] = 0;
    REQUIRE(Discrete(with_table, weights) ==
            Discrete(plain, std::list(weights.begin(), weights.end())));
  }
}
