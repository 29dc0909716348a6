#pragma once

// True and false do not show that a condition came true and false again between two looks at it.
// So each comparison in it also tells how far apart its sides are: write `Probe(probes, a) < b`.

#include <cmath>
#include <type_traits>
#include <vector>

#include "csim/layer.h"

namespace csim {

struct Gap {
  Gap(double its_value, double its_magnitude, int its_outcome, bool wavy)
      : value(its_value), magnitude(its_magnitude), outcome(its_outcome), is_wavy(wavy) {}

  double value;      // left side less right side
  double magnitude;  // of the sides, which says how much of the value is rounding
  int outcome;       // true or false, or a whole part
  bool is_wavy;
};

// A comparison of a continuous variable with something that changes only in steps.
struct LevelTest {
  LevelTest(const double* its_variable, double its_value, bool when_equal)
      : variable(its_variable), value(its_value), is_passed_when_equal(when_equal) {}

  bool is_passed_by(double x) const { return is_passed_when_equal ? x >= value : x > value; }

  const double* variable;
  double value;  // NaN if the comparison is not one of doubles
  bool is_passed_when_equal;
};

struct Comparisons {
  std::vector<Gap> gaps;
  std::vector<LevelTest> levels;
};

struct Probes : Layer {
  explicit Probes(Simulation& /*simulation*/) {}
  Comparisons* made = nullptr;  // null unless a crossing is being looked for
};

// For a number whose fraction is dropped: each whole number that it passes changes the outcome.
inline void note_whole_part(Comparisons& made, double number) {
  const double whole = std::floor(number);
  const int outcome = std::isfinite(whole) ? static_cast<int>(std::fmod(whole, 0x1p30)) : 0;
  made.gaps.emplace_back(std::sin(M_PI * number), std::fabs(number), outcome, false);
}

// kWavy: a side divides or calls a function, and so may swing while the state runs straight.
enum class Shape { kPlain, kWavy };
// Which side is a level. The other one must be the variable itself.
enum class LevelSide { kNeither, kLeft, kRight };

template <class Left>
class Probe {
 public:
  Probe(const Probes& probes, const Left& left, Shape shape = Shape::kPlain,
        LevelSide side = LevelSide::kNeither)
      : made_(probes.made), left_(left), shape_(shape), side_(side) {}

  bool operator<(const auto& right) const { return note(right, left_ < right, true); }
  bool operator<=(const auto& right) const { return note(right, left_ <= right, false); }
  bool operator>(const auto& right) const { return note(right, left_ > right, false); }
  bool operator>=(const auto& right) const { return note(right, left_ >= right, true); }
  // A whole number that follows a curve equals another from one crossing to the next.
  template <class Right>
  bool operator==(const Right& right) const {
    if constexpr (kAreNumbers<Right>) {
      const bool is_at_least = *this >= right;
      return *this <= right && is_at_least;
    } else if constexpr (requires { left_ == right; }) {
      return left_ == right;
    } else {
      return right == nullptr;  // the left side was a literal 0
    }
  }

 private:
  template <class Right>
  static constexpr bool kAreNumbers =
      std::is_arithmetic_v<Left> && (std::is_arithmetic_v<Right> || std::is_enum_v<Right>);

  // `ties_go_up`: equal sides give the outcome that a greater left side gives.
  template <class Right>
  [[gnu::always_inline]] bool note(const Right& right, bool outcome, bool ties_go_up) const {
    if (made_ == nullptr) return outcome;
    if constexpr (kAreNumbers<Right>) {
      const auto a = static_cast<double>(left_);
      const auto b = static_cast<double>(right);
      made_->gaps.emplace_back(a - b, std::fabs(a) + std::fabs(b), outcome, shape_ == Shape::kWavy);
    }
    if (side_ == LevelSide::kRight) note_level(left_, right, ties_go_up);
    if (side_ == LevelSide::kLeft) note_level(right, left_, !ties_go_up);
    return outcome;
  }

  template <class Variable, class Value>
  [[gnu::always_inline]] void note_level(const Variable& variable, const Value& value,
                                         bool when_equal) const {
    if constexpr (std::is_same_v<Variable, double>) {
      if constexpr (std::is_arithmetic_v<Value> && !std::is_same_v<Value, long double>) {
        made_->levels.emplace_back(&variable, static_cast<double>(value), when_equal);
      } else {
        made_->levels.emplace_back(&variable, NAN, when_equal);
      }
    }
  }

  Comparisons* made_;
  const Left& left_;
  Shape shape_;
  LevelSide side_;
};

}  // namespace csim
