#pragma once

#include <algorithm>

// The exact mean number of broken machines, when times to failure and repairs are exponential.
// In the steady state, n broken machines become n + 1 as often as n + 1 become n.
inline double mean_broken(int machines, int mechanics, double uptime, double repair) {
  double weight = 1;
  double total = 1;
  double sum = 0;
  for (int broken = 1; broken <= machines; ++broken) {
    weight *= (machines - broken + 1) / uptime * repair / std::min(broken, mechanics);
    total += weight;
    sum += broken * weight;
  }
  return sum / total;
}
