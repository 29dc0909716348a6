#include "model/trace/trace_filter.h"

#include "model/text.h"
#include "text/nearest_name.h"

namespace csim::model {

bool TraceFilter::admits(const Process& process, double now) {
  if (now < scope_.from || now > scope_.until || is_hidden(process)) return false;
  if (scope_.processes.empty()) return true;
  const std::string_view noun = AnyPopulation::of(process).noun();
  nouns_seen_.insert(noun);
  bool admitted = false;
  for (const std::string& name : scope_.processes) {
    if (name == noun || (name.starts_with(noun) && name == process.process_name())) {
      matched_.insert(name);
      admitted = true;
    }
  }
  return admitted;
}

void TraceFilter::add_warnings(std::vector<std::string>& warnings) const {
  for (const std::string& name : scope_.processes) {
    if (matched_.contains(name)) continue;
    const std::string noun = name.substr(0, name.find('#'));
    warnings.push_back("the trace has no step of " + in_quotes(name) +
                       (nouns_seen_.contains(noun) ? "" : text::did_you_mean(noun, nouns_seen_)));
  }
}

const char* cause_text(Cause cause) {
  switch (cause) {
    case Cause::kStart:
      return "start";
    case Cause::kDelay:
      return "delay";
    case Cause::kActivation:
      return "activation";
    case Cause::kTimedActivation:
      return "timed activation";
    case Cause::kTimeout:
      return "timeout";
    case Cause::kGrant:
      return "grant";
    case Cause::kJoin:
      return "join";
    case Cause::kCondition:
      return "condition";
    case Cause::kInterrupt:
      return "interrupt";
    case Cause::kScheduler:
      break;
  }
  return "scheduler";
}

std::string place_text(const Process& process) {
  const SourcePlace* place = AnyPopulation::of(process).place(process.resume_state());
  if (place == nullptr) return "";
  const std::string_view path = place->file;
  return std::string(path.substr(path.rfind('/') + 1)) + ":" + std::to_string(place->line);
}

}  // namespace csim::model
