#pragma once

#include "csim/bin_table.h"
#include "csim/chart_style.h"
#include "csim/level.h"
#include "csim/statistics.h"

namespace csim {

// How many values make a batch. It reads as an int, and knows if it was assigned.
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
  ~Measure() override;

  // Adds an observation, or sets the level.
  void add(const double& now, double value) {
    if (path_ == Path::kSequence) [[likely]] {
      observe(now, value);
    } else if (path_ == Path::kLevel) {
      set_level(now, value);
    } else {
      add_to_histogram(now, value);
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
  long count() const { return batch_number < 0 ? 0 : static_cast<long>(position()); }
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
  struct Distribution;
  enum class Path : char { kSequence, kLevel, kHistogram };

  void observe(const double& now, double value) {
    values_.add_uncounted(value);
    if (--until_checkpoint_ == 0) [[unlikely]] {
      pass_checkpoint(now);
    }
  }
  void set_level(double now, double value) {
    level_.set(now, value);
    if (--until_checkpoint_ == 0) [[unlikely]] {
      pass_checkpoint(level_.since());  // now, which thus need not be saved across a call
    }
  }
  // The count of values since the last clear().
  double position() const { return checkpoint_ - static_cast<double>(until_checkpoint_); }
  void add_to_histogram(double now, double value);
  void pass_checkpoint(double now);
  void begin_batch();
  void settle_values();
  const Distribution& distribution(const char* asked_for) const;
  [[noreturn, gnu::cold]] static void refuse_change();

  Path path_;
  bool is_level_;
  long until_checkpoint_ = 1;
  Summary values_;
  Level level_;
  Owned<Distribution> distribution_;

  struct Batching {
    double started;  // the time of the last clear()
    Summary at_checkpoint{};
    double recentre_at = 1;  // a position
    BatchMeans doubling{0, 1};
    BatchSize size{};  // of the current batch
    double end = 0;    // of the current batch, or 0 while it has no value
    double sum = 0;    // of the current batch
    Tally means{};     // of the finished batches of this size
  };
  double checkpoint_ = 1;  // a position
  Batching batching_;
};

}  // namespace csim
