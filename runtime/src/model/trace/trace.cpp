// In the Trace Event format a process type is a "process", and each of its processes a "thread".
// A step is a slice without length, the wait before it a slice of its own, and a job that passes
// through a queue an arrow from the step that put it there to the step that took it out.
#include "model/trace/trace.h"

#include <algorithm>

#include "model/text.h"
#include "text/utf8.h"

namespace csim::model {
namespace {

constexpr int kTimeDigits = 10;
constexpr double kMicrosecondsPerUnit = 1e6;
// Viewers take a thread whose id is its process's for the main one, so the two ranges stay apart.
constexpr std::uint64_t kFirstTrackId = 1'000'000;

std::string padding(std::string_view text, size_t width) {
  return std::string(width - std::min(width, csim::text::width_of(text)), ' ');
}

JsonWriter event_at(const char* type, std::size_t group, std::uint64_t track, double time) {
  JsonWriter event;
  event.begin_object().member("ph", type).member("pid", group).member("tid", track);
  event.member("ts", time * kMicrosecondsPerUnit);
  return event;
}

}  // namespace

class Trace::JobListener final : public QueueListener {
 public:
  explicit JobListener(Trace& trace) : QueueListener(&kTypeTag<JobListener>), trace_(trace) {}

  void entered(Queue& /*queue*/, Job& job) override { trace_.arrow(job, true); }
  void leaving(Queue& /*queue*/, Job& job) override { trace_.arrow(job, false); }

 private:
  Trace& trace_;
};

void Trace::begin(TraceScope scope, TextSink lines, TextSink events) {
  filter_ = TraceFilter(std::move(scope));
  lines_ = std::move(lines);
  events_ = std::move(events);
  if (events_) events_("{\"traceEvents\":[");
  simulation_.add_observer(*this);
}

void Trace::finish() {
  if (!events_) return;
  close_step();
  std::exchange(events_, nullptr)("\n]}\n");
}

void Trace::add_warnings(std::vector<std::string>& warnings) const {
  filter_.add_warnings(warnings);
}

void Trace::step_begins(Process& process) {
  close_step();
  if (!filter_.admits(process, simulation_.now())) return;
  if (lines_) write_line(process);
  if (events_) open_step(process);
}

void Trace::queue_made(Queue& queue, Process* /*owner*/) {
  if (events_) queue.add_listener(new JobListener(*this));
}

void Trace::write_line(const Process& process) const {
  const std::string time = rounded_text(simulation_.now(), kTimeDigits);
  std::string line = padding(time, 12) + time + "  ";
  const auto add_column = [&](const std::string& text, size_t width) {
    line += text + padding(text, width) + "  ";
  };
  add_column(process.process_name(), 16);
  add_column(process.phase_name(), 12);
  add_column(place_text(process), 18);
  lines_(line + cause_text(process.wake_cause()) + "\n");
}

Trace::Track& Trace::track_of(const Process& process) {
  const RecordHeader& header = process.record_header();
  Track& track = tracks_[&process];
  if (track.serial == header.serial) return track;

  const auto [group, is_new] = groups_.try_emplace(header.pool, groups_.size() + 1);
  track = {header.serial, kFirstTrackId + tracks_made_++, group->second, simulation_.now()};
  const auto name = [&](const char* what, std::string_view text) {
    JsonWriter event = event_at("M", track.group, track.id, 0);
    emit(event.member("name", what).key("args").begin_object().member("name", text).end_object());
  };
  if (is_new) name("process_name", header.pool->noun());
  name("thread_name", process.process_name());
  return track;
}

void Trace::open_step(const Process& process) {
  const double now = simulation_.now();
  const std::string cause = cause_text(process.wake_cause());
  Track& track = track_of(process);
  if (now > track.last_step) {
    JsonWriter wait = event_at("X", track.group, track.id, track.last_step);
    wait.member("dur", now * kMicrosecondsPerUnit - track.last_step * kMicrosecondsPerUnit);
    wait.member("cat", "wait");
    emit(wait.member("name", process.wake_cause() == Cause::kDelay ? cause : "wait for " + cause));
  }
  JsonWriter step = event_at("B", track.group, track.id, now);
  step.member("cat", "step").member("name", process.phase_name()).key("args").begin_object();
  emit(step.member("cause", cause).member("line", place_text(process)).end_object());
  track.last_step = now;
  open_ = &track;
}

void Trace::close_step() {
  if (open_ == nullptr) return;
  JsonWriter event = event_at("E", open_->group, open_->id, open_->last_step);
  emit(event);
  open_ = nullptr;
}

void Trace::arrow(const Job& job, bool begins) {
  const RecordHeader& header = job.record_header();
  if (!begins && arrows_.erase(header.serial) == 0) return;
  if (open_ == nullptr || simulation_.current() == nullptr) return;
  if (begins) arrows_.insert(header.serial);
  JsonWriter event = event_at(begins ? "s" : "f", open_->group, open_->id, open_->last_step);
  event.member("cat", "job").member("name", header.name());
  emit(event.member("id", header.serial).member("bp", "e"));
}

void Trace::emit(JsonWriter& event) {
  events_((std::exchange(has_events_, true) ? ",\n" : "\n") + event.end_object().text());
}

}  // namespace csim::model
