// Gamma values, by Marsaglia and Tsang's method (2000).
//
// The value is d (1 + t)^3. Here d is the shape less 1/3, and t is normal with variance 1 / 9d, but
// is kept only with the probability exp(-3d I). I is the integral of s^3 / (1 + s) from 0 to t, and
// so at most t^4 / (4 - 4|t|), which nearly always settles it.
#include <cmath>

#include "csim/stream.h"

namespace csim {

inline void NextGamma::work_out() {
  const double size = sd_ * from_bits::kNormalZiggurat.value_of(t_bits_);
  const double square = size * size;
  if (!from_bits::kNormalZiggurat.accepts(t_bits_) ||
      from_bits::unit(test_bits_) * (1 - size) <= 0.75 * d_ * (square * square)) [[unlikely]] {
    return work_out_at_edge();
  }
  keep(from_bits::with_sign(t_bits_, size));
}

[[gnu::noinline]] void NextGamma::work_out_at_edge() {
  SplitMix spare(test_bits_);
  for (std::uint64_t t_bits = t_bits_, test_bits = test_bits_;;
       t_bits = spare(), test_bits = spare()) {
    const double t = sd_ * from_bits::normal(t_bits);
    if (t <= -1) continue;
    const double integral = t * (1 - t * (0.5 - t / 3)) - std::log1p(t);
    if (1 - from_bits::unit(test_bits) <= std::exp(-3 * d_ * integral)) return keep(t);
  }
}

void NextGamma::draw(Generator& generator) noexcept {
  const std::uint64_t t_bits = generator.bits();
  test_bits_ = generator.bits();
  t_bits_ = t_bits;
  work_out();
}

void NextGamma::change_shape(double shape) noexcept {
  shape_ = shape;
  d_ = shape - 1.0 / 3;
  sd_ = 1 / std::sqrt(9 * d_);
  work_out();
}

}  // namespace csim
