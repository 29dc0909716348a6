#include "statistics/quantiles.h"

#include <numeric>

#include "csim/summary.h"

namespace csim {

std::uint16_t Quantiles::add_page() {
  weights_.resize(weights_.size() + kPageSize);
  return static_cast<std::uint16_t>(weights_.size() / kPageSize);
}

double Quantiles::at(double share) const {
  // 0.07 * 100 rounds to just above 7, which must not ask for an eighth value.
  constexpr double kRoundingAllowance = 1 - 1e-14;
  const double wanted =
      share * std::accumulate(weights_.begin(), weights_.end(), 0.0) * kRoundingAllowance;
  double reached = 0;
  double value = kNoData;
  // Keys of negative values fill the upper half, in order of size.
  for (std::uint64_t rank = 0; rank < kKeys; ++rank) {
    const std::uint64_t key = rank < kKeys / 2 ? kKeys - 1 - rank : rank - kKeys / 2;
    const std::uint16_t page = pages_[key / kPageSize];
    if (page == 0) {
      rank += kPageSize - 1;
      continue;
    }
    const double weight = weights_[(page - 1) * kPageSize + key % kPageSize];
    if (weight == 0) continue;
    value = std::bit_cast<double>(key << kDroppedBits);
    reached += weight;
    if (reached >= wanted) break;
  }
  return value;
}

}  // namespace csim
