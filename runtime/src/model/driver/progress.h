#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace csim::model {

// "[#####-----] 50 of 100 runs, 1 min 5 s left". A negative `seconds_left` is unknown.
std::string progress_line(uint64_t done, uint64_t total, double seconds_left);

// A progress bar on standard error, if that is a terminal.
class Progress {
 public:
  static constexpr std::chrono::milliseconds kInterval{200};

  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  // `computed` leaves out the runs that came from a journal, which say nothing about speed.
  void update(uint64_t done, uint64_t computed, uint64_t total);
  // Call before printing `text` to a stream that may be the same terminal.
  void make_way_for(std::string_view text);

 private:
  using Clock = std::chrono::steady_clock;

  void erase();

  bool on_terminal_;
  bool visible_ = false;
  bool line_is_free_ = true;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace csim::model
