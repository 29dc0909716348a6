#include "csim/spans.h"

namespace csim {

void Course::extend(double position, double value) {
  advance(position, [value](Stretch& stretch, double length) {
    stretch.merge({length, value * length, {value, value}});
  });
}

void BatchMeans::extend(double position, double mean) {
  advance(position, [mean](Area& area, double length) { area.value += mean * length; });
}

Summary BatchMeans::means() const {
  Tally means;
  for (const Area& area : finished()) means.add(area.value / width());
  return means.summary();
}

}  // namespace csim
