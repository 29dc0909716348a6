// Warns of a phase that no chain of labels leads to. Where a label is computed, any could be meant.

#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "check/rules.h"

namespace csimc {

void check_reachable(const Checked& checked, Diagnostics& diagnostics) {
  const Tokens& tokens = checked.model.tokens;
  using PhaseOf = std::pair<const Process*, std::size_t>;
  std::multimap<PhaseOf, std::size_t> edges;
  std::vector<PhaseOf> open;
  std::set<const Process*> unknowable;  // null: all with numbered phases
  std::set<std::string> interrupts;
  for (const auto& [first, use] : checked.names.labels) {
    if (!use.phase && (use.is_computed || use.process != nullptr)) unknowable.insert(use.process);
    if (use.process == nullptr) interrupts.insert(tokens.text(use.span));
    if (use.phase && use.from) edges.emplace(PhaseOf{use.process, *use.from}, *use.phase);
    if (use.phase && !use.from) open.emplace_back(use.process, *use.phase);
  }
  for (const Process& process : checked.model.processes) {
    std::set<std::string> labels;
    const bool counts = checked.names.uses(process, "Phase");  // as in THIS Phase += 1
    for (std::size_t i = 0; i < process.phases.size(); ++i) {
      const Phase& phase = process.phases[i];
      const std::string label = tokens.text(phase.label);
      const bool is_duplicate = !labels.insert(label).second;
      const bool is_computed = unknowable.contains(nullptr) || counts;
      if (i == 0 || unknowable.contains(&process) || interrupts.contains(label) || is_duplicate ||
          (is_numbered(checked.model, checked.names, phase) && is_computed)) {
        open.emplace_back(&process, i);
      }
    }
  }
  std::set<PhaseOf> reached;
  while (!open.empty()) {
    const PhaseOf phase = open.back();
    open.pop_back();
    if (!reached.insert(phase).second) continue;
    for (auto [edge, end] = edges.equal_range(phase); edge != end; ++edge)
      open.emplace_back(phase.first, edge->second);
  }
  for (const Body& body : checked.names.bodies) {
    if (body.kind != Body::Kind::kPhase || reached.contains({body.process, body.phase})) continue;
    const Span label = body.process->phases[body.phase].label;
    diagnostics.report(diag::kUnreachablePhase, tokens[label.begin].where,
                       fmt::format("nothing leads to phase {} of {}", tokens.text(label),
                                   tokens[body.process->name].text),
                       fmt::format("go there with Next({}), or remove it", tokens.text(label)));
  }
}

}  // namespace csimc
