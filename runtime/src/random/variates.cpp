#include "csim/variates.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>

#include "csim/error.h"

namespace csim::variates {
namespace {

// A generator in the shape that Boost.Random asks for.
struct Engine {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() { return generator.bits(); }

  Generator generator;
};

bool is_whole(double x) { return std::floor(x) == x; }

// For a shape of 1 or more (Marsaglia and Tsang, 2000).
double large_gamma(Generator& generator, double shape) {
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  for (;;) {
    const double z = generator.normal();
    const double root = 1 + c * z;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = generator.unit();
    if (u < 1 - 0.0331 * (z * z) * (z * z) || std::log(u) < z * z / 2 + d * (1 - v + std::log(v))) {
      return d * v;
    }
  }
}

// A gamma variate of scale 1, as factor * exp(exponent): for a small shape it may underflow.
struct SplitGamma {
  double factor;
  double exponent;
};

SplitGamma split_gamma(Generator& generator, double shape) {
  if (shape >= 1) return {large_gamma(generator, shape), 0};
  const double factor = large_gamma(generator, shape + 1);
  return {factor, -generator.exponential() / shape};
}

double times_exp(double factor, double exponent) {
  return exponent == 0 ? factor : factor * std::exp(exponent);
}

double standard_gamma(Stream& stream, double shape) {
  Generator spare = stream.branch();
  const auto [factor, exponent] = split_gamma(spare, shape);
  return times_exp(factor, exponent);
}

}  // namespace

void refuse(const char* rule, std::initializer_list<double> arguments) {
  fail("variate-argument", fmt::format("{}, but got {}", rule, fmt::join(arguments, ", ")));
}

double erlang(Stream& stream, double mean, double steps) {
  require(mean >= 0 && is_positive(steps) && is_whole(steps),
          "Erlang needs a mean of 0 or more and a whole number of steps from 1", mean, steps);
  return mean / steps * standard_gamma(stream, steps);
}

double log_normal(Stream& stream, double mean, double sd) {
  const double scv = (sd / mean) * (sd / mean);
  require(is_positive(mean) && sd >= 0 && is_finite(scv),
          "LogNormal needs a finite mean above 0 and a finite sd of 0 or more", mean, sd);
  const double variance = std::log1p(scv);
  return mean * std::exp(std::sqrt(variance) * stream.normal() - variance / 2);
}

double triangular(Stream& stream, double low, double mode, double up) {
  const double width = up - low;
  require(low <= mode && mode <= up && is_finite(width),
          "Triangular needs finite values with low <= mode <= up", low, mode, up);
  const double along = stream.unit() * width;
  // Both sides are computed, which is quicker than guessing the side.
  const std::array<double, 2> sides = {low + std::sqrt(along * (mode - low)),
                                       up - std::sqrt((width - along) * (up - mode))};
  return std::clamp(sides[along < mode - low ? 0 : 1], low, up);
}

double weibull(Stream& stream, double shape, double scale) {
  require(is_positive(shape) && is_positive(scale),
          "Weibull needs a finite shape and scale above 0", shape, scale);
  return scale * std::pow(stream.ready_exponential(), 1 / shape);
}

double gamma(Stream& stream, double shape, double scale) {
  require(is_positive(shape) && is_positive(scale), "Gamma needs a finite shape and scale above 0",
          shape, scale);
  return scale * standard_gamma(stream, shape);
}

double beta(Stream& stream, double a, double b) {
  require(is_positive(a) && is_positive(b), "Beta needs finite a and b above 0", a, b);
  Generator spare = stream.branch();
  const SplitGamma x = split_gamma(spare, a);
  const SplitGamma y = split_gamma(spare, b);
  return x.factor / (x.factor + times_exp(y.factor, y.exponent - x.exponent));
}

double pareto(Stream& stream, double shape, double minimum) {
  require(is_positive(shape) && is_positive(minimum),
          "Pareto needs a finite shape and minimum above 0", shape, minimum);
  return minimum * std::exp(stream.ready_exponential() / shape);
}

long geometric(Stream& stream, double p) {
  require(1 / kLargestCount <= p && p <= 1, "GeometricProb needs a probability from 1e-12 to 1", p);
  return 1 + static_cast<long>(stream.ready_exponential() / -std::log1p(-p));
}

long geometric_with_mean(Stream& stream, double mean) {
  require(1 <= mean && mean <= kLargestCount, "GeometricMean needs a mean from 1 to 1e12", mean);
  return geometric(stream, 1 / mean);
}

long poisson(Stream& stream, double mean) {
  require(0 <= mean && mean <= kLargestCount, "Poisson needs a mean from 0 to 1e12", mean);
  Engine spare{stream.branch()};
  return mean == 0 ? 0 : boost::random::poisson_distribution<long>(mean)(spare);
}

long binomial(Stream& stream, double trials, double p) {
  require(0 <= trials && trials <= kLargestCount && is_whole(trials) && is_probability(p),
          "Binomial needs a whole n from 0 to 1e12 and a probability from 0 to 1", trials, p);
  Engine spare{stream.branch()};
  return boost::random::binomial_distribution<long>(static_cast<long>(trials), p)(spare);
}

}  // namespace csim::variates
