#pragma once

// Up to 15 events in order, with no search whose end the processor would have to guess.
//
// Their times lie unsorted in an array, and one word lists the slots, four bits each: the events
// from the first, then slot 0 as an end mark, then the free slots. A newcomer's rank comes from
// counting the later times. A free slot's time is past, so it never counts, and the last one freed
// is the next one used, so the count can stop at the highest slot that has been needed.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "csim/event.h"

namespace csim {

class FewEvents {
 public:
  static constexpr std::size_t kMost = 15;

  // NaN and null if there is none.
  double first_time() const { return first_time_; }
  Event* first() const { return first_; }

  // Puts the event behind those that are not later. There are `size` others.
  [[gnu::always_inline]] void insert(Event& event, double time, std::size_t size) {
    if (!(first_time_ <= time)) return insert_first(event, time);
    if (size == 1) return insert_at(event, time, 1);  // the next take need not wait for a count
    insert_at(event, time, size - count_after(time));
  }
  void insert_by_order(Event& event);
  // The clock must move to its time.
  void pop_first() {
    slots_ = std::rotr(slots_, kBits);
    note_first();
  }
  void remove(const Event& event);
  // Comes before an insertion that makes them more than width().
  void widen() { width_ += kGroup; }
  std::size_t width() const { return width_; }

 private:
  // Times are not negative, so their bits compare as they do, and more quickly.
  using Key = std::uint64_t;

  static constexpr unsigned kBits = 4;
  static constexpr std::uint64_t kSlot = 15;
  static constexpr std::size_t kGroup = 3;

  [[gnu::always_inline]] std::size_t count_after(double time) const {
    const auto key = std::bit_cast<Key>(time);
    std::size_t count = 0;
#pragma GCC unroll 15
    for (std::size_t slot = 1; slot <= kMost; ++slot) {
      count += static_cast<std::size_t>(key < keys_[slot]);
      if (slot % kGroup == 0 && slot >= width_) break;
    }
    return count;
  }
  std::uint64_t fill_free_slot(Event& event, double time) {
    const std::uint64_t slot = slots_ >> (64 - kBits);
    keys_[slot] = std::bit_cast<Key>(time);
    events_[slot] = &event;
    event.home = Event::Home::kFew;
    event.slot = static_cast<std::uint32_t>(slot);
    return slot;
  }
  void insert_first(Event& event, double time) {
    fill_free_slot(event, time);
    slots_ = std::rotl(slots_, kBits);
    first_time_ = time;
    first_ = &event;
  }
  void insert_at(Event& event, double time, std::size_t rank) {
    const std::uint64_t slot = fill_free_slot(event, time);
    const std::uint64_t behind = slots_ >> (kBits * rank);
    slots_ ^= (behind ^ (behind << kBits | slot)) << (kBits * rank);
  }
  void note_first() {
    first_time_ = std::bit_cast<double>(keys_[slots_ & kSlot]);
    first_ = events_[slots_ & kSlot];
  }

  double first_time_ = kNoTime;
  Event* first_ = nullptr;
  std::uint64_t slots_ = 0x123456789abcdef0;
  std::size_t width_ = kGroup;
  std::array<Key, kMost + 1> keys_{std::bit_cast<Key>(kNoTime)};
  std::array<Event*, kMost + 1> events_{};
};

}  // namespace csim
