// The ziggurats' tables, and the one draw in 150 that misses their fast path.
//
// The tables are computed while compiling, from the four basic operations alone. They are thus
// ready before any static initialiser runs, and have the same bits under every compiler.
#include "csim/ziggurat.h"

#include <cmath>
#include <numbers>

#include "csim/stream.h"

namespace csim::from_bits {
namespace {

// For x in (0, 1], by the series of the inverse hyperbolic tangent.
constexpr double constant_log(double x) {
  int doublings = 0;
  while (x < 0.7) {
    x *= 2;
    ++doublings;
  }
  const double z = (x - 1) / (x + 1);
  double series = 0;
  for (int odd = 25; odd > 0; odd -= 2) series = series * z * z + 1.0 / odd;
  return 2 * z * series - doublings * std::numbers::ln2;
}

// For x in [0.01, 100], by Newton's method.
constexpr double constant_sqrt(double x) {
  double root = 1;
  for (int i = 0; i < 12; ++i) root = (root + x / root) / 2;
  return root;
}

// The base of a ziggurat for a density that is 1 at 0: where the tail starts, the density there,
// and the area that each layer then needs for the last to end at the top.
struct Base {
  double tail;
  double height;
  double area;
};
constexpr Base kExponentialBase = {9.256164544265543, 9.552098997961006e-05, 0.0009796789906620208};
constexpr Base kNormalBase = {4.038849846109504, 0.0002869639270833275, 0.001226324646353088};

constexpr Ziggurat build(const Base& base, double (*inverse_density)(double)) {
  Ziggurat ziggurat{};
  double width = base.area / base.height;
  for (std::size_t i = 0; i < Ziggurat::kLayers; ++i) {
    const bool is_top = i + 1 == Ziggurat::kLayers;
    const double upper_side = is_top ? 1 : ziggurat.heights[i] + base.area / width;
    const double width_above = is_top ? 0 : inverse_density(upper_side);
    ziggurat.inner[i] = static_cast<std::int64_t>(width_above / width * 0x1p53);
    ziggurat.steps[i] = width * 0x1p-53;
    ziggurat.heights[i + 1] = upper_side;
    width = width_above;
  }
  return ziggurat;
}

// Whether a random height within the layer that `bits` picks is below `density`.
bool is_under(const Ziggurat& ziggurat, std::uint64_t bits, SplitMix& spare, double density) {
  const std::size_t layer = Ziggurat::layer_of(bits);
  const double lower_side = ziggurat.heights[layer];
  return lower_side + unit(spare()) * (ziggurat.heights[layer + 1] - lower_side) < density;
}

}  // namespace

constinit const Ziggurat kExponentialZiggurat =
    build(kExponentialBase, [](double density) { return -constant_log(density); });
constinit const Ziggurat kNormalZiggurat =
    build(kNormalBase, [](double density) { return constant_sqrt(-2 * constant_log(density)); });

double exponential_at_edge(std::uint64_t bits) noexcept {
  SplitMix spare(bits);
  if (Ziggurat::layer_of(bits) == 0) return kExponentialBase.tail + exponential(spare());
  const double x = kExponentialZiggurat.value_of(bits);
  return is_under(kExponentialZiggurat, bits, spare, std::exp(-x)) ? x : exponential(spare());
}

double half_normal_at_edge(std::uint64_t bits) noexcept {
  SplitMix spare(bits);
  if (Ziggurat::layer_of(bits) == 0) {
    for (;;) {
      const double beyond = exponential(spare()) / kNormalBase.tail;
      if (2 * exponential(spare()) > beyond * beyond) return kNormalBase.tail + beyond;
    }
  }
  const double x = kNormalZiggurat.value_of(bits);
  return is_under(kNormalZiggurat, bits, spare, std::exp(-x * x / 2)) ? x : half_normal(spare());
}

}  // namespace csim::from_bits
