#include "csim/summary.h"

#include <algorithm>
#include <cmath>

namespace csim {

void Summary::add_heavy(double value, double weight) {
  if (weight <= 0) return;
  if (weight > weight_) move_centre(value);
  add(value, weight);
}

void Summary::recentre() {
  if (minimum() == maximum() && std::isfinite(offsets())) {
    centre_ = minimum();
    sums_ = Pair{0, 0};
    return;
  }
  const double spread = std::sqrt(variance());
  if (!std::isnormal(spread)) return;
  const double grid = std::ldexp(1, std::ilogb(spread));
  move_centre(std::trunc(mean() / grid) * grid);
}

void Summary::move_centre(double centre) {
  if (!std::isfinite(centre)) return;
  const double step = centre - centre_;
  sums_ += Pair{-weight_ * step, step * (weight_ * step - 2 * offsets())};
  centre_ = centre;
}

double Summary::mean() const {
  if (!has_data()) return kNoData;
  return std::clamp(sum() / weight_, minimum(), maximum());
}

double Summary::mean_square() const { return variance() + mean() * mean(); }

double Summary::variance() const {
  if (weight_ <= 0) return kNoData;
  return std::max((squares() - offsets() * (offsets() / weight_)) / weight_, 0.0);
}

double Summary::sample_variance() const {
  return weight_ > 1 ? variance() * weight_ / (weight_ - 1) : kNoData;
}

}  // namespace csim
