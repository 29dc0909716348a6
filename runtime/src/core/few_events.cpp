#include "csim/few_events.h"

namespace csim {

void FewEvents::insert_by_order(Event& event) {
  std::size_t rank = 0;
  for (std::uint64_t rest = slots_; (rest & kSlot) != 0 && events_[rest & kSlot]->precedes(event);
       rest >>= kBits) {
    ++rank;
  }
  insert_at(event, event.time, rank);
  note_first();
}

void FewEvents::remove(const Event& event) {
  constexpr std::uint64_t kOnes = ~std::uint64_t{0} / kSlot;
  const std::uint64_t slot = event.slot;
  // A borrow marks the lowest four bits that are all zero.
  const std::uint64_t zero_at_slot = slots_ ^ (slot * kOnes);
  const std::uint64_t marks = (zero_at_slot - kOnes) & ~zero_at_slot & (kOnes << (kBits - 1));
  const std::uint64_t ahead = (marks ^ (marks - 1)) >> kBits;
  slots_ = (slots_ & ahead) | ((slots_ >> kBits) & ~ahead) | slot << (64 - kBits);
  keys_[slot] = 0;
  note_first();
}

}  // namespace csim
