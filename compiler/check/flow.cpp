// Follows the paths through each phase and routine. Conditions are not evaluated, but for the
// `true` of an endless loop. A path carries one fact: whether it has assigned THIS Phase or THIS
// Time, which lets it leave its phase without a statement for that.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "check/rules.h"

namespace csimc {
namespace {

using enum Node::Kind;

// The kinds of path that reach a point, as bits. None: it is never reached.
using Paths = unsigned;
constexpr Paths kPlain = 1;
constexpr Paths kAssigned = 2;

// Whether each routine can return to its caller.
using Returning = std::map<const Node*, bool>;

class Flow : Rule {
 public:
  Flow(const Checked& checked, const Body& body, const Returning& returning,
       Diagnostics& diagnostics)
      : Rule(checked, diagnostics), body_(body), returning_(returning) {}

  Paths through_body() { return follow(*body_.block, kPlain); }
  bool has_return() const { return has_return_; }
  const std::vector<const Node*>& phase_breaks() const { return phase_breaks_; }

  // Reports each statement that seems meant to end the phase, and returns whether there is one.
  bool report_misspelt_ends() const {
    bool found = false;
    for (const TokenId at : plain_statements_) {
      const auto [symbol, builtin] = names_[at];
      if (symbol != nullptr || builtin != nullptr || !tokens_[at + 1].is_any({"(", ";"})) continue;
      const std::string fix = suggest(tokens_[at].text, phase_end_names());
      if (fix.empty()) continue;
      report(diag::kUnknownName, at, fmt::format("'{}' is not declared", tokens_[at].text), fix);
      found = true;
    }
    return found;
  }

 private:
  // A loop or a switch that the walk is inside.
  struct Frame {
    bool is_loop;
    Paths entry;
    Paths breaks = 0;
    Paths continues = 0;
    bool has_default = false;
  };

  Paths follow(const Node& node, Paths paths) {
    switch (node.kind) {
      case kBlock:
        return block(node, paths);
      case kIf: {
        const Paths then = follow(node[2], paths);
        return then | follow(node[3], paths);
      }
      case kSwitch:
      case kWhile:
      case kDo:
      case kFor:
      case kRangeFor:
        return breakable(node, paths);
      case kTry: {
        Paths out = 0;
        for (const Node& part : node.children)
          out |= follow(part.kind == kCatch ? part[1] : part, paths);
        return out;
      }
      case kCase:
        return paths | enter_case(node);
      case kLabel:
        return paths | gotos_[tokens_[node.name].text] | (paths == 0 ? kPlain : 0);
      case kJump:
        return jump(node, paths);
      case kStatement:
      case kSimple:
        return simple(node, paths);
      default:
        return paths;
    }
  }

  Paths block(const Node& node, Paths paths) {
    const Node* ended_by = nullptr;
    for (const Node& statement : node.children) {
      const bool is_code = statement.kind != kEmpty && statement.kind != kDirective &&
                           statement.kind != kCase && statement.kind != kLabel &&
                           !(statement.kind == kJump && tokens_[statement.name].is("break"));
      if (paths == 0 && ended_by != nullptr && is_code) {
        report(diag::kDeadCode, statement.span.begin,
               fmt::format("this never runs, since {} leaves the phase at once",
                           tokens_[ended_by->name].text),
               fmt::format("move it before the {}", tokens_[ended_by->name].text));
        ended_by = nullptr;
      }
      const Paths before = std::exchange(paths, follow(statement, paths));
      if (before == 0) continue;
      ended_by =
          paths == 0 && names_.statement(statement) != Statement::kNone ? &statement : nullptr;
    }
    return paths;
  }

  Paths breakable(const Node& node, Paths paths) {
    frames_.push_back({node.kind != kSwitch, paths});
    const Paths end =
        follow(node.kind == kDo ? node[0] : node.children.back(), node.kind == kSwitch ? 0 : paths);
    const Frame frame = frames_.back();
    frames_.pop_back();
    if (node.kind == kSwitch) return end | frame.breaks | (frame.has_default ? 0 : paths);
    const Span condition = node[node.kind == kWhile ? 0 : 1].span;
    const bool is_endless =
        node.kind != kRangeFor &&
        (condition.empty() ||
         (condition.size() == 1 && tokens_[condition.begin].is_any({"true", "True", "1"})));
    return frame.breaks | (is_endless ? 0 : end | frame.continues | (node.kind == kDo ? 0 : paths));
  }

  Frame* innermost(bool loop) {
    const auto found = std::ranges::find(frames_.rbegin(), frames_.rend(), loop, &Frame::is_loop);
    return found == frames_.rend() ? nullptr : &*found;
  }

  Paths enter_case(const Node& node) {
    Frame* frame = innermost(false);
    if (frame == nullptr) return 0;
    frame->has_default |= node[0].kind == kEmpty;
    return frame->entry;
  }

  Paths jump(const Node& node, Paths paths) {
    const Token& word = tokens_[node.name];
    const bool in_phase = body_.kind == Body::Kind::kPhase;
    if (word.is("goto")) {
      gotos_[tokens_[node[0].span.begin].text] |= paths;
    } else if (word.is("return") && !in_phase) {
      has_return_ |= paths != 0;
      check_result(node);
    } else if (word.is("break") && !frames_.empty()) {
      frames_.back().breaks |= paths;
    } else if (Frame* loop = innermost(true); word.is("continue") && loop != nullptr) {
      loop->continues |= paths;
    } else if (word.is("break") && in_phase && (paths & kPlain) == 0) {
      phase_breaks_.push_back(&node);
    } else {
      report(diag::kMisplacedJump, node.name,
             fmt::format("'{}' cannot leave a {}", word.text, in_phase ? "phase" : "routine"),
             in_phase ? "end the phase with Next, NextAfter, RepeatAfter, Passivate or Terminate"
                      : "write 'return'");
    }
    return 0;
  }

  // A routine without a result may still return what a call gives, which is then nothing.
  void check_result(const Node& jump) {
    const Span value = jump[0].span;
    const std::string_view name = tokens_[body_.definition->name].text;
    if (!result_type(tokens_, *body_.definition).empty()) {
      if (!value.empty()) return;
      report(diag::kMissingReturn, jump.name,
             fmt::format("the routine {} has a result, and this returns none", name));
    } else if (!value.empty() && !tokens_[value.end - 1].is(")")) {
      report(diag::kMisplacedJump, jump.name,
             fmt::format("the routine {} has no result to return", name),
             fmt::format("give it a type, as in 'Routine double {}(...)'", name));
    }
  }

  Paths simple(const Node& node, Paths paths) {
    if (paths == 0) return 0;
    if (const auto call = find_routine_call(checked_.model, names_, node)) {
      const auto known = returning_.find(call->routine->node);
      return known == returning_.end() || known->second ? paths : 0;
    }
    const Statement statement = names_.statement(node);
    if (statement != Statement::kNone) {
      if (ends_phase(statement)) return 0;
      const Node& last = node.children.back();
      return last.kind == kClause && last.children.size() > 1 ? paths | follow(last[1], paths)
                                                              : paths;
    }
    if (never_returns(node)) return 0;
    if (node.kind == kSimple && !node.declaration) plain_statements_.push_back(node.span.begin);
    for (TokenId at = node.span.begin; at < node.span.end; ++at) {
      const Builtin* member = names_[at].builtin;
      const bool writes = tokens_[at + 1].is_assignment() || tokens_[at + 1].is_any({"++", "--"}) ||
                          tokens_[at - 2].is_any({"++", "--"});
      if (member != nullptr && member->needs_this && writes) return kAssigned;
      // Already reported; whether the phase would end there is anyone's guess.
      if (member != nullptr && member->statement != Statement::kNone) return 0;
    }
    return paths;
  }

  bool never_returns(const Node& node) const {
    TokenId at = node.span.begin;
    if (tokens_[at].is("std")) ++at;
    if (tokens_[at].is("::")) ++at;
    if (const Symbol* symbol = names_[at].symbol) {
      if (symbol->node == nullptr || symbol->kind != Symbol::Kind::kFunction) return false;
      const Span head =
          symbol->node->kind == kFunction ? (*symbol->node)[0].span : symbol->node->span;
      return tokens_.mentions(head, "noreturn");
    }
    return tokens_[at].is_any({"throw", "exit", "abort", "_Exit", "quick_exit", "terminate",
                               "unreachable", "__builtin_unreachable", "__builtin_trap"});
  }

  const Body& body_;
  const Returning& returning_;
  std::vector<Frame> frames_;
  std::map<std::string_view, Paths> gotos_;
  std::vector<const Node*> phase_breaks_;
  std::vector<TokenId> plain_statements_;
  bool has_return_ = false;
};

// One that lists every value of an enum looks complete.
bool ends_in_switch_without_default(const Node& block) {
  if (block.children.empty() || block.children.back().kind != kSwitch) return false;
  return std::ranges::none_of(block.children.back().children.back().children, [](const Node& it) {
    return it.kind == kCase && it[0].kind == kEmpty;
  });
}

}  // namespace

std::unordered_set<const Node*> check_flow(const Checked& checked, Diagnostics& diagnostics) {
  const Tokens& tokens = checked.model.tokens;
  Returning returning;
  for (const Body* body : checked.routines) {
    Flow flow(checked, *body, returning, diagnostics);
    const bool reaches_end = flow.through_body() != 0;
    const Node& routine = *body->definition;
    returning[&routine] = reaches_end || flow.has_return();
    if (!reaches_end || result_type(tokens, routine).empty()) continue;
    diagnostics.report(
        diag::kMissingReturn, tokens[body->block->span.end - 1].where,
        fmt::format("the routine {} can end without a result", tokens[routine.name].text),
        "return a value on every path");
  }
  std::unordered_set<const Node*> breaks;
  for (const Body& body : checked.names.bodies) {
    if (body.kind != Body::Kind::kPhase) continue;
    Flow flow(checked, body, returning, diagnostics);
    const Paths at_end = flow.through_body();
    breaks.insert(flow.phase_breaks().begin(), flow.phase_breaks().end());
    if ((at_end & kPlain) == 0 || flow.report_misspelt_ends()) continue;
    const Span label = body.process->phases[body.phase].label;
    diagnostics.report(
        diag::kFallsOffPhase, tokens[label.begin].where,
        fmt::format("a path reaches the end of phase {}, on line {}, and does not say how to go on",
                    tokens.text(label), tokens[body.block->span.end - 1].where.line),
        fmt::format("{} with Next, NextAfter, RepeatAfter, Passivate or Terminate",
                    ends_in_switch_without_default(*body.block)
                        ? "give the switch a 'default:', and end each case"
                        : "end it"));
  }
  return breaks;
}

}  // namespace csimc
