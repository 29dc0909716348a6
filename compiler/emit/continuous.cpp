// Continuous state. A variable stays a plain double. Its rate becomes a function behind the whole
// model, and each comparison that integration follows becomes a probe.

#include "emit/emitter.h"
#include "source/directives.h"

namespace csimc {

// Opens `type csim_NAME_N(owner)`, in which THIS is the owner.
void Emitter::open_owner_function(std::string_view type, std::string_view name,
                                  const Flows::Rate& rate) {
  add(" static inline {} csim_{}_{}([[maybe_unused]] csim::Process* csim_owner) {{", type, name,
      rate.node->span.begin);
  if (rate.process == nullptr) return;
  add(" [[maybe_unused]] auto* const csim_self = static_cast<{}*>(csim_owner);",
      struct_name("process", *rate.process));
}

void Emitter::rate_functions() {
  bool are_only_globals_common = true;
  for (const Flows::Rate& rate : checked_.flows.rates) {
    const Node& node = *rate.node;
    const Inside inside(*this, {.process = rate.process, .at_top = false});
    out_.line();
    out_.move_to(tokens_[node.span.begin]);
    open_owner_function("double&", "value", rate);
    add(" return ");
    expression(node[0].span);
    add("; }}");
    open_owner_function("double", "rate", rate);
    add(" const int csim_at = {}; try {{ return ", place(node.span.begin));
    expression(node[1].span);
    add("; {} }}", kLocateError);
    if (rate.process != nullptr) {
      are_only_globals_common &= lowered_.with_own_system.contains(rate.process);
      continue;
    }
    add(" static const bool csim_flows_{} = csim::lang::integrate(", node.span.begin);
    equation(node);
    add(");");
  }
  if (const std::string step = inlined_step(nullptr); are_only_globals_common && !step.empty()) {
    add(" static const bool csim_flows_inlined = csim::lang::integrate_by({});", step);
  }
}

// For the variables of a process, or the globals. Empty unless each has a place that cannot change.
std::string Emitter::inlined_step(const Process* process) const {
  std::string variables;
  for (const Flows::Rate& rate : checked_.flows.rates) {
    if (rate.process != process) continue;
    const Span target = (*rate.node)[0].span;
    for (TokenId at = tokens_.find(target, "["); at < target.end; ++at) {
      if (tokens_[at].is_name() && !names_[at].is(Symbol::Kind::kEnumerator)) return "";
    }
    variables += fmt::format("{0}csim::InlinedVariable<csim_value_{1}, csim_rate_{1}>",
                             variables.empty() ? "" : ", ", rate.node->span.begin);
  }
  return variables.empty() ? "" : "csim::inlined_step<" + variables + ">()";
}

// The members that have a process's variables integrated while it lives.
void Emitter::continuous_fields(const Process& process) {
  const Inside inside(*this, {.process = &process, .in_struct = true, .at_top = false});
  const bool has_own_system = lowered_.with_own_system.contains(&process);
  if (has_own_system) {
    line("  csim::EquationSystem csim_system{{csim::lang::continuous_state(), this, {}}};",
         inlined_step(&process));
  }
  for (const Node& member : process.members) {
    if (member.kind != Node::Kind::kRate) continue;
    out_.move_to(tokens_[member.span.begin]);
    add(" csim::ContinuousField csim_flows_{}{{{}, ", member.span.begin,
        has_own_system ? "csim_system" : "csim::lang::continuous_state().common()");
    equation(member);
    add("}};");
  }
}

// What brings continuous state up to date for a step of that type of process, or of any other.
std::string Emitter::catch_up(const Process* process) const {
  if (!catches_up()) return "";
  if (!lowered_.unrelated_to_flow.contains(process))
    return "csim::lang::continuous_state().catch_up(); ";
  if (!lowered_.with_own_system.contains(process)) return "";
  return fmt::format("static_cast<{}&>(process).csim_system.catch_up(); ",
                     struct_name("machine", *process));
}

void Emitter::equation(const Node& rate) {
  const Span variable{variable_of_rate(tokens_, rate), rate[0].span.end};
  const char* const owner = context_.in_struct ? "this" : "nullptr";
  add("{{&csim_value_{}({})", rate.span.begin, owner);
  add(", csim_rate_{}, {}, {}, &csim_places[{}]", rate.span.begin,
      string_literal(tokens_.text(variable)), owner, place(rate.span.begin));
  context_.in_struct ? add(", csim::same_rates<csim_rate_{}>", rate.span.begin)
                     : add(", csim::any_rates");
  const Probing& probing = lowered_.probings.at(&rate);
  add(", csim::Switching::k{}, {}",
      !probing.has_probes       ? "Never"
      : probing.has_only_levels ? "AtLevels"
                                : "AtProbes",
      probing.reads_clock);
  add("}}");
}

// `a < b` becomes `probe(a, ...) < b`, and `fmax(a, b)` becomes `probed(lambda, ...)(a, b)`.
// This prints what goes ahead of the token at `at`.
void Emitter::probe_part(TokenId at) {
  if (lowered_.probe_starts.contains(at)) add(" csim::lang::probe(");
  if (lowered_.choice_starts.contains(at))
    add(" csim::lang::probed([](const auto& csim_a, const auto& csim_b) {{ return ");
  const auto found = lowered_.probes.find(at);
  if (found == lowered_.probes.end()) return;
  if (tokens_[at].is("(")) add("(csim_a, csim_b); }}");
  const auto [is_wavy, level] = found->second;
  add(", csim::Shape::k{}, csim::LevelSide::k{})", is_wavy ? "Wavy" : "Plain",
      level == Probe::Side::kNeither ? "Neither"
      : level == Probe::Side::kLeft  ? "Left"
                                     : "Right");
}

}  // namespace csimc
