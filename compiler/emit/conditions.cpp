// WaitFor. Each one is a site that keeps its waiters. Its test is a lambda at the statement itself,
// where it sees the static locals, and it finds the saved ones through the waiter's frame.

#include <algorithm>

#include "emit/emitter.h"

namespace csimc {

// Opens a lambda that sees what `used` names of a waiter.
void Emitter::open_waiter_lambda(std::string_view name, Span used) {
  const Machine& machine = *context_.machine;
  add(" static constexpr auto {} = []([[maybe_unused]] csim::Process& csim_waiter, void* "
      "csim_address) {{",
      name);
  add(" [[maybe_unused]] auto& csim_frame = *static_cast<{}*>(csim_address);", frame_type(machine));
  if (machine.process != nullptr) {
    add(" [[maybe_unused]] auto* const csim_self = static_cast<{}*>(&csim_waiter);",
        struct_name("machine", *machine.process));
  }
  std::set<const Declarator*> bound;
  for (TokenId at = used.begin; at < used.end; ++at) {
    const Symbol* symbol = names_[at].symbol;
    const auto slot =
        symbol == nullptr ? lowered_.saved.end() : lowered_.saved.find(symbol->declarator);
    if (slot == lowered_.saved.end() || !bound.insert(slot->first).second) continue;
    add(" auto& {} = *csim_frame.{};", tokens_[at].text, slot->second->name);
  }
  if (machine.routine != nullptr) bind_parameters(*machine.routine, used);
  bind_borrowed(used);
}

// Leaves open the block that runs if the process has to wait.
void Emitter::wait_for(const Node& node) {
  const Span span = node[0].span;
  const bool reads_own_flow = lowered_.own_flow_conditions.contains(&node);
  open_waiter_lambda("csim_holds", span);
  if (reads_own_flow) add(" csim_self->csim_system.catch_up();");
  add(" const int csim_at = {}; try {{ return {}static_cast<bool>(", place(node.span.begin),
      names_.statement(node) == Statement::kWaiting ? "!" : "");
  expression(span);
  add("); {} }};", kLocateError);
  add(" if (!csim_holds(csim_process, &csim_frame)) {{");
  add(" csim_condition_{}.inline_test(csim_holds);", node.span.begin);
  const auto probing = lowered_.probings.find(&node);
  const bool reads_flow = probing != lowered_.probings.end();
  if (reads_flow)
    add(" csim_condition_{}.depend_on_{}flow();", node.span.begin, reads_own_flow ? "own_" : "");
  if (reads_flow ? probing->second.has_only_levels : lowered_.timeless.contains(&node)) {
    add(" csim_condition_{}.promise_only_levels();", node.span.begin);
  }
  if (const auto watch = lowered_.watches.find(&node);
      watch != lowered_.watches.end() && watch->second.comparison) {
    const auto& [own, relation, shared] = *watch->second.comparison;
    add(" {{");
    open_waiter_lambda("csim_sides", own);
    add(" return csim::lang::sides(");
    expression(own);
    add(", {}); }}; csim_condition_{}.require(csim::Condition::Relation::{}, csim_sides); }}",
        tokens_.text(shared), node.span.begin, relation);
  }
  add(" csim::lang::wait_for(csim_process, {}, csim_condition_{}, csim_holds, &csim_frame);",
      runtime_state(node), node.span.begin);
}

}  // namespace csimc
