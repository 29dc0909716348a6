#pragma once

// The places of a model, the traffic between them, and the first events of a run.
//
// Places whose names differ only in an index, as Server#2 or Line[3], are a family. Once a family
// has more than kMostFamilyMembers, it is crowded, and is drawn as one place.

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "csim/diagram.h"
#include "model/json_writer.h"

namespace csim::model {

class FlowGraph {
 public:
  using NodeId = int;
  static constexpr NodeId kNowhere = -1;

  enum class Kind { kProcess, kQueue, kResource };
  enum class Traffic { kJobs, kRequests, kStarts };

  NodeId node(Kind kind, const std::string& name);
  // Of the block with this index in the diagram.
  NodeId block(size_t index);
  bool is_crowd(NodeId node) const { return nodes_[node].stands_for_family; }

  // Both ignore kNowhere.
  void move(double time, Traffic traffic, NodeId from, NodeId to);
  void change(double time, NodeId node, int waiting, int busy);
  bool is_recording() const;

  // `diagram` may be null.
  void write(JsonWriter& out, const Diagram* diagram, double now);

 private:
  static constexpr size_t kNoBlock = SIZE_MAX;

  struct Family {
    size_t members = 0;
    NodeId crowd = kNowhere;
  };
  struct Node {
    Kind kind;
    std::string name;
    const Family* family = nullptr;
    bool stands_for_family = false;
    size_t block = kNoBlock;
  };
  struct Edge {
    NodeId from;
    NodeId to;
    Traffic traffic;
    bool operator==(const Edge&) const = default;
    bool operator<(const Edge& other) const {
      return std::tie(from, to, traffic) < std::tie(other.from, other.to, other.traffic);
    }
  };
  struct EdgeHash {
    size_t operator()(const Edge& edge) const {
      return (static_cast<size_t>(edge.from) << 20) + static_cast<size_t>(edge.to);
    }
  };
  struct Event {
    double time;
    Edge edge;  // from kNowhere, for a change
    int waiting;
    int busy;
  };
  struct Drawn {
    std::uint64_t count = 0;
    double weight = NAN;
    int index = -1;  // in the page's list
  };

  NodeId add(Node node);
  NodeId shown(NodeId node) const;
  Edge shown(const Edge& edge) const { return {shown(edge.from), shown(edge.to), edge.traffic}; }
  std::map<Edge, Drawn> drawn_edges(const Diagram* diagram);
  void write_nodes(JsonWriter& out, const Diagram* diagram) const;
  void write_replay(JsonWriter& out, const std::map<Edge, Drawn>& edges, double now);

  std::vector<Node> nodes_;
  std::map<std::pair<Kind, std::string>, NodeId> by_name_;
  std::map<std::pair<Kind, std::string>, Family> families_;
  std::map<size_t, NodeId> by_block_;
  NodeId others_ = kNowhere;  // stands for all places beyond kMostFlowNodes
  std::unordered_map<Edge, std::uint64_t, EdgeHash> counts_;
  std::vector<Event> events_;
};

}  // namespace csim::model
