// The event list's rarer paths. event_list_tuning.cpp decides its shape.
#include "csim/event_list.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/event_list_shape.h"

namespace csim {
namespace {

// How many places an event may walk in a list.
constexpr int kLongestWalk = 12;

template <class Entry>
bool entry_precedes(const Entry& a, const Entry& b) {
  return a.time < b.time || (a.time == b.time && a.order < b.order);
}

}  // namespace

EventList::EventList() {
  front_.next_link = front_.previous_link = &front_;
  front_.time = kNever;
}

void EventList::reinsert(Event& event) noexcept {
  tied_ = tied_ || event.time == now_;
  ++entered_ <= few_up_to_ ? few_.insert_by_order(event) : insert_by_tick(event, event.time);
}

void EventList::insert_in_front(Event& event) noexcept {
  event.home = Event::Home::kFront;
  if (!event.precedes(front_.previous())) return event.link_before(front_);
  Event* later = &front_.next();
  for (int walked = 0; later->precedes(event); ++walked) {
    if (walked == kLongestWalk) return set_aside(event);
    later = &later->next();
  }
  event.link_before(*later);
}

void EventList::share_tick(Event& event) noexcept {
  if (is_outgrown()) return set_aside(event);  // sorting it now would be in vain
  Event*& head = ring_[event.slot];
  const bool is_first = event.precedes(*head);
  Event* earlier = &head->previous();
  // Mostly the tick holds one event, and then no branch depends on which comes first.
  for (int walked = 0; earlier != head && !is_first && event.precedes(*earlier); ++walked) {
    if (walked == kLongestWalk) return set_aside(event);
    earlier = &earlier->previous();
  }
  event.link_after(*earlier);
  const std::array<Event*, 2> heads{head, &event};
  head = heads[static_cast<std::size_t>(is_first)];
}

void EventList::insert_in_wheel(Event& event) noexcept {
  if (few_up_to_ != 0) return outgrow_few(event);
  if (ring_end_ == 0 || event.time == kNever) return set_aside(event);
  event.slot =
      static_cast<std::uint32_t>((tick_of(event.time) >> wheel_shift_) & (wheel_.size() - 1));
  event.home = Event::Home::kWheel;
  Event*& head = wheel_[event.slot];
  event.previous_link = nullptr;
  event.next_link = head;
  head = &event;
  ++in_wheel_;
}

void EventList::set_aside(Event& event) noexcept {
  if (event.time == kNever) {
    event.home = Event::Home::kNone;
    --entered_;
    return;
  }
  event.home = Event::Home::kUnsorted;
  unsorted_[event.order % unsorted_.size()].push_back(event);
  has_unsorted_ = true;
  gate_ = -kNever;
}

// The ring's lists are circular and have no sentinel, which halves its size. An event that has
// moved to the front is never alone, and heads no tick that is still in use.
inline void EventList::unlink_from_ring(Event& event) {
  if (&event.next() == &event) [[likely]] {
    in_use_[event.slot / 64] ^= std::uint64_t{1} << (event.slot % 64);
    return;
  }
  if (ring_[event.slot] == &event) ring_[event.slot] = &event.next();
  event.unlink();
}

void EventList::remove_elsewhere(Event& event) noexcept {
  if (event.home == Event::Home::kRing) {
    unlink_from_ring(event);
  } else if (event.home == Event::Home::kFew) {
    few_.remove(event);
  } else if (event.home == Event::Home::kWheel) {
    unlink_from_wheel(event);
  } else if (event.home == Event::Home::kHeap) {
    heap_[event.slot].event = nullptr;
    ++wasted_;
  } else {
    event.unlink();
  }
}

// Insertion touches no neighbour, which would be a cache miss. So the newest events of a list lack
// their backward links until a cancellation needs one of them.
void EventList::unlink_from_wheel(const Event& event) {
  if (event.previous_link == nullptr && wheel_[event.slot] != &event) {
    for (Link* link = wheel_[event.slot];
         link->next_link != nullptr && link->next_link->previous_link == nullptr;
         link = link->next_link) {
      link->next_link->previous_link = link;
    }
  }
  if (event.next_link != nullptr) event.next_link->previous_link = event.previous_link;
  if (event.previous_link != nullptr) {
    event.previous_link->next_link = event.next_link;
  } else {
    wheel_[event.slot] = static_cast<Event*>(event.next_link);
  }
  --in_wheel_;
}

double EventList::first_time() {
  const Event* const event = first();
  if (event == nullptr) return kNever;
  return event->time;
}

Event* EventList::take_slowly() {
  Event* const event = first();
  if (event == nullptr || event->time > horizon_) return nullptr;
  if (event->home == Event::Home::kFew) return take_of_few();
  event->home == Event::Home::kHeap ? pop_heap() : event->unlink();
  finish_taking(*event, event->time);
  ++taken_;
  if (&front_.next() == &front_ && ring_end_ != 0) refill_front();
  tied_ = front_.next().time <= now_ || (!heap_.empty() && heap_.front().time <= now_);
  update_gate();
  return event;
}

Event* EventList::first() {
  while (few_up_to_ == 0) {
    review();
    take_unsorted([this](Event& event) { push_heap(event); });
    while (!heap_.empty() && heap_.front().event == nullptr) pop_heap();
    update_gate();
    if (!heap_.empty()) {
      Event* const in_heap = heap_.front().event;
      if (&front_.next() == &front_ ? tick_of(in_heap->time) < cursor_
                                    : in_heap->precedes(front_.next())) {
        return in_heap;
      }
    }
    if (&front_.next() != &front_ || size() == 0 || few_up_to_ != 0) break;
    cursor_ < feed_at_ ? search_ring() : feed_ring();
  }
  return &front_.next() == &front_ ? few_.first() : &front_.next();
}

// Bit i tells whether tick + i holds an event.
inline std::uint64_t EventList::ticks_in_use_from(std::uint64_t tick) const {
  const std::uint64_t low = in_use_[(tick & ring_mask_) / 64];
  const std::uint64_t high = in_use_[((tick + 64) & ring_mask_) / 64];
  return (low >> (tick % 64)) | (high << 1U << (63 - tick % 64));
}

inline void EventList::move_to_front(std::uint64_t tick) {
  Event& head = *ring_[tick & ring_mask_];
  Link* const tail = head.previous_link;
  head.previous_link = front_.previous_link;
  front_.previous_link->next_link = &head;
  tail->next_link = &front_;
  front_.previous_link = tail;
}

// Takes what is close at hand. It may run a little past feed_at_, but never past the ring's end.
void EventList::refill_front() noexcept {
  std::uint64_t cursor = cursor_;
  if (cursor >= feed_at_ || has_thinned_out()) return;
  std::size_t pairs = pairs_per_refill_;
  do {
    const std::uint64_t start = cursor;
    std::uint64_t window = ticks_in_use_from(start);
    if (window == 0) break;
    cursor = start + static_cast<unsigned>(std::countr_zero(window));
    move_to_front(cursor++);
    window &= window - 1;
    if (window == 0) break;
    cursor = start + static_cast<unsigned>(std::countr_zero(window));
    move_to_front(cursor++);
  } while (--pairs > 0);
  cursor_ = cursor;
}

// Moves the first tick in use to the front, or the cursor to feed_at_.
void EventList::search_ring() {
  for (; cursor_ < feed_at_; cursor_ += 64, ++wasted_) {
    if (const std::uint64_t window = ticks_in_use_from(cursor_)) {
      cursor_ += static_cast<unsigned>(std::countr_zero(window));
      return move_to_front(cursor_++);
    }
  }
}

// Leaves none there that the cursor could reach before the next feed.
void EventList::feed_from_rising() {
  rising_from_ = static_cast<double>(feed_at_ + kLongestOverrun) / ticks_per_time_;
  while (!rising_.empty() && rising_.front().time < rising_from_) {
    Event& event = rising_.pop_front();
    insert_by_tick(event, event.time);
  }
  if (!rising_.empty()) rising_from_ = rising_.back().time;
}

// Walks several lists of the wheel in step, so that their cache misses overlap.
void EventList::feed_ring() {
  const std::size_t first_list = (ring_end_ >> wheel_shift_) & (wheel_.size() - 1);
  const std::uint64_t span = std::uint64_t{kListsPerFeed} << wheel_shift_;
  std::fill_n(&in_use_[(ring_end_ & ring_mask_) / 64], span / 64, 0);
  set_ring_end(ring_end_ + span);
  feed_at_ += span;
  feed_from_rising();
  if (in_wheel_ == 0) return;

  std::array<Event*, kListsPerFeed> walkers{};
  std::size_t walking = 0;
  for (std::size_t list = first_list; list < first_list + kListsPerFeed; ++list) {
    walkers[walking] = std::exchange(wheel_[list], nullptr);
    prefetch_event(walkers[walking]);
    walking += static_cast<std::size_t>(walkers[walking] != nullptr);
  }
  while (walking > 0) {
    const std::size_t count = std::exchange(walking, 0);
    for (std::size_t index = 0; index < count; ++index) {
      Event& event = *walkers[index];
      auto* const next = static_cast<Event*>(event.next_link);
      prefetch_event(next);
      walkers[walking] = next;
      walking += static_cast<std::size_t>(next != nullptr);
      --in_wheel_;
      insert_by_tick(event, event.time);
      wasted_ += static_cast<std::size_t>(event.home == Event::Home::kWheel);
    }
  }
}

void EventList::put_in_heap(std::size_t index, const HeapEntry& entry) {
  heap_[index] = entry;
  if (entry.event != nullptr) entry.event->slot = static_cast<std::uint32_t>(index);
}

void EventList::push_heap(Event& event) {
  const HeapEntry entry{event.time, event.order, &event};
  event.home = Event::Home::kHeap;
  std::size_t index = heap_.size();
  heap_.push_back(entry);
  while (index > 0 && entry_precedes(entry, heap_[(index - 1) / 2])) {
    put_in_heap(index, heap_[(index - 1) / 2]);
    index = (index - 1) / 2;
  }
  put_in_heap(index, entry);
}

void EventList::pop_heap() {
  const HeapEntry entry = heap_.back();
  heap_.pop_back();
  if (heap_.empty()) return;
  std::size_t index = 0;
  for (std::size_t child = 1; child < heap_.size(); child = 2 * index + 1) {
    if (child + 1 < heap_.size() && entry_precedes(heap_[child + 1], heap_[child])) ++child;
    if (!entry_precedes(heap_[child], entry)) break;
    put_in_heap(index, heap_[child]);
    index = child;
  }
  put_in_heap(index, entry);
}

}  // namespace csim
