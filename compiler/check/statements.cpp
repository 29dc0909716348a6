// C-SIM's statements: where they may stand, their arguments and their clauses.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/rules.h"
#include "source/limits.h"

namespace csimc {
namespace {

using enum Node::Kind;

// Keeps many conditions over a long chain of calls from taking quadratic time.
constexpr std::size_t kMostFunctionsFollowed = 20;

class StatementChecker : Rule {
 public:
  StatementChecker(const Checked& checked, const Body& body, Diagnostics& diagnostics)
      : Rule(checked, diagnostics), body_(body) {}

  // Returns the number of states that the body needs.
  std::size_t check() {
    std::size_t states = 1;
    walk_statements(*body_.block, [&](const Node& node) {
      if (is_wait(names_.statement(node))) ++states;
      if (names_.statement(node) != Statement::kNone) {
        check_statement(node, *names_[node.name].builtin);
      } else if (node.kind == kStatement && node.children.size() > 1) {
        report(diag::kHiddenBuiltin, node.name,
               fmt::format("the model's own '{}' hides the statement", tokens_[node.name].text),
               "give yours another name");
      } else if (node.kind == kSimulation) {
        check_simulation(node);
      }
      if (const auto call = find_routine_call(checked_.model, names_, node)) {
        check_place(call->arguments.begin - 2, false);
        ++states;
      }
    });
    if (body_.kind == Body::Kind::kPhase && body_.process->is_classic) check_classic_waits();
    return states;
  }

 private:
  void check_place(TokenId at, bool needs_phases) {
    const std::string_view name = tokens_[at].text;
    if (body_.kind == Body::Kind::kLambda) {
      report(diag::kMisplacedStatement, at, fmt::format("{} cannot stand in a lambda", name),
             "make it a Routine");
    } else if (body_.kind == Body::Kind::kFunction) {
      const bool is_main = tokens_[body_.definition->name].is("main");
      report(diag::kMisplacedStatement, at,
             fmt::format("{} cannot stand in an ordinary function", name),
             is_main ? "put it in a phase of a process; main lets time pass with Simulate"
                     : "write 'Routine' before the function, and call it from a phase");
    } else if (needs_phases && body_.process == nullptr) {
      report(
          diag::kMisplacedStatement, at,
          fmt::format("{} names a phase or ends one, and this routine belongs to no process", name),
          "move the routine among a process's fields, or return a value for the phase to act on");
    }
  }

  void check_statement(const Node& node, const Builtin& builtin) {
    const Statement statement = builtin.statement;
    check_place(node.name, ends_phase(statement) && statement != Statement::kTerminate);
    check_count(tokens_, node.name, node[0].span, builtin.least, builtin.most, builtin.usage,
                diagnostics_);
    if (tests_condition(statement)) check_condition(node[0]);
    std::set<std::string_view> seen;
    for (std::size_t i = 1; i < node.children.size(); ++i) {
      const TokenId name = node[i].name;
      if (seen.insert(tokens_[name].text).second) {
        check_clause(node[i], builtin);
      } else {
        report(diag::kBadClause, name, fmt::format("{} is given twice", tokens_[name].text));
      }
    }
  }

  void check_clause(const Node& clause, const Builtin& builtin) {
    const Token& name = tokens_[clause.name];
    if (!name.is_any({"Priority", "Preempted", "Timeout"})) {
      const std::string fix = suggest(name.text, {"Priority", "Preempted", "Timeout"});
      report(diag::kBadClause, clause.name,
             fmt::format("{} has no clause '{}'", builtin.name, name.text),
             fix.empty() ? "write ';' before it" : fix);
    } else if (name.is("Timeout") ? !builtin.takes_timeout
                                  : builtin.statement != Statement::kAcquire) {
      report(diag::kBadClause, clause.name, fmt::format("{} takes no {}", builtin.name, name.text));
    } else if (name.is("Timeout") != (clause.children.size() > 1)) {
      report(diag::kBadClause, clause.name,
             fmt::format("{} {} block", name.text, name.is("Timeout") ? "needs a" : "takes no"),
             "write 'Timeout(d) { ... }' last, in place of the semicolon; the block may be empty");
    } else {
      check_count(tokens_, clause.name, clause[0].span, 1, 1, "one", diagnostics_);
      const bool may_wait = body_.kind == Body::Kind::kRoutine;
      if (name.is("Preempted") && may_wait) check_place(clause.name, true);
    }
  }

  void check_condition(const Node& condition) {
    check_no_effects(checked_, condition, diag::kBadCondition, diagnostics_);
    for (TokenId at = condition.span.begin; at < condition.span.end; ++at) {
      if (names_[at].is(Symbol::Kind::kFunction)) check_called(at);
      if (!names_[at].is("SystemTime") && !names_[at].is("SystemZeit")) continue;
      report(diag::kBadCondition, at,
             "a condition is not tested as time passes, so it cannot read the clock",
             "write 'WaitFor(...) Timeout(d) { ... }', or 'Delay(d);'");
    }
  }

  // The same inside the functions that a condition calls, though it may be meant there.
  void check_called(TokenId call) {
    const TokenId at = find_in_called(checked_, call, [](const Meaning& it) {
      return it.is("SystemTime") || it.is("SystemZeit") || it.is(Builtin::Kind::kDraw);
    });
    if (at == kNoToken) return;
    report(diag::kHiddenDependence, call,
           fmt::format("this condition depends on {}, on line {}, but is tested only after steps",
                       tokens_[at].text, tokens_[at].where.line),
           "use Timeout for a deadline, and draw before the wait");
  }

  void check_simulation(const Node& node) {
    check_count(tokens_, node.span.begin, node[0].span, 2, 2, "StartSimulation(condition, flag)",
                diagnostics_);
    if (body_.kind != Body::Kind::kFunction || body_.process != nullptr) {
      report(diag::kMisplacedStatement, node.span.begin,
             "StartSimulation must stand in an ordinary function");
    }
  }

  // The macros went on at the top of the phase after a wait.
  void check_classic_waits() {
    bool has_acted = false;
    for (const Node& statement : body_.block->children) {
      if (checked_.waits.contains(statement) && has_acted) {
        return report(
            diag::kBeforeClassicWait, statement.span.begin,
            "the macros ran the statements before this wait again when it ended; they now run once",
            "begin a new phase here, if they were meant to run once");
      }
      has_acted |=
          statement.kind != kEmpty && statement.kind != kDirective && !statement.declaration;
    }
  }

  const Body& body_;
};

}  // namespace

TokenId find_in_called(const Checked& checked, TokenId call, bool (*is_wanted)(const Meaning&)) {
  std::vector<const Node*> open{checked.names[call].symbol->node};
  std::set<const Node*> seen;
  while (!open.empty() && seen.size() < kMostFunctionsFollowed) {
    const Node* function = open.back();
    open.pop_back();
    if (function == nullptr || function->kind != kFunction || !seen.insert(function).second)
      continue;
    for (TokenId at = (*function)[1].span.begin; at < function->span.end; ++at) {
      const Meaning& meaning = checked.names[at];
      if (meaning.is(Symbol::Kind::kFunction)) open.push_back(meaning.symbol->node);
      if (is_wanted(meaning)) return at;
    }
  }
  return kNoToken;
}

void check_statements(const Checked& checked, Diagnostics& diagnostics) {
  std::map<TokenId, std::size_t> states;  // by the name of a process or a routine
  for (const Body& body : checked.names.bodies) {
    const std::size_t count = StatementChecker(checked, body, diagnostics).check();
    if (body.kind == Body::Kind::kPhase) states[body.process->name] += count;
    if (body.kind == Body::Kind::kRoutine) states[body.definition->name] += count;
  }
  for (const auto& [name, count] : states) {
    if (count <= kMaxStates) continue;
    const Token& token = checked.model.tokens[name];
    diagnostics.report(diag::kTooManyWaits, token.where,
                       fmt::format("{} has more than {} phases and waits", token.text, kMaxStates),
                       "move some of them into routines");
  }
}

}  // namespace csimc
