#include "csim/variates.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "csim/error.h"

namespace csim::variates {
namespace {

[[gnu::noinline]] void prepare_log_normal(Memo& memo, double mean, double sd) {
  const double scv = (sd / mean) * (sd / mean);
  require(is_positive(mean) && sd >= 0 && is_finite(scv),
          "LogNormal needs a finite mean above 0 and a finite sd of 0 or more", mean, sd);
  memo.keep(Memo::Owner::kLogNormal, mean, sd, std::sqrt(std::log1p(scv)));
}

// A gamma variate of scale 1, as factor * exp(exponent): for a small shape it may underflow.
struct SplitGamma {
  double factor;
  double exponent;
};

SplitGamma split_gamma(Stream& stream, double shape) {
  const double factor = stream.gamma(shape >= 1 ? shape : shape + 1);
  const double exponential = stream.exponential();
  return {factor, shape >= 1 ? 0 : -exponential / shape};
}

double times_exp(double factor, double exponent) {
  return exponent == 0 ? factor : factor * std::exp(exponent);
}

}  // namespace

void refuse(const char* rule, std::initializer_list<double> arguments) {
  fail("variate-argument",
       fmt::format("{}, but got {}", rule, fmt::join(arguments.begin(), arguments.end(), ", ")));
}

double log_normal(Stream& stream, double mean, double sd) {
  Memo& memo = stream.memo();
  if (!memo.is_about(Memo::Owner::kLogNormal, mean, sd)) prepare_log_normal(memo, mean, sd);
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
  const auto [factor, exponent] = split_gamma(stream, shape);
  return scale * times_exp(factor, exponent);
}

double beta(Stream& stream, double a, double b) {
  require(is_positive(a) && is_positive(b), "Beta needs finite a and b above 0", a, b);
  const SplitGamma x = split_gamma(stream, a);
  const SplitGamma y = split_gamma(stream, b);
  return x.factor / (x.factor + times_exp(y.factor, y.exponent - x.exponent));
}

double pareto(Stream& stream, double shape, double minimum) {
  require(is_positive(shape) && is_positive(minimum),
          "Pareto needs a finite shape and minimum above 0", shape, minimum);
  return minimum * std::exp(stream.exponential() / shape);
}

}  // namespace csim::variates
