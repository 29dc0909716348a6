#include "csim/station.h"

#include <algorithm>
#include <string>

#include "csim/error.h"
#include "statistics/refuse.h"

namespace csim {

Station::Station(Statistics& owner)
    : Statistic(owner, "Station"), started_(owner.now()), population_(owner.now()) {
  show_level(population_);
}

void Station::clear(double now) {
  departures_ = 0;
  sojourn_sum_ = busy_time_ = 0;
  started_ = now;
  population_.clear(now);
}

double Station::mean_sojourn() const {
  return ratio_or_no_data(sojourn_sum_, static_cast<double>(departures_));
}

double Station::throughput(double now) const {
  return ratio_or_no_data(static_cast<double>(departures_), now - started_);
}

double Station::utilization(double now) const {
  return std::min(ratio_or_no_data(busy_time(now), now - started_), 1.0);
}

double Station::service_rate(double now) const {
  return ratio_or_no_data(static_cast<double>(departures_), busy_time(now));
}

void Station::report(Results& readings, double now) const {
  readings.set("mean", population(now).mean());
  readings.set("max", population(now).maximum());
  readings.set("sojourn", mean_sojourn());
  readings.set("throughput", throughput(now));
  readings.set("utilization", utilization(now));
}

void Station::refuse_count(long count) {
  refuse_statistic("a station takes a count of 0 or more", static_cast<double>(count));
}

void Station::refuse_leaving(long count, double sojourn) const {
  if (count < 0) refuse_count(count);
  if (count > present_) {
    fail("station-underflow", std::to_string(count) + " cannot leave a station that holds " +
                                  std::to_string(present_) + "; is a StationIn missing?");
  }
  refuse_statistic("a sojourn time must be 0 or more", sojourn);
}

}  // namespace csim
