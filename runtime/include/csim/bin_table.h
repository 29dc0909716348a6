#pragma once

#include <vector>

namespace csim {

inline constexpr long kDefaultBins = 100;
inline constexpr long kMostBins = 100'000;

// A reading of a histogram's bins. Shares are of the whole weight, and come with the half-widths of
// their 95% intervals.
struct BinTable {
  struct Row {
    double from;
    double to;
    double weight;  // a count, or a time
    double share;
    double share_half_width;
    double distribution;  // the share below `to`
    double distribution_half_width;
  };

  double width = 0;
  // The underflow, the bins in order, and the overflow. Empty if there are no data.
  std::vector<Row> rows;
};

}  // namespace csim
