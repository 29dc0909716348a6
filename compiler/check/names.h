#pragma once

// What each name in a model stands for.

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "source/source.h"
#include "syntax/builtins.h"
#include "syntax/tree.h"

namespace csimc {

// Something that the model declares.
struct Symbol {
  enum class Kind { kVariable, kParameter, kFunction, kRoutine, kType, kEnumerator, kProcess };
  enum class Home { kGlobal, kMember, kField, kLocal };  // kMember: of a class or a namespace

  Kind kind;
  Home home;
  TokenId token;                             // kNoToken if a header declares it
  std::size_t item = 0;                      // the top-level item that completes it
  const Process* process = nullptr;          // itself, or the one whose field it is
  const Node* node = nullptr;                // its declaration or definition
  const Declaration* declaration = nullptr;  // of a variable
  const Declarator* declarator = nullptr;
};

// At most one of the two is set; neither for a name of C++'s or of a header's.
struct Meaning {
  const Symbol* symbol = nullptr;
  const Builtin* builtin = nullptr;

  bool is(Symbol::Kind kind) const { return symbol != nullptr && symbol->kind == kind; }
  bool is(Symbol::Home home) const { return symbol != nullptr && symbol->home == home; }
  bool is(Builtin::Kind kind) const { return builtin != nullptr && builtin->kind == kind; }
  bool is(std::string_view name) const { return builtin != nullptr && builtin->name == name; }
};

// Statements that run together. The lambdas and classes inside them have bodies of their own.
struct Body {
  enum class Kind { kPhase, kRoutine, kFunction, kLambda };

  Kind kind;
  const Node* block;
  const Process* process;  // in whose text it stands, if any
  const Node* definition;  // unless it is a phase
  std::size_t phase = 0;   // its index, if it is one
};

// One place that names a phase. `c ? A : B` has two.
struct LabelUse {
  Span span;
  const Process* process;            // null in an Interrupt whose target's type only C++ knows
  std::optional<std::size_t> phase;  // none if the label is computed
  bool is_computed = false;
  bool is_assigned = false;           // to THIS Phase, which holds the label and not the phase
  std::optional<std::size_t> from{};  // the phase in which it stands, if of the same process
};

struct Names {
  std::vector<Meaning> meanings;  // by token
  std::vector<Body> bodies;
  std::map<TokenId, LabelUse> labels;         // by their first token
  std::map<TokenId, std::string_view> draws;  // with the process or function that draws there
  std::map<TokenId, TokenId> stages;  // Runge-Kutta calls and variables, with their RungeKutta1
  std::unordered_map<std::string_view, const Symbol*> globals;
  std::map<TokenId, const Symbol*> borrowed;  // main's locals that classic phases use

  std::set<std::pair<const Process*, std::string_view>>
      used;  // built-in names, by where they stand

  // Owners of what the pointers above point at.
  std::deque<Symbol> symbols;
  std::deque<Declaration> parameters;
  std::deque<std::string> classic_types;  // "ServerTyp", which no token need spell

  const Meaning& operator[](TokenId id) const;
  bool uses(const Process& process, std::string_view builtin) const {
    return used.contains({&process, builtin});
  }
  // Which of C-SIM's statements `node` is, if any.
  Statement statement(const Node& node) const;
};

Names resolve(const Model& model, const Source& source, Diagnostics& diagnostics);

// Whether a phase's label is a number or a constant of the model, and so can be computed.
bool is_numbered(const Model& model, const Names& names, const Phase& phase);

// A variable that surely cannot be called.
bool is_plain_variable(const Tokens& tokens, const Symbol& symbol);

// Walks the statements of one body, without entering lambdas and classes.
template <class Visit>
void walk_statements(const Node& block, const Visit& visit) {
  walk(block, [&](const Node& node) {
    if (node.kind == Node::Kind::kLambda || node.kind == Node::Kind::kClass) return false;
    visit(node);
    return true;
  });
}

}  // namespace csimc
