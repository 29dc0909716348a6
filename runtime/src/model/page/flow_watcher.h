#pragma once

// Fills a FlowGraph from a run.
//
// A job moves from the running process into a queue, and from a queue to the running process; an
// inbox is part of its process. A process that asks for resources moves from each to the next. A
// process is busy while it is in a delay, which is known only once its step is over.

#include <unordered_map>
#include <vector>

#include "csim/resources.h"
#include "model/page/flow_graph.h"

namespace csim::model {

class FlowWatcher final : public Layer, private Observer, private ResourceObserver {
 public:
  // Sees only the queues that are made after it.
  explicit FlowWatcher(Simulation& simulation);

  void write(JsonWriter& out);

 private:
  using NodeId = FlowGraph::NodeId;
  class JobListener;
  struct Track;
  struct KnownResource {
    std::uint64_t serial = 0;  // its memory is used again
    NodeId node = FlowGraph::kNowhere;
    int waiting = 0;
    int busy = 0;
  };

  void step_begins(Process& process) override;
  void process_started(Process& process) override;
  void queue_made(Queue& queue, Process* owner) override;
  void asked(Claim& claim) override;
  void changing(Resource& resource) override;

  Track& track_of(Process& process);
  Track& placed_track_of(Process& process);
  NodeId running_node();
  KnownResource& known(Resource& resource);
  void settle_step();
  void settle_resources();

  Simulation& simulation_;
  FlowGraph graph_;
  std::unordered_map<const Pool*, NodeId> crowds_;
  std::unordered_map<const Resource*, KnownResource> resources_;
  Ref<Process> stepped_;
  double stepped_at_ = 0;
  std::vector<Ref<Resource>> changed_;
  double changed_at_ = 0;
};

}  // namespace csim::model
