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

using WideWord = __uint128_t;

// Marsaglia's multiply-with-carry generator, with the multiplier of Vigna's MWC192.
class Generator {
 public:
  static constexpr std::uint64_t kMultiplier = 0xffa04e67b3c95d86;

  Generator() = default;
  // `carry` must lie between 0 and kMultiplier - 1, and be neither.
  Generator(std::uint64_t older, std::uint64_t newer, std::uint64_t carry)
      : older_(older), newer_(newer), carry_(carry) {}

  std::uint64_t bits() {
    // The sum is taken in halves, since g++ makes clumsy code of a wide one.
    const WideWord product = WideWord{kMultiplier} * older_;
    older_ = newer_;
    newer_ = static_cast<std::uint64_t>(product) + carry_;
    carry_ = static_cast<std::uint64_t>(product >> 64) + (newer_ < carry_ ? 1 : 0);
    return older_;
  }

 private:
  std::uint64_t older_ = 0;
  std::uint64_t newer_ = 0;
  std::uint64_t carry_ = 1;
};

// A gamma value with scale 1, drawn before its shape is known. It is worked out for the last shape,
// and anew from the same bits for another.
class NextGamma {
 public:
  void draw(Generator& generator) noexcept;
  // The shape is finite, and 1 or more.
  double value_for(double shape) {
    if (shape != shape_) [[unlikely]] {
      change_shape(shape);
    }
    return value_;
  }

 private:
  void change_shape(double shape) noexcept;
  void work_out();
  void work_out_at_edge();
  void keep(double t) { value_ = (d_ * (1 + t)) * ((1 + t) * (1 + t)); }

  std::uint64_t t_bits_ = 0;
  std::uint64_t test_bits_ = 0;
  double shape_ = 0;
  double d_ = 0;
  double sd_ = 0;
  double value_ = 0;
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

  bool is_about(Owner caller, double first, double second) const {
    return owner == caller && arguments[0] == first && arguments[1] == second;
  }
  void keep(Owner caller, double first, double second, double worked_out) {
    owner = caller;
    arguments = {first, second};
    factor = worked_out;
    calls = 0;
  }
  // Notes a call, and says how many calls in a row before it were the same.
  long repeats(Owner caller, double first, double second) {
    if (is_about(caller, first, second)) return ++calls;
    keep(caller, first, second, 0);
    return 0;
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
  // These two are drawn one call ahead, so that the next event's time need not wait for them.
  double exponential(double mean = 1) {
    const double ready = mean * ahead_;
    ahead_ = from_bits::exponential(bits());
    return ready;
  }
  double gamma(double shape) {
    const double ready = next_gamma_.value_for(shape);
    next_gamma_.draw(*this);
    return ready;
  }

  // In [0, count), without bias (Lemire, 2019). A count of 0 stands for 2^64.
  std::uint64_t below(std::uint64_t count) {
    const std::uint64_t drawn = bits();
    if (drawn * count <= count - 1) [[unlikely]] {
      return below_at_edge(count, drawn);
    }
    return static_cast<std::uint64_t>(WideWord{drawn} * count >> 64);
  }

  Memo& memo() { return memo_; }

 private:
  static std::uint64_t below_at_edge(std::uint64_t count, std::uint64_t drawn) noexcept;

  double ahead_ = 0;
  NextGamma next_gamma_;
  std::uint64_t key_;
  Memo memo_;
};

}  // namespace csim
