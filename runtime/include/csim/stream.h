#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "csim/ziggurat.h"

namespace csim {

// SplitMix64, as a throw-away generator that one output of a stream seeds. A method whose appetite
// depends on its arguments runs on one, so that the stream's later draws do not depend on them.
class SplitMix {
 public:
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  explicit SplitMix(std::uint64_t seed) : state_(seed) {}

  result_type operator()() {
    std::uint64_t word = state_ += 0x9e3779b97f4a7c15;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return word ^ (word >> 31);
  }

 private:
  std::uint64_t state_;
};

// The generator xoshiro256++ (Blackman and Vigna, 2019).
class Generator {
 public:
  using State = std::array<std::uint64_t, 4>;

  explicit Generator(const State& state) : state_(state) {}

  std::uint64_t bits() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

 private:
  State state_;
};

// What all the streams of one run have in common.
struct Seed {
  std::uint64_t seed = 1;
  std::uint64_t replication = 1;
  std::uint64_t salt = 0;  // the model's own choice, made with srand
};

// What a variate has worked out from its arguments, kept while they stay the same. It only saves
// time: a draw is the same with and without it.
struct Memo {
  enum class Owner { kNobody, kWeights, kGeometric, kPoisson, kBinomial, kLogNormal };

  // Notes a call, and says how many calls in a row before it were the same.
  long repeats(Owner caller, double first, double second) {
    if (owner == caller && arguments[0] == first && arguments[1] == second) return ++calls;
    owner = caller;
    arguments = {first, second};
    return calls = 0;
  }

  Owner owner = Owner::kNobody;
  std::array<double, 2> arguments{};
  long calls = 0;
  double factor = 0;
  std::vector<double> sums;  // running sums of weights or probabilities
  std::string weight_bytes;
};

// The random numbers of one place that draws. Different seeds or keys give different streams.
class Stream : public Generator {
 public:
  explicit Stream(std::string_view key, const Seed& seed = {});

  void reseed(const Seed& seed);

  // In [0, 1).
  double unit() { return from_bits::unit(bits()); }
  // With mean 0 and standard deviation 1.
  double normal() { return from_bits::normal(bits()); }
  // It is drawn one call ahead, so that the next event's time need not wait for it.
  double exponential(double mean = 1) {
    const double ready = mean * ahead_;
    ahead_ = from_bits::exponential(bits());
    return ready;
  }

  // In [0, count), without bias (Lemire, 2019). A count of 0 stands for 2^64.
  std::uint64_t below(std::uint64_t count) {
    const std::uint64_t drawn = bits();
    const Wide product = Wide{drawn} * count;
    if (static_cast<std::uint64_t>(product) <= count - 1) [[unlikely]] {
      return below_at_edge(count, drawn);
    }
    return static_cast<std::uint64_t>(product >> 64);
  }

  Memo& memo() { return memo_; }

 private:
  using Wide = __uint128_t;

  static std::uint64_t below_at_edge(std::uint64_t count, std::uint64_t drawn) noexcept;

  double ahead_ = 0;
  std::uint64_t key_;
  Memo memo_;
};

}  // namespace csim
