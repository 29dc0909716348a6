// When the event list is rebuilt, and in what shape. A rebuild costs O(n), and comes only after
// that much other work or growth.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/event_list_shape.h"
#include "csim/event_list.h"

namespace csim {
namespace {

constexpr std::size_t kShortestReview = 4096;  // events taken
constexpr std::size_t kShortestStay = 32;
constexpr std::uint64_t kWorthwhileAsFew = 128;  // insertions
constexpr double kPaceTolerance = 1.7;
constexpr std::size_t kSamples = 128;
constexpr std::size_t kPrefetchDistance = 16;

struct Shape {
  std::size_t ticks_per_event;
  std::size_t ring_ticks;
};

// By Little's law the mean delay is `size` events long. While the events fit in the cache, the ring
// spans several such delays and the wheel is hardly used. The whole ring passes through the cache,
// so a large one gets coarser ticks. With still more events, a short ring keeps those that the
// wheel has fetched in the cache until they are due.
Shape shape_for(std::size_t size) {
  constexpr std::size_t kInCache = 16384;
  constexpr std::size_t kShortRing = 1U << 15U;
  if (size > kInCache) return {8, kShortRing};
  const std::size_t ring =
      std::bit_ceil(std::max(10 * size, std::clamp<std::size_t>(64 * size, 4096, kShortRing)));
  return {std::clamp<std::size_t>(ring / (5 * size), 4, 10), ring};
}

}  // namespace

void EventList::outgrow_few(Event& event) {
  if (few_up_to_ < FewEvents::kMost) {
    few_.widen();
    few_up_to_ = few_.width();
    return few_.insert_by_order(event);
  }
  // If they were not few for long, the next ring is kept longer.
  const bool is_soon = stamps_ - few_since_ < kWorthwhileAsFew;
  shortest_stay_ =
      std::clamp(is_soon ? 4 * shortest_stay_ : shortest_stay_ / 2, kShortestStay, kShortestReview);
  few_up_to_ = 0;
  front_.time = kNoTime;
  for (; few_.first() != nullptr; few_.pop_first()) set_aside(*few_.first());
  set_aside(event);
}

void EventList::review() {
  const bool outgrown = is_outgrown() || planned_size_ == 0;
  const bool wasteful = wasted_ > 2 * taken_ + size() / 4 + kShortestReview;
  const bool due = taken_ >= std::max(kShortestReview, size());
  if (!outgrown && !wasteful && !due && !has_thinned_out()) return;

  const double measured = (now_ - reviewed_at_) / static_cast<double>(taken_);
  const bool trusted = due && !wasteful && measured > 0;
  const bool off_pace =
      trusted && (measured > pace_ * kPaceTolerance || measured < pace_ / kPaceTolerance);
  const bool shrunk = size() < planned_size_ / 4 || size() <= kFewAgain;
  // While the list drains, a new shape would soon be wrong again.
  const bool drains = size() > kFewAgain && 3 * size() < 2 * reviewed_size_;
  reviewed_size_ = size();
  reviewed_at_ = now_;
  entered_ -= std::exchange(taken_, 0);
  if (outgrown || wasteful || ((off_pace || shrunk) && !drains)) {
    gather();
    rebuild(trusted && !outgrown ? measured : pace_of_gathered());
  }
  wasted_ = 0;
}

void EventList::gather() {
  gathered_.clear();
  gathered_.reserve(size());
  while (&front_.next() != &front_) {
    Event& event = front_.next();
    event.unlink();
    set_aside(event);
  }
  for (; cursor_ < ring_end_; cursor_ = (cursor_ | 63U) + 1) {
    std::uint64_t bits = in_use_[(cursor_ & ring_mask_) / 64] >> (cursor_ % 64);
    for (; bits != 0; bits &= bits - 1) {
      Event* const head = ring_[(cursor_ + std::countr_zero(bits)) & ring_mask_];
      Event* event = head;
      do {
        gathered_.push_back(event);
        event = &event->next();
      } while (event != head);
    }
  }
  // Breadth first, so that the cache misses of different lists overlap.
  std::size_t visited = gathered_.size();
  for (auto head = wheel_.begin(); in_wheel_ > 0 && head != wheel_.end(); ++head) {
    if (*head != nullptr) gathered_.push_back(std::exchange(*head, nullptr));
  }
  for (; visited < gathered_.size(); ++visited) {
    Link* const next = gathered_[visited]->next_link;
    if (next != nullptr) gathered_.push_back(static_cast<Event*>(next));
  }
  in_wheel_ = 0;
  for (const HeapEntry& entry : heap_) {
    if (entry.event != nullptr) gathered_.push_back(entry.event);
  }
  heap_.clear();
  while (!rising_.empty()) gathered_.push_back(&rising_.pop_front());
  rising_from_ = kNoTime;
  take_unsorted([this](Event& event) { gathered_.push_back(&event); });
}

// The pace at which the earliest quarter of the events will pass, or more if that is all one tie.
double EventList::pace_of_gathered() const {
  std::array<double, kSamples> times{};
  const std::size_t count = std::min(kSamples, gathered_.size());
  for (std::size_t sample = 0; sample < count; ++sample) {
    times[sample] = gathered_[sample * gathered_.size() / count]->time;
  }
  std::sort(times.begin(), times.begin() + static_cast<std::ptrdiff_t>(count));
  const double events_per_sample = static_cast<double>(size()) / static_cast<double>(count);
  for (std::size_t sample = count / 4; sample < count; ++sample) {
    const double span = times[sample] - times[0];
    if (span > 0) return span / (static_cast<double>(sample) * events_per_sample);
  }
  return count > 0 && times[0] > now_ ? (times[0] - now_) / static_cast<double>(size()) : pace_;
}

void EventList::rebuild(double pace) {
  if (size() <= kFewAgain) {
    few_ = {};
    front_.time = kNever;
    few_since_ = stamps_;
    few_up_to_ = few_.width();
    feed_at_ = cursor_ = planned_size_ = 0;
    set_ring_end(0);
    entered_ = 0;
    for (Event* const event : gathered_) reinsert(*event);
    return;
  }
  double earliest = kNever;
  for (const Event* const event : gathered_) earliest = std::min(earliest, event->time);

  const Shape shape = shape_for(size());
  planned_size_ = size();
  pace_ = pace;
  reviewed_at_ = earliest;  // the leap to it says nothing about the pace behind it
  // Ticks must be finite, and need not be finer than a double can tell times apart.
  ticks_per_time_ =
      std::clamp(std::min(static_cast<double>(shape.ticks_per_event) / pace, 0x1p52 / earliest),
                 0x1p-1000, 0x1p1000);

  const std::uint64_t feed_ticks = shape.ring_ticks / kFeedsPerRing;
  ring_.resize(shape.ring_ticks);
  in_use_.assign(shape.ring_ticks / 64, 0);
  ring_mask_ = shape.ring_ticks - 1;
  cursor_ = tick_of(earliest);
  pairs_per_refill_ = std::clamp<std::size_t>(size() / 24, 1, kMostPairsPerRefill);
  feed_at_ = (cursor_ / feed_ticks + 1) * feed_ticks;
  set_ring_end(feed_at_ + (kFeedsPerRing - 1) * feed_ticks);

  // Each turn of the wheel passes over the events beyond it, so it spans many mean delays.
  wheel_shift_ = std::countr_zero(feed_ticks / kListsPerFeed);
  const auto wheel_ticks = 8 * size() * shape.ticks_per_event;
  wheel_.resize(std::bit_ceil(std::max(16 * kListsPerFeed, wheel_ticks >> wheel_shift_)));

  for (std::size_t index = 0; index < gathered_.size(); ++index) {
    prefetch_event(gathered_[std::min(index + kPrefetchDistance, gathered_.size() - 1)]);
    insert_by_tick(*gathered_[index], gathered_[index]->time);
  }
  feed_from_rising();
}

}  // namespace csim
