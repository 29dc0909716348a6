#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "csim/summary.h"

namespace csim {

// Cuts an axis (time, or a count of values) into equal spans, with a Cell for each. Neighbours
// merge whenever there would be `limit` finished spans, so memory is bounded and, once the axis is
// long enough, at least half as many remain. A Cell has merge(other) and reset().
template <class Cell>
class Spans {
 public:
  // With a `width` of 0, the first advance() picks a power of two.
  Spans(std::size_t limit, double origin, double width = 0, Cell empty = {})
      : limit_(static_cast<double>(limit)),
        origin_(origin),
        width_(width),
        open_(std::move(empty)) {}

  // Moves on to `position`, calling fill(cell, length) for each span's share of the way.
  template <class Fill>
  void advance(double position, Fill fill) {
    const double target = position - origin_;
    if (target <= reached_ || !std::isfinite(target)) return;
    if (width_ == 0) width_ = std::ldexp(1, std::ilogb(std::fmax(target / limit_, kLeastWidth)));
    while (target >= width_ * limit_) merge_neighbours();
    while (target >= open_end()) {
      fill(open_, open_end() - reached_);
      reached_ = open_end();
      finished_.push_back(open_);
      open_.reset();
    }
    if (target > reached_) fill(open_, target - reached_);
    reached_ = target;
  }

  double origin() const { return origin_; }
  double width() const { return width_; }
  double next_boundary() const { return origin_ + open_end(); }
  const std::vector<Cell>& finished() const { return finished_; }
  std::vector<Cell>& finished() { return finished_; }
  const Cell& open() const { return open_; }
  Cell& open() { return open_; }

 private:
  static constexpr double kLeastWidth = std::numeric_limits<double>::min();

  double open_end() const { return width_ * static_cast<double>(finished_.size() + 1); }

  void merge_neighbours() {
    const std::size_t pairs = finished_.size() / 2;
    if (finished_.size() % 2 == 1) open_.merge(finished_.back());
    for (std::size_t i = 0; i < pairs; ++i) {
      finished_[2 * i].merge(finished_[2 * i + 1]);
      std::swap(finished_[i], finished_[2 * i]);
    }
    finished_.resize(pairs);
    width_ *= 2;
  }

  double limit_;
  double origin_;
  double width_;
  double reached_ = 0;  // from the origin
  std::vector<Cell> finished_;
  Cell open_;
};

// What a quantity did during one span.
struct Stretch {
  double length = 0;
  double area = 0;
  Extremes extremes;

  double mean() const { return area / length; }
  void merge(const Stretch& other) {
    length += other.length;
    area += other.area;
    extremes.merge(other.extremes);
  }
  void reset() { *this = {}; }
};

// The course of a quantity, with its peaks.
class Course : public Spans<Stretch> {
 public:
  using Spans::Spans;

  // The quantity had this `value` from the last position up to `position`.
  void extend(double position, double value);
};

// Batch means use at least half this number of batches.
inline constexpr std::size_t kBatchLimit = 64;

struct Area {
  double value = 0;

  void merge(const Area& other) { value += other.value; }
  void reset() { value = 0; }
};

// The batches of a quantity. They keep only its area, since a model may have very many.
class BatchMeans : public Spans<Area> {
 public:
  explicit BatchMeans(double origin, double width = 0) : Spans(kBatchLimit, origin, width) {}

  // The quantity had this `mean` from the last position up to `position`.
  void extend(double position, double mean);
  // Of the finished batches.
  Summary means() const;
};

}  // namespace csim
