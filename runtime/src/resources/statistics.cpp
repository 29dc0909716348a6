#include "csim/resources.h"

namespace csim {

ResourceStatistics::ResourceStatistics(Resource& resource)
    : Statistic(resource.layer_.simulation_.layer<Statistics>(), "Resource"),
      resource_(resource),
      since_(resource.now_),
      cleared_at_(since_),
      charted_line_(since_) {
  show_level(charted_line_);
  is_charted_ = charted_line_.has_history();
}

double ResourceStatistics::utilization(double now) const {
  const Areas areas = areas_at(now);
  return ratio_or_no_data(areas.busy, areas.offered);
}

void ResourceStatistics::clear(double now) {
  since_ = cleared_at_ = now;
  areas_ = {};
  waited_ = grants_ = abandoned_ = 0;
}

void ResourceStatistics::report(Results& readings, double now) const {
  readings.set("utilization", utilization(now));
  readings.set("queue", ratio_or_no_data(areas_at(now).queued, now - cleared_at_));
  readings.set("wait", ratio_or_no_data(waited_, grants_));
  readings.set("abandoned", abandoned_);
  readings.set("waiting", resource_.waiting_);
}

}  // namespace csim
