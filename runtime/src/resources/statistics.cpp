#include <algorithm>

#include "csim/resources.h"

namespace csim {

ResourceStatistics::ResourceStatistics(Resource& resource)
    : Statistic(resource.layer_.simulation_.layer<Statistics>(), "Resource"),
      resource_(resource),
      since_(resource.now_),
      cleared_at_(since_),
      charted_line_(since_) {
  show_level(charted_line_);
}

void ResourceStatistics::show_line(double now) {
  if (is_charted()) charted_line_.set(now, resource_.waiting_);
}

double ResourceStatistics::utilization(double now) const {
  const Areas areas = areas_at(now, resource_.in_use_, resource_.capacity_);
  return ratio_or_no_data(areas.busy, areas.busy + areas.idle);
}

// Of those who are still in it.
double ResourceStatistics::time_in_line(double now) const {
  double sum = 0;
  for (const Claim& claim : resource_.line_.claims()) sum += now - claim.queued_since;
  return sum;
}

void ResourceStatistics::clear(double now) {
  since_ = cleared_at_ = now;
  areas_ = {};
  waited_ = 0;
  queued_besides_ = -time_in_line(now);
  grants_ = abandoned_ = 0;
}

void ResourceStatistics::report(Results& readings, double now) const {
  // The area under the line's length is the sum of everybody's time in it.
  const double queued = std::max(0.0, waited_ + queued_besides_ + time_in_line(now));
  readings.set("utilization", utilization(now));
  readings.set("queue", ratio_or_no_data(queued, now - cleared_at_));
  readings.set("wait", ratio_or_no_data(waited_, static_cast<double>(grants_)));
  readings.set("abandoned", static_cast<double>(abandoned_));
  readings.set("waiting", resource_.waiting_);
}

}  // namespace csim
