#pragma once

#include <cstdint>

#include "csim/statistics.h"

namespace csim {

class Resource;

// Reports `utilization`, `queue`, `wait`, `abandoned` and `waiting`.
class ResourceStatistics final : public Statistic {
 public:
  explicit ResourceStatistics(Resource& resource);

  // Comes ahead of any change in `busy` or `capacity`.
  void catch_up(double now, int busy, int capacity) {
    areas_ = areas_at(now, busy, capacity);
    since_ = now;
  }
  void count_grant() { ++grants_; }
  void add_wait(double until_granted) { waited_ += until_granted; }
  void count_abandoned(double waited) {
    ++abandoned_;
    queued_besides_ += waited;
  }
  // The line's length has changed.
  void show_line(double now);
  bool is_charted() const { return charted_line_.has_history(); }

  double utilization(double now) const;
  void clear(double now) override;
  void report(Results& readings, double now) const override;

 private:
  // Units times time. Overtime is busy and not idle, so it counts as offered.
  struct Areas {
    double busy = 0;
    double idle = 0;
  };

  Areas areas_at(double now, int busy, int capacity) const {
    const double span = now - since_;
    const int idle = capacity - busy;
    return {areas_.busy + span * busy, areas_.idle + span * (idle > 0 ? idle : 0)};
  }
  double time_in_line(double now) const;

  const Resource& resource_;
  double since_;
  Areas areas_;
  double waited_ = 0;          // by those who were granted
  double queued_besides_ = 0;  // by those who gave up, less all that lies before cleared_at_
  std::int64_t grants_ = 0;
  std::int64_t abandoned_ = 0;
  double cleared_at_;
  Level charted_line_;  // fed only if the run keeps histories
};

}  // namespace csim
