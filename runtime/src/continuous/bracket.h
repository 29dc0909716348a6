#pragma once

#include <algorithm>
#include <utility>

namespace csim {

// How closely a change between two times is located.
inline double resolution(double from, double to) {
  return std::max(to * 0x1p-51, (to - from) * 0x1p-48);
}

// Two times with a change of outcome between them.
struct Bracket {
  struct Finding {
    double gap;
    bool has_changed;
  };

  // Narrows it as far as the resolution. `look(time)` gives a Finding. It is the secant method on
  // the gap, which serves only as a guide: it may be exactly 0 over many representable times.
  template <class Look>
  void close_in(double gap_before, double gap_behind, const Look& look) {
    constexpr int kMostGuesses = 12;  // after so many, every other try halves the bracket
    std::pair older(before, gap_before);
    std::pair newer(behind, gap_behind);
    const double close_enough = resolution(before, behind);
    double least_move = close_enough;
    for (int tries = 0; behind - before > close_enough; ++tries) {
      double time = newer.first;
      if (newer.second != 0) {
        time -= newer.second * (newer.first - older.first) / (newer.second - older.second);
      }
      if (!(time >= before - least_move && time <= behind + least_move) ||
          behind - before <= 2 * least_move || (tries > kMostGuesses && tries % 2 == 0)) {
        time = before + (behind - before) / 2;
      } else if (time < before + least_move || time > behind - least_move) {
        time = std::clamp(time, before + least_move, behind - least_move);
        least_move *= 4;
      }
      const Finding finding = look(time);
      older = std::exchange(newer, {time, finding.gap});
      (finding.has_changed ? behind : before) = time;
    }
  }

  double before;
  double behind;
};

}  // namespace csim
