// Works out what continuous state need not be computed for: conditions that cannot read the clock,
// processes whose equations stand apart, and those whose steps have nothing to do with the others'.
//
// All rest on the names that some code can reach. Code whose variables are all plain, with no
// pointer, reference or class among them, touches only what it names, itself or in the functions
// that it names. Of any other code, nothing is assumed.

#include <algorithm>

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
                      "Timeout",   "Priority", "static_cast", "Routine",  "M_PI",   "Continuous",
                      "Rate"});
}

bool overlap(const Words& some, const Words& others) {
  return std::ranges::any_of(some, [&](auto it) { return others.contains(it); });
}

// Names of variables that two pieces of code can share.
struct Variables {
  void add(std::string_view name, bool is_own) {
    all.insert(name);
    if (!is_own) foreign.insert(name);
  }
  // Whether code that runs for one process may share one with `other` code, run for another.
  bool meet_across_processes(const Variables& other) const {
    return overlap(foreign, other.all) || overlap(all, other.foreign);
  }

  Words all;
  Words foreign;  // those that are reached other than as fields of THIS
};

class Reach {
 public:
  Reach(const Checked& checked, VariableUses& uses, const Definitions& definitions)
      : checked_(checked), uses_(uses), definitions_(definitions) {}

  void add(Span span) {
    for (std::vector<Span> left{span}; is_known_ && !left.empty();) {
      const Span next = left.back();
      left.pop_back();
      for (TokenId at = next.begin; is_known_ && at < next.end; ++at) is_known_ = add(at, left);
    }
    if (!calls_through_reference_) return;
    // In such a function, THIS is another process.
    for (Variables* const each : {&named_, &continuous_, &affected_}) each->foreign = each->all;
  }

  // Whether all that it reaches is known, and each built-in name among that passes `test`.
  template <class Test>
  bool is_known_and(const Test& test) const {
    return is_known_ && std::ranges::all_of(builtins_, test);
  }
  bool names_job_or_queue_field() const { return names_job_or_queue_field_; }
  const Variables& named() const { return named_; }
  const Variables& continuous() const { return continuous_; }
  // The continuous ones, and those that it may make or write.
  const Variables& affected() const { return affected_; }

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
    calls_through_reference_ |= defined != definitions_.end() && tokens[at - 1].is("->");
    if (symbol != nullptr) return add(at, *symbol, defined != definitions_.end());
    if (tokens[at - 1].is("->")) {
      const std::vector<const Symbol*>& fields = uses_.fields_named(token.text);
      return !fields.empty() &&
             std::ranges::all_of(fields, [&](const Symbol* it) { return add(at, *it, false); });
    }
    return is_harmless_word(token) || checked_.names.labels.contains(at);
  }

  bool add(TokenId at, const Symbol& symbol, bool is_defined) {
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
      add_variable(at, symbol);
    }
    names_job_or_queue_field_ |= symbol.home == Home::kMember;
    return true;
  }

  void add_variable(TokenId at, const Symbol& variable) {
    const Tokens& tokens = checked_.model.tokens;
    const std::string_view name = tokens[variable.token].text;
    const bool is_own = variable.home == Home::kField && !variable.declaration->is_static &&
                        !tokens[at - 1].accesses_member();
    named_.add(name, is_own);
    if (variable.node->kind == Node::Kind::kContinuous) continuous_.add(name, is_own);
    const std::optional<std::vector<TokenId>>& writes = uses_.writes(variable);
    if (!writes || at == variable.token || std::ranges::binary_search(*writes, at))
      affected_.add(name, is_own);
  }

  const Checked& checked_;
  VariableUses& uses_;
  const Definitions& definitions_;
  Words followed_;
  Variables named_;
  Variables continuous_;
  Variables affected_;
  std::unordered_set<const Token*> builtins_;
  bool names_job_or_queue_field_ = false;
  bool calls_through_reference_ = false;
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

// No step changes what it gives.
bool is_beyond_steps(const Token* name) {
  const Builtin* const builtin = find_builtin(name->text);
  return name->is_any({"Value", "MIN", "MAX", "Self"}) ||
         (builtin != nullptr && builtin->kind <= Builtin::Kind::kConstant);
}

bool is_timeless(const Token* name) {
  return name->is_any({"Alive", "Number", "Available", "InUse", "QueueLength", "Holds"}) ||
         (is_beyond_steps(name) && !is_clock(*name) && !name->is("Value"));
}

// Whether it may end or stop another process's wait, or run its destructors.
bool disturbs_others(const Token& name, bool has_preemption) {
  return name.is_any({"Kill", "Interrupt", "Suspend", "Resume", "AllocInitProcess"}) ||
         (has_preemption && name.is_any({"Acquire", "SetCapacity"}));
}

// A rate, or a condition that is polled.
struct Reader {
  const Node* node;
  const Process* process;  // in whose text it stands, if any
  Span span;
};

class FlowPlanner {
 public:
  FlowPlanner(Lowered& lowered, VariableUses& uses, const Definitions& definitions)
      : lowered_(lowered),
        checked_(lowered.checked),
        definitions_(definitions),
        nothing_(checked_, uses, definitions) {}

  void find_timeless() {
    for (const auto& [node, process] : checked_.flows.rates) {
      if (reach_of((*node)[1].span).is_known_and(is_timeless)) lowered_.timeless.insert(node);
    }
    for (const Body& body : checked_.names.bodies) {
      walk_statements(*body.block, [&](const Node& node) {
        if (!tests_condition(checked_.names.statement(node)) || lowered_.watches.contains(&node))
          return;
        readers_.push_back({&node, body.process, node[0].span});
        if (reach_of(node[0].span).is_known_and(is_timeless)) lowered_.timeless.insert(&node);
      });
    }
  }

  void plan_lag() {
    Reach all = nothing_;
    for (const Reader& condition : readers_) all.add(condition.span);
    // A condition on the clock may hold only at the very time of a step.
    if (!all.is_known_and([](const Token* name) { return !is_clock(*name); })) return;
    for (const auto& [node, process] : checked_.flows.rates) {
      for (const Node& part : node->children) {
        readers_.push_back({node, process, part.span});
        all.add(part.span);
      }
    }
    if (!all.is_known_and(is_beyond_steps) || all.names_job_or_queue_field()) return;
    find_own_systems(all.continuous().foreign);

    Reach common = nothing_;
    Reach own = nothing_;
    for (const auto& [node, process, span] : readers_) {
      const bool is_rate = node->kind == Node::Kind::kRate;
      const bool is_own = lowered_.with_own_system.contains(process) &&
                          (is_rate || !reach_of(span).continuous().all.empty());
      (is_own ? own : common).add(span);
      if (is_own && !is_rate) lowered_.own_flow_conditions.insert(node);
    }
    find_unrelated_processes(common.named(), own.named());
  }

 private:
  Reach reach_of(Span span) const {
    Reach reach = nothing_;
    reach.add(span);
    return reach;
  }

  // A type has one unless its readers name a `shared` variable, which its own variables would be if
  // any reader reached them from outside.
  void find_own_systems(const Words& shared) {
    for (const Flows::Rate& rate : checked_.flows.rates) {
      if (rate.process != nullptr && !rate.process->is_classic)
        lowered_.with_own_system.insert(rate.process);
    }
    for (const Reader& reader : readers_) {
      if (overlap(reach_of(reader.span).continuous().all, shared))
        lowered_.with_own_system.erase(reader.process);
    }
  }

  void find_unrelated_processes(const Variables& read_in_common, const Variables& read_by_own) {
    const bool has_preemption = std::ranges::any_of(
        checked_.names.used, [](const auto& use) { return use.second == "PREEMPTIVE"; });
    const auto spares_others = [&](const Token* it) {
      return !disturbs_others(*it, has_preemption);
    };
    Reach records = nothing_;  // any step may make or end a job or a queue
    for (const Node& item : checked_.model.items) {
      if (item.kind != Node::Kind::kJobData && item.kind != Node::Kind::kQueueData) continue;
      for (const Node& member : item.children) records.add(member.span);
    }
    for (const Process& process : checked_.model.processes) {
      Reach steps = records;
      for (const Span span : definitions_.at(checked_.model.tokens[process.name].text))
        steps.add(span);
      for (const Phase& phase : process.phases) {
        for (const Node& statement : phase.body.children) steps.add(statement.span);
      }
      if (!process.is_classic && steps.is_known_and(spares_others) &&
          !overlap(steps.affected().all, read_in_common.all) &&
          !steps.affected().meet_across_processes(read_by_own)) {
        lowered_.unrelated_to_flow.insert(&process);
      }
    }
  }

  Lowered& lowered_;
  const Checked& checked_;
  const Definitions& definitions_;
  const Reach nothing_;
  std::vector<Reader> readers_;
};

}  // namespace

void plan_flows(Lowered& lowered, bool is_whole_program) {
  const Checked& checked = lowered.checked;
  if (checked.flows.rates.empty()) return;
  VariableUses uses(checked, is_whole_program);
  const Definitions definitions = find_definitions(checked);
  // Either of these can run code that is not named.
  if (definitions.contains("operator") || !checked.own_headers.empty()) return;
  FlowPlanner planner(lowered, uses, definitions);
  planner.find_timeless();
  if (is_whole_program) planner.plan_lag();
}

}  // namespace csimc
