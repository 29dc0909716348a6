#pragma once

#include <initializer_list>
#include <limits>

#include "csim/stream.h"

// Random variates. Each takes from its stream an amount that does not depend on its arguments.
// Checks are inline, where constants fold them away. Logarithms and powers are not: a compiler
// rounds them differently from the C library, and results would depend on the optimisation level.
namespace csim::variates {

inline constexpr double kLargest = std::numeric_limits<double>::max();
// The limit on a count's mean: up to here, the rejection tests keep their precision.
inline constexpr double kLargestCount = 1e12;

// Fails with "variate-argument": `rule`, followed by the offending `arguments`.
[[noreturn, gnu::cold]] void refuse(const char* rule, std::initializer_list<double> arguments);

template <class... Numbers>
void require(bool holds, const char* rule, Numbers... arguments) {
  if (!holds) [[unlikely]] {
    refuse(rule, {static_cast<double>(arguments)...});
  }
}

inline bool is_finite(double x) { return -kLargest <= x && x <= kLargest; }
inline bool is_positive(double x) { return 0 < x && x <= kLargest; }
inline bool is_size(double x) { return 0 <= x && x <= kLargest; }
inline bool is_probability(double x) { return 0 <= x && x <= 1; }

inline bool bernoulli(Stream& stream, double p) {
  require(is_probability(p), "Is_True needs a probability from 0 to 1", p);
  return stream.unit() < p;
}

// Both ends are included.
inline long uniform_whole(Stream& stream, long low, long up) {
  require(low <= up, "a uniform whole number needs low <= up", low, up);
  const auto start = static_cast<std::uint64_t>(low);
  return static_cast<long>(start + stream.below(static_cast<std::uint64_t>(up) - start + 1));
}

inline double uniform(Stream& stream, double low, double up) {
  require(is_size(up - low), "a uniform value needs finite ends with low <= up", low, up);
  const double value = low + stream.unit() * (up - low);
  return value < up ? value : low;  // rounding may reach the open end
}

inline double exponential(Stream& stream, double mean) {
  require(mean >= 0, "NegExp needs a mean of 0 or more", mean);
  return mean * stream.ready_exponential();
}

inline double normal(Stream& stream, double mean, double sd) {
  require(is_finite(mean) && is_size(sd), "Normal needs a finite mean and a finite sd of 0 or more",
          mean, sd);
  return mean + sd * stream.normal();
}

double erlang(Stream& stream, double mean, double steps);
double log_normal(Stream& stream, double mean, double sd);
double triangular(Stream& stream, double low, double mode, double up);
double weibull(Stream& stream, double shape, double scale);
double gamma(Stream& stream, double shape, double scale);
double beta(Stream& stream, double a, double b);
double pareto(Stream& stream, double shape, double minimum);

// The number of trials up to and including the first success.
long geometric(Stream& stream, double p);
long geometric_with_mean(Stream& stream, double mean);
long poisson(Stream& stream, double mean);
long binomial(Stream& stream, double trials, double p);

// An index into `weights`, which may be any range of numbers.
template <class Weights>
int discrete(Stream& stream, const Weights& weights) {
  double total = 0;
  for (const auto weight : weights) {
    require(static_cast<double>(weight) >= 0, "Discrete needs weights of 0 or more", weight);
    total += static_cast<double>(weight);
  }
  require(std::numeric_limits<double>::min() <= total && total <= kLargest,
          "Discrete needs weights with a finite sum above 0", total);
  const double target = stream.unit() * total;
  // Counting to the end is quicker than a mispredicted exit.
  int index = 0;
  double reached = 0;
  for (const auto weight : weights) {
    reached += static_cast<double>(weight);
    index += reached <= target ? 1 : 0;
  }
  return index;
}

// One of `values`, which may be any range with random access.
template <class Values>
auto empirical(Stream& stream, const Values& values) {
  require(std::size(values) > 0, "Empirical needs at least one value", 0);
  return std::begin(values)[static_cast<std::ptrdiff_t>(stream.below(std::size(values)))];
}

}  // namespace csim::variates
