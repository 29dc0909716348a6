#pragma once

// The usual condition only compares variables with levels that stand still between steps. Each
// variable's polynomial then tells when an outcome changes, and no condition need be tested.

#include <cmath>
#include <optional>

#include "continuous/bracket.h"
#include "continuous/trajectory.h"

namespace csim {

class Levels {
 public:
  Levels(const System& system, const Trajectory& trajectory)
      : system_(system), trajectory_(trajectory) {}

  // Takes up the comparisons that were made in `state`. Changes what the system shows.
  void watch(const std::vector<LevelTest>& levels, const Values& state) {
    system_.show_indexes();
    watched_.clear();
    for (const LevelTest& level : levels) {
      if (const std::optional<std::size_t> index = system_.shown_index(level.variable)) {
        watched_.emplace_back(level, *index, level.is_passed_by(state[*index]));
      }
    }
  }

  // The first change between `from` and the end of the step. If there is none, the bracket is from
  // that end to kNever. Nothing if a variable turns round close to its level.
  std::optional<Bracket> first_change(double from) const {
    const double end = trajectory_.end().time;
    Bracket first{end, kNever};
    for (const Watched& it : watched_) {
      const Curve& curve = trajectory_.curve(it.index);
      if (curve.keeps_off(it.level.value)) continue;
      if (!curve.runs_one_way() || std::isnan(it.level.value)) return std::nullopt;
      const auto look = [&](double time) {
        const double value = trajectory_.value_at(time, it.index);
        return Bracket::Finding{value - it.level.value,
                                it.level.is_passed_by(value) != it.is_passed};
      };
      const double until = std::min(end, first.behind);
      const Bracket::Finding last = look(until);
      if (!last.has_changed) continue;
      first = {from, until};
      first.close_in(look(from).gap, last.gap, look);
    }
    return first;
  }

 private:
  struct Watched {
    Watched(const LevelTest& its_level, std::size_t its_index, bool passed)
        : level(its_level), index(its_index), is_passed(passed) {}

    LevelTest level;
    std::size_t index;
    bool is_passed;
  };

  System system_;
  const Trajectory& trajectory_;
  std::vector<Watched> watched_;
};

}  // namespace csim
