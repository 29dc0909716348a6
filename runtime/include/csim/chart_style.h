#pragma once

#include <string>

namespace csim {

// How a model wants a chart drawn.
struct ChartStyle {
  // Combined with |.
  enum Flag {
    kBars = 1 << 0,
    kSeparateBars = 1 << 1,  // with gaps between them
    kBarValues = 1 << 2,     // with their values written on them
    kDots = 1 << 3,
    kLine = 1 << 4,
    kHorizontalGrid = 1 << 5,
    kVerticalGrid = 1 << 6,
    kLogScale = 1 << 7,  // on the y axis

    // What a histogram shows: at most one of these five.
    kCounts = 1 << 12,
    kShares = 1 << 13,
    kDensity = 1 << 14,
    kDistribution = 1 << 15,
    kComplement = 1 << 16,

    kNoOverflow = 1 << 17,
    kIntervals = 1 << 18,
  };
  static constexpr int kViews = kCounts | kShares | kDensity | kDistribution | kComplement;

  bool has(Flag flag) const { return (flags & flag) != 0; }

  int flags = 0;
  std::string x_text;
  std::string y_text;
};

}  // namespace csim
