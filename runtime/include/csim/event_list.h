#pragma once

// The clock and the events ahead of it, ordered by time and then by their `order` stamps.
//
// The earliest events are one sorted list, the front; a handful needs nothing more. Beyond that,
// time is cut into ticks so short that few hold two events. The near ticks form a ring of sorted
// lists, with a bitmap of those in use, and refill the front several at a time, so that a step need
// not wait for the search. Later events lie unsorted in a coarse wheel, which feeds the ring. An
// event that would have to walk far in a list goes to a heap instead, so a bad tick length costs
// O(log n) at worst until the next review, which measures the pace of events and rebuilds to suit.
//
// By tick: front < cursor_ <= ring < ring_end_ <= wheel. The heap may hold any.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "csim/list.h"

namespace csim {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

struct Event : Link {
  // kOutside is any list of the event list's user. An event stays kRing when it moves to the front.
  enum class Home : std::uint8_t { kNone, kOutside, kFront, kRing, kWheel, kUnsorted, kHeap };

  Event() {}  // NOLINT(modernize-use-equals-default): the rest is written when it is scheduled

  bool precedes(const Event& other) const {
    return time < other.time || (time == other.time && order < other.order);
  }
  Event& next() const { return *static_cast<Event*>(next_link); }
  Event& previous() const { return *static_cast<Event*>(previous_link); }

  double time;
  std::uint64_t order;
  std::uint32_t slot;  // which list of the ring or wheel, or where in the heap
  Home home = Home::kNone;
};

class EventList {
 public:
  EventList();
  EventList(const EventList&) = delete;
  EventList& operator=(const EventList&) = delete;

  constexpr const double& now() const { return now_; }
  // No event may be due before `time`.
  void move_clock(double time) {
    now_ = time;
    tied_ = true;
  }
  // False only if no event in this list is due now.
  bool may_be_tied() const { return tied_; }

  void stamp(Event& event, double time) {
    event.time = time;
    event.order = ++stamps_;
  }
  // `time` is after now, or may_be_tied() holds. An event at kNever is never taken.
  [[gnu::always_inline]] void insert(Event& event, double time) {
    stamp(event, time);
    if (++size_ <= front_only_up_to_) {
      insert_among_few(event, time);
    } else {
      insert_by_tick(event, time);
    }
  }
  // Inserts an event that has a stamp already, for now or later.
  void reinsert(Event& event) noexcept;
  // Takes the event out of whichever list holds it, if any.
  void remove(Event& event) {
    if (event.home == Event::Home::kNone) return;
    if (event.home == Event::Home::kRing) {
      unlink_from_ring(event);
      --size_;
    } else {
      remove_elsewhere(event);
    }
    event.home = Event::Home::kNone;
  }

  // Moves the clock to `time`, which is after now, if an event then would be the very next one
  // taken.
  [[gnu::always_inline]] bool skip_to(double time) {
    const Event& first = front_.next();
    if (first.time <= time || time > gate_ || (&first == &front_ && size_ != 0)) return false;
    now_ = time;
    tied_ = false;
    return true;
  }

  // Nothing later than this finite time is taken.
  void set_horizon(double horizon) {
    horizon_ = horizon;
    update_gate();
  }
  // Takes the first event, if any lies within the horizon, and moves the clock to it.
  [[gnu::always_inline]] Event* take() {
    Event& event = front_.next();
    if (!(event.time <= gate_)) [[unlikely]] {
      return take_slowly();
    }
    Event& next = event.next();
    front_.next_link = &next;
    next.previous_link = &front_;
    tied_ = next.time <= event.time;
    finish_taking(event);
    if (&next == &front_ && front_only_up_to_ == 0) refill_front();
    return &event;
  }
  // kNever if there is no event.
  double first_time();

 private:
  // A cancelled entry stays behind without its event.
  struct HeapEntry {
    double time;
    std::uint64_t order;
    Event* event;
  };

  static constexpr std::size_t kFew = 6;
  static constexpr double kLastTick = 0x1p62;

  [[gnu::always_inline]] void insert_among_few(Event& event, double time) {
    event.home = Event::Home::kFront;
    Event* later = &front_.next();
    while (later->time <= time) later = &later->next();
    event.link_before(*later);
  }
  void finish_taking(Event& event) {
    event.home = Event::Home::kNone;
    now_ = event.time;
    --size_;
    ++taken_;
  }
  void update_gate() { gate_ = unsorted_.empty() && heap_.empty() ? horizon_ : -kNever; }

  std::uint64_t tick_of(double time) const {
    const double tick = time * ticks_per_time_;
    return static_cast<std::int64_t>(tick < kLastTick ? tick : kLastTick);
  }
  [[gnu::always_inline]] void insert_by_tick(Event& event, double time) {
    const double exact_tick = time * ticks_per_time_;
    if (!(exact_tick < exact_ring_end_)) [[unlikely]] {
      return insert_in_wheel(event);
    }
    const std::uint64_t tick = static_cast<std::int64_t>(exact_tick);
    if (tick < cursor_) [[unlikely]] {
      return insert_in_front(event);
    }
    const auto slot = static_cast<std::uint32_t>(tick & ring_mask_);
    const std::uint64_t bit = std::uint64_t{1} << (slot % 64);
    event.slot = slot;
    event.home = Event::Home::kRing;
    std::uint64_t& word = in_use_[slot / 64];
    if ((word & bit) != 0) [[unlikely]] {
      return share_tick(event);
    }
    word |= bit;
    event.next_link = event.previous_link = &event;
    ring_[slot] = &event;
  }
  // The ring's lists are circular and have no sentinel, which halves its size. An event that has
  // moved to the front is never alone, and heads no tick that is still in use.
  void unlink_from_ring(Event& event) {
    if (&event.next() == &event) [[likely]] {
      in_use_[event.slot / 64] ^= std::uint64_t{1} << (event.slot % 64);
      return;
    }
    if (ring_[event.slot] == &event) ring_[event.slot] = &event.next();
    event.unlink();
  }

  // Across a call that cannot throw, g++ keeps the caller's values in registers.
  void insert_in_front(Event& event) noexcept;
  void share_tick(Event& event) noexcept;
  void insert_in_wheel(Event& event) noexcept;
  [[gnu::cold]] void set_aside(Event& event) noexcept;
  void remove_elsewhere(Event& event) noexcept;
  void unlink_from_wheel(const Event& event);

  Event* take_slowly();
  Event* first();
  std::uint64_t ticks_in_use_from(std::uint64_t tick) const;
  void move_to_front(std::uint64_t tick);
  void refill_front() noexcept;
  void search_ring();
  void feed_ring();

  void push_heap(Event& event);
  void pop_heap();
  void put_in_heap(std::size_t index, const HeapEntry& entry);

  void set_ring_end(std::uint64_t tick) {
    ring_end_ = tick;
    exact_ring_end_ = static_cast<double>(tick);
  }
  void review();
  void gather();
  double pace_of_gathered() const;
  void rebuild(double pace);

  double now_ = 0;
  double gate_ = 0;  // the horizon, or -kNever while the front alone cannot tell what is first
  std::uint64_t stamps_ = 0;
  std::size_t size_ = 0;
  std::size_t front_only_up_to_ = kFew;  // 0 once there are ticks
  std::size_t taken_ = 0;                // since the last review
  bool tied_ = false;
  Event front_;  // the sentinel, whose time is NaN and thus ends every search

  double ticks_per_time_ = 1;
  std::uint64_t cursor_ = 0;
  std::uint64_t ring_end_ = 0;  // 0 while there is no ring
  double exact_ring_end_ = 0;
  std::uint64_t ring_mask_ = 0;
  std::uint64_t feed_at_ = 0;         // the tick at which the ring has room for more
  std::size_t pairs_per_refill_ = 0;  // if 0, a refill takes one tick
  std::vector<Event*> ring_;
  std::vector<std::uint64_t> in_use_;  // bits behind the cursor are cleared when the ring is fed

  std::vector<Event*> wheel_;
  unsigned wheel_shift_ = 0;  // a list of the wheel spans 2^shift ticks
  std::size_t in_wheel_ = 0;

  List<Event> unsorted_;  // set aside until the next take, which may rebuild anyway
  std::vector<HeapEntry> heap_;

  double horizon_ = 0;
  double pace_ = 1;  // the time between events that the ticks were cut for
  double reviewed_at_ = 0;
  std::size_t planned_size_ = 0;
  std::size_t wasted_ = 0;  // work since the last review that found no event
  std::vector<Event*> gathered_;
};

}  // namespace csim
