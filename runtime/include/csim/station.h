#pragma once

#include "csim/level.h"
#include "csim/statistics.h"

namespace csim {

// A place that things enter and leave: its population over time, and how long they stayed.
class Station : public Statistic {
 public:
  explicit Station(Statistics& owner);

  void enter(double now, long count) {
    if (count < 0) refuse_count(count);
    change(now, count);
  }
  // Each of the `count` that leave has stayed for `sojourn`.
  void leave(double now, long count, double sojourn) {
    if (count < 0 || count > present_ || !(sojourn >= 0)) refuse_leaving(count, sojourn);
    change(now, -count);
    departures_ += count;
    sojourn_sum_ += static_cast<double>(count) * sojourn;
  }
  void clear(double now) override;

  long present() const { return present_; }
  Summary population(double now) const { return population_.summary(now); }
  double mean_sojourn() const;
  double throughput(double now) const;
  // The share of time in which it was not empty.
  double utilization(double now) const;
  // Departures for each unit of such time.
  double service_rate(double now) const;
  void report(Results& readings, double now) const override;

 private:
  double busy_time(double now) const {
    return busy_time_ + static_cast<double>(present_ > 0) * (now - population_.since());
  }
  void change(double now, long difference) {
    busy_time_ = busy_time(now);
    present_ += difference;
    population_.set(now, static_cast<double>(present_));
  }
  [[noreturn, gnu::cold]] static void refuse_count(long count);
  [[noreturn, gnu::cold]] void refuse_leaving(long count, double sojourn) const;

  long present_ = 0;
  long departures_ = 0;
  double sojourn_sum_ = 0;
  double busy_time_ = 0;  // up to population_.since()
  double started_;
  Level population_;
};

}  // namespace csim
