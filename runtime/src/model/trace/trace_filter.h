#pragma once

#include <set>
#include <string>
#include <vector>

#include "csim/process.h"

namespace csim::model {

// Which steps a trace shows.
struct TraceScope {
  double from = 0;
  double until = kNever;
  std::vector<std::string> processes;  // as "Server" or "Server#2"; none stands for all
};

// The layers' own processes have no noun, and are shown nowhere.
inline bool is_hidden(const Process& process) { return *AnyPopulation::of(process).noun() == '\0'; }

class TraceFilter {
 public:
  explicit TraceFilter(TraceScope scope) : scope_(std::move(scope)) {}

  bool admits(const Process& process, double now);
  // One for each name that has matched no step within the window.
  void add_warnings(std::vector<std::string>& warnings) const;

 private:
  TraceScope scope_;
  std::set<std::string> matched_;
  std::set<std::string_view> nouns_seen_;
};

// Why a process takes its step, in a word or two.
const char* cause_text(Cause cause);
// "mm1.csim:12", where the process's next step begins, or "".
std::string place_text(const Process& process);

}  // namespace csim::model
