#include "emit/emitter.h"
#include "source/directives.h"

namespace csimc {

void Emitter::expression(Span span) {
  std::vector<Truncation> open;
  for (TokenId at = span.begin; at < span.end;) {
    if (const auto it = lowered_.truncations.find(at); it != lowered_.truncations.end()) {
      add(" csim::lang::truncated(");
      open.push_back(it->second);
    }
    probe_part(at);
    const auto use = names_.labels.find(at);
    if (use == names_.labels.end()) {
      at = piece(at);
    } else {
      label(use->second);
      at = use->second.span.end;
    }
    for (; !open.empty() && open.back().end <= at; open.pop_back())
      add(", {})", open.back().rounds ? 0.5 : 0);
  }
}

// Prints what begins at `at`, and returns the token behind it.
TokenId Emitter::piece(TokenId at) {
  const Token& token = tokens_[at];
  if (const auto it = replaced_.find(at); it != replaced_.end()) {
    out_.replace(token, it->second.second);
    return it->second.first;
  }
  if (const auto body = bodies_.find(at); body != bodies_.end()) {
    body->second->kind == Node::Kind::kLambda ? lambda(*body->second) : member(*body->second);
    return body->second->span.end;
  }
  if (token.is("THIS")) {
    const Builtin* own = names_[at + 1].builtin;
    if (own == nullptr) {
      out_.replace(token, self() + "->");
      Token field = tokens_[at + 1];
      field.space_before = false;
      if (!write_barrier(at + 1)) out_.token(field);
    } else {
      out_.replace(token, fmt::format("{}->{}", writable_self(), own->text));
    }
    return at + 2;
  }
  if (token.is("decltype") && tokens_[at + 3].is(")") && is_bound_to_slot(names_[at + 2].symbol)) {
    out_.replace(token, fmt::format("std::remove_reference_t<decltype({})>", tokens_[at + 2].text));
    return at + 4;
  }
  if (write_barrier(at)) return at + 1;
  if (lowered_.watched_lengths.contains(at)) {
    out_.replace(token, "csim_watched_length()");
    return at + 1;
  }
  if (names_[at].builtin != nullptr) return builtin(at, *names_[at].builtin);
  if (const auto stage = names_.stages.find(at); stage != names_.stages.end()) {
    out_.replace(token, fmt::format("csim_{}_{}", token.text, stage->second));
  } else if (names_[at].symbol != nullptr && !tokens_[at - 1].is_any({"->", "::"})) {
    symbol(at, *names_[at].symbol);
  } else {
    out_.token(token);
  }
  return at + 1;
}

// Whether the generated code has a reference where the model has a variable.
bool Emitter::is_bound_to_slot(const Symbol* symbol) const {
  return symbol != nullptr && symbol->declarator != nullptr && !symbol->declarator->is_reference &&
         (lowered_.saved.contains(symbol->declarator) ||
          symbol->node->kind == Node::Kind::kRoutine);
}

// A constant that is in scope at a wait becomes static, since a jump may pass that.
bool Emitter::is_made_static(const Node& declaration) const {
  return checked_.waits.in_scope.contains(&declaration) && !declaration.declaration->is_static &&
         is_constant(model_, names_, *declaration.declaration);
}

// Behind a type, the name is being declared.
bool Emitter::can_qualify(TokenId at) const {
  const Token& previous = tokens_[at - 1];
  return !previous.is("::") && !previous.is_type_keyword() &&
         !(previous.is_name() && previous.on_line_of(tokens_[at]));
}

void Emitter::symbol(TokenId at, const Symbol& symbol) {
  const Token& token = tokens_[at];
  if (symbol.kind == Symbol::Kind::kProcess && tokens_[at + 1].is("::"))
    return out_.replace(token, struct_name("process", *symbol.process));
  std::string prefix;
  if (symbol.home == Symbol::Home::kField && !context_.in_struct && !tokens_[at - 1].is(".")) {
    // A type or a constant among the fields.
    prefix = struct_name("process", *symbol.process) + "::";
  } else if (symbol.home == Symbol::Home::kGlobal) {
    // The arguments' types would bring the hidden built-in function back into a call.
    const bool hides_builtin = symbol.kind == Symbol::Kind::kFunction && symbol.token != at &&
                               tokens_[at + 1].is("(") && find_builtin(token.text) != nullptr;
    if ((hides_builtin || context_.qualifies) && can_qualify(at)) prefix = " ::";
  }
  const bool is_main = symbol.home == Symbol::Home::kGlobal && token.is("main");
  out_.replace(token, is_main ? "csim_main" : prefix + std::string(token.text));
}

TokenId Emitter::builtin(TokenId at, const Builtin& builtin) {
  using enum Builtin::Kind;
  const Token& token = tokens_[at];
  if (builtin.kind == kTakesProcess && builtin.name == "AllocInitProcess") {
    alloc_init_process(at);
    return tokens_.skip(at + 1);
  }
  if (builtin.kind == kTakesProcess) return builtin.name == "Interrupt" ? interrupt(at) : start(at);

  std::string text(builtin.text.empty() || builtin.kind == kStatement ? builtin.name
                                                                      : builtin.text);
  if (builtin.kind == kMember && !tokens_[at - 1].is("->")) {
    text = (context_.process != nullptr ? writable_self() : "csim::lang::Self()") + "->" + text;
  } else if (builtin.name == "Self" && context_.process != nullptr) {
    text = fmt::format("csim::Ref<{}>(*{})", struct_name("process", *context_.process),
                       writable_self());
  } else if (builtin.kind == kComputed) {
    text = fmt::format("csim::lang::{}()", builtin.name);
  } else if (builtin.text.empty() && context_.qualifies && can_qualify(at)) {
    text = " ::" + text;
  }
  const bool is_called = tokens_[at + 1].is("(");
  if (!is_called && lowered_.draws.contains(at)) {
    text = fmt::format("[](auto... csim_all) {{ return {}(csim_draws[{}], csim_all...); }}", text,
                       lowered_.draws.at(at));
  }
  out_.replace(token, text);
  if (!is_called) return at + 1;

  const Span arguments = tokens_.inside(at + 1);
  if (builtin.kind == kDraw) {
    add("(csim_draws[{}]{}", lowered_.draws.at(at), arguments.empty() ? "" : ", ");
    return at + 2;
  }
  if (const auto stage = names_.stages.find(at); stage != names_.stages.end()) {
    expression({at + 1, arguments.end});
    add(", csim_kt_{0}, csim_ky_{0}, csim_k1_{0}, csim_k2_{0}, csim_k3_{0}, csim_k4_{0}",
        stage->second);
    return arguments.end;
  }
  return at + 1;
}

// C++ leaves the order of arguments open, but Start(A, Start(B), Start(C)) must run alike under
// every compiler. So where several arguments may act, they are evaluated first, from the left.
TokenId Emitter::start(TokenId at) {
  const Span all = tokens_.inside(at + 1);
  std::vector<Span> arguments = tokens_.split(all);
  const bool has_delay = names_[at].is("StartAfter");
  const Span type = arguments[has_delay ? 1 : 0];
  std::vector<Span> acting;
  for (const Span argument : arguments) {
    for (TokenId it = argument.begin; it < argument.end; ++it) {
      const bool calls = names_[it].is(Builtin::Kind::kTakesProcess) ||
                         names_[it].is(Builtin::Kind::kMaker) ||
                         names_[it].is(Symbol::Kind::kFunction) || names_[it].is("NewJob") ||
                         names_[it].is("Seize");
      if (!calls || tokens_[argument.begin].is("{")) continue;
      acting.push_back(argument);
      break;
    }
  }
  if (acting.size() < 2) acting.clear();

  if (!acting.empty()) out_.replace(tokens_[at], context_.at_top ? "[] { " : "[&] { ");
  for (const Span argument : acting) {
    add("auto&& csim_{} = ", argument.begin);
    expression(argument);
    add("; ");
    replaced_[argument.begin] = {
        argument.end, fmt::format("std::forward<decltype(csim_{0})>(csim_{0})", argument.begin)};
  }
  if (!acting.empty()) add("return ");
  out_.replace(tokens_[at], struct_name("start", *names_[type.begin].symbol->process) + "(");
  has_delay ? expression(arguments[0]) : add("0");
  expression({type.end, all.end + 1});
  if (!acting.empty()) add("; }}()");
  for (const Span argument : acting) replaced_.erase(argument.begin);
  return all.end + 1;
}

// The label belongs to the target's type, which perhaps only C++ knows.
TokenId Emitter::interrupt(TokenId at) {
  const Span all = tokens_.inside(at + 1);
  const std::vector<Span> arguments = tokens_.split(all);
  out_.replace(tokens_[at], "[&]<class csim_Target>(const csim_Target& csim_target) { ");
  add("using csim_labels [[maybe_unused]] = csim::lang::LabelsOf<csim_Target>; "
      "csim::lang::interrupt(csim_target, ");
  expression({arguments[1].begin, all.end});
  add("); }}(");
  expression(arguments[0]);
  add(")");
  return all.end + 1;
}

void Emitter::label(const LabelUse& use) {
  const Token& first = tokens_[use.span.begin];
  const std::string labels =
      use.process == nullptr ? "csim_labels" : struct_name("labels", *use.process);
  if (use.phase) {
    return out_.replace(first, use.is_assigned
                                   ? label_value(*use.process, *use.phase)
                                   : labels + "::" + phase_constant(*use.process, *use.phase));
  }
  if (!use.is_computed) return out_.replace(first, fmt::format("{}::phase_{}", labels, first.text));
  out_.replace(first, use.is_assigned ? "(" : labels + "::of(");
  expression({piece(use.span.begin), use.span.end});
  add(")");
}

// The process is captured by value, so that a lambda may outlive the step that made it.
void Emitter::lambda(const Node& node) {
  const Span head = node[0].span;
  const Span captures = tokens_.inside(head.begin);
  bool needs_self = false;
  for (TokenId at = head.end; at < node.span.end && context_.process != nullptr; ++at) {
    needs_self |= tokens_[at].is("THIS") || names_[at].is("Self") ||
                  (names_[at].is(Builtin::Kind::kMember) && !tokens_[at - 1].is("->"));
  }
  out_.token(tokens_[head.begin]);
  const char* separator = "";
  for (const Span capture : tokens_.split(captures)) {
    const Symbol* symbol = capture.size() <= 2 ? names_[capture.end - 1].symbol : nullptr;
    if (symbol != nullptr && symbol->node != nullptr && is_made_static(*symbol->node)) continue;
    add("{}", std::exchange(separator, ", "));
    expression(capture);
  }
  const bool has_self = context_.in_struct ? tokens_.find(captures, "this") != captures.end
                                           : tokens_[captures.begin].is("=");
  if (needs_self && !has_self) {
    add("{}{}", separator, self());
  }
  expression({captures.end, head.end});
  function_body(node);
}

// A const function of a process may use Self and EnterQueue too.
std::string Emitter::writable_self() const {
  if (!context_.in_struct) return self();
  return fmt::format("const_cast<{}*>(this)", struct_name("process", *context_.process));
}

std::string Emitter::struct_name(std::string_view role, const Process& process) const {
  return fmt::format("csim_{}_{}", role, tokens_[process.name].text);
}

std::string Emitter::phase_constant(const Process& process, std::size_t phase) const {
  const std::string text = tokens_.text(process.phases[phase].label);
  const bool is_word =
      process.phases[phase].label.size() == 1 &&
      (tokens_[process.phases[phase].label.begin].is_word() || leading_word(text) == text);
  return is_word ? "phase_" + text : fmt::format("number_{}", phase);
}

// What THIS Phase holds. A named phase gets a number that no model would use.
std::string Emitter::label_value(const Process& process, std::size_t phase) const {
  constexpr long kFirstUnnumbered = -1'000'000;
  if (!is_numbered(model_, names_, process.phases[phase]))
    return std::to_string(kFirstUnnumbered - static_cast<long>(phase));
  return fmt::format("({})", tokens_.text(process.phases[phase].label));
}

}  // namespace csimc
