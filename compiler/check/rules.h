#pragma once

// The checks that follow the resolving of names, one file each.

#include <string>
#include <utility>

#include "check/check.h"

namespace csimc {

// What each of them works with.
class Rule {
 public:
  Rule(const Checked& checked, Diagnostics& diagnostics)
      : checked_(checked),
        tokens_(checked.model.tokens),
        names_(checked.names),
        diagnostics_(diagnostics) {}

 protected:
  void report(const diag::Name& name, TokenId at, std::string message, std::string fix = {}) const {
    diagnostics_.report(name, tokens_[at].where, std::move(message), std::move(fix));
  }

  const Checked& checked_;
  const Tokens& tokens_;
  const Names& names_;
  Diagnostics& diagnostics_;
};

void check_declarations(const Checked& checked, Diagnostics& diagnostics);
void check_continuous(const Checked& checked, Diagnostics& diagnostics);
void check_expressions(const Checked& checked, Diagnostics& diagnostics);
void check_statements(const Checked& checked, Diagnostics& diagnostics);
void check_locals(const Checked& checked, Diagnostics& diagnostics);
// Returns each `break` that leaves a phase.
std::unordered_set<const Node*> check_flow(const Checked& checked, Diagnostics& diagnostics);
void check_old_c(const Checked& checked, Diagnostics& diagnostics);
void check_reachable(const Checked& checked, Diagnostics& diagnostics);
std::vector<const Body*> sort_routines(const Checked& checked, Diagnostics& diagnostics);
Order find_order(const Checked& checked, Diagnostics& diagnostics);

// Reports draws and assignments in a condition (`name` is kBadCondition) or else a rate.
void check_no_effects(const Checked& checked, const Node& expression, const diag::Name& name,
                      Diagnostics& diagnostics);
// The first such name in the function that `call` names, or in those that it calls. Else kNoToken.
TokenId find_in_called(const Checked& checked, TokenId call, bool (*is_wanted)(const Meaning&));
// Reports a call with fewer than `least` or more than `most` arguments. `usage` shows a right one.
void check_count(const Tokens& tokens, TokenId name, Span arguments, std::size_t least,
                 std::size_t most, std::string_view usage, Diagnostics& diagnostics);

}  // namespace csimc
