#pragma once

// Lets queues, resources and calendars tell those whose conditions have read them when they change.
// One reader is remembered in person. Of any more, only their conditions are, each by a bit.
// Conditions may share a bit, at the cost of a needless test.

#include <array>
#include <cstdint>

#include "csim/layer.h"
#include "csim/record.h"

namespace csim {

class Waiter;

struct Reads : Layer {
  static constexpr unsigned kConditionBits = 63;
  // In `stale`: something is to be looked at, though no condition is stale as a whole.
  static constexpr std::uint64_t kLookAgain = std::uint64_t{1} << kConditionBits;

  explicit Reads(Simulation& /*simulation*/) {}

  std::uint64_t stale = 0;                            // all their waiters must be tested again
  std::uint64_t reading = 0;                          // it is being tested
  Waiter* reader = nullptr;                           // for this waiter, or null if for all alike
  std::array<std::size_t, kConditionBits> waiters{};  // by bit
};

// A part of whatever a condition may read.
class Watched {
 public:
  explicit Watched(Reads& reads) : reads_(reads) {}

  void note_read() const {
    if (reads_.reading != 0) add_reader();
  }
  void note_change() {
    if (is_read_) tell_readers();
  }
  bool is_read() const { return is_read_; }
  bool is_awaited() const;

 private:
  void add_reader() const;
  void tell_readers();

  mutable bool is_read_ = false;
  mutable Ref<Waiter> reader_;
  mutable std::uint64_t others_ = 0;
  Reads& reads_;
};

}  // namespace csim
