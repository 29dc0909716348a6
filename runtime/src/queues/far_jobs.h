#pragma once

// The jobs far back in a long queue with priorities, sorted no further than needed. Finding a job's
// exact place there would cost several cache misses; here it is only added to a pile.
//
// Each pile's jobs come before all those of the pile below it. Within a pile, jobs of one priority
// are in order, and no others. The top pile is split when its turn comes, as in quicksort, so a job
// costs O(log n) on average.

#include <random>
#include <vector>

#include "csim/queue.h"

namespace csim {

class FarJobs {
 public:
  struct Entry {
    double priority;
    Job* job;
  };
  using Entries = std::vector<Entry>;

  bool empty() const { return piles_.empty(); }
  // Whether a newcomer belongs behind one of these jobs.
  bool covers(double priority) const { return !empty() && priority <= piles_.back().highest; }
  // Its priority must be covered.
  void add(Entry entry);
  // These are in order, and come before all the others.
  void add_ahead(Entries entries);
  // Some jobs that come before all the others: a few, or any number of one priority.
  Entries take_nearest();

 private:
  struct Pile {
    double highest;  // no priority in it is above this, and none in a later pile below
    Entries entries;
  };

  double pivot_of(const Entries& entries);

  std::vector<Pile> piles_;  // none is empty
  std::minstd_rand picker_;  // NOLINT(cert-msc*): it affects only the speed
};

}  // namespace csim
