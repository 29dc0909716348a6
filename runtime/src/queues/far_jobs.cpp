#include "queues/far_jobs.h"

#include <algorithm>
#include <utility>

namespace csim {
namespace {

constexpr std::size_t kFew = 12;

// Keeps the order on both sides, and has no branch on the outcomes, which are random.
template <class Test>
FarJobs::Entries extract(FarJobs::Entries& entries, Test test) {
  std::size_t count = 0;
  for (const FarJobs::Entry& entry : entries)
    count += static_cast<std::size_t>(test(entry.priority));
  FarJobs::Entries taken(count + 1);
  std::size_t moved = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const FarJobs::Entry entry = entries[i];
    taken[moved] = entries[i - moved] = entry;
    moved += static_cast<std::size_t>(test(entry.priority));
  }
  entries.resize(entries.size() - count);
  taken.pop_back();
  return taken;
}

}  // namespace

void FarJobs::add(Entry entry) {
  std::ranges::lower_bound(piles_, entry.priority, {}, &Pile::highest)->entries.push_back(entry);
}

void FarJobs::add_ahead(Entries entries) {
  piles_.push_back({entries.front().priority, std::move(entries)});
}

double FarJobs::pivot_of(const Entries& entries) {
  const auto pick = [&] { return entries[picker_() % entries.size()].priority; };
  const double first = pick();
  const double second = pick();
  return std::clamp(pick(), std::min(first, second), std::max(first, second));
}

FarJobs::Entries FarJobs::take_nearest() {
  while (piles_.back().entries.size() > kFew) {
    Pile& pile = piles_.back();
    const double pivot = pivot_of(pile.entries);
    Entries higher = extract(pile.entries, [pivot](double it) { return it > pivot; });
    const double highest = std::exchange(pile.highest, pivot);
    if (higher.empty()) {
      Entries equal = extract(pile.entries, [pivot](double it) { return it == pivot; });
      if (pile.entries.empty()) piles_.pop_back();
      return equal;
    }
    piles_.push_back({highest, std::move(higher)});
  }
  Entries nearest = std::move(piles_.back().entries);
  piles_.pop_back();
  return nearest;
}

}  // namespace csim
