#include "csim/variates.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "csim/error.h"

namespace csim::variates {
namespace {

// For a shape of 1 or more (Marsaglia and Tsang, 2000).
double large_gamma(SplitMix& spare, double shape) {
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  for (;;) {
    const double z = from_bits::normal(spare());
    const double root = 1 + c * z;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = from_bits::unit(spare());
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

SplitGamma split_gamma(SplitMix& spare, double shape) {
  if (shape >= 1) return {large_gamma(spare, shape), 0};
  const double factor = large_gamma(spare, shape + 1);
  return {factor, -from_bits::exponential(spare()) / shape};
}

double times_exp(double factor, double exponent) {
  return exponent == 0 ? factor : factor * std::exp(exponent);
}

double standard_gamma(Stream& stream, double shape) {
  SplitMix spare(stream.bits());
  const auto [factor, exponent] = split_gamma(spare, shape);
  return times_exp(factor, exponent);
}

}  // namespace

void refuse(const char* rule, std::initializer_list<double> arguments) {
  fail("variate-argument",
       fmt::format("{}, but got {}", rule, fmt::join(arguments.begin(), arguments.end(), ", ")));
}

double exponential_sum(Stream& stream, int count) {
  SplitMix spare(stream.bits());
  double sum = 0;
  for (int step = 0; step < count; ++step) sum += from_bits::exponential(spare());
  return sum;
}

double long_erlang(Stream& stream, double mean, double steps) {
  require(mean >= 0 && is_positive(steps) && std::floor(steps) == steps,
          "Erlang needs a mean of 0 or more and a whole number of steps from 1", mean, steps);
  return mean / steps * standard_gamma(stream, steps);
}

double log_normal(Stream& stream, double mean, double sd) {
  Memo& memo = stream.memo();
  if (memo.repeats(Memo::Owner::kLogNormal, mean, sd) == 0) {
    const double scv = (sd / mean) * (sd / mean);
    const bool is_valid = is_positive(mean) && sd >= 0 && is_finite(scv);
    if (!is_valid) memo.owner = Memo::Owner::kNobody;
    require(is_valid, "LogNormal needs a finite mean above 0 and a finite sd of 0 or more", mean,
            sd);
    memo.factor = std::sqrt(std::log1p(scv));
  }
  const double sigma = memo.factor;
  return mean * std::exp(sigma * (stream.normal() - sigma / 2));
}

double weibull(Stream& stream, double shape, double scale) {
  require(is_positive(shape) && is_positive(scale),
          "Weibull needs a finite shape and scale above 0", shape, scale);
  return scale * std::pow(stream.exponential(), 1 / shape);
}

double gamma(Stream& stream, double shape, double scale) {
  require(is_positive(shape) && is_positive(scale), "Gamma needs a finite shape and scale above 0",
          shape, scale);
  return scale * standard_gamma(stream, shape);
}

double beta(Stream& stream, double a, double b) {
  require(is_positive(a) && is_positive(b), "Beta needs finite a and b above 0", a, b);
  SplitMix spare(stream.bits());
  const SplitGamma x = split_gamma(spare, a);
  const SplitGamma y = split_gamma(spare, b);
  return x.factor / (x.factor + times_exp(y.factor, y.exponent - x.exponent));
}

double pareto(Stream& stream, double shape, double minimum) {
  require(is_positive(shape) && is_positive(minimum),
          "Pareto needs a finite shape and minimum above 0", shape, minimum);
  return minimum * std::exp(stream.exponential() / shape);
}

}  // namespace csim::variates
