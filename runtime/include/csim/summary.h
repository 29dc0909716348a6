#pragma once

#include <limits>

// Moments without cancellation and without a division for each value. The sums are taken around a
// centre near the mean. Whoever adds values moves the centre whenever the weight has grown by
// kRecentreGrowth, so at most that factor of precision is lost. The centre has few significant
// bits, so sums of whole numbers stay exact.
namespace csim {

inline constexpr double kNoData = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kRecentreGrowth = 64;

// A share of nothing, or a rate over no time, is no data rather than infinite.
inline double ratio_or_no_data(double part, double whole) {
  return whole > 0 ? part / whole : kNoData;
}

// The least and the greatest of some values.
struct Extremes {
  double least = std::numeric_limits<double>::infinity();
  double greatest = -std::numeric_limits<double>::infinity();

  void add(double value) { merge({value, value}); }
  void merge(const Extremes& other) {
    least = least < other.least ? least : other.least;
    greatest = greatest > other.greatest ? greatest : other.greatest;
  }
};

// Weighted values. Readings are NaN after a NaN value and, but for the sum, without any weight.
class Summary {
 public:
  void add(double value, double weight) {
    add_covered(value, weight);
    extremes_.add(value);
  }
  // As add() with a weight of 1, for an owner that counts anyway and calls set_weight() to read.
  void add_uncounted(double value) {
    const double offset = value - centre_;
    sums_ += Pair{offset, offset * offset};
    if (!covers(value)) [[unlikely]] {
      extremes_.add(value);
    }
  }
  void set_weight(double weight) { weight_ = weight; }
  // As add(), for a value that covers() has accepted.
  void add_covered(double value, double weight) {
    const double offset = value - centre_;
    const double weighted = weight * offset;
    weight_ += weight;
    sums_ += Pair{weighted, weighted * offset};
  }
  // As add(), for a weight that may dwarf all before it.
  void add_heavy(double value, double weight);
  void recentre();

  double weight() const { return weight_; }
  double sum() const { return centre_ * weight_ + offsets(); }
  double mean() const;
  double mean_square() const;
  double variance() const;         // divides by the weight
  double sample_variance() const;  // divides by the weight less 1
  double minimum() const { return has_data() ? extremes_.least : kNoData; }
  double maximum() const { return has_data() ? extremes_.greatest : kNoData; }

  // The mean of what was added since this was `earlier`, with no recentre() in between.
  double mean_since(const Summary& earlier) const {
    return centre_ + (offsets() - earlier.offsets()) / (weight_ - earlier.weight_);
  }
  // Whether `value` lies within the minimum and the maximum.
  bool covers(double value) const {
    return value >= extremes_.least && !(value > extremes_.greatest);
  }

 private:
  using Pair [[gnu::vector_size(16), gnu::aligned(8)]] = double;

  double offsets() const { return sums_[0]; }
  double squares() const { return sums_[1]; }
  bool has_data() const { return weight_ > 0 && offsets() == offsets(); }
  void move_centre(double centre);

  double centre_ = 0;
  double weight_ = 0;
  Pair sums_ = {0, 0};  // of the offsets from the centre, and of their squares
  Extremes extremes_;
};

// A sequence of observations, each of weight 1.
class Tally {
 public:
  void add(double value) {
    summary_.add(value, 1);
    if (summary_.weight() >= recentre_at_) [[unlikely]] {
      summary_.recentre();
      recentre_at_ *= kRecentreGrowth;
    }
  }
  void clear() { *this = {}; }
  const Summary& summary() const { return summary_; }

 private:
  Summary summary_;
  double recentre_at_ = 1;
};

}  // namespace csim
