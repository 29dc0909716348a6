#pragma once

#include <cmath>
#include <map>
#include <utility>

#include "csim/conditions.h"

namespace csim {

// A condition's waiters by their own side of its comparison.
class KeyIndex {
 public:
  // A NaN satisfies no comparison, and is left out.
  void add(Waiter& waiter, double key) {
    waiter.key_ = key;
    if (!std::isnan(key)) waiters_.emplace(Key{key, waiter.ticket_}, &waiter);
  }
  [[gnu::noinline]] void remove(const Waiter& waiter) {
    if (!std::isnan(waiter.key_)) waiters_.erase(Key{waiter.key_, waiter.ticket_});
  }

  // All for whom the comparison may hold.
  auto candidates(Condition::Relation relation, double shared) const {
    using enum Condition::Relation;
    if (std::isnan(shared)) return std::pair(waiters_.end(), waiters_.end());
    return std::pair(
        relation == kAtMost ? waiters_.begin() : waiters_.lower_bound({shared, 0}),
        relation == kAtLeast ? waiters_.end() : waiters_.upper_bound({shared, UINT64_MAX}));
  }

 private:
  using Key = std::pair<double, std::uint64_t>;

  std::map<Key, Waiter*> waiters_;
};

}  // namespace csim
