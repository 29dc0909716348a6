#include <fmt/core.h>

#include <algorithm>

#include "check/resolver.h"

namespace csimc {

using enum Node::Kind;

const Meaning& Names::operator[](TokenId id) const {
  static constexpr Meaning kNothing;
  return id < meanings.size() ? meanings[id] : kNothing;
}

Statement Names::statement(const Node& node) const {
  const Builtin* builtin = node.kind == kStatement ? meanings[node.name].builtin : nullptr;
  return builtin == nullptr ? Statement::kNone : builtin->statement;
}

Names resolve(const Model& model, const Source& source, Diagnostics& diagnostics) {
  Names names;
  names.meanings.resize(model.tokens.size());
  Resolver(model, source, names, diagnostics).resolve();
  return names;
}

Resolver::Nested::Nested(Resolver& resolver)
    : resolver_(resolver), depth_(resolver.open_.size()), context_(resolver.context_) {}

Resolver::Nested::~Nested() {
  resolver_.open_.resize(depth_);
  resolver_.context_ = context_;
}

void Resolver::Nested::open(Scope* scope) {
  if (scope != nullptr) resolver_.open_.push_back(scope);
}

Scope& Resolver::Nested::open_locals() {
  open(&locals_);
  return locals_;
}

Resolver::Resolver(const Model& model, const Source& source, Names& names, Diagnostics& diagnostics)
    : model_(model),
      tokens_(model.tokens),
      source_(source),
      names_(names),
      diagnostics_(diagnostics),
      scopes_(model, source, names, diagnostics),
      open_{&scopes_.global()} {}

void Resolver::resolve() {
  auto process = model_.processes.begin();
  for (const Node& item : model_.items) {
    if (item.kind != kProcess) {
      visit(item);
      continue;
    }
    visit_process(*process, true, !process->is_classic);
    ++process;
  }
}

void Resolver::visit(const Node& node) {
  Nested nested(*this);
  switch (node.kind) {
    case kExpression:
    case kSimple:
    case kParameter:
    case kContinuous:
      return visit_local(node);
    case kFunction:
    case kRoutine:
      return visit_function(node);
    case kLambda:
      return visit_lambda(node);
    case kStatement:
      return visit_statement(node);
    case kProcess:  // inside StartSimulation
      return visit_process(
          *scopes_.global().find(fmt::format("{}Typ", tokens_[node.name].text))->process, false,
          true);
    case kJump:
      if (tokens_[node.name].is("goto")) return;
      return visit_expression(node[0], node[0].span);
    case kClass:
      context_.in_body = false;
      context_.phase.reset();
      nested.open(&scopes_.members(node));
      break;
    case kNamespace:
      nested.open(scopes_.named(tokens_[node.name].text));
      break;
    case kJobData:
    case kQueueData:
      nested.open(node.kind == kJobData ? &scopes_.job() : &scopes_.queue());
      break;
    case kCatch:
      scopes_.declare_parameters(node, node[0].span, nested.open_locals());
      break;
    case kRangeFor:
      nested.open_locals();
      for (const std::size_t part : {0, 2, 1, 3}) visit(node[part]);
      return;
    default:
      if (context_.in_body) nested.open_locals();
  }
  visit_children(node);
}

void Resolver::visit_children(const Node& node) {
  for (const Node& child : node.children) visit(child);
}

void Resolver::visit_process(const Process& process, bool members, bool phases) {
  Nested nested(*this);
  nested.open(&scopes_.fields(process));
  context_ = {&process, std::nullopt, tokens_[process.name].text};
  if (members) {
    visit(process.parameters);
    for (const Node& member : process.members) visit(member);
  }
  context_.in_body = true;
  for (std::size_t index = 0; phases && index < process.phases.size(); ++index) {
    const Node& body = process.phases[index].body;
    names_.bodies.push_back({Body::Kind::kPhase, &body, &process, nullptr, index});
    context_.phase = index;
    open_stages_.clear();
    visit(body);
  }
}

void Resolver::visit_function(const Node& function) {
  Nested nested(*this);
  const TokenId name = function.name;
  open_stages_.clear();
  if (context_.owner.empty()) context_.owner = tokens_[name].text;
  for (TokenId at = function.span.begin; at < name; ++at) {
    if (tokens_[tokens_.skip_angles(at + 1)].is("::")) nested.open(scopes_.named(tokens_[at].text));
  }
  Nested with_template(*this);
  scopes_.declare_template_parameters(function, with_template.open_locals());
  const Span parameters = find_parameters(tokens_, name);
  const Node& head = function[0];
  visit_expression(head, {head.span.begin, std::max(parameters.begin, head.span.begin)});
  scopes_.declare_parameters(function, parameters, nested.open_locals());
  visit_expression(head, {std::max(parameters.begin, head.span.begin), head.span.end});

  names_.bodies.push_back({function.kind == kRoutine ? Body::Kind::kRoutine : Body::Kind::kFunction,
                           &function[1], context_.process, &function});
  context_.in_body = true;
  for (std::size_t i = 1; i < function.children.size(); ++i) visit(function[i]);
}

void Resolver::visit_lambda(const Node& lambda) {
  Nested nested(*this);
  Scope& locals = nested.open_locals();
  const Node& head = lambda[0];
  const TokenId behind_captures = tokens_.skip(head.span.begin);
  for (const Span capture : tokens_.split(tokens_.inside(head.span.begin))) {
    const TokenId equals = tokens_.find(capture, "=");
    const bool is_new_name = equals != capture.end && equals != capture.begin;
    visit_expression(head, {is_new_name ? equals : capture.begin, capture.end});
    if (is_new_name) scopes_.add(Symbol::Kind::kVariable, equals - 1, lambda, locals);
  }
  scopes_.declare_template_parameters(lambda, locals);
  const TokenId open = tokens_.find({behind_captures, head.span.end}, "(");
  if (open != head.span.end) scopes_.declare_parameters(lambda, tokens_.inside(open), locals);
  visit_expression(head, {behind_captures, head.span.end});

  names_.bodies.push_back({Body::Kind::kLambda, &lambda[1], context_.process, &lambda});
  context_.in_body = true;
  visit(lambda[1]);
}

// An expression, or a declaration. Inside a body its names are known only from there on.
void Resolver::visit_local(const Node& node) {
  const Span span = node.span;
  if (tokens_[span.begin].is("THIS") && tokens_[span.begin + 1].is("Phase") &&
      tokens_[span.begin + 2].is("=") && context_.process != nullptr) {
    labels({span.begin + 3, span.end}, context_.process, true);
  }
  if (context_.in_body && node.kind == kSimple) scopes_.declare_types(node, *open_.back());
  Nested nested(*this);
  if (tokens_[span.begin].is("template"))
    scopes_.declare_template_parameters(node, nested.open_locals());
  if (!node.declaration) {
    // The prototype of a constructor or an operator has no shape of a declaration.
    const bool is_member = !context_.in_body && node.kind == kSimple;
    const TokenId name = is_member ? find_function_name(tokens_, span) : span.end;
    if (name + 1 < span.end && tokens_.find(span, "=") > name) {
      scopes_.declare_parameters(node, find_parameters(tokens_, name), nested.open_locals());
    }
    return visit_expression(node, span);
  }
  if (context_.owner.empty()) context_.owner = tokens_[node.declaration->declarators[0].name].text;
  visit_expression(node, node.declaration->specifiers);
  for (const Declarator& declarator : node.declaration->declarators) {
    if (context_.in_body) scopes_.declare(node, *node.declaration, declarator, *open_.back());
    visit_declarator(node, declarator);
  }
}

// A prototype's parameters have a scope of their own.
void Resolver::visit_declarator(const Node& node, const Declarator& declarator) {
  if (!declarator.is_function || declarator.name == kNoToken) {
    return visit_expression(node, {declarator.span.begin, declarator.end});
  }
  visit_expression(node, {declarator.span.begin, declarator.name + 1});
  Nested nested(*this);
  scopes_.declare_parameters(node, find_parameters(tokens_, declarator.name), nested.open_locals());
  visit_expression(node, {declarator.name + 1, declarator.end});
}

void Resolver::visit_statement(const Node& statement) {
  word(statement.name, {statement.name, statement.span.end});
  const Builtin* builtin = names_[statement.name].builtin;
  const std::vector<Span> arguments = tokens_.split(statement[0].span);
  if (builtin != nullptr && context_.process != nullptr && builtin->label < arguments.size()) {
    labels(arguments[builtin->label], context_.process);
  }
  visit(statement[0]);
  for (std::size_t i = 1; i < statement.children.size(); ++i) {
    const Node& clause = statement[i];
    if (tokens_[clause.name].is("Preempted") && context_.process != nullptr) {
      labels(clause[0].span, context_.process);
    }
    visit_children(clause);
  }
}

// The part `span` of the expression `node`.
void Resolver::visit_expression(const Node& node, Span span) {
  auto body = std::ranges::lower_bound(node.children, span.begin, {},
                                       [](const Node& it) { return it.span.begin; });
  for (TokenId at = span.begin; at < span.end; ++at) {
    if (body != node.children.end() && body->span.begin <= at) {
      visit(*body);
      at = (body++)->span.end - 1;
    } else if (tokens_[at].is_word()) {
      word(at, span);
    }
  }
}

}  // namespace csimc
