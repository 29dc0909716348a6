#pragma once

// The clock and the events ahead of it, ordered by time and then by their `order` stamps.
//
// A handful lies in `few_`, and nothing else is then in use. Beyond that, time is cut into ticks so
// short that few hold two events. The near ticks form a ring of sorted lists, with a bitmap of
// those in use. Several at a time move to the front, a sorted list, so that a step need not wait
// for the search. Later events lie unsorted in a coarse wheel, which feeds the ring. An event that
// would have to walk far in a list goes to a heap instead, so a bad tick length costs O(log n) at
// worst until the next review, which measures the pace of events and rebuilds to suit.
//
// Timeouts of one length come in rising order, and most are cancelled. They wait in a plain list,
// which feeds the ring too.
//
// By tick: front < cursor_ <= ring < ring_end_ <= wheel, and cursor_ <= rising_. The heap may hold
// any.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "csim/event.h"
#include "csim/few_events.h"

namespace csim {

class EventList {
 public:
  EventList();
  EventList(const EventList&) = delete;
  EventList& operator=(const EventList&) = delete;

  constexpr const double& now() const { return now_; }
  // No event may be due before `time`.
  void move_clock(double time) {
    now_ = time + 0.0;  // never -0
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
    if (const std::size_t others = entered_++; others < few_up_to_) {
      few_.insert(event, time, others);
      stamp(event, time);  // last, so that the comparison in is_next() serves for both
    } else {
      stamp(event, time);
      insert_by_tick(event, time);
    }
  }
  // As insert, for an event that will probably be removed before it is due.
  [[gnu::always_inline]] void insert_timeout(Event& event, double time) {
    if (!(time >= rising_from_ && time < kNever)) return insert(event, time);
    ++entered_;
    stamp(event, rising_from_ = time);
    event.home = Event::Home::kRising;
    rising_.push_back(event);
  }
  // Inserts an event that has a stamp already, for now or later.
  void reinsert(Event& event) noexcept;
  // The event is in this list, or in none.
  void remove(Event& event) {
    if (event.home == Event::Home::kNone) return;
    event.home == Event::Home::kRising ? event.unlink() : remove_elsewhere(event);
    event.home = Event::Home::kNone;
    --entered_;
  }

  // True only if an event at `time`, which is after now, would be the very next one taken.
  [[gnu::always_inline]] bool is_next(double time) const {
    return !(few_.first_time() <= time) && time < front_.next().time && time <= gate_;
  }
  // Stands for inserting and taking an event that is_next().
  void skip_to(double time) {
    now_ = time;
    tied_ = false;
  }

  // Nothing later than this finite time is taken.
  void set_horizon(double horizon) {
    horizon_ = horizon;
    update_gate();
  }
  // Takes the first event, if any lies within the horizon, and moves the clock to it.
  [[gnu::always_inline]] Event* take() {
    if (few_.first_time() <= gate_) return take_of_few();
    Event& event = front_.next();
    if (!(event.time <= gate_)) [[unlikely]] {
      return take_slowly();
    }
    Event& next = event.next();
    front_.next_link = &next;
    next.previous_link = &front_;
    tied_ = next.time <= event.time;
    finish_taking(event, event.time);
    ++taken_;
    if (&next == &front_) refill_front();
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

  static constexpr double kLastTick = 0x1p62;

  [[gnu::always_inline]] Event* take_of_few() {
    Event& event = *few_.first();
    const double time = few_.first_time();
    few_.pop_first();
    tied_ = few_.first_time() <= time;
    finish_taking(event, time);
    --entered_;
    return &event;
  }
  void finish_taking(Event& event, double time) {
    event.home = Event::Home::kNone;
    now_ = time;
  }
  std::size_t size() const { return entered_ - taken_; }
  void update_gate() { gate_ = !has_unsorted_ && heap_.empty() ? horizon_ : -kNever; }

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

  // Across a call that cannot throw, g++ keeps the caller's values in registers.
  void insert_in_front(Event& event) noexcept;
  void share_tick(Event& event) noexcept;
  void outgrow_few(Event& event);
  void insert_in_wheel(Event& event) noexcept;
  [[gnu::cold]] void set_aside(Event& event) noexcept;
  void remove_elsewhere(Event& event) noexcept;
  void unlink_from_ring(Event& event);
  void unlink_from_wheel(const Event& event);

  Event* take_slowly();
  Event* first();
  std::uint64_t ticks_in_use_from(std::uint64_t tick) const;
  void move_to_front(std::uint64_t tick);
  void refill_front() noexcept;
  void search_ring();
  void feed_ring();
  void feed_from_rising();

  void push_heap(Event& event);
  void pop_heap();
  void put_in_heap(std::size_t index, const HeapEntry& entry);

  void set_ring_end(std::uint64_t tick) {
    ring_end_ = tick;
    exact_ring_end_ = static_cast<double>(tick);
  }
  bool has_thinned_out() const;
  bool is_outgrown() const { return size() > 4 * planned_size_; }
  void review();
  void gather();
  template <class Visit>
  void take_unsorted(Visit visit);
  double pace_of_gathered() const;
  void rebuild(double pace);

  double gate_ = 0;  // the horizon, or -kNever while the front alone cannot tell what is first
  double now_ = 0;
  std::uint64_t stamps_ = 0;
  std::size_t entered_ = 0;                      // the events in the list, and `taken_`
  std::size_t few_up_to_ = FewEvents().width();  // 0 while they are many
  std::size_t taken_ = 0;                        // of many, since the last review
  bool tied_ = false;
  FewEvents few_;
  // The sentinel. Its time is NaN, which ends every search, or kNever while the events are few.
  Event front_;

  double ticks_per_time_ = 1;
  std::uint64_t cursor_ = 0;
  std::uint64_t ring_end_ = 0;  // 0 while there is no ring
  double exact_ring_end_ = 0;
  std::uint64_t ring_mask_ = 0;
  std::uint64_t feed_at_ = 0;         // the tick at which the ring has room for more
  std::size_t pairs_per_refill_ = 0;  // of ticks
  std::vector<Event*> ring_;
  std::vector<std::uint64_t> in_use_;  // bits behind the cursor are cleared when the ring is fed

  std::vector<Event*> wheel_;
  unsigned wheel_shift_ = 0;  // a list of the wheel spans 2^shift ticks
  std::size_t in_wheel_ = 0;

  List<Event> rising_;
  double rising_from_ = kNoTime;  // the earliest time that may be added to it

  // Set aside until the next take, which may rebuild anyway. Several lists overlap their cache
  // misses when they are walked.
  std::array<List<Event>, 8> unsorted_;
  bool has_unsorted_ = false;
  std::vector<HeapEntry> heap_;

  double horizon_ = 0;
  double pace_ = 1;  // the time between events that the ticks were cut for
  double reviewed_at_ = 0;
  std::size_t planned_size_ = 0;
  std::size_t reviewed_size_ = 0;
  std::size_t shortest_stay_ = 0;  // events to take from a new ring before it may be given up
  std::uint64_t few_since_ = 0;    // the stamp at which it last was
  std::size_t wasted_ = 0;         // work since the last review that found no event
  std::vector<Event*> gathered_;
};

}  // namespace csim
