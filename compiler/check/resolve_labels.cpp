#include <fmt/core.h>

#include <algorithm>

#include "check/resolver.h"
#include "source/limits.h"

namespace csimc {

bool is_numbered(const Model& model, const Names& names, const Phase& phase) {
  const Token& first = model.tokens[phase.label.begin];
  if (phase.label.size() > 1 || !first.is_word()) return true;
  const auto global = names.globals.find(first.text);
  if (global == names.globals.end()) return false;
  const Symbol& symbol = *global->second;
  if (symbol.kind == Symbol::Kind::kEnumerator) return true;
  return symbol.kind == Symbol::Kind::kVariable && symbol.declaration != nullptr &&
         symbol.declaration->is_const && symbol.declarator->initialiser.size() == 1 &&
         model.tokens[symbol.declaration->specifiers.end - 1].is("int") &&
         model.tokens[symbol.declarator->initialiser.begin].kind == Token::Kind::kNumber;
}

// Start, StartAfter, AllocInitProcess and Interrupt: calls with a process or a label in them.
void Resolver::call_with_process(TokenId at, const Builtin& builtin) {
  const std::vector<Span> arguments = tokens_.split(tokens_.inside(at + 1));
  if (arguments.size() < builtin.least) return;
  if (builtin.name == "Interrupt") {
    // The target has not been resolved yet, so only a plain variable or field is looked at.
    const Span target = arguments[0];
    const bool is_field = tokens_[target.begin].is("THIS") && context_.process != nullptr;
    const TokenId name = target.begin + (is_field ? 1 : 0);
    if (name + 1 != target.end) return labels(arguments[1], nullptr);
    const Symbol* symbol =
        is_field ? scopes_.fields(*context_.process).find(tokens_[name].text) : lookup(name);
    if (symbol != nullptr && (is_field || symbol->home != Symbol::Home::kField)) {
      names_.meanings[name].symbol = symbol;
    }
    if (type_at(name) == "ProcessType") {
      report(diag::kWrongArguments, name, "Interrupt needs to know the type of its process",
             fmt::format("narrow it first, as in Name({})", tokens_.text(target)));
    }
    return labels(arguments[1], process_at(name));
  }
  const Span type = arguments[builtin.name == "StartAfter" ? 1 : 0];
  const Symbol* symbol = scopes_.global().find(tokens_.text(type));
  if (symbol != nullptr && symbol->kind == Symbol::Kind::kProcess) {
    names_.meanings[type.begin].symbol = symbol;
    if (symbol->process->is_classic && symbol->process->phases.empty()) {
      return report(diag::kNoPhase, type.begin,
                    fmt::format("{} has no phase", tokens_[symbol->process->name].text),
                    "give it a PROCESS and a PHASE inside StartSimulation");
    }
    if (builtin.label < arguments.size()) labels(arguments[builtin.label], symbol->process);
    return;
  }
  if (diagnostics_.full()) return;
  std::vector<std::string> types;
  types.reserve(model_.processes.size());
  for (const Process& process : model_.processes) types.push_back(reference_type(tokens_, process));
  report(diag::kUnknownProcess, type.begin,
         fmt::format("'{}' is not the name of a process", tokens_.text(type)),
         suggest(tokens_.text(type), {types.begin(), types.end()}));
}

// Finds the labels in `c ? A : d ? B : C`.
void Resolver::labels(Span span, const Process* process, bool is_assigned, int depth) {
  if (depth > kMaxNesting) {
    return report(diag::kNestingTooDeep, span.begin,
                  fmt::format("a choice of labels is nested more than {} deep", kMaxNesting));
  }
  while (!span.empty()) {
    if (tokens_[span.begin].is("(") && tokens_.skip(span.begin) == span.end) {
      span = tokens_.inside(span.begin);
      continue;
    }
    const TokenId question = tokens_.find(span, "?");
    if (question == span.end) return label(span, process, is_assigned);
    const TokenId colon = tokens_.find_colon({question + 1, span.end});
    labels({question + 1, colon}, process, is_assigned, depth + 1);
    span.begin = colon + 1;
  }
}

std::optional<std::size_t> Resolver::find_phase(const Process& process, std::string_view label) {
  const auto [entry, is_new] = phases_.try_emplace(&process);
  for (std::size_t i = 0; is_new && i < process.phases.size(); ++i) {
    entry->second.try_emplace(tokens_.text(process.phases[i].label), i);
  }
  const auto found = entry->second.find(label);
  return found == entry->second.end() ? std::nullopt : std::optional(found->second);
}

void Resolver::label(Span span, const Process* process, bool is_assigned) {
  LabelUse& use = names_.labels[span.begin] = {span, process, std::nullopt, false, is_assigned};
  if (process == context_.process) use.from = context_.phase;
  const std::string text = tokens_.text(span);
  std::vector<const Phase*> phases;
  if (process != nullptr) {
    use.phase = find_phase(*process, text);
    if (use.phase) return;
  }
  for (const Process& other : model_.processes) {
    if (process != nullptr && process != &other) continue;
    if (process == nullptr && span.size() == 1 && tokens_[span.begin].is_word() &&
        find_phase(other, text)) {
      return;
    }
    for (const Phase& phase : other.phases) phases.push_back(&phase);
  }

  const auto is_literal = [&](Span it) {
    return it.size() == 1 && tokens_[it.begin].kind == Token::Kind::kNumber;
  };
  const auto is_enumerator = [&](Span it) {
    const Symbol* symbol = it.size() == 1 ? scopes_.global().find(tokens_[it.begin].text) : nullptr;
    return symbol != nullptr && symbol->kind == Symbol::Kind::kEnumerator;
  };
  // A phase that has only the name of an enumerator is not meant by another enumerator.
  const bool could_match = std::ranges::any_of(phases, [&](const Phase* phase) {
    const bool are_of_a_kind = (is_literal(span) && is_literal(phase->label)) ||
                               (is_enumerator(span) && is_enumerator(phase->label));
    const bool differs = are_of_a_kind && tokens_.text(phase->label) != text;
    return is_numbered(model_, names_, *phase) && !differs;
  });
  const bool is_unknown_word =
      span.size() == 1 && tokens_[span.begin].is_name() && lookup(span.begin) == nullptr;
  use.is_computed = could_match && !is_unknown_word;
  if (use.is_computed || diagnostics_.full()) return;

  std::vector<std::string> texts;
  texts.reserve(phases.size());
  for (const Phase* phase : phases) texts.push_back(tokens_.text(phase->label));
  std::string fix = is_literal(span) ? "" : suggest(text, {texts.begin(), texts.end()});
  if (fix.empty() && !is_unknown_word && !is_literal(span) && !is_enumerator(span)) {
    fix = "write 'c ? A : B', or number the phases to compute a label";
  }
  report(diag::kUnknownPhase, span.begin,
         process == nullptr
             ? fmt::format("no process has a phase '{}'", text)
             : fmt::format("{} has no phase '{}'", tokens_[process->name].text, text),
         fix);
}

}  // namespace csimc
