#pragma once

// Finds places in a list that is sorted by priority, highest first, and by arrival within one.
// A place at the back or close to the front is simply looked for. Once one has been neither, and
// until the list is short again, the index knows the last item of each priority but the lowest.

#include <cstddef>

#include "csim/error.h"
#include "csim/list.h"
#include "csim/owned.h"

namespace csim {

// A priority as a model gives it: any number or enumerator.
struct Priority {
  template <class Number>
    requires(std::is_convertible_v<Number, double> || std::is_enum_v<Number>)
  Priority(const Number& number) : value(static_cast<double>(number)) {
    if (value != value) fail("bad-priority", "a priority is NaN");  // NOLINT(misc-redundant-*)
  }

  double value;
};

// In each call, `rank(item)` gives an item's priority.
class PriorityIndex {
 public:
  PriorityIndex();
  ~PriorityIndex();

  // Notes a newcomer, and returns the item that it goes behind, or null for the front.
  template <class T, class Rank>
  T* add(const List<T>& list, T& item, Rank rank) {
    const double priority = rank(item);
    T* earlier = list.last();
    const auto is_ahead = [priority](double other) { return other >= priority; };
    if (is_idle() && finds_nearby(list, rank, is_ahead, earlier)) return earlier;
    ++items_;
    if (rank(*earlier) == priority) return earlier;
    return static_cast<T*>(add_elsewhere({&item, priority}, entry(earlier, rank)));
  }
  // Call this while the item is still in the list.
  template <class T, class Rank>
  void remove(const List<T>& list, T& item, Rank rank) {
    if (is_idle()) return;
    remove(entry(list.before(item), rank), entry(&item, rank), entry(list.after(item), rank));
  }
  // The last item of a higher priority, or null.
  template <class T, class Rank>
  T* last_above(const List<T>& list, double priority, Rank rank) {
    T* found = list.last();
    const auto is_above = [priority](double other) { return other > priority; };
    if (is_idle() && finds_nearby(list, rank, is_above, found)) return found;
    return is_above(rank(*found)) ? found : static_cast<T*>(known_above(priority));
  }
  // Forgets the list, which it may always do.
  void clear();
  // How many different priorities it knows.
  std::size_t size() const { return size_; }

 private:
  // An item of the list. Beyond either end, `item` is null.
  struct Entry {
    Link* item = nullptr;
    double priority = 0;
  };
  struct Lasts;

  static constexpr int kLongestWalk = 24;
  static constexpr std::size_t kShortList = 8;

  template <class T, class Rank>
  static Entry entry(T* item, Rank rank) {
    return item == nullptr ? Entry() : Entry{item, rank(*item)};
  }
  // Moves `found` from the last item to the last that is ahead, or else takes up the whole list.
  template <class T, class Rank, class Ahead>
  bool finds_nearby(const List<T>& list, Rank rank, Ahead is_ahead, T*& found) {
    if (found == nullptr || is_ahead(rank(*found))) return true;
    T* item = &list.front();
    for (int walked = 0; walked < kLongestWalk; ++walked, item = static_cast<T*>(item->next_link)) {
      if (is_ahead(rank(*item))) continue;
      found = list.before(*item);
      return true;
    }
    take_up(list, rank);
    return false;
  }
  template <class T, class Rank>
  [[gnu::noinline]] void take_up(const List<T>& list, Rank rank) {
    Entry last;
    for (T& item : list) {
      if (items_++ > 0 && rank(item) != last.priority) add_elsewhere(entry(&item, rank), last);
      last = entry(&item, rank);
    }
  }
  bool is_idle() const { return items_ == 0; }
  Link* add_elsewhere(Entry entry, Entry last);
  void remove(Entry before, Entry entry, Entry after);
  Link* known_above(double priority) const;

  std::size_t items_ = 0;  // in the list, or 0 while it is not followed
  std::size_t size_ = 0;
  Owned<Lasts> lasts_;
};

}  // namespace csim
