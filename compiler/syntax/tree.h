#pragma once

// The syntax tree of a model, in either dialect. Statements are nodes; an expression is a span of
// tokens, whose only children are the lambdas and class bodies inside it.

#include <optional>
#include <string>
#include <vector>

#include "syntax/declaration.h"
#include "syntax/token.h"

namespace csimc {

struct Node {
  // Each comment gives the children, in order. One that is left out in the source is kEmpty.
  enum class Kind {
    kEmpty,
    kExpression,  // any kLambda and kClass
    kLambda,      // head, block
    kClass,       // members; the span is the braces
    kDirective,
    kSimple,  // as kExpression: an expression or a declaration, without its semicolon

    kBlock,     // statements
    kIf,        // init, condition, then, else
    kSwitch,    // init, value, body
    kWhile,     // condition, body
    kDo,        // body, condition
    kFor,       // init, condition, step, body
    kRangeFor,  // init, variable, range, body
    kTry,       // block, kCatch...
    kCatch,     // parameter, block
    kCase,      // value; `default` has none
    kLabel,
    kJump,        // value; `name` is break, continue, return or goto
    kStatement,   // arguments, kClause...: one of C-SIM's, unless the model hides its name
    kClause,      // arguments, and a block for Timeout
    kSimulation,  // arguments, kProcess...: StartSimulation

    kFunction,    // head, block, kCatch...
    kRoutine,     // head, block
    kNamespace,   // members
    kAccess,      // public: and the like
    kProcess,     // stands for the Model's process of that name
    kParameter,   // as kSimple
    kContinuous,  // as kSimple
    kRate,        // variable, value
    kJobData,     // members
    kQueueData,   // members
  };

  Kind kind = Kind::kEmpty;
  Span span{};
  TokenId name = kNoToken;
  std::vector<Node> children{};
  std::optional<Declaration> declaration{};  // if an expression has that shape

  const Node& operator[](std::size_t index) const { return children[index]; }
};

struct Phase {
  Span label;  // a name, a number or a constant expression
  Node body;
};

struct Process {
  TokenId name = kNoToken;
  Span span{};
  Node parameters{};
  std::vector<Node> members{};
  std::vector<Phase> phases{};
  // Its fields come from ProcessData, and its phases stand inside StartSimulation.
  bool is_classic = false;
};

struct Model {
  const SourceFile* file = nullptr;
  Tokens tokens;
  std::vector<Node> items;
  std::vector<Process> processes;
  bool wants_page = false;  // it defines GraphikParameter
};

// Calls `visit` for `node` and, unless that returns false, for all nodes below it.
template <class Visit>
void walk(const Node& node, const Visit& visit) {
  if (!visit(node)) return;
  for (const Node& child : node.children) walk(child, visit);
}

// Calls `visit` with each declaration at top level or in a process, and that process or null.
template <class Visit>
void for_each_member(const Model& model, const Visit& visit) {
  for (const Node& item : model.items) visit(item, nullptr);
  for (const Process& process : model.processes) {
    for (const Node& member : process.members) visit(member, &process);
  }
}

// What the model calls a reference to such a process: Server, or the classic ServerTyp.
inline std::string reference_type(const Tokens& tokens, const Process& process) {
  return std::string(tokens[process.name].text) + (process.is_classic ? "Typ" : "");
}

// The text of --emit=ast.
std::string describe(const Model& model);

}  // namespace csimc
