// Continuous variables, their rates, and the conditions that read them.

#include "check/continuous.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "check/rules.h"

namespace csimc {
namespace {

using enum Node::Kind;

// A pointer or a reference that outlasts a call, and may be to a continuous variable.
bool may_be_alias(const Tokens& tokens, const Symbol& symbol) {
  if (symbol.kind != Symbol::Kind::kVariable || symbol.home == Symbol::Home::kLocal ||
      symbol.declaration == nullptr) {
    return false;
  }
  const Span type = symbol.declaration->specifiers;
  return (symbol.declarator->is_pointer || symbol.declarator->is_reference) &&
         (tokens.mentions(type, "double") || tokens.mentions(type, "auto"));
}

bool is_continuous(const Meaning& meaning) {
  return meaning.symbol != nullptr && meaning.symbol->node != nullptr &&
         meaning.symbol->node->kind == kContinuous;
}

// Where only C++ knows what a name means, as in an overload or behind `->`, its spelling counts.
bool names_flow(const Tokens& tokens, const Names& names, const Flows& flows, Span span) {
  for (TokenId at = span.begin; at < span.end; ++at) {
    const bool is_discrete = names[at].is(Symbol::Kind::kVariable) && !is_continuous(names[at]) &&
                             !may_be_alias(tokens, *names[at].symbol);
    if (!is_discrete && flows.names.contains(tokens[at].text)) return true;
  }
  return false;
}

class FlowChecker : Rule {
 public:
  using Rule::Rule;

  void check() {
    for (const Flows::Rate& rate : checked_.flows.rates) check_rate(*rate.node, rate.process);
    for_each_member(checked_.model, [&](const Node& node, const Process* process) {
      if (node.kind == kContinuous) check_variables(node, process);
    });
    for (const Body& body : names_.bodies) {
      walk_statements(*body.block, [&](const Node& node) {
        if (names_.statement(node) == Statement::kWaitFor) check_equality(node[0].span);
      });
    }
  }

 private:
  void check_rate(const Node& node, const Process* process) {
    check_no_effects(checked_, node[1], diag::kBadRate, diagnostics_);
    check_hidden_draws(node[1].span);
    const Span target = node[0].span;
    const TokenId name = variable_of_rate(tokens_, node);
    const std::string text = tokens_.text(target);
    if (!is_continuous(names_[name])) {
      return report(diag::kBadRate, target.begin, fmt::format("'{}' is not continuous", text),
                    "declare it with 'Continuous double'");
    }
    const Symbol& symbol = *names_[name].symbol;
    has_rate_.insert(symbol.token);
    if (process != nullptr && symbol.home != Symbol::Home::kField) {
      report(diag::kBadRate, target.begin,
             fmt::format("'{}' is a global, so its rate cannot stand in a process", text),
             "move the rate to the top level, or make the variable a field");
    } else if (symbol.declarator->is_array && !tokens_[name + 1].is("[")) {
      report(diag::kBadRate, target.begin, fmt::format("'{}' is an array", text),
             fmt::format("give each element its rate, as in 'Rate({}[0]) = ...;'", text));
    } else if (!targets_.emplace(symbol.token, tokens_.text({name, target.end})).second) {
      report(diag::kBadRate, target.begin, fmt::format("'{}' has a rate already", text));
    }
  }

  // Only a warning, since the draw may lie on a path that a rate never takes.
  void check_hidden_draws(Span rate) {
    for (TokenId call = rate.begin; call < rate.end; ++call) {
      if (!names_[call].is(Symbol::Kind::kFunction)) continue;
      const TokenId draw = find_in_called(
          checked_, call, [](const Meaning& it) { return it.is(Builtin::Kind::kDraw); });
      if (draw == kNoToken) continue;
      report(diag::kHiddenDependence, call,
             fmt::format("this rate draws, on line {}, but may be evaluated any number of times",
                         tokens_[draw].where.line),
             "draw into a variable in a phase, and read that");
    }
  }

  void check_variables(const Node& node, const Process* process) {
    const auto is_plain = [](const Declarator& it) {
      return it.name == it.span.begin && !it.is_function;
    };
    if (!node.declaration || tokens_.text(node.declaration->specifiers) != "double" ||
        !std::ranges::all_of(node.declaration->declarators, is_plain)) {
      return report(diag::kBadRate, node.span.begin, "a continuous variable must be a double",
                    "write 'Continuous double Name = 0;'");
    }
    for (const Declarator& declarator : node.declaration->declarators) {
      if (has_rate_.contains(declarator.name)) continue;
      const std::string_view name = tokens_[declarator.name].text;
      report(diag::kNoRate, declarator.name,
             fmt::format("'{}' has no rate, so only assignments change it", name),
             fmt::format("add 'Rate({}{}) = ...;'", process == nullptr ? "" : "THIS ", name));
    }
  }

  void check_equality(Span condition) {
    for (TokenId at = condition.begin; at < condition.end; ++at) {
      if (!tokens_[at].is("==")) continue;
      for (const TokenId side : {at - 1, tokens_[at + 1].is("THIS") ? at + 2 : at + 1}) {
        if (!is_continuous(names_[side])) continue;
        report(diag::kContinuousEquality, at,
               fmt::format("'{}' is continuous, and may pass a value without ever equalling it",
                           tokens_[side].text),
               "write '>=' or '<='");
        break;
      }
    }
  }

  std::set<TokenId> has_rate_;
  std::set<std::pair<TokenId, std::string>> targets_;
};

}  // namespace

TokenId variable_of_rate(const Tokens& tokens, const Node& rate) {
  return rate[0].span.begin + (tokens[rate[0].span.begin].is("THIS") ? 1 : 0);
}

Flows find_flows(const Model& model, const Names& names) {
  Flows flows;
  for_each_member(model, [&](const Node& node, const Process* process) {
    if (node.kind != kRate) return;
    flows.rates.push_back({&node, process});
    flows.names.insert(model.tokens[variable_of_rate(model.tokens, node)].text);
  });
  if (flows.rates.empty()) return flows;
  for (const Symbol& symbol : names.symbols) {
    if (may_be_alias(model.tokens, symbol)) flows.names.insert(model.tokens[symbol.token].text);
  }
  for (std::size_t known = 0; std::exchange(known, flows.names.size()) != flows.names.size();) {
    for (const Body& body : names.bodies) {
      if (body.kind != Body::Kind::kFunction || body.definition->name == kNoToken) continue;
      if (names_flow(model.tokens, names, flows, body.block->span)) {
        flows.names.insert(model.tokens[body.definition->name].text);
      }
    }
  }
  return flows;
}

bool may_read_flow(const Tokens& tokens, const Names& names, const Flows& flows, Span span) {
  if (flows.rates.empty()) return false;
  for (TokenId at = span.begin; at < span.end; ++at) {
    const Token& before = tokens[at - 1];
    const bool follows_operator =
        before.kind == Token::Kind::kPunctuation && !before.is_any({")", "]"});
    if (tokens[at].is("*") && follows_operator) return true;
    if (!names[at].is(Symbol::Kind::kVariable)) continue;
    const Declarator* const declarator = names[at].symbol->declarator;
    if (tokens[at + 1].is("(")) return true;
    if (declarator == nullptr) continue;
    if (declarator->is_reference || (declarator->is_pointer && tokens[at + 1].is("["))) return true;
  }
  return names_flow(tokens, names, flows, span);
}

void check_continuous(const Checked& checked, Diagnostics& diagnostics) {
  FlowChecker(checked, diagnostics).check();
}

}  // namespace csimc
