#pragma once

// The page of --html: one file with its style, scripts and data; see docs/page.md.

#include <chrono>
#include <string>

#include "model/driver/summary.h"

namespace csim::model {

// The halves of web/page.html on either side of its data. The build makes them.
extern const char* const kPageHead;
extern const char* const kPageTail;

// NAME.html for a model that wants a page unasked. If that file is no earlier page or cannot be
// written, this warns and returns "".
std::string unasked_page_path(const std::string& model_name);

class Page {
 public:
  explicit Page(const std::string& path);

  // What run_view() made of the first run.
  void set_run_view(std::string view) { run_view_ = std::move(view); }
  std::string text(const ExperimentSummary& summary, bool is_final) const;

  // Until the end, the page is rewritten now and then, and reloads itself.
  bool is_due() { return (asked_at_ = Clock::now()) >= due_; }
  void refresh(const ExperimentSummary& summary, bool is_final = false);
  bool was_refreshed() const { return was_refreshed_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::string path_;
  std::string run_view_;
  Clock::time_point due_;
  Clock::time_point asked_at_;
  bool was_refreshed_ = false;
};

}  // namespace csim::model
