#include "csim/variates.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>

#include "csim/error.h"

namespace csim::variates {
namespace {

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
  Generator spare{SplitMix(stream.bits())};
  const auto [factor, exponent] = split_gamma(spare, shape);
  return times_exp(factor, exponent);
}

// Below this mean, walking up the probabilities is quicker than a rejection method.
constexpr double kSmallMean = 12;

// Inverts a count's distribution, given by P(0) and by the ratio of P(k + 1) to P(k).
template <class AtZero, class Ratio>
long small_count(Stream& stream, double mean, AtZero at_zero, Ratio ratio) {
  double left = stream.unit();
  if (left < 1 - mean) return 0;  // P(0) is at least this
  double count = 0;
  for (double probability = at_zero(); left >= probability; ++count) {
    left -= probability;
    probability *= ratio(count);
    if (probability == 0) break;  // rounding has left something beyond the last count
  }
  return static_cast<long>(count);
}

// For p up to 1/2.
long rare_successes(Stream& stream, double trials, double p) {
  if (trials * p < kSmallMean) {
    const double odds = p / (1 - p);
    return small_count(
        stream, trials * p, [=] { return std::exp(trials * std::log1p(-p)); },
        [=](double count) { return odds * (trials - count) / (count + 1); });
  }
  SplitMix spare(stream.bits());
  return boost::random::binomial_distribution<long>(static_cast<long>(trials), p)(spare);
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
  Generator spare{SplitMix(stream.bits())};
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
  if (mean < kSmallMean) {
    return small_count(
        stream, mean, [=] { return std::exp(-mean); },
        [=](double count) { return mean / (count + 1); });
  }
  SplitMix spare(stream.bits());
  return boost::random::poisson_distribution<long>(mean)(spare);
}

long binomial(Stream& stream, double trials, double p) {
  require(0 <= trials && trials <= kLargestCount && is_whole(trials) && is_probability(p),
          "Binomial needs a whole n from 0 to 1e12 and a probability from 0 to 1", trials, p);
  return p <= 0.5 ? rare_successes(stream, trials, p)
                  : static_cast<long>(trials) - rare_successes(stream, trials, 1 - p);
}

int index_among(Stream& stream, const std::vector<double>& sums) {
  const double target = point_below(stream, sums.back());
  // A binary search with no branch to mispredict.
  std::size_t first = 0;
  for (std::size_t length = sums.size(); length > 1; length -= length / 2) {
    first += sums[first + length / 2 - 1] <= target ? length / 2 : 0;
  }
  return static_cast<int>(first);
}

}  // namespace csim::variates
