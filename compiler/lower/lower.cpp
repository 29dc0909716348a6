#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "lower/lowered.h"
#include "source/directives.h"

namespace csimc {
namespace {

using enum Node::Kind;

class MachineBuilder {
 public:
  MachineBuilder(Lowered& lowered, Machine& machine)
      : lowered_(lowered), checked_(lowered.checked), machine_(machine) {}

  void add_body(const Node& block, std::size_t phase) {
    phase_ = phase;
    number(block);
    const Hop hop = enter(block);
    machine_.hop.insert(machine_.hop.end(), hop.rbegin(), hop.rend());
  }

 private:
  // Gives out states and slots in source order, so that slots end in the reverse.
  void number(const Node& node) {
    const auto call = find_routine_call(checked_.model, checked_.names, node);
    if (call || is_wait(checked_.names.statement(node))) {
      lowered_.states[&node] = static_cast<int>(machine_.states.size());
      machine_.states.push_back({phase_, node.span.begin});
    }
    if (call) {
      Slot& slot = add_slot(call->routine->token);
      slot.routine = call->routine->node;
      lowered_.calls[&node] = &slot;
    }
    if (is_saved(node)) {
      for (const Declarator& declarator : node.declaration->declarators) {
        Slot& slot = add_slot(declarator.name);
        slot.declaration = &*node.declaration;
        slot.declarator = &declarator;
        lowered_.saved[&declarator] = own_[&declarator] = &slot;
      }
    }
    if (!checked_.waits.contains(node) || node.kind == kSimple) return;
    for (const Node& child : node.children) number(child);
  }

  bool is_saved(const Node& node) const {
    return checked_.waits.in_scope.contains(&node) &&
           needs_saving(checked_.model, checked_.names, *node.declaration);
  }

  Slot& add_slot(TokenId name) {
    return machine_.slots.emplace_back(Slot{
        fmt::format("csim_{}_{}", machine_.slots.size() + 1, checked_.model.tokens[name].text)});
  }

  // The hop from the start of `node` to the states inside it, last target first.
  Hop enter(const Node& node) {
    Hop hop;
    if (!checked_.waits.contains(node)) return hop;
    for (std::size_t i = node.children.size(); i-- > 0;) {
      if (is_saved(node[i])) pass_declaration(*node[i].declaration, hop);
      const Hop inner = enter(node[i]);
      hop.insert(hop.end(), inner.begin(), inner.end());
    }
    if (const auto own = lowered_.states.find(&node); own != lowered_.states.end()) {
      hop.push_back({own->second, state_label(own->second)});
    }
    if (node.kind == kTry) stop_at(try_label(node), lowered_.tries[&node], hop);
    return hop;
  }

  void pass_declaration(const Declaration& declaration, Hop& hop) {
    for (std::size_t i = declaration.declarators.size(); i-- > 0;) {
      Slot& slot = *own_.at(&declaration.declarators[i]);
      stop_at(slot.name, slot.hop, hop);
    }
  }

  // Makes `hop` go to `label`, and on from there by `onward`.
  static void stop_at(const std::string& label, Hop& onward, Hop& hop) {
    onward.assign(hop.rbegin(), hop.rend());
    hop = {{onward.back().last, label}};
  }

  Lowered& lowered_;
  const Checked& checked_;
  Machine& machine_;
  std::unordered_map<const Declarator*, Slot*> own_;
  std::size_t phase_ = 0;
};

void add_machines(Lowered& lowered) {
  const Model& model = lowered.checked.model;
  for (const Body* body : lowered.checked.routines) {
    const Node& routine = *body->definition;
    Machine& machine = lowered.routines.emplace_back(
        Machine{fmt::format("{}_{}", lowered.routines.size() + 1, model.tokens[routine.name].text),
                body->process,
                &routine,
                {{0, routine.name}}});
    lowered.machines[&routine] = &machine;
    MachineBuilder(lowered, machine).add_body(*body->block, 0);
  }
  for (const Process& process : model.processes) {
    Machine& machine = lowered.processes.emplace_back(
        Machine{std::string(model.tokens[process.name].text), &process});
    for (const Phase& phase : process.phases)
      machine.states.push_back({machine.states.size(), phase.body.span.begin});
    MachineBuilder builder(lowered, machine);
    for (std::size_t i = 0; i < process.phases.size(); ++i)
      builder.add_body(process.phases[i].body, i);
  }
}

// The comment behind the token `last`, on its line.
std::string help_text(const Token& last) {
  std::string_view line = last.where.file->line(last.where.line);
  line.remove_prefix(std::min(static_cast<std::size_t>(last.where.column), line.size()));
  const std::size_t start = std::min(line.find("//"), line.find("/*"));
  if (start == std::string_view::npos) return {};
  std::string_view text = line.substr(start + 2);
  if (line[start + 1] == '*') text = text.substr(0, text.find("*/"));
  text.remove_prefix(std::min(text.find_first_not_of("/*< \t"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

// Whether it has only literals, operators and such `words`.
bool is_plain(const Tokens& tokens, Span span, const std::unordered_set<std::string_view>& words) {
  for (TokenId at = span.begin; at < span.end; ++at) {
    const Token& token = tokens[at];
    if (words.contains(token.text)) continue;
    const bool has_suffix = token.kind == Token::Kind::kLiteral
                                ? is_word_character(token.text.back())
                                : token.text.contains('_');
    if (has_suffix || token.is_word()) return false;
  }
  return true;
}

void add_parameters(Lowered& lowered) {
  const Tokens& tokens = lowered.checked.model.tokens;
  std::unordered_set<std::string_view> plain_words{"true", "false"};
  for (const Node& item : lowered.checked.model.items) {
    if (item.kind != kParameter) continue;
    for (const Declarator& it : item.declaration->declarators) {
      const bool has_plain_default = is_plain(tokens, it.initialiser, plain_words);
      if (has_plain_default) plain_words.insert(tokens[it.name].text);
      lowered.parameters.push_back({parameter_type(tokens, *item.declaration), tokens[it.name].text,
                                    tokens.text(it.initialiser), help_text(tokens[it.end]), &it,
                                    has_plain_default});
    }
  }
}

void add_draws(Lowered& lowered) {
  std::unordered_map<std::string_view, int> counts;
  for (const auto& [token, owner] : lowered.checked.names.draws) {
    lowered.draws[token] = lowered.draw_keys.size();
    lowered.draw_keys.push_back(fmt::format("{}#{}", owner, counts[owner]++));
  }
}

}  // namespace

std::string state_label(int state) { return fmt::format("csim_state_{}", state); }

std::string try_label(const Node& statement) {
  return fmt::format("csim_try_{}", statement.span.begin);
}

Lowered lower(const Checked& checked, bool is_whole_program) {
  Lowered lowered{checked};
  add_machines(lowered);
  add_parameters(lowered);
  add_draws(lowered);
  plan_names(lowered);
  plan_conditions(lowered, is_whole_program);
  plan_flows(lowered, is_whole_program);
  plan_probes(lowered);
  return lowered;
}

}  // namespace csimc
