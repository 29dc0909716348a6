// The ziggurats' tables, and the one draw in fifty that misses their fast path.
//
// The tables are computed while compiling, from the four basic operations alone. They are thus
// ready before any static initialiser runs, and have the same bits under every compiler.
#include <cmath>
#include <numbers>

#include "csim/stream.h"

namespace csim {
namespace {

// For x in (0, 1], by the series of the inverse hyperbolic tangent.
constexpr double constant_log(double x) {
  int doublings = 0;
  for (; x < 0.7; x *= 2) ++doublings;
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
constexpr Base kExponentialBase = {7.69711747013105, 0.0004541343538414966, 0.003949659822581556};
constexpr Base kNormalBase = {3.654152885361009, 0.001260285930498598, 0.004928673233974658};

constexpr Ziggurat build(const Base& base, double (*inverse_density)(double)) {
  Ziggurat ziggurat{};
  double width = base.area / base.height;
  for (std::size_t i = 0; i < Ziggurat::kLayers; ++i) {
    const bool is_top = i + 1 == Ziggurat::kLayers;
    const double upper_side = is_top ? 1 : ziggurat.heights[i] + base.area / width;
    const double width_above = is_top ? 0 : inverse_density(upper_side);
    ziggurat.layers[i] = {static_cast<std::int64_t>(width_above / width * 0x1p53), width * 0x1p-53};
    ziggurat.heights[i + 1] = upper_side;
    width = width_above;
  }
  return ziggurat;
}

double value_of(const Ziggurat& ziggurat, std::uint64_t drawn) {
  return static_cast<double>(Ziggurat::position_of(drawn)) *
         ziggurat.layers[Ziggurat::layer_of(drawn)].step;
}

}  // namespace

constinit const Ziggurat kExponentialZiggurat =
    build(kExponentialBase, [](double density) { return -constant_log(density); });
constinit const Ziggurat kNormalZiggurat =
    build(kNormalBase, [](double density) { return constant_sqrt(-2 * constant_log(density)); });

// Whether a random height within the layer is below `density`.
bool Generator::is_under(const Ziggurat& ziggurat, std::size_t layer, double density) {
  const double lower_side = ziggurat.heights[layer];
  return lower_side + unit() * (ziggurat.heights[layer + 1] - lower_side) < density;
}

double Generator::exponential_at_edge(std::uint64_t drawn) noexcept {
  const std::size_t layer = Ziggurat::layer_of(drawn);
  if (layer == 0) return kExponentialBase.tail + exponential();
  const double x = value_of(kExponentialZiggurat, drawn);
  return is_under(kExponentialZiggurat, layer, std::exp(-x)) ? x : exponential();
}

double Generator::normal_at_edge(std::uint64_t drawn) noexcept {
  const std::size_t layer = Ziggurat::layer_of(drawn);
  if (layer == 0) {
    for (;;) {
      const double beyond = exponential() / kNormalBase.tail;
      if (2 * exponential() > beyond * beyond) return with_sign(kNormalBase.tail + beyond, drawn);
    }
  }
  const double x = value_of(kNormalZiggurat, drawn);
  return is_under(kNormalZiggurat, layer, std::exp(-x * x / 2)) ? with_sign(x, drawn) : normal();
}

}  // namespace csim
