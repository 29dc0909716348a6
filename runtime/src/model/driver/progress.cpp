#include "model/driver/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace csim::model {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

std::string duration_text(double seconds) {
  const long whole = std::lround(std::ceil(seconds));
  if (whole < 60) return std::to_string(whole) + " s";
  if (whole < 3600) return std::to_string(whole / 60) + " min " + std::to_string(whole % 60) + " s";
  return std::to_string(whole / 3600) + " h " + std::to_string(whole % 3600 / 60) + " min";
}

}  // namespace

std::string progress_line(uint64_t done, uint64_t total, double seconds_left) {
  constexpr uint64_t kWidth = 24;
  const uint64_t filled = kWidth * done / total;
  std::string line = "[" + std::string(filled, '#') + std::string(kWidth - filled, '-') + "] " +
                     std::to_string(done) + " of " + std::to_string(total) + " runs";
  if (seconds_left >= 0) line += ", " + duration_text(seconds_left) + " left";
  return line;
}

Progress::Progress() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::update(uint64_t done, uint64_t computed, uint64_t total) {
  if (!on_terminal_ || !line_is_free_ || Clock::now() - drawn_ < kInterval) return;
  drawn_ = Clock::now();
  total = std::max(total, done + 1);
  const double elapsed = std::chrono::duration<double>(drawn_ - started_).count();
  const double seconds_left =
      computed == 0 ? -1
                    : elapsed / static_cast<double>(computed) * static_cast<double>(total - done);
  std::fputs((kEraseLine + progress_line(done, total, seconds_left)).c_str(), stderr);
  visible_ = true;
}

void Progress::make_way_for(std::string_view text) {
  if (text.empty()) return;
  erase();
  line_is_free_ = text.back() == '\n';
}

void Progress::erase() {
  if (visible_) std::fputs(kEraseLine, stderr);
  visible_ = false;
}

}  // namespace csim::model
