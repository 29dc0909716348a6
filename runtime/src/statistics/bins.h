#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "csim/bin_table.h"
#include "csim/spans.h"

namespace csim {

// Weights in bins of one width, between an underflow and an overflow, batch by batch.
//
// Without a given width, the range follows the data. The width is then a power of two and the edges
// are multiples of it, so each old bin falls wholly into a new one.
class Bins {
 public:
  // With a `width`, the bins start at 0. `batch` is the weight of the first batches, or 0.
  Bins(double width, long count, double batch);
  // Fails unless these suit the constructor.
  static void check(double width, long count);

  void add(double value, double weight) {
    total_ += weight;
    if (total_ >= next_boundary_ || value < low_ || value >= high_) [[unlikely]] {
      add_at_edge(value, weight);
    } else {
      batches_.open().weights[slot_of(value)] += weight;
    }
  }

  BinTable table() const;

 private:
  struct Batch {
    std::vector<double> weights;  // by slot

    void merge(const Batch& other);
    void reset();
  };

  // 0 is the underflow, and count_ + 1 the overflow.
  std::size_t slot_of(double value) const {
    double scaled = value * inverse_width_;
    // The conversion below rounds towards 0, and the product may underflow to 0.
    if (value < 0) scaled = std::min(std::floor(scaled), -1.0);
    scaled = scaled > first_ - 1 ? scaled : first_ - 1;
    scaled = scaled < first_ + count_ ? scaled : first_ + count_;
    return static_cast<std::size_t>(static_cast<long>(scaled) - static_cast<long>(first_) + 1);
  }
  void add_at_edge(double value, double weight);
  void cover(const Extremes& range, double least_width);
  Batch whole() const;
  Extremes used_edges(const Batch& batch) const;
  bool suits_whole_bins() const;
  BinTable raw_table() const;

  double total_ = 0;
  double next_boundary_ = 0;
  // Values in [low_, high_) need no new range.
  double low_ = -std::numeric_limits<double>::infinity();
  double high_ = std::numeric_limits<double>::infinity();
  double inverse_width_ = 1;
  double first_ = 0;  // the first bin's lower edge, in widths
  double count_;
  double width_;
  bool finds_range_;
  Spans<Batch> batches_;
};

}  // namespace csim
