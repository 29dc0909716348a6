// A routine's locals live inside its caller's, which is why routines cannot be recursive.

#include <fmt/core.h>

#include <map>

#include "check/rules.h"

namespace csimc {
namespace {

// A depth-first search without recursion, since a chain of calls can be as long as the model.
class RoutineSorter : Rule {
 public:
  RoutineSorter(const Checked& checked, Diagnostics& diagnostics) : Rule(checked, diagnostics) {
    for (const Body& body : checked.names.bodies) {
      if (body.kind != Body::Kind::kRoutine) continue;
      Routine& routine = routines_[body.definition->span.begin];
      routine.body = &body;
      walk_statements(*body.block, [&](const Node& node) {
        if (auto call = find_routine_call(checked.model, checked.names, node))
          routine.calls.push_back(*call);
      });
    }
  }

  std::vector<const Body*> sort() && {
    for (auto& [first, routine] : routines_) {
      if (!routine.is_done) path_.push_back(&routine);
      while (!path_.empty()) advance(*path_.back());
    }
    return std::move(sorted_);
  }

 private:
  struct Routine {
    const Body* body = nullptr;
    std::vector<RoutineCall> calls;  // that have not been followed yet
    bool is_open = false;
    bool is_done = false;
  };

  void advance(Routine& routine) {
    routine.is_open = !routine.calls.empty();
    if (!routine.is_open) {
      routine.is_done = true;
      sorted_.push_back(routine.body);
      path_.pop_back();
      return;
    }
    const RoutineCall call = routine.calls.back();
    routine.calls.pop_back();
    Routine& callee = routines_.at(call.routine->node->span.begin);
    if (callee.is_open) {
      report(diag::kRecursiveRoutine, call.span.begin,
             fmt::format("this call makes the routine {} recursive",
                         tokens_[call.routine->token].text),
             "use a loop, or start a process for the inner part and Join it");
    } else if (!callee.is_done) {
      path_.push_back(&callee);
    }
  }

  std::map<TokenId, Routine> routines_;
  std::vector<Routine*> path_;
  std::vector<const Body*> sorted_;
};

}  // namespace

Span result_type(const Tokens& tokens, const Node& routine) {
  const Span type{routine.span.begin, routine.name};
  return type.size() == 1 && tokens[type.begin].is("void") ? Span{} : type;
}

std::vector<const Body*> sort_routines(const Checked& checked, Diagnostics& diagnostics) {
  return RoutineSorter(checked, diagnostics).sort();
}

}  // namespace csimc
