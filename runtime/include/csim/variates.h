#pragma once

#include <cmath>
#include <initializer_list>
#include <limits>
#include <string_view>
#include <type_traits>
#include <vector>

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
  return stream.exponential(mean);
}

inline double normal(Stream& stream, double mean, double sd) {
  require(is_finite(mean) && is_size(sd), "Normal needs a finite mean and a finite sd of 0 or more",
          mean, sd);
  return mean + sd * stream.normal();
}

// From the lesser of two uniform values and their distance (Stein and Keblis, 2009).
inline double triangular(Stream& stream, double low, double mode, double up) {
  require(low <= mode && mode <= up && is_finite(up - low),
          "Triangular needs finite values with low <= mode <= up", low, mode, up);
  const double a = stream.unit();
  const double b = stream.unit();
  const double value = low + (up - low) * (a < b ? a : b) + (mode - low) * std::abs(a - b);
  return value < up ? value : up;
}

inline double erlang(Stream& stream, double mean, double steps) {
  require(mean >= 0 && is_positive(steps) && std::floor(steps) == steps,
          "Erlang needs a mean of 0 or more and a whole number of steps from 1", mean, steps);
  return mean / steps * stream.gamma(steps);
}

double log_normal(Stream& stream, double mean, double sd);
double weibull(Stream& stream, double shape, double scale);
double gamma(Stream& stream, double shape, double scale);
double beta(Stream& stream, double a, double b);
double pareto(Stream& stream, double shape, double minimum);

// The number of trials up to and including the first success.
long geometric(Stream& stream, double p);
long geometric_with_mean(Stream& stream, double mean);
long poisson(Stream& stream, double mean);
long binomial(Stream& stream, double trials, double p);

template <class Weight>
double checked_weight(Weight weight) {
  require(static_cast<double>(weight) >= 0, "Discrete needs weights of 0 or more", weight);
  return static_cast<double>(weight);
}

inline double point_below(Stream& stream, double total) {
  require(std::numeric_limits<double>::min() <= total && total <= kLargest,
          "Discrete needs weights with a finite sum above 0", total);
  return stream.unit() * total;
}

// The index of the first of the rising `sums` above `target`, or else of the last.
int first_above(const std::vector<double>& sums, double target);

// The weights may change between draws, but comparing them is far quicker than adding them up.
template <class Weight>
const std::vector<double>& running_sums(Memo& memo, const Weight* weights, std::size_t count) {
  const std::string_view bytes(reinterpret_cast<const char*>(weights), count * sizeof(Weight));
  const double type = std::is_integral_v<Weight> + 2 * std::is_signed_v<Weight>;
  if (memo.repeats(Memo::Owner::kWeights, type, sizeof(Weight)) > 0 && memo.weight_bytes == bytes) {
    return memo.sums;
  }
  memo.weight_bytes.clear();  // in case a weight is refused
  memo.sums.resize(count);
  double total = 0;
  for (std::size_t i = 0; i < count; ++i) memo.sums[i] = total += checked_weight(weights[i]);
  memo.weight_bytes = bytes;
  return memo.sums;
}

// An index into `weights`, which may be any range of numbers.
template <class Weights>
int discrete(Stream& stream, const Weights& weights) {
  constexpr std::size_t kLongList = 16;
  if constexpr (requires { std::data(weights); }) {
    if (std::size(weights) >= kLongList) {
      const auto& sums = running_sums(stream.memo(), std::data(weights), std::size(weights));
      return first_above(sums, point_below(stream, sums.back()));
    }
  }
  double total = 0;
#pragma GCC unroll 4
  for (const auto weight : weights) total += checked_weight(weight);
  const double target = point_below(stream, total);
  // Counting to the end is quicker than a mispredicted exit.
  int index = 0;
  double reached = 0;
#pragma GCC unroll 4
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
