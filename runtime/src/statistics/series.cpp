#include "csim/series.h"

#include <algorithm>
#include <cmath>

#include "statistics/refuse.h"

namespace csim {

Series::Series(Statistics& owner, ChartStyle style, long length, Mode mode, long lines)
    : Statistic(owner, "TimeSeries"),
      style_(std::move(style)),
      length_(length),
      mode_(mode),
      level_(owner.now()) {
  if (length < 1 || length > kMostSeriesPoints) {
    refuse_statistic("a time series shows from 1 to 1000000 values", static_cast<double>(length));
  }
  if (lines < 1 || lines > kMostSeriesLines) {
    refuse_statistic(
        "a time series' function is TIMESERIES, SEQUENCE, FUNCTION, HISTOGRAM, -2, or a number of "
        "lines up to 1000",
        static_cast<double>(lines));
  }
  pending_.assign(static_cast<std::size_t>(lines), kNoData);
}

double Series::shown_value(double now, double value) {
  if (mode_ == Mode::kSequenceMean) {
    values_.add(value);
    return values_.summary().mean();
  }
  if (mode_ == Mode::kLevelMean) {
    level_.set(now, value);
    return level_.summary(now).mean();
  }
  return value;
}

void Series::add(double now, double value) {
  if (mode_ == Mode::kCounts) {
    if (0 <= value && value < static_cast<double>(length_)) {
      ++table_value(now, static_cast<long>(value) + 1);
    }
  } else if (mode_ == Mode::kTable) {
    table_value(now, finished_++ % length_ + 1) = value;
  } else {
    pending_.front() = shown_value(now, value);
    finish_point(now);
  }
}

void Series::set(double now, long index, double value) {
  if (is_table()) {
    if (index > length_) {
      refuse_statistic("the index must not exceed the series' length", static_cast<double>(index));
    }
    if (index > 0) table_value(now, index) = value;
  } else if (index > static_cast<long>(lines())) {
    refuse_statistic("the index must not exceed the number of lines", static_cast<double>(index));
  } else if (index > 0) {
    pending_[static_cast<std::size_t>(index - 1)] = shown_value(now, value);
  } else {
    finish_point(now);
  }
}

void Series::finish_point(double now) {
  if (finished_ < length_) points_.emplace_back();
  Point& point = points_[static_cast<std::size_t>(finished_ % length_)];
  point.position = ++finished_;
  point.time = now;
  point.values = pending_;
  std::ranges::fill(pending_, kNoData);
}

double& Series::table_value(double now, long position) {
  for (auto size = static_cast<long>(points_.size()); size < position; ++size) {
    points_.push_back({size + 1, now, {mode_ == Mode::kCounts ? 0 : kNoData}});
  }
  Point& point = points_[static_cast<std::size_t>(position - 1)];
  point.time = now;
  return point.values.front();
}

void Series::clear(double now) {
  values_.clear();
  level_.clear(now);
  if (mode_ == Mode::kCounts) points_.clear();
}

std::vector<Series::Point> Series::points() const {
  std::vector<Point> ordered = points_;
  std::ranges::sort(ordered, {}, &Point::position);
  return ordered;
}

}  // namespace csim
