#pragma once

// Which of a model's code may read continuous state.

#include <string_view>
#include <unordered_set>
#include <vector>

#include "check/names.h"

namespace csimc {

struct Flows {
  struct Rate {
    const Node* node;
    const Process* process;  // null for a global's
  };

  std::vector<Rate> rates;
  // Variables that have a rate, pointers and references that may lead to one, and the functions
  // that name any of these, or each other.
  std::unordered_set<std::string_view> names;
};

// The `x` of `Rate(THIS x[0])`.
TokenId variable_of_rate(const Tokens& tokens, const Node& rate);

Flows find_flows(const Model& model, const Names& names);

// Whether an expression names something of `flows`, or reads through a pointer or a reference, or
// calls a variable, and so might reach it.
bool may_read_flow(const Tokens& tokens, const Names& names, const Flows& flows, Span span);

}  // namespace csimc
