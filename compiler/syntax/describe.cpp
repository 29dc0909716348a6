#include <fmt/core.h>

#include <array>
#include <utility>

#include "syntax/tree.h"

namespace csimc {
namespace {

// In the order of Node::Kind.
constexpr std::array kKindNames{
    "empty",    "expression", "lambda",    "class",  "directive", "simple",    "block",
    "if",       "switch",     "while",     "do",     "for",       "range-for", "try",
    "catch",    "case",       "label",     "jump",   "statement", "clause",    "simulation",
    "function", "routine",    "namespace", "access", "process",   "parameter", "continuous",
    "rate",     "job-data",   "queue-data"};
static_assert(kKindNames.size() == static_cast<std::size_t>(Node::Kind::kQueueData) + 1);

void describe_node(const Tokens& tokens, const Node& node, int depth, std::string& text) {
  using enum Node::Kind;
  if (node.kind == kEmpty) return;
  const char* kind = kKindNames.at(std::to_underlying(node.kind));
  if (node.kind == kSimple && node.declaration) kind = "declaration";
  text += fmt::format("{:{}}{}", "", 2 * depth, kind);
  if (node.kind == kExpression || node.kind == kSimple || node.kind == kDirective ||
      node.kind == kParameter || node.kind == kContinuous) {
    text += fmt::format(" `{}`", tokens.text(node.span));
  } else if (node.name != kNoToken) {
    text += fmt::format(" {}", tokens[node.name].text);
  }
  text += '\n';
  for (const Node& child : node.children) describe_node(tokens, child, depth + 1, text);
}

}  // namespace

std::string describe(const Model& model) {
  const Tokens& tokens = model.tokens;
  std::string text;
  auto process = model.processes.begin();
  for (const Node& item : model.items) {
    describe_node(tokens, item, 0, text);
    if (item.kind != Node::Kind::kProcess) continue;
    describe_node(tokens, process->parameters, 1, text);
    for (const Node& member : process->members) describe_node(tokens, member, 1, text);
    for (const Phase& phase : process->phases) {
      text += fmt::format("  phase {}\n", tokens.text(phase.label));
      for (const Node& statement : phase.body.children) describe_node(tokens, statement, 2, text);
    }
    ++process;
  }
  return text;
}

}  // namespace csimc
