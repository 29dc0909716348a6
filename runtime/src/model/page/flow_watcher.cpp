#include "model/page/flow_watcher.h"

#include "csim/queues.h"
#include "model/trace/trace_filter.h"

namespace csim::model {

using Kind = FlowGraph::Kind;
using Traffic = FlowGraph::Traffic;
constexpr FlowGraph::NodeId kNowhere = FlowGraph::kNowhere;

// What the picture knows of a process.
struct FlowWatcher::Track final : Tie {
  explicit Track(FlowWatcher& owner) : Tie(&kTypeTag<Track>), watcher(owner) {}

  void end(Process& /*process*/) override {
    watcher.graph_.change(watcher.simulation_.now(), node, 0, -busy);
    delete this;
  }

  FlowWatcher& watcher;
  const Statistic* population = nullptr;  // of a block
  bool is_placed = false;                 // it may become a block just after its start
  NodeId node = kNowhere;
  NodeId starter = kNowhere;  // until its first step
  NodeId last_asked = kNowhere;
  NodeId came_from = kNowhere;  // to last_asked
  int busy = 0;
};

class FlowWatcher::JobListener final : public QueueListener {
 public:
  JobListener(FlowWatcher& watcher, Process* owner)
      : QueueListener(&kTypeTag<JobListener>), watcher_(watcher), owner_(owner) {}

  void entered(Queue& queue, Job& /*job*/) override {
    const NodeId from = watcher_.running_node();
    if (node_ == kNowhere) node_ = node_of(queue);
    watcher_.graph_.move(now(), Traffic::kJobs, from, node_);
    watcher_.graph_.change(now(), node_, 1, 0);
  }
  void leaving(Queue& /*queue*/, Job& /*job*/) override {
    watcher_.graph_.change(now(), node_, -1, 0);
    if (owner_ != nullptr && owner_ == watcher_.simulation_.current()) return;
    watcher_.graph_.move(now(), Traffic::kJobs, node_, watcher_.running_node());
  }

 private:
  double now() const { return watcher_.simulation_.now(); }

  // A queue gets its name only after it is made.
  NodeId node_of(const Queue& queue) const {
    if (owner_ != nullptr) return watcher_.placed_track_of(*owner_).node;
    const auto* statistics = queue.find_listener<QueueStatistics>();
    const bool is_named = statistics != nullptr && !statistics->name().empty();
    return watcher_.graph_.node(Kind::kQueue,
                                is_named ? statistics->name() : queue.record_header().name());
  }

  FlowWatcher& watcher_;
  Process* owner_;
  NodeId node_ = kNowhere;
};

FlowWatcher::FlowWatcher(Simulation& simulation) : simulation_(simulation) {
  simulation.add_observer(*this);
  simulation.layer<Resources>().set_observer(*this);
}

FlowWatcher::Track& FlowWatcher::track_of(Process& process) {
  auto* track = process.find_tie<Track>();
  if (track == nullptr) process.add_tie(*(track = new Track(*this)));
  return *track;
}

FlowWatcher::Track& FlowWatcher::placed_track_of(Process& process) {
  Track& track = track_of(process);
  if (std::exchange(track.is_placed, true) || is_hidden(process)) return track;
  const Pool* pool = process.record_header().pool;
  if (const auto crowd = crowds_.find(pool); crowd != crowds_.end()) {
    track.node = crowd->second;
    return track;
  }
  auto* diagram = simulation_.find_layer<Diagram>();
  if (const auto* block = diagram == nullptr ? nullptr : diagram->find(Ref<Process>(process))) {
    track.node = graph_.block(static_cast<size_t>(block - diagram->blocks.data()));
    track.population = block->population;
  } else {
    track.node = graph_.node(Kind::kProcess, process.process_name());
    if (graph_.is_crowd(track.node)) crowds_[pool] = track.node;
  }
  return track;
}

FlowGraph::NodeId FlowWatcher::running_node() {
  Process* running = simulation_.current();
  return running == nullptr ? graph_.node(Kind::kProcess, "main") : placed_track_of(*running).node;
}

void FlowWatcher::step_begins(Process& process) {
  Track& track = placed_track_of(process);
  if (graph_.is_recording()) {
    settle_step();
    settle_resources();
    stepped_ = Ref<Process>(process);
    stepped_at_ = simulation_.now();
  }
  graph_.move(simulation_.now(), Traffic::kStarts, std::exchange(track.starter, kNowhere),
              track.node);
}

void FlowWatcher::settle_step() {
  if (!stepped_.alive()) return;
  Process& process = *stepped_;
  Track& track = track_of(process);
  // Its next step may have begun already.
  const bool is_delayed =
      process.run_status() >= Status::kScheduled && process.wake_cause() == Cause::kDelay;
  const int busy = track.population != nullptr
                       ? static_cast<int>(track.population->shown_level()->value())
                       : static_cast<int>(is_delayed);
  graph_.change(stepped_at_, track.node, 0, busy - std::exchange(track.busy, busy));
}

void FlowWatcher::process_started(Process& process) {
  if (simulation_.current() != nullptr) track_of(process).starter = running_node();
}

void FlowWatcher::queue_made(Queue& queue, Process* owner) {
  queue.add_listener(new JobListener(*this, owner));
}

FlowWatcher::KnownResource& FlowWatcher::known(Resource& resource) {
  KnownResource& entry = resources_[&resource];
  const std::uint64_t serial = resource.record_header().serial;
  if (entry.serial != serial) entry = {serial, graph_.node(Kind::kResource, resource.name())};
  return entry;
}

void FlowWatcher::asked(Claim& claim) {
  Track& track = placed_track_of(claim.process);
  const NodeId node = known(claim.resource).node;
  bool is_joint = false;
  for_each_claim(claim.process, [&](const Claim& other) {
    is_joint |= &other != &claim && other.stage == Claim::Stage::kAsked;
  });
  if (!is_joint) {
    const bool moves_on = track.last_asked != kNowhere && track.last_asked != node;
    track.came_from = moves_on ? track.last_asked : track.node;
    track.last_asked = node;
  }
  graph_.move(simulation_.now(), Traffic::kRequests, track.came_from, node);
}

void FlowWatcher::changing(Resource& resource) {
  if (!graph_.is_recording()) return;
  if (simulation_.now() != changed_at_) settle_resources();
  changed_at_ = simulation_.now();
  changed_.emplace_back(resource);
}

void FlowWatcher::settle_resources() {
  for (const Ref<Resource>& resource : changed_) {
    if (!resource.alive()) continue;
    KnownResource& entry = known(*resource);
    const int waiting = resource->waiting();
    const int busy = resource->in_use();
    graph_.change(changed_at_, entry.node, waiting - std::exchange(entry.waiting, waiting),
                  busy - std::exchange(entry.busy, busy));
  }
  changed_.clear();
}

void FlowWatcher::write(JsonWriter& out) {
  if (simulation_.current() == nullptr) settle_step();
  settle_resources();
  graph_.write(out, simulation_.find_layer<Diagram>(), simulation_.now());
}

}  // namespace csim::model
