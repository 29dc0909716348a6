// The variates that yield a count or an index.
#include <algorithm>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>

#include "csim/variates.h"

namespace csim::variates {
namespace {

// Below this mean, adding up the probabilities is quicker than a rejection method.
constexpr double kSmallMean = 12;
// Arguments that have come this often in a row get a table of those sums.
constexpr long kRepeatsForTable = 16;

// Inverts a count's distribution, given by P(0) and by the ratio of P(k + 1) to P(k).
template <class AtZero, class Ratio>
long small_count(Stream& stream, long repeats, double mean, AtZero at_zero, Ratio ratio) {
  // Visits each P(X <= k) until `goes_on` is false or the sum stops growing, and gives the last k.
  const auto walk = [&](auto goes_on) {
    double probability = std::max(at_zero(), 1 - mean);
    double sum = probability;
    long count = 0;
    for (; goes_on(sum); ++count) {
      probability *= ratio(static_cast<double>(count));
      if (sum + probability == sum) break;
      sum += probability;
    }
    return count;
  };
  const double target = stream.unit();
  if (repeats < kRepeatsForTable) {
    return target < 1 - mean ? 0 : walk([target](double sum) { return sum <= target; });
  }
  std::vector<double>& sums = stream.memo().sums;
  if (repeats == kRepeatsForTable) {
    sums.clear();
    walk([&sums](double sum) {
      sums.push_back(sum);
      return true;
    });
  }
  return first_above(sums, target);
}

// For p up to 1/2.
long rare_successes(Stream& stream, double trials, double p) {
  if (trials * p < kSmallMean) {
    return small_count(
        stream, stream.memo().repeats(Memo::Owner::kBinomial, trials, p), trials * p,
        [=] { return std::exp(trials * std::log1p(-p)); },
        [=](double count) { return p * (trials - count) / ((1 - p) * (count + 1)); });
  }
  SplitMix spare(stream.bits());
  return boost::random::binomial_distribution<long>(static_cast<long>(trials), p)(spare);
}

}  // namespace

int first_above(const std::vector<double>& sums, double target) {
  // A binary search with no branch to mispredict.
  std::size_t first = 0;
  for (std::size_t length = sums.size(); length > 1; length -= length / 2) {
    first += sums[first + length / 2 - 1] <= target ? length / 2 : 0;
  }
  return static_cast<int>(first);
}

long geometric(Stream& stream, double p) {
  require(1 / kLargestCount <= p && p <= 1, "GeometricProb needs a probability from 1e-12 to 1", p);
  Memo& memo = stream.memo();
  if (memo.repeats(Memo::Owner::kGeometric, p, 0) == 0) memo.factor = -1 / std::log1p(-p);
  return 1 + static_cast<long>(stream.exponential() * memo.factor);
}

long geometric_with_mean(Stream& stream, double mean) {
  require(1 <= mean && mean <= kLargestCount, "GeometricMean needs a mean from 1 to 1e12", mean);
  return geometric(stream, 1 / mean);
}

long poisson(Stream& stream, double mean) {
  require(0 <= mean && mean <= kLargestCount, "Poisson needs a mean from 0 to 1e12", mean);
  if (mean < kSmallMean) {
    return small_count(
        stream, stream.memo().repeats(Memo::Owner::kPoisson, mean, 0), mean,
        [=] { return std::exp(-mean); }, [=](double count) { return mean / (count + 1); });
  }
  SplitMix spare(stream.bits());
  return boost::random::poisson_distribution<long>(mean)(spare);
}

long binomial(Stream& stream, double trials, double p) {
  require(
      0 <= trials && trials <= kLargestCount && std::floor(trials) == trials && is_probability(p),
      "Binomial needs a whole n from 0 to 1e12 and a probability from 0 to 1", trials, p);
  return p <= 0.5 ? rare_successes(stream, trials, p)
                  : static_cast<long>(trials) - rare_successes(stream, trials, 1 - p);
}

}  // namespace csim::variates
