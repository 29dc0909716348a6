#pragma once

// The clock and the events ahead of it, ordered by time and then by their `order` stamps.
//
// A handful of events is one sorted list. Beyond that, time is cut into ticks so short that few
// hold two events. The near ticks form a ring of sorted lists, with a bitmap of those in use. Later
// events lie unsorted in a coarse wheel, which feeds the ring as the clock advances. An event that
// would have to walk far in a list goes to a heap instead, so a bad tick length costs O(log n) at
// worst until the next review, which measures the pace of events and rebuilds to suit it.
//
// Every event in the ring has cursor_ <= tick < ring_end_, and every one in the wheel has
// tick >= ring_end_. Only the heap may hold an event before the cursor.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "csim/list.h"

namespace csim {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

struct Event : Link {
  // kOutside is any list of the event list's user.
  enum class Home : std::uint8_t { kNone, kOutside, kFew, kRing, kWheel, kUnsorted, kHeap };

  Event() {}  // NOLINT(modernize-use-equals-default): the rest is written when it is scheduled

  bool precedes(const Event& other) const {
    return time < other.time || (time == other.time && order < other.order);
  }

  double time;
  std::uint64_t order;
  std::uint32_t slot;  // which list of the ring or wheel, or where in the heap
  Home home = Home::kNone;
};

class EventList {
 public:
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
    ++size_;
    if (mode_ == Mode::kFew) {
      insert_among_few(event, time);
    } else {
      insert_by_tick(event, time);
    }
  }
  // Inserts an event that has a stamp already, for now or later.
  void reinsert(Event& event);
  // Takes the event out of whichever list holds it, if any.
  void remove(Event& event) {
    if (event.home == Event::Home::kNone) return;
    if (event.home == Event::Home::kRing) {
      unlink_from_ring(event, event.slot);
      --size_;
    } else {
      remove_elsewhere(event);
    }
    event.home = Event::Home::kNone;
  }

  // Takes the first event and moves the clock to it, unless it lies beyond the finite `horizon`.
  [[gnu::always_inline]] Event* take(double horizon) {
    if (mode_ == Mode::kFew) return take_from_few(horizon);
    const std::uint64_t window = ticks_in_use_from(cursor_);
    const std::uint64_t tick = cursor_ + std::countr_zero(window | kLastBit);
    if (window == 0 || tick >= fast_end_) [[unlikely]] {
      return take_slowly(horizon);
    }
    const auto slot = static_cast<std::uint32_t>(tick & ring_mask_);
    Event& event = *ring_[slot];
    if (event.time > horizon) [[unlikely]] {
      return nullptr;
    }
    cursor_ = tick;
    const auto& next = static_cast<const Event&>(*event.next_link);
    tied_ = static_cast<bool>(static_cast<int>(&next != &event) & (next.time == event.time));
    unlink_from_ring(event, slot);
    return finish_taking(event);
  }
  // kNever if there is no event.
  double first_time();

 private:
  enum class Mode : std::uint8_t { kFew, kTicks };
  // A cancelled entry stays behind without its event.
  struct HeapEntry {
    double time;
    std::uint64_t order;
    Event* event;
  };

  static constexpr std::size_t kMostInOneList = 6;
  static constexpr std::uint64_t kLastBit = std::uint64_t{1} << 63U;
  static constexpr double kLastTick = 0x1p62;

  [[gnu::always_inline]] void insert_among_few(Event& event, double time) {
    if (size_ > kMostInOneList) [[unlikely]] {
      return outgrow_few(event);
    }
    event.home = Event::Home::kFew;
    Event* later = few_.first();
    while (later != nullptr && later->time <= time) later = few_.after(*later);
    if (later == nullptr) return few_.push_back(event);
    event.link_before(*later);
  }
  [[gnu::always_inline]] Event* take_from_few(double horizon) {
    if (few_.empty() || few_.front().time > horizon) [[unlikely]] {
      return nullptr;
    }
    Event& event = few_.pop_front();
    tied_ = !few_.empty() && few_.front().time == event.time;
    return finish_taking(event);
  }
  Event* finish_taking(Event& event) {
    event.home = Event::Home::kNone;
    now_ = event.time;
    --size_;
    ++taken_;
    return &event;
  }

  std::uint64_t tick_of(double time) const {
    const double tick = (time - origin_) * ticks_per_time_;
    return static_cast<std::int64_t>(tick < kLastTick ? tick : kLastTick);
  }
  [[gnu::always_inline]] void insert_by_tick(Event& event, double time) {
    const std::uint64_t tick = tick_of(time);
    if (tick >= ring_end_ || tick < cursor_) return insert_off_ring(event, tick);
    insert_in_ring(event, tick);
  }
  [[gnu::always_inline]] void insert_in_ring(Event& event, std::uint64_t tick) {
    const auto slot = static_cast<std::uint32_t>(tick & ring_mask_);
    const std::uint64_t bit = std::uint64_t{1} << (slot % 64);
    event.slot = slot;
    event.home = Event::Home::kRing;
    std::uint64_t& word = in_use_[slot / 64];
    if ((word & bit) != 0) return share_tick(event);
    word |= bit;
    event.next_link = event.previous_link = &event;
    ring_[slot] = &event;
  }
  // The ring's lists are circular and have no sentinel, which halves its size.
  void unlink_from_ring(Event& event, std::uint32_t slot) {
    auto* const next = static_cast<Event*>(event.next_link);
    in_use_[slot / 64] ^= static_cast<std::uint64_t>(next == &event) << (slot % 64);
    ring_[slot] = ring_[slot] == &event ? next : ring_[slot];
    event.unlink();
  }
  // Bit i tells whether tick + i holds an event.
  std::uint64_t ticks_in_use_from(std::uint64_t tick) const {
    const std::uint64_t low = in_use_[(tick & ring_mask_) / 64];
    const std::uint64_t high = in_use_[((tick + 64) & ring_mask_) / 64];
    return (low >> (tick % 64)) | (high << 1U << (63 - tick % 64));
  }

  void outgrow_few(Event& event);
  void share_tick(Event& event);
  void insert_off_ring(Event& event, std::uint64_t tick);
  void set_aside(Event& event);
  void remove_elsewhere(Event& event);
  void unlink_from_wheel(const Event& event);
  Event* take_slowly(double horizon);
  Event* first();
  Event* first_in_ring();
  void feed_ring();

  void push_heap(Event& event);
  void pop_heap();
  void put_in_heap(std::size_t index, const HeapEntry& entry);

  void review();
  void gather();
  double pace_of_gathered() const;
  void rebuild(double pace);

  double now_ = 0;
  std::uint64_t stamps_ = 0;
  std::size_t size_ = 0;
  std::size_t taken_ = 0;  // since the last review
  Mode mode_ = Mode::kFew;
  bool tied_ = false;
  List<Event> few_;

  double origin_ = 0;
  double ticks_per_time_ = 1;
  std::uint64_t cursor_ = 0;
  std::uint64_t ring_end_ = 0;
  std::uint64_t ring_mask_ = 0;
  std::uint64_t feed_at_ = 0;   // the tick at which the ring has room for more
  std::uint64_t fast_end_ = 0;  // feed_at_, or 0 while events are set aside or in the heap
  std::vector<Event*> ring_;
  std::vector<std::uint64_t> in_use_;

  std::vector<Event*> wheel_;
  unsigned wheel_shift_ = 0;  // a list of the wheel spans 2^shift ticks
  std::size_t in_wheel_ = 0;

  List<Event> unsorted_;  // set aside until the next take, which may rebuild anyway
  std::vector<HeapEntry> heap_;

  double pace_ = 1;  // the time between events that the ticks were cut for
  double reviewed_at_ = 0;
  std::size_t planned_size_ = 0;
  std::size_t wasted_ = 0;  // work since the last review that found no event
  std::vector<Event*> gathered_;
};

}  // namespace csim
