#include "model/page/flow_graph.h"

#include <algorithm>
#include <array>
#include <utility>

#include "model/page/limits.h"

namespace csim::model {
namespace {

constexpr std::array kKindNames{"process", "queue", "resource"};
constexpr std::array kTrafficNames{"jobs", "requests", "starts"};

// "Cell#2.Line[3]" is of the family "Cell.Line".
std::string family_name(std::string_view name) {
  std::string family;
  for (size_t at = 0; at < name.size();) {
    if (name[at] == '#') {
      at = name.find_first_not_of("0123456789", at + 1);
    } else if (name[at] == '[') {
      at = std::min(name.find(']', at), name.size()) + 1;
    } else {
      family += name[at++];
    }
  }
  return family;
}

}  // namespace

FlowGraph::NodeId FlowGraph::add(Node node) {
  if (others_ != kNowhere) return others_;
  if (nodes_.size() == kMostFlowNodes) {
    others_ = static_cast<NodeId>(nodes_.size());
    node = {Kind::kProcess, "all others", nullptr, true};
  }
  nodes_.push_back(std::move(node));
  return static_cast<NodeId>(nodes_.size() - 1);
}

FlowGraph::NodeId FlowGraph::node(Kind kind, const std::string& name) {
  if (const auto known = by_name_.find({kind, name}); known != by_name_.end()) return known->second;
  const std::string stem = family_name(name);
  if (others_ != kNowhere && !families_.contains({kind, stem})) return others_;
  Family& family = families_[{kind, stem}];
  if (family.crowd != kNowhere) return family.crowd;
  if (++family.members > kMostFamilyMembers) return family.crowd = add({kind, stem, &family, true});
  return by_name_[{kind, name}] = add({kind, name, &family});
}

FlowGraph::NodeId FlowGraph::block(size_t index) {
  const auto [entry, is_new] = by_block_.try_emplace(index);
  if (is_new) entry->second = add({Kind::kProcess, "", nullptr, false, index});
  return entry->second;
}

bool FlowGraph::is_recording() const { return events_.size() < kReplayEvents; }

void FlowGraph::move(double time, Traffic traffic, NodeId from, NodeId to) {
  if (from == kNowhere || to == kNowhere) return;
  ++counts_[{from, to, traffic}];
  if (is_recording()) events_.push_back({time, {from, to, traffic}, 0, 0});
}

void FlowGraph::change(double time, NodeId node, int waiting, int busy) {
  if (!is_recording() || node == kNowhere || (waiting == 0 && busy == 0)) return;
  events_.push_back({time, {kNowhere, node, Traffic::kJobs}, waiting, busy});
}

FlowGraph::NodeId FlowGraph::shown(NodeId node) const {
  const Family* family = nodes_[node].family;
  return family != nullptr && family->crowd != kNowhere ? family->crowd : node;
}

// The traffic, and the diagram's connections between blocks whether or not they were taken.
std::map<FlowGraph::Edge, FlowGraph::Drawn> FlowGraph::drawn_edges(const Diagram* diagram) {
  std::map<Edge, Drawn> edges;
  for (const auto& [edge, count] : counts_) edges[shown(edge)].count += count;
  if (diagram == nullptr) return edges;
  std::map<Ref<Process>, NodeId> blocks;
  for (size_t i = 0; i < diagram->blocks.size(); ++i) blocks[diagram->blocks[i].process] = block(i);
  for (const Diagram::Connection& connection : diagram->connections) {
    if (!blocks.contains(connection.from) || !blocks.contains(connection.to)) continue;
    double& weight = edges[{blocks[connection.from], blocks[connection.to], Traffic::kJobs}].weight;
    weight = (std::isnan(weight) ? 0 : weight) + connection.weight;
  }
  return edges;
}

void FlowGraph::write_nodes(JsonWriter& out, const Diagram* diagram) const {
  out.key("nodes").begin_array();
  for (NodeId id = 0; id < static_cast<NodeId>(nodes_.size()); ++id) {
    if (shown(id) != id) continue;
    const Node& node = nodes_[id];
    out.begin_object().member("id", id);
    if (node.block == kNoBlock) {
      const bool is_alone = node.family != nullptr && node.family->members == 1;
      const bool drops_number = is_alone && node.kind == Kind::kProcess;
      out.member("name", clipped(drops_number ? family_name(node.name) : node.name));
      out.member("kind", kKindNames[std::to_underlying(node.kind)]);
      out.member("many", node.stands_for_family);
    } else {
      const Diagram::Block& block = diagram->blocks[node.block];
      out.member("name", clipped(block.title)).member("kind", clipped(block.kind));
      out.member("note", clipped(block.note)).member("x", block.x).member("y", block.y);
    }
    out.end_object();
  }
  out.end_array();
}

void FlowGraph::write_replay(JsonWriter& out, const std::map<Edge, Drawn>& edges, double now) {
  // What a step has changed is noted only once the next one begins.
  std::ranges::stable_sort(events_, {}, &Event::time);
  out.member("replayEnd", is_recording() ? now : events_.back().time);
  out.key("moves").begin_array();
  for (const Event& event : events_) {
    if (event.edge.from == kNowhere) continue;
    const int edge = edges.at(shown(event.edge)).index;
    if (edge >= 0) out.row(event.time, edge);
  }
  out.end_array().key("changes").begin_array();
  for (const auto& [time, edge, waiting, busy] : events_) {
    if (edge.from == kNowhere) out.row(time, shown(edge.to), waiting, busy);
  }
  out.end_array();
}

void FlowGraph::write(JsonWriter& out, const Diagram* diagram, double now) {
  std::map<Edge, Drawn> edges = drawn_edges(diagram);
  std::vector<std::pair<const Edge, Drawn>*> busiest;
  busiest.reserve(edges.size());
  for (auto& entry : edges) busiest.push_back(&entry);
  std::ranges::stable_sort(busiest, std::greater(), [](auto* it) { return it->second.count; });
  busiest.resize(std::min(busiest.size(), kMostFlowEdges));

  out.begin_object();
  write_nodes(out, diagram);
  out.member("edgesLeftOut", edges.size() - busiest.size()).key("edges").begin_array();
  int index = 0;
  for (auto* entry : busiest) {
    auto& [edge, drawn] = *entry;
    drawn.index = index++;
    out.begin_object().member("from", edge.from).member("to", edge.to);
    out.member("traffic", kTrafficNames[static_cast<size_t>(edge.traffic)]);
    out.member("count", drawn.count).member("weight", drawn.weight).end_object();
  }
  out.end_array();
  write_replay(out, edges, now);
  out.end_object();
}

}  // namespace csim::model
