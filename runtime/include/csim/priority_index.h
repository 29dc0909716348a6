#pragma once

// Finds places in a list that is sorted by priority, highest first, and by arrival within one.
// It knows the last item of each priority but the lowest, so a list of one priority never uses it.

#include "csim/error.h"
#include "csim/owned.h"

namespace csim {

// A priority as a model gives it: any number or enumerator.
struct Priority {
  template <class Number>
  requires(std::is_convertible_v<Number, double> || std::is_enum_v<Number>)
      Priority(const Number& number)
      : value(static_cast<double>(number)) {
    if (value != value) fail("bad-priority", "a priority is NaN");  // NOLINT(misc-redundant-*)
  }

  double value;
};

class PriorityIndex {
 public:
  // An item of the list. Beyond either end, `item` is null.
  struct Entry {
    void* item = nullptr;
    double priority = 0;
  };

  PriorityIndex();
  ~PriorityIndex();

  // Whether items may leave without remove().
  bool is_idle() const { return is_idle_; }
  // Notes a newcomer, and returns the item that it goes behind, or null for the front.
  void* add(Entry entry, Entry last) {
    if (last.item == nullptr || last.priority == entry.priority) return last.item;
    return add_elsewhere(entry, last);
  }
  void remove(Entry before, Entry entry, Entry after);
  // The last item of a higher priority, or null.
  void* last_above(double priority, Entry last) const;

 private:
  struct Lasts;

  void* add_elsewhere(Entry entry, Entry last);

  Owned<Lasts> lasts_;
  bool is_idle_ = true;
};

}  // namespace csim
