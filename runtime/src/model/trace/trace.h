#pragma once

// A run's steps, as lines of text and in the Trace Event format; see docs/tracing.md.

#include <cstdint>
#include <functional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "csim/simulation.h"
#include "model/json_writer.h"
#include "model/trace/trace_filter.h"

namespace csim::model {

using TextSink = std::function<void(std::string_view)>;

class Trace final : public Layer, private Observer {
 public:
  explicit Trace(Simulation& simulation) : simulation_(simulation) {}

  // Either sink may be empty.
  void begin(TraceScope scope, TextSink lines, TextSink events);
  // Closes the list of events.
  void finish();
  void add_warnings(std::vector<std::string>& warnings) const override;

 private:
  class JobListener;
  struct Track {
    std::uint64_t serial = 0;  // of the process; its memory is used again
    std::uint64_t id = 0;
    std::size_t group = 0;
    double last_step = 0;
  };

  void step_begins(Process& process) override;
  void queue_made(Queue& queue, Process* owner) override;
  void write_line(const Process& process) const;
  void open_step(const Process& process);
  void close_step();
  Track& track_of(const Process& process);
  void arrow(const Job& job, bool begins);
  void emit(JsonWriter& event);

  Simulation& simulation_;
  TraceFilter filter_{{}};
  TextSink lines_;
  TextSink events_;
  bool has_events_ = false;
  const Track* open_ = nullptr;  // of the running step, if that is traced
  std::uint64_t tracks_made_ = 0;
  std::unordered_map<const Process*, Track> tracks_;
  std::unordered_map<const Pool*, std::size_t> groups_;
  std::unordered_set<std::uint64_t> arrows_;  // the serials of jobs whose arrow has begun
};

}  // namespace csim::model
