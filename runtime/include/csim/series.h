#pragma once

#include <vector>

#include "csim/chart_style.h"
#include "csim/level.h"
#include "csim/statistics.h"

namespace csim {

inline constexpr long kMostSeriesLines = 1000;
inline constexpr long kMostSeriesPoints = 1'000'000;

// The data of a chart that the model fills by itself. It keeps at most `length` points.
class Series : public Statistic {
 public:
  enum class Mode {
    kValues,        // the latest values, of one line or several
    kSequenceMean,  // after each value, the mean so far
    kLevelMean,     // the same, weighted by time
    kTable,         // a value at each position from 1, set by the model
    kCounts,        // the same, but add(x) counts at the position floor(x) + 1
  };
  struct Point {
    long position;               // from 1
    double time;                 // of its last change
    std::vector<double> values;  // one for each line; NaN where the model gave none
  };

  Series(Statistics& owner, ChartStyle style, long length, Mode mode, long lines = 1);

  // Gives the first line its next value, and finishes the point.
  void add(double now, double value);
  // With several lines, gives line `index` (from 1) its next value; an index below 1 finishes the
  // point instead. In a table, sets position `index`; one below 1 does nothing.
  void set(double now, long index, double value);
  // Restarts means and counts. What the chart shows of the past stays.
  void clear(double now) override;
  void report(Results& /*readings*/, double /*now*/) const override {}

  const ChartStyle& style() const { return style_; }
  Mode mode() const { return mode_; }
  std::size_t lines() const { return pending_.size(); }
  // In order of position.
  std::vector<Point> points() const;

 private:
  bool is_table() const { return mode_ == Mode::kTable || mode_ == Mode::kCounts; }
  double shown_value(double now, double value);
  void finish_point(double now);
  double& table_value(double now, long position);

  ChartStyle style_;
  long length_;
  Mode mode_;
  std::vector<double> pending_;
  std::vector<Point> points_;  // position p is at (p - 1) % length_
  long finished_ = 0;
  Tally values_;
  Level level_;
};

}  // namespace csim
