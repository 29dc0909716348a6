#include "csim/priority_index.h"

#include <map>
#include <vector>

namespace csim {

struct PriorityIndex::Lasts {
  using Map = std::map<double, void*>;

  // `higher` is the first entry above `priority`.
  void insert(Map::const_iterator higher, double priority, void* item) {
    if (spare.empty()) return static_cast<void>(map.emplace_hint(higher, priority, item));
    spare.back().key() = priority;
    spare.back().mapped() = item;
    map.insert(higher, std::move(spare.back()));
    spare.pop_back();
  }
  // Most removals are at the front of the list, which is the map's end.
  Map::iterator find(double priority) {
    const auto highest = std::prev(map.end());
    return highest->first == priority ? highest : map.find(priority);
  }
  void erase(Map::const_iterator entry) { spare.push_back(map.extract(entry)); }

  Map map;
  std::vector<Map::node_type> spare;  // so that nothing is allocated in steady state
};

PriorityIndex::PriorityIndex() = default;
PriorityIndex::~PriorityIndex() = default;

void* PriorityIndex::add_elsewhere(Entry entry, Entry last) {
  if (!lasts_) lasts_ = Owned(new Lasts);
  is_idle_ = false;
  Lasts::Map& map = lasts_->map;
  if (entry.priority < last.priority) {
    lasts_->insert(map.begin(), last.priority, last.item);
    return last.item;
  }
  const auto found = map.lower_bound(entry.priority);
  if (found != map.end() && found->first == entry.priority) {
    return std::exchange(found->second, entry.item);
  }
  lasts_->insert(found, entry.priority, entry.item);
  return found == map.end() ? nullptr : found->second;
}

void PriorityIndex::remove(Entry before, Entry entry, Entry after) {
  const auto shares_priority = [&](Entry other) {
    return other.item != nullptr && other.priority == entry.priority;
  };
  if (is_idle_ || shares_priority(after)) return;
  if (after.item == nullptr) {
    if (!shares_priority(before)) lasts_->erase(lasts_->map.begin());
  } else if (shares_priority(before)) {
    lasts_->find(entry.priority)->second = before.item;
  } else {
    lasts_->erase(lasts_->find(entry.priority));
  }
  is_idle_ = lasts_->map.empty();
}

void* PriorityIndex::last_above(double priority, Entry last) const {
  if (last.item == nullptr || last.priority > priority) return last.item;
  if (is_idle_) return nullptr;
  const auto found = lasts_->map.upper_bound(priority);
  return found == lasts_->map.end() ? nullptr : found->second;
}

}  // namespace csim
