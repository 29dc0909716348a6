#pragma once

// Turns 64 random bits into a uniform, exponential or normal value.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace csim {

// A density is covered by layers of equal area. The bits pick a layer and a 53-bit position in it,
// which is accepted at once if it lies under the layer above (Marsaglia and Tsang, 2000).
struct Ziggurat {
  static constexpr std::size_t kLayers = 1024;

  static std::size_t layer_of(std::uint64_t bits) { return bits % kLayers; }
  static std::int64_t position_of(std::uint64_t bits) {
    return static_cast<std::int64_t>(bits >> 11);
  }
  bool accepts(std::uint64_t bits) const { return position_of(bits) < inner[layer_of(bits)]; }
  double value_of(std::uint64_t bits) const {
    return static_cast<double>(position_of(bits)) * steps[layer_of(bits)];
  }

  // By layer, from the bottom, which includes the tail.
  std::array<std::int64_t, kLayers> inner;  // positions below this are accepted
  std::array<double, kLayers> steps;        // the value of position 1
  std::array<double, kLayers + 1> heights;  // the density at each layer's lower side
};

namespace from_bits {

extern const Ziggurat kExponentialZiggurat;
extern const Ziggurat kNormalZiggurat;

[[gnu::const]] double exponential_at_edge(std::uint64_t bits) noexcept;
[[gnu::const]] double half_normal_at_edge(std::uint64_t bits) noexcept;

// In [0, 1).
inline double unit(std::uint64_t bits) {
  return static_cast<double>(Ziggurat::position_of(bits)) * 0x1p-53;
}

// With mean 1.
inline double exponential(std::uint64_t bits) {
  if (!kExponentialZiggurat.accepts(bits)) [[unlikely]] {
    return exponential_at_edge(bits);
  }
  return kExponentialZiggurat.value_of(bits);
}

inline double half_normal(std::uint64_t bits) {
  if (!kNormalZiggurat.accepts(bits)) [[unlikely]] {
    return half_normal_at_edge(bits);
  }
  return kNormalZiggurat.value_of(bits);
}

// The sign is the bit between the layer and the position.
inline double with_sign(std::uint64_t bits, double size) {
  const std::uint64_t sign = bits / Ziggurat::kLayers << 63;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | sign);
}

// With mean 0 and standard deviation 1.
inline double normal(std::uint64_t bits) { return with_sign(bits, half_normal(bits)); }

}  // namespace from_bits
}  // namespace csim
