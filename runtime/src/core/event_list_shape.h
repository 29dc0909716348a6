#pragma once

#include <cstddef>
#include <utility>

#include "csim/event_list.h"

namespace csim {

// The ring is fed a quarter of its ticks at a time, from this many lists of the wheel.
inline constexpr std::size_t kFeedsPerRing = 4;
inline constexpr std::size_t kListsPerFeed = 16;

// A long front overlaps more cache misses, but more new events fall into it.
inline constexpr std::size_t kMostPairsPerRefill = 8;
// More ticks than a refill can run past the point at which the ring is fed.
inline constexpr std::size_t kLongestOverrun = 64 * (kMostPairsPerRefill + 1);

// Few events again leave the ring, once it has served long enough to pay for the move.
inline constexpr std::size_t kFewAgain = FewEvents::kMost / 2;

inline bool EventList::has_thinned_out() const {
  return size() <= kFewAgain && taken_ >= shortest_stay_;
}

template <class Visit>
void EventList::take_unsorted(Visit visit) {
  while (std::exchange(has_unsorted_, false)) {
    for (List<Event>& list : unsorted_) {
      if (list.empty()) continue;
      has_unsorted_ = true;
      visit(list.pop_front());
    }
  }
}

// An event may straddle two cache lines.
inline void prefetch_event(const Event* event) {
  if (event == nullptr) return;
  __builtin_prefetch(event, 1);
  __builtin_prefetch(event + 1, 1);
}

}  // namespace csim
