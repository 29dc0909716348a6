#pragma once

#include <cstdint>
#include <limits>

#include "csim/list.h"

namespace csim {

inline constexpr double kNever = std::numeric_limits<double>::infinity();
// Fails every comparison.
inline constexpr double kNoTime = std::numeric_limits<double>::quiet_NaN();

struct Event : Link {
  enum class Home : std::uint8_t {
    kNone,
    kPassive,  // these two are lists of the simulation's, and the rest are the event list's
    kReady,
    kFew,
    kFront,
    kRing,  // also once it has moved from there to the front
    kWheel,
    kRising,
    kUnsorted,
    kHeap,
  };

  Event() {}  // NOLINT(modernize-use-equals-default): the rest is written when it is scheduled

  bool precedes(const Event& other) const {
    return time < other.time || (time == other.time && order < other.order);
  }
  Event& next() const { return *static_cast<Event*>(next_link); }
  Event& previous() const { return *static_cast<Event*>(previous_link); }

  double time;
  std::uint64_t order;
  std::uint32_t slot;  // its place among the few or in the heap, or its list in the ring or wheel
  Home home = Home::kNone;
};

}  // namespace csim
