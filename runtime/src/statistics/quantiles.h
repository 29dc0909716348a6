#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace csim {

// Quantiles of weighted values of any sign and scale, to within 1/256 of their size.
//
// A value is rounded to 8 significant bits, and its leading bits then number its bucket: no
// logarithm is needed, and whole numbers up to 256 stay exact. Buckets come in pages of four
// octaves, made on first use, so memory is some 30 kB for ordinary data and never above 4 MB.
class Quantiles {
 public:
  // `value` must not be NaN.
  void add(double value, double weight) {
    const std::uint64_t key = key_of(value);
    std::uint16_t& page = pages_[key / kPageSize];
    if (page == 0) [[unlikely]] {
      page = add_page();
    }
    weights_[(page - 1) * kPageSize + key % kPageSize] += weight;
  }

  // The least value with at least `share` of the weight at or below it; NaN without any weight.
  double at(double share) const;

 private:
  static constexpr int kDroppedBits = 45;
  static constexpr std::uint64_t kKeys = std::uint64_t{1} << (64 - kDroppedBits);
  static constexpr std::uint64_t kPageSize = 512;

  static std::uint64_t key_of(double value) {
    constexpr std::uint64_t kHalfBucket = std::uint64_t{1} << (kDroppedBits - 1);
    return (std::bit_cast<std::uint64_t>(value) + kHalfBucket) >> kDroppedBits;
  }
  std::uint16_t add_page();

  std::array<std::uint16_t, kKeys / kPageSize> pages_{};  // from 1, or 0 if not yet made
  std::vector<double> weights_;
};

}  // namespace csim
