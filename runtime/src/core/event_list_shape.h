#pragma once

#include <cstddef>

#include "csim/event_list.h"

namespace csim {

// The ring is fed a quarter of its ticks at a time, from this many lists of the wheel.
inline constexpr std::size_t kFeedsPerRing = 4;
inline constexpr std::size_t kListsPerFeed = 16;

// An event may straddle two cache lines.
inline void prefetch_event(const Event* event) {
  if (event == nullptr) return;
  __builtin_prefetch(event, 1);
  __builtin_prefetch(event + 1, 1);
}

}  // namespace csim
