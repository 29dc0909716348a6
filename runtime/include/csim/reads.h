#pragma once

// Lets queues, resources and calendars tell the conditions that have read them when they change.
// Each condition has a bit in these masks. Conditions may share one, at the cost of a needless
// test.

#include <cstdint>
#include <utility>

#include "csim/layer.h"

namespace csim {

struct Reads : Layer {
  explicit Reads(Simulation& /*simulation*/) {}

  std::uint64_t stale = 0;    // their waiters must be tested again
  std::uint64_t reading = 0;  // it is being evaluated
  std::uint64_t waiting = 0;  // they have waiters
};

// A part of whatever a condition may read.
class Watched {
 public:
  explicit Watched(Reads& reads) : reads_(reads) {}

  void note_read() const { readers_ |= reads_.reading; }
  void note_change() {
    if (readers_ != 0) reads_.stale |= std::exchange(readers_, 0);
  }
  bool is_awaited() const { return (readers_ & reads_.waiting) != 0; }

 private:
  Reads& reads_;
  mutable std::uint64_t readers_ = 0;
};

}  // namespace csim
