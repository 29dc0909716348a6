#pragma once

// A model as state machines.
//
// A phase keeps its loops and blocks. A wait leaves the step function, and the next step jumps back
// to the wait's state. C++ forbids a jump past a declaration or into a `try`, so that way back is
// made in hops: to each saved local in scope, whose name is bound to its slot again, and to each
// `try`. States are numbered in source order, so a hop decides by comparing.

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "check/check.h"

namespace csimc {

// Where a resumed step goes from one point: to the first target whose `last` is not below its
// state.
struct Target {
  int last;
  std::string label;
};
using Hop = std::vector<Target>;

// A saved local, or the frame of a routine that is being called.
struct Slot {
  std::string name;
  const Declaration* declaration = nullptr;
  const Declarator* declarator = nullptr;
  const Node* routine = nullptr;
  Hop hop{};
};

struct State {
  std::size_t phase;  // 0 in a routine
  TokenId place;
};

// A process or a routine. A process's first states are its phases; a routine's first is its start.
struct Machine {
  std::string name;
  const Process* process = nullptr;  // itself, or the one among whose fields the routine stands
  const Node* routine = nullptr;
  std::vector<State> states{};
  std::deque<Slot> slots{};
  Hop hop{};
};

struct Parameter {
  std::string_view type;
  std::string_view name;
  std::string default_text;
  std::string help;
  const Declarator* declarator;
  // It needs nothing of the model but such parameters, and so gets its value before any global that
  // may read it.
  bool has_plain_default;
};

// A statement that may give something its first home, and so its name.
struct Naming {
  enum class Form {
    kDeclarators,  // of a declaration
    kAssignment,   // to `target`
    kAppend,       // target.push_back(...)
    kResize,       // target.resize(...)
    kRange,        // a range-for that assigns to the elements of `target`
  };

  Form form;
  Span target{};
  std::vector<const Declarator*> declarators{};
};

// `a.b` of `a.b[i][j]`, and how many subscripts follow it.
struct CopiedGlobal {
  Span path;
  int depth = 0;
};

// `THIS Need <= stock`, as one of the things that a condition requires.
struct Comparison {
  Span own;
  std::string_view relation;  // a csim::Condition::Relation
  Span shared;
};

// How a WaitFor's condition is watched, if it need not be polled.
struct Watch {
  std::vector<CopiedGlobal> copies;
  std::optional<Comparison> comparison;
  bool reads_only_variables = true;
  bool is_alike_for_all = true;  // it reads nothing of the waiter's own
};

// A comparison that integration follows as a curve. See csim/probes.h.
struct Probe {
  enum class Side { kNeither, kLeft, kRight };

  bool is_wavy;
  Side level;
};

// An expression that is made a whole number, and so jumps as it passes one.
struct Truncation {
  TokenId end;
  bool rounds;
};

// Of a rate or a condition, with the functions that it calls.
struct Probing {
  bool has_probes;
  bool has_only_levels;
  bool reads_clock;
};

struct Lowered {
  const Checked& checked;
  std::deque<Machine> routines{};  // each behind those that it calls
  std::deque<Machine> processes{};
  std::unordered_map<const Node*, const Machine*> machines{};  // by a routine's definition
  std::unordered_map<const Node*, int> states{};               // of waits and calls of routines
  std::unordered_map<const Node*, const Slot*> calls{};
  std::unordered_map<const Declarator*, const Slot*> saved{};
  std::unordered_map<const Node*, Hop> tries{};

  std::vector<Parameter> parameters{};
  std::vector<std::string> draw_keys{};
  std::unordered_map<TokenId, std::size_t> draws{};  // indexes of draw_keys
  std::unordered_map<const Node*, Naming> namings{};
  std::unordered_map<const Node*, std::vector<TokenId>> named_members{};  // by a class's body
  std::vector<const Process*> with_new_arguments{};  // started with something new, to be named

  std::unordered_map<const Node*, Watch> watches{};
  // Writes that a condition must hear of, each with the WaitFors that it concerns as a whole.
  std::unordered_map<TokenId, std::set<TokenId>> barriers{};
  std::unordered_set<TokenId> watched_lengths{};  // `Number` in a watched condition

  // Rates and polled conditions in which nothing but continuous variables changes between steps.
  std::unordered_set<const Node*> timeless{};
  std::unordered_map<const Node*, Probing>
      probings{};                               // of rates, and conditions that may read them
  std::unordered_map<TokenId, Probe> probes{};  // by their operators, or the `(` of a max or min
  std::unordered_set<TokenId> probe_starts{};   // of their left sides
  std::unordered_set<TokenId> choice_starts{};  // of the name of such a max or min
  std::unordered_map<TokenId, Truncation> truncations{};  // by their first tokens
  std::vector<Span> remainders{};  // each `fmod` or `std::fmod` that is followed
  // Each process of these types has a system of equations to itself.
  std::unordered_set<const Process*> with_own_system{};
  std::unordered_set<const Node*> own_flow_conditions{};  // they read such a system
  // Their steps use no continuous variable, and change nothing that a rate or a polled condition
  // reads, but for what concerns only the process's own system.
  std::unordered_set<const Process*> unrelated_to_flow{};
};

// `is_whole_program` says that no other C++ is linked with the model.
Lowered lower(const Checked& checked, bool is_whole_program = true);
void plan_names(Lowered& lowered);
void plan_conditions(Lowered& lowered, bool is_whole_program);
void plan_flows(Lowered& lowered, bool is_whole_program);
void plan_probes(Lowered& lowered);  // behind plan_flows
bool is_clock(const Token& name);

std::string state_label(int state);
std::string try_label(const Node& statement);

// The texts of --emit=phases and --emit=dot.
std::string describe_phases(const Lowered& lowered);
std::string draw_phases(const Lowered& lowered);

}  // namespace csimc
