#include "statistics/bins.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "statistics/refuse.h"
#include "statistics/student.h"

namespace csim {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// Bins stay this many binary places above the size of their edges, so that numbering them is exact.
constexpr int kFinestPlaces = 48;
// A range that follows the data leaves larger values to the underflow and the overflow.
constexpr double kLargestBinned = 1e300;
constexpr double kLeastWidth = 0x1p-1000;

}  // namespace

void Bins::Batch::merge(const Batch& other) {
  std::ranges::transform(weights, other.weights, weights.begin(), std::plus());
}

void Bins::Batch::reset() { std::ranges::fill(weights, 0); }

void Bins::check(double width, long count) {
  if (width != 0 && !(width > 0 && std::isnormal(width))) {
    refuse_statistic("the width of a histogram's bins must be finite and above 0", width);
  }
  if (count < 1 || count > kMostBins) {
    refuse_statistic("a histogram has from 1 to 100000 bins", static_cast<double>(count));
  }
}

Bins::Bins(double width, long count, double batch)
    : count_(static_cast<double>(width == 0 ? std::max(count, 2L) : count)),
      width_(width == 0 ? kLeastWidth : width),
      finds_range_(width == 0),
      batches_(kBatchLimit, 0, batch, {std::vector<double>(static_cast<std::size_t>(count_) + 2)}) {
  if (finds_range_) {
    low_ = high_ = 0;
  } else {
    // A value that is meant to lie on an edge, as 0.3 with a width of 0.1, goes to the bin above.
    inverse_width_ = (1 + 4 * std::numeric_limits<double>::epsilon()) / width;
  }
}

void Bins::add_at_edge(double value, double weight) {
  if (finds_range_ && (value < low_ || value >= high_) && std::abs(value) < kLargestBinned) {
    Extremes range = used_edges(whole());
    range.add(value);
    const double size = std::max({-range.least, range.greatest, kLeastWidth});
    cover(range, std::max(width_, std::ldexp(1, std::ilogb(size) - kFinestPlaces)));
  }
  const std::size_t slot = slot_of(value);
  batches_.advance(total_ - weight, [](Batch&, double) {});  // add() has filled in this part
  batches_.advance(total_, [slot](Batch& batch, double part) { batch.weights[slot] += part; });
  next_boundary_ = batches_.next_boundary();
}

Bins::Batch Bins::whole() const {
  Batch sum = batches_.open();
  for (const Batch& batch : batches_.finished()) sum.merge(batch);
  return sum;
}

// The lower edges of the first and the last bin that have any weight.
Extremes Bins::used_edges(const Batch& batch) const {
  Extremes edges;
  for (std::size_t slot = 1; slot + 1 < batch.weights.size(); ++slot) {
    if (batch.weights[slot] > 0) edges.add((first_ + static_cast<double>(slot) - 1) * width_);
  }
  return edges;
}

// Moves to the narrowest bins that hold `range`, with it in their middle.
void Bins::cover(const Extremes& range, double least_width) {
  const double old_first = first_;
  const double old_width = width_;
  const auto spare_bins = [&] {
    return count_ - 1 - (std::floor(range.greatest / width_) - std::floor(range.least / width_));
  };
  width_ = least_width;
  while (spare_bins() < 0) width_ *= 2;
  inverse_width_ = 1 / width_;
  first_ = std::floor(range.least / width_) - std::floor(spare_bins() / 2);
  low_ = first_ * width_;
  high_ = (first_ + count_) * width_;

  const auto move = [&](Batch& batch) {
    std::vector<double> moved(batch.weights.size());
    moved.front() = batch.weights.front();
    moved.back() = batch.weights.back();
    for (std::size_t slot = 1; slot + 1 < moved.size(); ++slot) {
      const double edge = (old_first + static_cast<double>(slot) - 1) * old_width;
      moved[slot_of(edge)] += batch.weights[slot];
    }
    batch.weights = std::move(moved);
  };
  move(batches_.open());
  std::ranges::for_each(batches_.finished(), move);
}

BinTable Bins::raw_table() const {
  const std::vector<double> weights = whole().weights;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const std::vector<Batch>& batches = batches_.finished();
  const double factor = student_factor(static_cast<double>(batches.size()), 0.95);
  std::vector<double> below_by_batch(batches.size());
  double below = 0;
  BinTable table{width_, {}};
  for (std::size_t slot = 0; slot < weights.size(); ++slot) {
    Tally shares;
    Tally distributions;
    for (std::size_t i = 0; i < batches.size(); ++i) {
      below_by_batch[i] += batches[i].weights[slot];
      shares.add(batches[i].weights[slot] / batches_.width());
      distributions.add(below_by_batch[i] / batches_.width());
    }
    below += weights[slot];
    const double upper_edge = first_ + static_cast<double>(slot);
    table.rows.push_back({(upper_edge - 1) * width_, upper_edge * width_, weights[slot],
                          weights[slot] / total,
                          factor * std::sqrt(shares.summary().sample_variance()), below / total,
                          factor * std::sqrt(distributions.summary().sample_variance())});
  }
  return table;
}

// True for counts and the like, and for a single value: bins narrower than 1 would tell nothing.
bool Bins::suits_whole_bins() const {
  const Batch sum = whole();
  const Extremes edges = used_edges(sum);
  for (std::size_t slot = 1; slot + 1 < sum.weights.size(); ++slot) {
    const double edge = (first_ + static_cast<double>(slot) - 1) * width_;
    if (sum.weights[slot] > 0 && edge != std::floor(edge)) return edges.least == edges.greatest;
  }
  return edges.least <= edges.greatest;
}

BinTable Bins::table() const {
  if (finds_range_ && width_ < 1 && suits_whole_bins()) {
    Bins wider = *this;
    wider.cover(used_edges(whole()), 1);
    return wider.table();
  }
  BinTable table = raw_table();
  std::vector<BinTable::Row>& rows = table.rows;
  if (finds_range_) {
    const auto is_used = [](const BinTable::Row& row) { return row.weight > 0; };
    while (rows.size() > 3 && !is_used(rows[rows.size() - 2])) rows.erase(rows.end() - 2);
    rows.erase(rows.begin() + 1, std::find_if(rows.begin() + 1, rows.end() - 2, is_used));
    rows.front().to = rows[1].from;
    rows.back().from = rows[rows.size() - 2].to;
  }
  rows.front().from = -kInfinity;
  rows.back().to = kInfinity;
  return table;
}

}  // namespace csim
