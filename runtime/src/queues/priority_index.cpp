#include "csim/priority_index.h"

#include <algorithm>
#include <map>
#include <vector>

#include "csim/event_list.h"

namespace csim {

// Entries by rising priority, in short sorted runs: a node for each would cost a cache miss at
// every level of the search. A run is filed under a bound at or below its priorities. Only the
// first, whose bound is -kNever, may be empty.
struct PriorityIndex::Lasts {
  using Run = std::vector<Entry>;
  using Runs = std::map<double, Run>;
  struct Position {
    Runs::iterator run;
    Run::iterator entry;
  };

  static constexpr std::size_t kLongestRun = 128;

  // Of the first entry that is not below `priority`, or the end of the run where it would be.
  Position find(double priority) {
    // Most searches are for the front of the list, which is in the last run.
    const auto run = last->first <= priority ? last : std::prev(runs.upper_bound(priority));
    auto entry = run->second.begin();
    // Without a branch, since the outcomes are random.
    for (auto count = static_cast<std::ptrdiff_t>(run->second.size()); count > 0; count /= 2) {
      entry += (count - count / 2) *
               static_cast<std::ptrdiff_t>(entry[(count - 1) / 2].priority < priority);
    }
    return {run, entry};
  }
  static bool has(const Position& at, double priority) {
    return at.entry != at.run->second.end() && at.entry->priority == priority;
  }
  Link* item_from(Position at) const {
    if (at.entry != at.run->second.end()) return at.entry->item;
    return at.run == last ? nullptr : std::next(at.run)->second.front().item;
  }

  void insert(const Position& at, Entry entry) {
    Run& run = at.run->second;
    run.insert(at.entry, entry);
    if (run.size() < kLongestRun) return;
    const auto middle = run.begin() + kLongestRun / 2;
    runs.emplace_hint(std::next(at.run), middle->priority, Run(middle, run.end()));
    run.erase(middle, run.end());
    last = std::prev(runs.end());
  }
  void erase(const Position& at) {
    at.run->second.erase(at.entry);
    if (!at.run->second.empty() || at.run == runs.begin()) return;
    runs.erase(at.run);
    last = std::prev(runs.end());
  }

  Runs runs{{-kNever, {}}};
  Runs::iterator last = runs.begin();
};

PriorityIndex::PriorityIndex() = default;
PriorityIndex::~PriorityIndex() = default;

void PriorityIndex::clear() {
  lasts_ = {};
  items_ = size_ = 0;
}

Link* PriorityIndex::add_elsewhere(Entry entry, Entry last) {
  if (!lasts_) lasts_ = Owned(new Lasts);
  if (entry.priority < last.priority) {
    lasts_->insert(lasts_->find(last.priority), last);
    ++size_;
    return last.item;
  }
  const Lasts::Position at = lasts_->find(entry.priority);
  if (Lasts::has(at, entry.priority)) return std::exchange(at.entry->item, entry.item);
  Link* const higher = lasts_->item_from(at);
  lasts_->insert(at, entry);
  ++size_;
  return higher;
}

void PriorityIndex::remove(Entry before, Entry entry, Entry after) {
  if (--items_ <= kShortList) return clear();
  const auto shares_priority = [&](Entry other) {
    return other.item != nullptr && other.priority == entry.priority;
  };
  if (shares_priority(after)) return;
  if (!shares_priority(before)) {
    // If the lowest priority goes, the one before it becomes the lowest.
    lasts_->erase(lasts_->find(after.item == nullptr ? before.priority : entry.priority));
    --size_;
  } else if (after.item != nullptr) {
    lasts_->find(entry.priority).entry->item = before.item;
  }
}

Link* PriorityIndex::known_above(double priority) const {
  if (!lasts_) return nullptr;
  Lasts::Position at = lasts_->find(priority);
  if (Lasts::has(at, priority)) ++at.entry;
  return lasts_->item_from(at);
}

}  // namespace csim
