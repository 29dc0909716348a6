// A local that is in scope at a wait lives in its process, so its type is written out at the top
// level of the generated code. The same holds for the locals of main that classic phases use.

#include <fmt/core.h>

#include "check/rules.h"

namespace csimc {
namespace {

using enum Node::Kind;

struct Obstacle {
  std::string reason;
  std::string fix;
};

std::optional<Obstacle> local_in_type(const Checked& checked, Span span, TokenId name) {
  for (TokenId at = span.begin; at < span.end; ++at) {
    const Token& token = checked.model.tokens[at];
    const Symbol* symbol = checked.names[at].symbol;
    const bool is_local = at != name && checked.names[at].is(Symbol::Home::kLocal);
    if (!is_local && !token.is("THIS")) continue;
    if (is_local && symbol->kind != Symbol::Kind::kVariable) {
      return Obstacle{fmt::format("'{}' is a local type", token.text),
                      "declare the type at the top level"};
    }
    if (is_local && symbol->declaration != nullptr && symbol->node->kind == kSimple &&
        is_constant(checked.model, checked.names, *symbol->declaration)) {
      continue;
    }
    return Obstacle{fmt::format("its type depends on '{}'", token.text),
                    "write the type out; for an array of any length, use std::vector"};
  }
  return std::nullopt;
}

std::optional<Obstacle> find_obstacle(const Checked& checked, const Declaration& declaration,
                                      const Declarator& declarator) {
  const Tokens& tokens = checked.model.tokens;
  if (declaration.is_deduced) {
    return Obstacle{"its type is 'auto'",
                    "write the type out, or end its scope before the wait with { }"};
  }
  if (const TokenId last = declaration.specifiers.end - 1;
      tokens[last].is_any({"vector", "array", "pair", "tuple", "optional", "map", "set"}) &&
      checked.names[last].symbol == nullptr) {
    return Obstacle{"its template arguments are deduced", "write them out, as in std::vector<int>"};
  }
  if (tokens.find(declaration.specifiers, "initializer_list") != declaration.specifiers.end) {
    return Obstacle{"an initializer_list does not own its values", "use std::vector"};
  }
  if (tokens[declarator.name + 2].is("]") && tokens[declarator.name + 3].is("[") &&
      declarator.is_array &&
      !tokens.mentions({declarator.initialiser.begin + 1, declarator.end}, "{") &&
      declarator.form == Declarator::Form::kEquals) {
    return Obstacle{"its number of rows is deduced", "write it out, or give each row its braces"};
  }
  if (declaration.defines_type)
    return Obstacle{"its type is local", "declare the type at the top level"};
  if (auto found = local_in_type(checked, declaration.specifiers, declarator.name)) return found;
  return local_in_type(checked, declarator.span, declarator.name);
}

void check_saved(const Checked& checked, const Declaration& declaration, Diagnostics& diagnostics) {
  const Tokens& tokens = checked.model.tokens;
  for (const Declarator& declarator : declaration.declarators) {
    std::optional<Obstacle> obstacle = find_obstacle(checked, declaration, declarator);
    if (!obstacle && declarator.is_reference) {
      obstacle = {"it is a reference",
                  "use a pointer or a copy, or end its scope before the wait with { }"};
    }
    if (!obstacle) continue;
    const TokenId name = declarator.bindings.empty() ? declarator.name : declarator.bindings[0];
    diagnostics.report(
        diag::kCannotKeepLocal, tokens[name].where,
        fmt::format("'{}' cannot be kept across a wait: {}", tokens[name].text, obstacle->reason),
        obstacle->fix);
  }
}

void check_body(const Checked& checked, const Body& body, Diagnostics& diagnostics) {
  const Node* range_variable = nullptr;
  walk_statements(*body.block, [&](const Node& node) {
    const Location where = checked.model.tokens[node.span.begin].where;
    if (node.kind == kRangeFor && checked.waits.contains(node)) {
      range_variable = &node[1];
      diagnostics.report(diag::kCannotKeepLocal, where, "a range-for cannot be kept across a wait",
                         "count instead, with for (std::size_t i = 0; i < v.size(); ++i), or Seize "
                         "the jobs of a queue");
    } else if (node.kind == kCatch && checked.waits.contains(node)) {
      diagnostics.report(diag::kCannotKeepLocal, where,
                         "a caught exception cannot be kept across a wait",
                         "set a variable in the handler, and wait behind it");
    } else if (checked.waits.unparsed.contains(&node)) {
      diagnostics.report(diag::kCannotKeepLocal, where,
                         "a local that is declared in this form cannot be kept across a wait",
                         "declare it alone, with a type that a 'using' at the top level names");
    } else if (checked.waits.in_scope.contains(&node) && &node != range_variable &&
               needs_saving(checked.model, checked.names, *node.declaration)) {
      check_saved(checked, *node.declaration, diagnostics);
    }
  });
}

}  // namespace

void check_locals(const Checked& checked, Diagnostics& diagnostics) {
  for (const Body& body : checked.names.bodies) {
    if (checked.waits.contains(*body.block)) check_body(checked, body, diagnostics);
  }
  for (const auto& [name, symbol] : checked.names.borrowed) {
    const std::optional<Obstacle> obstacle =
        symbol->kind == Symbol::Kind::kVariable && symbol->declaration != nullptr
            ? find_obstacle(checked, *symbol->declaration, *symbol->declarator)
            : Obstacle{"it is not a variable", ""};
    if (!obstacle) continue;
    const Token& token = checked.model.tokens[name];
    diagnostics.report(
        diag::kCannotKeepLocal, token.where,
        fmt::format("the phases cannot use the local '{}': {}", token.text, obstacle->reason),
        "declare it at the top level");
  }
}

}  // namespace csimc
