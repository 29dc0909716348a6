#include <fmt/core.h>

#include <set>

#include "lower/lowered.h"
#include "source/directives.h"

namespace csimc {
namespace {

std::string describe_machine(const Tokens& tokens, const Machine& machine) {
  const bool is_routine = machine.routine != nullptr;
  std::string text = is_routine ? fmt::format("routine {}\n", tokens[machine.routine->name].text)
                                : fmt::format("process {}\n", machine.name);
  for (std::size_t i = 0; i < machine.states.size(); ++i) {
    const auto [phase, place] = machine.states[i];
    const TokenId word = tokens[place].is("THIS") ? place + 1 : place;
    std::string what =
        is_routine ? ""
                   : fmt::format("phase {}", tokens.text(machine.process->phases[phase].label));
    if (i != phase) what += fmt::format("{}at {}", is_routine ? "" : ", ", tokens[word].text);
    text += fmt::format("  state {}: {}, line {}\n", i, what.empty() ? "start" : what,
                        tokens[place].where.line);
  }
  for (const Slot& slot : machine.slots) {
    text += slot.routine != nullptr
                ? fmt::format("  calls {}\n", tokens[slot.routine->name].text)
                : fmt::format("  keeps {} {}\n", tokens.text(slot.declaration->specifiers),
                              tokens.text(slot.declarator->span));
  }
  return text;
}

// The arrows that leave one phase without naming a label.
void add_own_edges(const Lowered& lowered, const Body& body, const std::string& from,
                   std::set<std::string>& edges) {
  walk_statements(*body.block, [&](const Node& node) {
    const Statement statement = lowered.checked.names.statement(node);
    if (statement == Statement::kRepeatAfter ||
        (statement == Statement::kPassivate && node[0].span.empty())) {
      edges.insert(fmt::format("  {0} -> {0};\n", from));
    } else if (statement == Statement::kTerminate) {
      const auto process = body.process - lowered.checked.model.processes.data();
      edges.insert(fmt::format("  {} -> p{}_end;\n", from, process));
    }
  });
}

}  // namespace

std::string describe_phases(const Lowered& lowered) {
  std::string text;
  for (const Machine& machine : lowered.routines)
    text += describe_machine(lowered.checked.model.tokens, machine);
  for (const Machine& machine : lowered.processes)
    text += describe_machine(lowered.checked.model.tokens, machine);
  return text;
}

// A phase that is entered from outside, as by Interrupt, gets a dashed arrow from the start.
std::string draw_phases(const Lowered& lowered) {
  const Model& model = lowered.checked.model;
  const auto number = [&](const Process* process) { return process - model.processes.data(); };
  std::set<std::string> edges;
  for (const Body& body : lowered.checked.names.bodies) {
    if (body.kind != Body::Kind::kPhase) continue;
    add_own_edges(lowered, body, fmt::format("p{}_{}", number(body.process), body.phase), edges);
  }
  for (const auto& [first, use] : lowered.checked.names.labels) {
    if (!use.phase) continue;
    edges.insert(use.from ? fmt::format("  p{0}_{1} -> p{0}_{2};\n", number(use.process), *use.from,
                                        *use.phase)
                          : fmt::format("  p{0}_start -> p{0}_{1} [style=dashed];\n",
                                        number(use.process), *use.phase));
  }
  std::string arrows;
  for (const std::string& edge : edges) arrows += edge;

  std::string text = "digraph model {\n  node [shape=box, style=rounded];\n";
  for (const Process& process : model.processes) {
    const std::string id = fmt::format("p{}", number(&process));
    text +=
        fmt::format("  subgraph cluster_{0} {{\n    label=\"{1}\";\n    {0}_start [shape=point];\n",
                    id, model.tokens[process.name].text);
    for (std::size_t i = 0; i < process.phases.size(); ++i) {
      text += fmt::format("    {}_{} [label={}];\n", id, i,
                          string_literal(model.tokens.text(process.phases[i].label)));
    }
    if (lowered.checked.names.uses(process, "Terminate")) {
      text += fmt::format("    {}_end [shape=point, peripheries=2];\n", id);
    }
    if (!process.is_classic) text += fmt::format("    {0}_start -> {0}_0;\n", id);
    text += "  }\n";
  }
  return text + arrows + "}\n";
}

}  // namespace csimc
