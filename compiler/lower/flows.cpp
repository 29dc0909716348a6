// Works out what continuous state need not be computed for: conditions that cannot read the clock,
// and processes whose steps have nothing to do with it.
//
// Both rest on the names that some code can reach. Code whose variables are all plain, with no
// pointer, reference or class among them, touches only what it names, itself or in the functions
// that it names. Of any other code, nothing is assumed.

#include <algorithm>
#include <functional>

#include "lower/lowered.h"
#include "lower/variable_uses.h"

namespace csimc {
namespace {

using Kind = Symbol::Kind;
using Home = Symbol::Home;
using Words = std::unordered_set<std::string_view>;
using Definitions = std::unordered_map<std::string_view, std::vector<Span>>;

bool is_harmless_word(const Token& word) {
  return is_pure_function(word) || word.is_type_keyword() ||
         word.is_any({"if",        "else",     "for",         "while",    "do",     "switch",
                      "case",      "default",  "break",       "continue", "return", "const",
                      "constexpr", "static",   "inline",      "true",     "false",  "nullptr",
                      "and",       "or",       "not",         "std",      "size_t", "vector",
                      "array",     "deque",    "size",        "empty",    "front",  "back",
                      "push_back", "pop_back", "pop_front",   "clear",    "printf", "THIS",
                      "Timeout",   "Priority", "static_cast", "Routine",  "M_PI"});
}

class Reach {
 public:
  Reach(const Checked& checked, const VariableUses& uses, const Definitions& definitions)
      : checked_(checked), uses_(uses), definitions_(definitions) {}

  void add(Span span) {
    for (std::vector<Span> left{span}; is_known_ && !left.empty();) {
      const Span next = left.back();
      left.pop_back();
      for (TokenId at = next.begin; is_known_ && at < next.end; ++at) is_known_ = add(at, left);
    }
  }

  // Whether all that it reaches is known, and each built-in name among that passes `test`.
  template <class Test>
  bool is_known_and(const Test& test) const {
    return is_known_ && std::ranges::all_of(builtins_, test);
  }
  bool names_job_or_queue_field() const { return names_job_or_queue_field_; }
  bool shares_variable_with(const Reach& other) const {
    return std::ranges::any_of(variables_, [&](auto it) { return other.variables_.contains(it); });
  }

 private:
  bool add(TokenId at, std::vector<Span>& left) {
    const Tokens& tokens = checked_.model.tokens;
    const Token& token = tokens[at];
    const auto& [symbol, builtin] = checked_.names[at];
    if (!token.is_word()) return true;
    if (builtin != nullptr) {
      builtins_.insert(&token);
      return true;
    }
    const auto defined = definitions_.find(token.text);
    if (defined != definitions_.end() && followed_.insert(token.text).second) {
      left.insert(left.end(), defined->second.begin(), defined->second.end());
    }
    if (symbol != nullptr) return add(*symbol, defined != definitions_.end());
    if (tokens[at - 1].is("->")) {
      const std::vector<const Symbol*>& fields = uses_.fields_named(token.text);
      return !fields.empty() &&
             std::ranges::all_of(fields, [this](const Symbol* it) { return add(*it, false); });
    }
    return is_harmless_word(token) || checked_.names.labels.contains(at);
  }

  bool add(const Symbol& symbol, bool is_defined) {
    const Tokens& tokens = checked_.model.tokens;
    if (symbol.token == kNoToken) return false;
    if (symbol.kind == Kind::kParameter || symbol.kind == Kind::kEnumerator) return true;
    if (symbol.kind == Kind::kType) return tokens[symbol.node->span.begin].is("enum");
    if (symbol.kind != Kind::kVariable) return is_defined;
    if (symbol.declaration == nullptr) return false;
    if (symbol.node->kind != Node::Kind::kContinuous && !uses_.shape_of(symbol)) return false;
    const Declaration& declaration = *symbol.declaration;
    const bool is_constant = declaration.is_const || declaration.is_constexpr;
    if (symbol.home == Home::kLocal ? declaration.is_static
                                    : symbol.home != Home::kGlobal || !is_constant) {
      variables_.insert(tokens[symbol.token].text);
    }
    names_job_or_queue_field_ |= symbol.home == Home::kMember;
    return true;
  }

  const Checked& checked_;
  const VariableUses& uses_;
  const Definitions& definitions_;
  Words followed_;
  Words variables_;  // those that two pieces of code can share
  std::unordered_set<const Token*> builtins_;
  bool names_job_or_queue_field_ = false;
  bool is_known_ = true;
};

// What naming a function, a routine or a process may run. For a process, that is its constructor.
Definitions find_definitions(const Checked& checked) {
  const Tokens& tokens = checked.model.tokens;
  Definitions found;
  for (const Body& body : checked.names.bodies) {
    if (body.definition == nullptr || body.definition->name == kNoToken) continue;
    found[tokens[body.definition->name].text].push_back(body.definition->span);
  }
  for (const Symbol& symbol : checked.names.symbols) {
    // A prototype may have default arguments.
    if (symbol.kind != Kind::kFunction || symbol.token == kNoToken) continue;
    const auto function = found.find(tokens[symbol.token].text);
    if (function != found.end() && tokens[symbol.token + 1].is("(")) {
      function->second.push_back(tokens.inside(symbol.token + 1));
    }
  }
  for (const Process& process : checked.model.processes) {
    std::vector<Span>& spans = found[tokens[process.name].text];
    spans.push_back(process.parameters.span);
    for (const Node& member : process.members) spans.push_back(member.span);
  }
  return found;
}

bool is_clock(const Token* name) { return name->is_any({"SystemTime", "SystemZeit"}); }

// No step changes what it gives.
bool is_beyond_steps(const Token* name) {
  const Builtin* const builtin = find_builtin(name->text);
  return name->is_any({"Value", "MIN", "MAX", "Self"}) ||
         (builtin != nullptr && builtin->kind <= Builtin::Kind::kConstant);
}

bool is_timeless(const Token* name) {
  return name->is_any({"Alive", "Number", "Available", "InUse", "QueueLength", "Holds"}) ||
         (is_beyond_steps(name) && !is_clock(name) && !name->is("Value"));
}

// Whether it may end or stop another process's wait, or run its destructors.
bool disturbs_others(const Token& name, bool has_preemption) {
  return name.is_any({"Kill", "Interrupt", "Suspend", "Resume", "AllocInitProcess"}) ||
         (has_preemption && name.is_any({"Acquire", "SetCapacity"}));
}

}  // namespace

void plan_flows(Lowered& lowered, bool is_whole_program) {
  const Checked& checked = lowered.checked;
  if (checked.flows.rates.empty()) return;
  const VariableUses uses(checked, is_whole_program);
  const Definitions definitions = find_definitions(checked);
  // Either of these can run code that is not named.
  if (definitions.contains("operator") || !checked.own_headers.empty()) return;
  const Reach nothing(checked, uses, definitions);

  Reach readers = nothing;
  for (const Body& body : checked.names.bodies) {
    walk_statements(*body.block, [&](const Node& node) {
      if (!tests_condition(checked.names.statement(node)) || lowered.watches.contains(&node))
        return;
      Reach condition = nothing;
      condition.add(node[0].span);
      if (condition.is_known_and(is_timeless)) lowered.timeless_conditions.insert(&node);
      readers.add(node[0].span);
    });
  }
  // A condition on the clock may hold only at the very time of a step.
  if (!is_whole_program || !readers.is_known_and(std::not_fn(is_clock))) return;
  for (const Flows::Rate& rate : checked.flows.rates) {
    for (const Node& part : rate.node->children) readers.add(part.span);
  }
  if (!readers.is_known_and(is_beyond_steps) || readers.names_job_or_queue_field()) return;

  const bool has_preemption = std::ranges::any_of(
      checked.names.used, [](const auto& use) { return use.second == "PREEMPTIVE"; });
  const auto spares_others = [&](const Token* it) { return !disturbs_others(*it, has_preemption); };
  Reach records = nothing;  // any step may make or end a job or a queue
  for (const Node& item : checked.model.items) {
    if (item.kind != Node::Kind::kJobData && item.kind != Node::Kind::kQueueData) continue;
    for (const Node& member : item.children) records.add(member.span);
  }
  for (const Process& process : checked.model.processes) {
    Reach steps = records;
    for (const Span span : definitions.at(checked.model.tokens[process.name].text)) steps.add(span);
    for (const Phase& phase : process.phases) {
      for (const Node& statement : phase.body.children) steps.add(statement.span);
    }
    if (!process.is_classic && steps.is_known_and(spares_others) &&
        !steps.shares_variable_with(readers)) {
      lowered.unrelated_to_flow.insert(&process);
    }
  }
}

}  // namespace csimc
