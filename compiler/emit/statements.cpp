#include <algorithm>

#include "emit/emitter.h"

namespace csimc {

using enum Node::Kind;

namespace {

// A variable that `return` may move from.
bool is_automatic(const Meaning& meaning) {
  return meaning.is(Symbol::Home::kLocal) && meaning.symbol->declaration != nullptr &&
         !meaning.symbol->declaration->is_static && !meaning.symbol->declarator->is_reference;
}

}  // namespace

void Emitter::function(const Node& node) {
  expression(node[0].span);
  function_body(node);
}

// Of a function or a lambda. One that can fail tells a run-time error where it was.
void Emitter::function_body(const Node& function) {
  const Node& body = function[1];
  const bool is_main = function.kind == kFunction &&
                       names_[function.name].is(Symbol::Home::kGlobal) &&
                       tokens_[function.name].is("main");
  bool tracks = can_fail(body.span);
  for (TokenId at = function[0].span.begin; at < function[0].span.end; ++at) {
    tracks &= !tokens_[at].is_any({"constexpr", "consteval", "noexcept", "~"});
  }
  const Inside inside(*this, nested_context());
  context_.tracks_place = tracks;
  out_.token(tokens_[body.span.begin]);
  if (tracks) add(" int csim_at = {}; try {{", place(function.span.begin));
  for (const Node& child : body.children) statement(child);
  out_.move_to(tokens_[body.span.end - 1]);
  if (is_main) add(" return 0; ");
  if (tracks) add(" {} ", kLocateError);
  out_.token(tokens_[body.span.end - 1]);
  context_.tracks_place = false;
  for (std::size_t i = 2; i < function.children.size(); ++i) {
    const Node& handler = function[i];
    expression({handler.span.begin, handler[1].span.begin});
    add(" {{");
    block(handler[1]);
    add("{} }}", is_main ? " return 0;" : "");
  }
}

// That of a function, a lambda or a class inside the code at hand.
Emitter::Context Emitter::nested_context() const {
  return {.process = context_.process,
          .in_struct = context_.in_struct,
          .qualifies = context_.qualifies,
          .at_top = false};
}

// What may stand in a class, and a class body itself.
void Emitter::member(const Node& node) {
  if (node.kind == kFunction) return function(node);
  if (node.kind == kClass) {
    const Inside inside(*this, nested_context());
    out_.token(tokens_[node.span.begin]);
    for (const Node& child : node.children) member(child);
    name_members(node);
    return out_.token(tokens_[node.span.end - 1]);
  }
  TokenId at = node.span.begin;
  if (const auto naming = lowered_.namings.find(&node); naming != lowered_.namings.end()) {
    for (const Declarator* it : naming->second.declarators) {
      if (it->form != Declarator::Form::kEquals || tokens_[it->initialiser.begin].is("{")) continue;
      expression({at, it->initialiser.begin});
      add(" csim::lang::named(");
      expression(it->initialiser);
      add(", \"{}\")", tokens_[it->name].text);
      at = it->end;
    }
  }
  expression({at, node.span.end});
  if (node.kind == kSimple || node.kind == kContinuous) add(";");
}

void Emitter::statement(const Node& node) {
  switch (node.kind) {
    case kEmpty:
      return add(";");
    case kBlock:
      return block(node);
    case kSimple:
      return simple(node);
    case kStatement:
      return names_.statement(node) != Statement::kNone ? simulation_statement(node) : simple(node);
    case kIf:
    case kSwitch:
    case kWhile:
    case kDo:
    case kFor:
    case kRangeFor:
      return checked_.waits.contains(node) ? waiting_control(node) : control(node);
    case kTry:
      return try_statement(node);
    case kCatch:
      expression({node.span.begin, node[1].span.begin});
      return block(node[1]);
    case kJump:
      return jump(node);
    case kLabel:
      return out_.replace(tokens_[node.name], goto_label(node.name) + ":;");
    case kCase:
      expression(node.span);
      return add(";");
    case kSimulation:
      return classic_simulation(node);
    default:
      return expression(node.span);
  }
}

// The body of an `if` or a loop. It gets braces, since one statement may become several.
void Emitter::substatement(const Node& node) {
  if (node.kind == kBlock) return block(node);
  add(" {{");
  statement(node);
  add(" }}");
}

// A phase, a branch of the classic If and a statement with labels have no braces of their own.
void Emitter::block(const Node& node) {
  const bool has_braces = tokens_[node.span.begin].is("{");
  has_braces ? out_.token(tokens_[node.span.begin]) : add(" {{");
  for (const Node& child : node.children) statement(child);
  has_braces ? out_.token(tokens_[node.span.end - 1]) : add(" }}");
}

void Emitter::simple(const Node& node) {
  out_.move_to(tokens_[node.span.begin]);
  if (names_[node.span.begin].is("RungeKutta1")) {
    add(" double csim_kt_{0}, csim_ky_{0}, csim_k1_{0}, csim_k2_{0}, csim_k3_{0}, csim_k4_{0}; ",
        node.span.begin);
  }
  if (const auto call = find_routine_call(model_, names_, node)) call_routine(node, *call);
  mark(node.span);
  const auto naming = lowered_.namings.find(&node);
  if (naming != lowered_.namings.end() && naming->second.form != Naming::Form::kDeclarators) {
    return named_statement(node, naming->second);
  }
  if (node.declaration && lowered_.saved.contains(node.declaration->declarators.data())) {
    saved_declaration(node);
  } else {
    if (is_made_static(node)) add(" static ");
    expression(node.span);
    if (node.kind != kStatement) add(";");
  }
  if (naming != lowered_.namings.end()) name_declared(naming->second);
}

void Emitter::condition(const Node& node) {
  if (!node.declaration) mark(node.span, ", ");
  expression(node.span);
}

void Emitter::control(const Node& node) {
  const Token& keyword = tokens_[node.span.begin];
  if (node.kind == kDo) {
    out_.token(keyword);
    substatement(node[0]);
    add(" while (");
    condition(node[1]);
    return add(");");
  }
  if (node.kind == kIf && tokens_[node[1].span.end - 1].is("consteval")) {
    out_.replace(keyword, "if ");
    expression(node[1].span);
    substatement(node[2]);
    return otherwise(node[3]);
  }
  const bool is_constexpr =
      tokens_[node.span.begin + 1].is("constexpr") && !checked_.waits.contains(node);
  const bool has_init = node.kind != kWhile && node[0].kind != kEmpty;
  const Node& test = node[node.kind == kWhile ? 0 : 1];
  // Nothing may come between a #pragma and its loop.
  const bool follows_directive = tokens_[node.span.begin - 1].kind == Token::Kind::kDirective;
  if ((has_init || test.declaration || node.kind == kRangeFor) && !follows_directive) {
    mark({node.span.begin, tokens_.skip(tokens_.find(node.span, "("))});
  }
  out_.replace(keyword, fmt::format("{}{} (", node.kind == kIf ? "if" : keyword.text,
                                    is_constexpr ? " constexpr" : ""));
  if (has_init) expression(node[0].span);
  if (has_init || node.kind == kFor) add("; ");
  is_constexpr || node.kind == kRangeFor ? expression(test.span) : condition(test);
  if (node.kind == kFor || node.kind == kRangeFor) {
    add("{}", node.kind == kFor ? "; " : " : ");
    node.kind == kFor ? condition(node[2]) : expression(node[2].span);
  }
  add(")");
  substatement(node.kind == kIf ? node[2] : node.children.back());
  if (node.kind == kIf) otherwise(node[3]);
  if (const auto naming = lowered_.namings.find(&node); naming != lowered_.namings.end()) {
    named_statement(node, naming->second);
  }
}

// A chain of `else if` stays flat, since compilers limit the nesting of braces.
void Emitter::otherwise(const Node& node) {
  if (node.kind == kEmpty) return;
  add(" else ");
  const bool is_plain_if = node.kind == kIf && node[0].kind == kEmpty && !node[1].declaration;
  is_plain_if ? control(node) : substatement(node);
}

// What the parentheses declare may have to be saved, so it gets a statement of its own.
void Emitter::waiting_control(const Node& node) {
  const Node& test = node[node.kind == kWhile ? 0 : 1];
  const bool has_init = node.kind != kWhile && node.kind != kDo && node[0].kind != kEmpty;
  if (node.kind == kDo || (!has_init && !test.declaration)) return control(node);

  const auto value = [&] {
    test.declaration ? add("{}", tokens_[test.declaration->declarators[0].name].text)
                     : condition(test);
  };
  out_.replace(tokens_[node.span.begin], "{ ");
  if (has_init) simple(node[0]);
  if (node.kind == kIf || node.kind == kSwitch) {
    if (test.declaration) simple(test);
    add(" {} (", node.kind == kIf ? "if" : "switch");
    value();
    add(")");
    substatement(node[2]);
    if (node.kind == kIf) otherwise(node[3]);
    return add(" }}");
  }
  add(" for (; ");
  if (!test.declaration) condition(test);
  add("; ");
  if (node.kind == kFor) condition(node[2]);
  add(")");
  if (test.declaration) {
    add(" {{");
    simple(test);
    add(" if (!");
    value();
    add(") break;");
  }
  substatement(node.children.back());
  add("{} }}", test.declaration ? " }" : "");
}

void Emitter::try_statement(const Node& node) {
  const auto onward = lowered_.tries.find(&node);
  if (onward == lowered_.tries.end()) {
    out_.token(tokens_[node.span.begin]);
    block(node[0]);
  } else {
    out_.replace(tokens_[node.span.begin], try_label(node) + ": try {");
    hop(onward->second);
    block(node[0]);
    add(" }}");
  }
  for (std::size_t i = 1; i < node.children.size(); ++i) statement(node[i]);
}

void Emitter::jump(const Node& node) {
  const Token& word = tokens_[node.name];
  const Machine* machine = context_.machine;
  out_.move_to(word);
  if (word.is("goto"))
    return out_.replace(word, fmt::format("goto {};", goto_label(node[0].span.begin)));
  if (checked_.phase_breaks.contains(&node)) return leave_as_assigned();
  if (const auto call = find_routine_call(model_, names_, node)) call_routine(node, *call);
  mark(node.span);
  if (!word.is("return") || machine == nullptr) return expression(node.span);

  add(" {{ ");
  if (!result_type(tokens_, *machine->routine).empty()) {
    if (const Span value = node[0].span; value.size() == 1 && is_automatic(names_[value.begin])) {
      replaced_[value.begin] = {value.end, fmt::format("std::move({})", tokens_[value.begin].text)};
    }
    construct("csim_frame.csim_result", fmt::format("csim_frame_{}::csim_Result", machine->name),
              Declarator::Form::kEquals, node[0].span);
  } else if (!node[0].span.empty()) {
    expression(node[0].span);
    add(";");
  }
  add(" return csim::lang::Outcome::kReturned; }}");
}

// The phases of a process share one function, but not their labels.
std::string Emitter::goto_label(TokenId name) const {
  const bool in_phase = context_.machine != nullptr && context_.machine->routine == nullptr;
  return in_phase ? fmt::format("csim_in_{}_{}", context_.phase, tokens_[name].text)
                  : std::string(tokens_[name].text);
}

}  // namespace csimc
