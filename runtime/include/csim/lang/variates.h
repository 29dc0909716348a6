#pragma once

#include <initializer_list>
#include <new>
#include <string_view>
#include <type_traits>

#include "csim/variates.h"

namespace csim::lang {

// The stream of one place in the model's source. It must live until the run ends.
class Place : public Stream {
 public:
  explicit Place(std::string_view key);

  // Reseeds every place, also those yet to be made, and the model's rand() and drand48().
  static void reseed_all(const Seed& seed);

 private:
  Place* next_;
};

// All places of a model. A loop makes them, since g++ takes more than linear time over a long
// list of initialisers.
template <std::size_t Count>
class Places {
 public:
  explicit Places(const char* const (&keys)[Count]) {
    for (std::size_t i = 0; i < Count; ++i) new (&places_[i]) Place(keys[i]);
  }
  Places(const Places&) = delete;
  Places& operator=(const Places&) = delete;
  ~Places() {
    for (Place& place : places_) place.~Place();
  }

  Place& operator[](std::size_t index) { return places_[index]; }

 private:
  union {
    Place places_[Count];
  };
};

// Begins a run, as if srand(0) had been called. It works before any static initialiser.
inline void seed_run(std::uint64_t seed, std::uint64_t replication) {
  Place::reseed_all({seed, replication, 0});
}

namespace detail {

// The type of a whole number drawn from such arguments: int, unless one of them is a wider integer.
template <class... Numbers>
using Whole =
    std::conditional_t<((std::is_integral_v<Numbers> && sizeof(Numbers) > sizeof(int)) || ...),
                       long, int>;

// Drops a fraction as C does, but refuses what would not fit.
template <class Result, class Number>
Result to_whole(Number number) {
  if constexpr (std::is_floating_point_v<Number> || std::is_same_v<Number, unsigned>) {
    constexpr double kLimit = -static_cast<double>(std::numeric_limits<Result>::min());
    const auto value = static_cast<double>(number);
    variates::require(-kLimit <= value && value < kLimit,
                      "a whole number must fit an int, or be given as a long", value);
  }
  return static_cast<Result>(number);
}

}  // namespace detail

inline double Random(Stream& at) { return at.unit(); }
inline bool Is_True(Stream& at, double p) { return variates::bernoulli(at, p); }

template <class Low, class Up>
auto Equal(Stream& at, Low low, Up up) {
  using Whole = detail::Whole<Low, Up>;
  return static_cast<Whole>(
      variates::uniform_whole(at, detail::to_whole<Whole>(low), detail::to_whole<Whole>(up)));
}

template <class Low, class Up>
auto UniformInt(Stream& at, Low low, Up up) {
  const auto is_whole = [](auto end) {
    return static_cast<double>(detail::to_whole<long>(end)) == static_cast<double>(end);
  };
  variates::require((!std::is_floating_point_v<Low> || is_whole(low)) &&
                        (!std::is_floating_point_v<Up> || is_whole(up)),
                    "UniformInt needs whole numbers (Uniform takes fractions)", low, up);
  return Equal(at, low, up);
}

inline double Equald(Stream& at, double low, double up) { return variates::uniform(at, low, up); }
inline double Uniform(Stream& at, double low, double up) { return Equald(at, low, up); }
inline double NegExp(Stream& at, double mean) { return variates::exponential(at, mean); }
inline double Normal(Stream& at, double mean, double sd) { return variates::normal(at, mean, sd); }
inline double Erlang(Stream& at, double mean, double steps) {
  return variates::erlang(at, mean, steps);
}
inline double LogNormal(Stream& at, double mean, double sd) {
  return variates::log_normal(at, mean, sd);
}
inline double Triangular(Stream& at, double low, double mode, double up) {
  return variates::triangular(at, low, mode, up);
}
inline double Weibull(Stream& at, double shape, double scale) {
  return variates::weibull(at, shape, scale);
}
inline double Gamma(Stream& at, double shape, double scale) {
  return variates::gamma(at, shape, scale);
}
inline double Beta(Stream& at, double a, double b) { return variates::beta(at, a, b); }
inline double Pareto(Stream& at, double shape, double minimum) {
  return variates::pareto(at, shape, minimum);
}

inline long GeometricMean(Stream& at, double mean) {
  return variates::geometric_with_mean(at, mean);
}
inline long GeometricProb(Stream& at, double p) { return variates::geometric(at, p); }
inline long Poisson(Stream& at, double mean) { return variates::poisson(at, mean); }
inline long Binomial(Stream& at, double n, double p) { return variates::binomial(at, n, p); }

// A braced list of one type keeps it; a mixed one falls to the default.
template <class Weights = std::initializer_list<double>>
int Discrete(Stream& at, const Weights& weights) {
  return variates::discrete(at, weights);
}
template <class Weight>
int Discrete(Stream& at, std::initializer_list<Weight> weights) {
  return variates::discrete(at, weights);
}
template <class Values = std::initializer_list<double>>
auto Empirical(Stream& at, const Values& values) {
  return variates::empirical(at, values);
}
template <class Value>
Value Empirical(Stream& at, std::initializer_list<Value> values) {
  return variates::empirical(at, values);
}

}  // namespace csim::lang
