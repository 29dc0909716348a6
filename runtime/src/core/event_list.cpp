// The event list's rarer paths. event_list_tuning.cpp decides its shape.
#include "csim/event_list.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/event_list_shape.h"

namespace csim {
namespace {

// How many places from the end of its tick's list an event may belong.
constexpr int kLongestWalk = 8;

Event* next_of(const Event& event) { return static_cast<Event*>(event.next_link); }
Event* previous_of(const Event& event) { return static_cast<Event*>(event.previous_link); }

template <class Entry>
bool entry_precedes(const Entry& a, const Entry& b) {
  return a.time < b.time || (a.time == b.time && a.order < b.order);
}

}  // namespace

void EventList::reinsert(Event& event) {
  ++size_;
  tied_ = tied_ || event.time == now_;
  if (mode_ == Mode::kTicks) return insert_by_tick(event, event.time);
  if (size_ > kMostInOneList) return outgrow_few(event);
  event.home = Event::Home::kFew;
  for (Event& later : few_) {
    if (event.precedes(later)) return event.link_before(later);
  }
  few_.push_back(event);
}

// With a ring of no ticks, every event is set aside until the next take builds a real one.
void EventList::outgrow_few(Event& event) {
  mode_ = Mode::kTicks;
  in_use_.assign(1, 0);
  ring_mask_ = ring_end_ = feed_at_ = cursor_ = 0;
  planned_size_ = 0;
  while (!few_.empty()) set_aside(few_.pop_front());
  set_aside(event);
}

void EventList::share_tick(Event& event) {
  Event*& head = ring_[event.slot];
  if (event.precedes(*head)) {
    event.link_before(*head);
    head = &event;
    return;
  }
  Event* earlier = previous_of(*head);
  for (int walked = 0; event.precedes(*earlier); ++walked) {
    if (walked == kLongestWalk) return set_aside(event);
    earlier = previous_of(*earlier);
  }
  event.link_after(*earlier);
}

void EventList::insert_off_ring(Event& event, std::uint64_t tick) {
  if (tick < cursor_ || ring_end_ == 0 || event.time == kNever) return set_aside(event);
  // Pushing at the front only writes to the neighbour, so its cache miss stalls nothing.
  event.slot = static_cast<std::uint32_t>((tick >> wheel_shift_) & (wheel_.size() - 1));
  event.home = Event::Home::kWheel;
  Event*& head = wheel_[event.slot];
  event.previous_link = nullptr;
  event.next_link = head;
  (head == nullptr ? event : *head).previous_link = head == nullptr ? nullptr : &event;
  head = &event;
  ++in_wheel_;
}

void EventList::set_aside(Event& event) {
  if (event.time == kNever) {
    event.home = Event::Home::kNone;
    --size_;
    return;
  }
  event.home = Event::Home::kUnsorted;
  unsorted_.push_back(event);
  fast_end_ = 0;
}

void EventList::remove_elsewhere(Event& event) {
  if (event.home != Event::Home::kOutside) --size_;
  if (event.home == Event::Home::kWheel) {
    unlink_from_wheel(event);
  } else if (event.home == Event::Home::kHeap) {
    heap_[event.slot].event = nullptr;
    ++wasted_;
  } else {
    event.unlink();
  }
}

void EventList::unlink_from_wheel(const Event& event) {
  if (event.next_link != nullptr) event.next_link->previous_link = event.previous_link;
  if (event.previous_link != nullptr) {
    event.previous_link->next_link = event.next_link;
  } else {
    wheel_[event.slot] = next_of(event);
  }
  --in_wheel_;
}

double EventList::first_time() {
  const Event* const event = first();
  return event == nullptr ? kNever : event->time;
}

Event* EventList::take_slowly(double horizon) {
  Event* const event = first();
  if (event == nullptr || event->time > horizon) return nullptr;
  if (event->home == Event::Home::kHeap) {
    pop_heap();
    --size_;
  } else {
    remove(*event);
  }
  ++size_;
  tied_ =
      event->home == Event::Home::kHeap || mode_ == Mode::kFew || !heap_.empty() ||
      ((ticks_in_use_from(cursor_) & 1U) != 0 && ring_[cursor_ & ring_mask_]->time == event->time);
  return finish_taking(*event);
}

Event* EventList::first() {
  Event* in_ring = nullptr;
  while (mode_ == Mode::kTicks) {
    review();
    if (mode_ == Mode::kFew) break;
    while (!unsorted_.empty()) push_heap(unsorted_.pop_front());
    while (!heap_.empty() && heap_.front().event == nullptr) pop_heap();
    Event* const in_heap = heap_.empty() ? nullptr : heap_.front().event;
    if (in_heap != nullptr && tick_of(in_heap->time) < cursor_) return in_heap;
    in_ring = first_in_ring();
    if (in_ring != nullptr) {
      fast_end_ = in_heap == nullptr ? feed_at_ : 0;
      return in_heap != nullptr && in_heap->precedes(*in_ring) ? in_heap : in_ring;
    }
    if (size_ == 0) return nullptr;
    feed_ring();
  }
  return few_.first();
}

// Moves the cursor to the first event before feed_at_, or else to feed_at_.
Event* EventList::first_in_ring() {
  while (cursor_ < feed_at_) {
    const std::uint64_t window = ticks_in_use_from(cursor_);
    cursor_ = std::min(feed_at_, cursor_ + std::countr_zero(window));
    if (window != 0 && cursor_ < feed_at_) return ring_[cursor_ & ring_mask_];
    ++wasted_;
  }
  return nullptr;
}

// Walks several lists of the wheel in step, so that their cache misses overlap.
void EventList::feed_ring() {
  const std::size_t first_list = (ring_end_ >> wheel_shift_) & (wheel_.size() - 1);
  const std::uint64_t span = std::uint64_t{kListsPerFeed} << wheel_shift_;
  ring_end_ += span;
  feed_at_ += span;
  if (in_wheel_ == 0) return;

  std::array<Event*, kListsPerFeed> walkers{};
  std::size_t walking = 0;
  for (std::size_t list = first_list; list < first_list + kListsPerFeed; ++list) {
    walkers[walking] = std::exchange(wheel_[list], nullptr);
    __builtin_prefetch(walkers[walking]);
    walking += static_cast<std::size_t>(walkers[walking] != nullptr);
  }
  while (walking > 0) {
    const std::size_t count = std::exchange(walking, 0);
    for (std::size_t index = 0; index < count; ++index) {
      Event& event = *walkers[index];
      Event* const next = next_of(event);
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
