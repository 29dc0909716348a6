// Turns ANTLR's parse tree into our own, so that nothing else depends on ANTLR.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "syntax/passes.h"

namespace csimc {
namespace {

using Context = antlr4::ParserRuleContext;
using enum Node::Kind;

TokenId id_of(const antlr4::Token* token) { return static_cast<TokenId>(token->getTokenIndex()); }

Span span_of(const Context* context) { return {id_of(context->start), id_of(context->stop) + 1}; }

Span inside(const Context* brackets) { return {id_of(brackets->start) + 1, id_of(brackets->stop)}; }

Node node_of(Node::Kind kind, const Context* context) { return {kind, span_of(context)}; }

// Unlike a braced list, this moves the children.
template <class... Nodes>
Node with(Node parent, Nodes... children) {
  (parent.children.push_back(std::move(children)), ...);
  return parent;
}

class TreeBuilder {
 public:
  TreeBuilder(Tokens tokens, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
    model_.tokens = std::move(tokens);
  }

  Model build(Grammar::ModelContext& parsed) && {
    for (auto* context : parsed.declaration()) {
      Node item = declaration(context, true);
      model_.items.push_back(std::move(item));
    }
    return std::move(model_);
  }

 private:
  const Tokens& tokens() const { return model_.tokens; }

  Node declaration(Grammar::DeclarationContext* context, bool at_top) {
    if (auto* cpp = context->cppDeclaration()) {
      if (cpp->functionBody() == nullptr) return expression(cpp->expression(), kSimple);
      return function(kFunction, cpp->expression(), cpp->functionBody());
    }
    if (auto* it = context->process()) return process(it);
    if (auto* it = context->data()) return data(it, at_top);
    if (auto* it = context->routine())
      return function(kRoutine, it->expression(), it->functionBody());
    if (auto* it = context->parameter()) return expression(it->expression(), kParameter);
    if (auto* it = context->continuous()) return expression(it->expression(), kContinuous);
    if (auto* it = context->rate()) {
      Node value = expression(it->expression());
      ++value.span.begin;  // behind the '='
      return with(node_of(kRate, it), arguments(it->parens()), std::move(value));
    }
    if (auto* it = context->namespaceDefinition()) {
      Node node = node_of(kNamespace, it);
      const TokenId last = id_of(it->members()->start) - 1;
      if (tokens()[last].is_name() && !tokens()[node.span.begin].is("inline")) node.name = last;
      node.children = members(it->members()->declaration());
      return node;
    }
    return node_of(context->access() != nullptr ? kAccess : kDirective, context);
  }

  std::vector<Node> members(const std::vector<Grammar::DeclarationContext*>& contexts) {
    std::vector<Node> nodes;
    nodes.reserve(contexts.size());
    for (auto* context : contexts) nodes.push_back(declaration(context, false));
    return nodes;
  }

  Node function(Node::Kind kind, Grammar::ExpressionContext* head,
                Grammar::FunctionBodyContext* definition) {
    Node node{kind, {span_of(head).begin, span_of(definition).end}};
    node.name = find_function_name(tokens(), span_of(head));
    const TokenId open = id_of(definition->start);
    node = with(std::move(node), expression(head),
                block({open, tokens().skip(open)}, definition->statements()));
    node.children[0].declaration.reset();
    for (auto* it : definition->handler()) node.children.push_back(handler(it));
    return node;
  }

  Node process(Grammar::ProcessContext* context) {
    Process process{id_of(context->Identifier()->getSymbol()), span_of(context)};
    process.parameters = arguments(context->parens());
    if (tokens().split_parameters(process.parameters.span).empty()) process.parameters = {};
    process.members = members(context->declaration());
    process.phases = phases(context->phase());
    return add(std::move(process));
  }

  Node add(Process process) {
    model_.processes.push_back(std::move(process));
    const Process& added = model_.processes.back();
    if (added.is_classic) classic_[tokens()[added.name].text] = model_.processes.size() - 1;
    return {kProcess, added.span, added.name};
  }

  Node data(Grammar::DataContext* context, bool at_top) {
    Node node = node_of(context->JobData() != nullptr ? kJobData : kQueueData, context);
    node.children = members(context->members()->declaration());
    // Below the top level it stays a node, which the checker refuses.
    if (context->ProcessData() == nullptr || !at_top) return node;
    return add(
        {inside(context->parens()).begin, node.span, {}, std::move(node.children), {}, true});
  }

  std::vector<Phase> phases(const std::vector<Grammar::PhaseContext*>& contexts) {
    std::vector<Phase> phases;
    for (auto* context : contexts) {
      const TokenId first = id_of(context->start) + 1;
      const Span label = tokens()[first].is("(") ? tokens().inside(first) : Span{first, first + 1};
      phases.push_back({label, block(span_of(context), context->statements())});
    }
    return phases;
  }

  Node simulation(Grammar::ClassicSimulationContext* context) {
    Node node = with(node_of(kSimulation, context), arguments(context->parens()));
    for (auto* part : context->classicProcess()) {
      const TokenId name = inside(part->parens()).begin;
      const Token& token = tokens()[name];
      const auto known = classic_.find(token.text);
      if (known == classic_.end()) {
        diagnostics_.report(diag::kUnknownProcess, token.where,
                            fmt::format("PROCESS({}) has no ProcessData before it", token.text),
                            fmt::format("write 'ProcessData({}) }};' before main", token.text));
      } else if (!model_.processes[known->second].phases.empty()) {
        diagnostics_.report(diag::kDuplicateName, token.where,
                            fmt::format("PROCESS({}) has its phases already", token.text),
                            "to continue a simulation, put one StartSimulation in a loop");
      } else {
        model_.processes[known->second].phases = phases(part->phase());
        node.children.push_back({kProcess, span_of(part), name});
      }
    }
    return node;
  }

  // `parts` holds statements and marks.
  Node block(Span span, const Context* parts) {
    Node node{kBlock, span};
    node.children.reserve(parts->children.size());
    for (auto* part : parts->children) {
      auto* const it = dynamic_cast<Grammar::StatementContext*>(part);
      node.children.push_back(it != nullptr ? statement(it)
                                            : mark(*static_cast<Grammar::MarkContext*>(part)));
    }
    return node;
  }

  Node body(Grammar::BodyContext* context) {
    return context->children.size() == 1 ? statement(context->statement())
                                         : block(span_of(context), context);
  }

  Node mark(Grammar::MarkContext& context) {
    if (context.Directive() != nullptr) return node_of(kDirective, &context);
    if (context.Label() != nullptr) return {kLabel, span_of(&context), id_of(context.start)};
    return with(node_of(kCase, &context), expression(context.expression()));
  }

  Node block(Grammar::BlockContext* context) {
    return block(span_of(context), context->statements());
  }

  Node handler(Grammar::HandlerContext* context) {
    return with(node_of(kCatch, context), arguments(context->parens()), block(context->block()));
  }

  Node statement(Grammar::StatementContext* context) {
    if (auto* it = context->simpleStatement()) return expression(it->expression(), kSimple);
    if (auto* it = context->simulationStatement()) return simulation_statement(it);
    if (auto* it = context->block()) return block(it);
    if (auto* it = context->classicSimulation()) return simulation(it);
    if (auto* it = context->jump()) {
      return with({kJump, span_of(it), id_of(it->start)}, expression(it->expression()));
    }
    if (auto* it = context->tryStatement()) {
      Node node = with(node_of(kTry, it), block(it->block()));
      for (auto* each : it->handler()) node.children.push_back(handler(each));
      return node;
    }

    return with_classic_waiting(control(context));
  }

  // `if (c) Waiting();` is one statement, whose argument is the condition.
  Node with_classic_waiting(Node node) const {
    if (node.kind != kIf || node[0].kind != kEmpty || node[3].kind != kEmpty) return node;
    const Node* then = &node[2];
    if (then->kind == kBlock && then->children.size() == 1) then = &(*then)[0];
    if (then->kind != kStatement || !tokens()[then->name].is("Waiting")) return node;
    return with({kStatement, node.span, then->name}, std::move(node.children[1]));
  }

  Node control(Grammar::StatementContext* context) {
    if (auto* it = context->ifStatement()) {
      std::vector<Node> parts = header(it->header(), 2);
      return with(node_of(kIf, it), std::move(parts[0]), std::move(parts[1]), body(it->body(0)),
                  it->Else() != nullptr ? body(it->body(1)) : Node{});
    }
    if (auto* it = context->classicIf()) {
      auto* otherwise = it->classicElse();
      return with(
          node_of(kIf, it), Node{}, expression(it->expression()),
          block(span_of(it->classicThen()), it->classicThen()->statements()),
          otherwise != nullptr ? block(span_of(otherwise), otherwise->statements()) : Node{});
    }
    if (auto* it = context->switchStatement()) {
      return with({kSwitch, span_of(it), kNoToken, header(it->header(), 2)}, body(it->body()));
    }
    if (auto* it = context->whileStatement()) {
      return with({kWhile, span_of(it), kNoToken, header(it->header(), 1)}, body(it->body()));
    }
    if (auto* it = context->doStatement()) {
      return with(node_of(kDo, it), body(it->body()), std::move(header(it->header(), 1)[0]));
    }
    return for_statement(context->forStatement());
  }

  Node for_statement(Grammar::ForStatementContext* context) {
    const bool over_range = context->header()->Semicolon().size() < 2;
    Node node = node_of(over_range ? kRangeFor : kFor, context);
    node.children = header(context->header(), over_range ? 2 : 3);
    if (over_range) {
      Node range = std::move(node.children[1]);
      const TokenId colon = tokens().find_colon(range.span);
      if (colon == range.span.end) {
        diagnostics_.report(diag::kSyntax, tokens()[node.span.begin].where,
                            "a 'for' needs two semicolons, or a colon, in its parentheses");
      }
      node.children[1] = {kExpression, {range.span.begin, colon}};
      node.children[1].declaration = parse_declaration(tokens(), node[1].span);
      range.span.begin = colon + 1;
      range.declaration.reset();
      node.children.push_back(std::move(range));
    }
    return with(std::move(node), body(context->body()));
  }

  // The `count` parts between a header's semicolons. It is the first that may be left out.
  std::vector<Node> header(Grammar::HeaderContext* context, std::size_t count) {
    std::vector<Node> parts(1);
    for (auto* child : context->children) {
      if (auto* part = dynamic_cast<Grammar::ExpressionContext*>(child)) {
        parts.back() = expression(part);
      } else if (auto* token = dynamic_cast<antlr4::tree::TerminalNode*>(child);
                 token->getSymbol()->getType() == Grammar::Semicolon) {
        parts.emplace_back();
      }
    }
    if (parts.size() > count || (count < 3 && parts.back().kind == kEmpty)) {
      diagnostics_.report(diag::kSyntax, tokens()[id_of(context->start)].where,
                          "these parentheses hold too much or too little for their statement");
    }
    if (parts.size() < count) parts.emplace(parts.begin());
    parts.resize(count);
    for (std::size_t i = count > 1 ? 1 : 0; i < count; ++i) keep_only_initialised(parts[i]);
    if (count > 1 && parts[0].kind != kEmpty) parts[0].kind = kSimple;
    return parts;
  }

  // `if (a && b)` has the shape of a declaration, but a condition's has an initialiser.
  static void keep_only_initialised(Node& condition) {
    if (!condition.declaration) return;
    const Declarator::Form form = condition.declaration->declarators[0].form;
    if (form != Declarator::Form::kEquals && form != Declarator::Form::kBraces) {
      condition.declaration.reset();
    }
  }

  Node simulation_statement(Grammar::SimulationStatementContext* context) {
    const auto clause = [&](auto* it) {
      return with({kClause, span_of(it), id_of(it->start)}, arguments(it->parens()));
    };
    Node node =
        with({kStatement, span_of(context), id_of(context->start)}, arguments(context->parens()));
    for (auto* it : context->clause()) node.children.push_back(clause(it));
    if (auto* it = context->timeout())
      node.children.push_back(with(clause(it), block(it->block())));
    return node;
  }

  Node expression(Grammar::ExpressionContext* context, Node::Kind kind = kExpression) {
    if (context == nullptr) return {};
    Node node = node_of(kind, context);
    node.declaration = parse_declaration(tokens(), node.span);
    add_bodies(context, node.children);
    return node;
  }

  Node arguments(Grammar::ParensContext* context) {
    if (context == nullptr) return {};
    Node node{kExpression, inside(context)};
    add_bodies(context, node.children);
    return node;
  }

  // Finds the lambdas and class bodies in an expression or between brackets.
  void add_bodies(Context* context, std::vector<Node>& bodies) {
    TokenId captures = id_of(context->start);
    for (auto* nested : context->getRuleContexts<Grammar::NestedContext>()) {
      const Span span = span_of(nested);
      if (auto* lambda = nested->lambdaBody()) {
        Node head{kExpression, {captures, span.begin}};
        const auto own = std::ranges::lower_bound(bodies, captures, {},
                                                  [](const Node& it) { return it.span.begin; });
        head.children.assign(std::make_move_iterator(own), std::make_move_iterator(bodies.end()));
        bodies.erase(own, bodies.end());
        bodies.push_back(with({kLambda, {captures, span.end}}, std::move(head),
                              block(span, lambda->statements())));
      } else if (auto* body = nested->members()) {
        bodies.push_back({kClass, span, class_name({id_of(context->start), span.begin}),
                          members(body->declaration())});
      } else {
        if (tokens()[span.begin].is("[") && !tokens()[span.begin + 1].is("["))
          captures = span.begin;
        add_bodies(nested->getRuleContext<Context>(0), bodies);
      }
    }
  }

  TokenId class_name(Span head) const {
    for (TokenId at = head.end; at-- > head.begin;) {
      if (!tokens()[at].is_any({"struct", "class", "union"})) continue;
      const TokenId name = skip_attributes(tokens(), at + 1);
      return tokens()[name].is_name() ? name : kNoToken;
    }
    return kNoToken;
  }

  Diagnostics& diagnostics_;
  Model model_;
  std::map<std::string_view, std::size_t> classic_;  // indexes of the processes with ProcessData
};

}  // namespace

Model build_tree(Tokens tokens, Grammar::ModelContext& parsed, Diagnostics& diagnostics) {
  return TreeBuilder(std::move(tokens), diagnostics).build(parsed);
}

}  // namespace csimc
