#pragma once

// Where a body waits, and which of its locals have to outlive a step for that.

#include <optional>
#include <unordered_set>

#include "check/names.h"

namespace csimc {

// A statement of the form `Name(...)`, `x = Name(...)`, `T x = Name(...)` or `return Name(...)`.
struct RoutineCall {
  const Symbol* routine;
  Span span;  // of the call alone
  Span arguments;
};

std::optional<RoutineCall> find_routine_call(const Model& model, const Names& names,
                                             const Node& statement);

struct Waits {
  std::unordered_set<const Node*> waiting;   // waits, calls of routines, and statements around them
  std::unordered_set<const Node*> in_scope;  // declarations that are in scope at one of those
  std::unordered_set<const Node*> unparsed;  // likewise, but of a form that csimc cannot take apart

  bool contains(const Node& node) const { return waiting.contains(&node); }
};

Waits find_waits(const Model& model, const Names& names);

// A local whose value is known when the model is compiled. It needs no saving.
bool is_constant(const Model& model, const Names& names, const Declaration& declaration);
// Whether a declaration makes variables that exist once for each process.
bool needs_saving(const Model& model, const Names& names, const Declaration& declaration);

}  // namespace csimc
