#pragma once

// True and false do not show that a condition came true and false again between two looks at it.
// So each comparison in it also tells how far apart its sides are: write `Probe(probes, a) < b`.

#include <cmath>
#include <type_traits>
#include <vector>

#include "csim/layer.h"

namespace csim {

struct Gap {
  Gap(double its_value, double its_magnitude, bool its_outcome, bool wavy)
      : value(its_value), magnitude(its_magnitude), outcome(its_outcome), is_wavy(wavy) {}

  double value;      // left side less right side
  double magnitude;  // of the sides, which says how much of the value is rounding
  bool outcome;
  bool is_wavy;
};

struct Probes : Layer {
  explicit Probes(Simulation& /*simulation*/) {}
  std::vector<Gap>* gaps = nullptr;  // null unless a crossing is being looked for
};

// kWavy: a side divides or calls a function, and so may swing while the state runs straight.
enum class Shape { kPlain, kWavy };

template <class Left>
class Probe {
 public:
  Probe(const Probes& probes, const Left& left, Shape shape = Shape::kPlain)
      : gaps_(probes.gaps), left_(left), shape_(shape) {}

  bool operator<(const auto& right) const { return note(right, left_ < right); }
  bool operator<=(const auto& right) const { return note(right, left_ <= right); }
  bool operator>(const auto& right) const { return note(right, left_ > right); }
  bool operator>=(const auto& right) const { return note(right, left_ >= right); }

 private:
  template <class Right>
  [[gnu::always_inline]] bool note([[maybe_unused]] const Right& right, bool outcome) const {
    if constexpr (std::is_arithmetic_v<Left> && std::is_arithmetic_v<Right>) {
      if (gaps_ != nullptr) {
        const auto a = static_cast<double>(left_);
        const auto b = static_cast<double>(right);
        gaps_->emplace_back(a - b, std::fabs(a) + std::fabs(b), outcome, shape_ == Shape::kWavy);
      }
    }
    return outcome;
  }

  std::vector<Gap>* gaps_;
  const Left& left_;
  Shape shape_;
};

}  // namespace csim
