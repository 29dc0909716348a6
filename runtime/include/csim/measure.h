#pragma once

#include "csim/bins.h"
#include "csim/chart_style.h"
#include "csim/level.h"
#include "csim/quantiles.h"
#include "csim/statistics.h"

namespace csim {

// How many values make a batch. It reads as an int, also for printf, and knows if it was assigned.
class BatchSize {
 public:
  BatchSize() = default;
  BatchSize(int size) : size_(size), is_default_(0) {}

  operator int() const { return size_; }
  BatchSize& operator+=(int more) { return *this = size_ + more; }
  BatchSize& operator*=(int factor) { return *this = size_ * factor; }
  bool is_default() const { return is_default_ != 0; }

 private:
  int size_ = 1000;
  int is_default_ = 1;
};

// A sequence of observations or a level over time: its moments, an interval for its mean and, if it
// is a histogram, its distribution. Between checkpoints a value only adds to a few sums; batches
// are settled, and changed settings noticed, at the first value and then at each checkpoint.
class Measure : public Statistic {
 public:
  enum class Kind { kSequence, kLevel };

  Measure(Statistics& owner, Kind kind, bool is_histogram = false);

  // Adds an observation, or sets the level.
  void add(double now, double value) {
    if (distribution_) weigh(now, value);
    if (is_level_) {
      level_.set(now, value);
    } else {
      values_.add(value, 1);
    }
    if (--until_checkpoint_ == 0) [[unlikely]] {
      pass_checkpoint(now);
    }
  }
  // Changes the level.
  void change(double now, double difference) {
    if (!is_level_) refuse_change();
    add(now, level_.value() + difference);
  }
  void clear(double now) override;

  bool is_level() const { return is_level_; }
  bool is_histogram() const { return static_cast<bool>(distribution_); }
  Summary summary(double now) const;
  // Divides by n - 1 for a sequence, and by the time for a level.
  double variance(double now) const;
  // Of observations, or of the times that the level was set.
  long count() const { return batch_number < 0 ? 0 : checkpoint_ - until_checkpoint_; }
  double half_width(double now, double confidence) const;
  // These two fail unless it is a histogram.
  double quantile(double now, double share) const;
  BinTable bin_table(double now) const;
  void report(Results& readings, double now) const override;

  // Settings. A batch_number of -k discards the next k batches, and then counts the finished ones.
  BatchSize batch_size;
  long batch_number = 0;
  double bin_width = 0;  // or 0 to follow the data
  long bin_count = kDefaultBins;
  ChartStyle style;

 private:
  struct Distribution {
    Quantiles quantiles;
    Owned<Bins> bins;  // made for the first weight, with the settings of that moment
    double bin_width = 0;
    long bin_count = 0;
  };

  void weigh(double now, double next) {
    if (next != next) refuse_nan();
    const double value = is_level_ ? level_.value() : next;
    const double weight = is_level_ ? now - level_.since() : 1;
    if (weight <= 0) return;
    if (!distribution_->bins) [[unlikely]] {
      begin_bins();
    }
    distribution_->quantiles.add(value, weight);
    distribution_->bins->add(value, weight);
  }
  void pass_checkpoint(double now);
  void begin_batch();
  void settle_values();
  void begin_bins();
  Bins new_bins() const;
  const Distribution& distribution(const char* asked_for) const;
  [[noreturn, gnu::cold]] static void refuse_change();
  [[noreturn, gnu::cold]] static void refuse_nan();

  bool is_level_;
  long until_checkpoint_ = 1;
  Owned<Distribution> distribution_;
  Summary values_;
  Level level_;

  // Positions in the sequence are counts of values since the last clear().
  struct Batching {
    double started;  // the time of the last clear()
    Summary at_checkpoint{};
    Course doubling{kBatchLimit, 0, 1};
    BatchSize size{};  // of the current batch
    long end = 0;      // of the current batch, or 0 while it has no value
    double sum = 0;    // of the current batch
    Tally means{};     // of the finished batches of this size
  };
  long checkpoint_ = 1;
  Batching batching_;
};

}  // namespace csim
