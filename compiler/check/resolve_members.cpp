// The word behind THIS or an arrow. It is checked where the type before it is plain to see.

#include <fmt/core.h>

#include <algorithm>

#include "check/resolver.h"

namespace csimc {

using Kind = Symbol::Kind;

void Resolver::field_of_this(TokenId at) {
  if (context_.process == nullptr) {
    return report(diag::kMisplacedThis, at - 1, "THIS stands outside the text of a process",
                  "pass the field as an argument, or a reference to the process");
  }
  if (!tokens_[at].is_name()) {
    return report(diag::kMisplacedThis, at - 1, "the name of a field must follow THIS",
                  "write 'THIS name' for a field, or 'Self' for the process");
  }
  member_of(at, scopes_.fields(*context_.process), tokens_[context_.process->name].text);
}

// The word behind an arrow.
void Resolver::member(TokenId at) {
  const std::string_view type = type_at(at - 2);
  if (const Process* process = process_at(at - 2)) {
    return member_of(at, scopes_.fields(*process), tokens_[process->name].text);
  }
  if (type == "JobType") return member_of(at, scopes_.job(), "a job");
  if (type == "QueueType") return member_of(at, scopes_.queue(), "a queue");
  const std::string_view name = tokens_[at].text;
  const Builtin* builtin = find_member(name);
  if (builtin != nullptr && !builtin->needs_this &&
      (type == "ProcessType" || !scopes_.is_member(name))) {
    use(at, *builtin);
  }
}

void Resolver::member_of(TokenId at, const Scope& scope, std::string_view owner) {
  const std::string_view name = tokens_[at].text;
  names_.meanings[at].symbol = scope.find(name);
  if (names_.meanings[at].symbol != nullptr) return;
  const bool behind_this = tokens_[at - 1].is("THIS");
  if (const Builtin* builtin = find_member(name)) {
    const bool fits = name == "Number" ? &scope == &scopes_.queue() : scope.process != nullptr;
    if (fits && (behind_this || !builtin->needs_this)) {
      use(at, *builtin);
      return;
    }
  }
  if (diagnostics_.full()) return;
  // A declaration whose shape we do not know may still declare it.
  const auto may_declare = [&](const Node& node) {
    return node.kind == Node::Kind::kSimple && !node.declaration &&
           tokens_.mentions(node.span, name);
  };
  if (scope.process != nullptr && std::ranges::any_of(scope.process->members, may_declare)) return;

  std::vector<std::string_view> candidates = scope.names();
  if (&scope == &scopes_.queue()) candidates.emplace_back("Number");
  if (scope.process != nullptr) candidates.insert(candidates.end(), {"EnterQueue", "Processor"});
  std::string fix = suggest(name, candidates);
  if (behind_this && (lookup(at) != nullptr || find_builtin(name) != nullptr))
    fix = fmt::format("write '{}' without THIS", name);
  if (fix.empty() && &scope == &scopes_.job()) fix = "declare it in 'JobData { ... };'";
  report(diag::kUnknownField, at, fmt::format("{} has no field '{}'", owner, name), fix);
}

// The type of the operand that ends at `last`, if that is sure to be one plain name.
std::string_view Resolver::type_at(TokenId last) const {
  if (names_[last].is("EnterQueue")) return "QueueType";
  if (tokens_[last].is(")")) return type_of_call(tokens_[last].partner - 1);
  int subscripts = 0;
  for (; tokens_[last].is("]"); last = tokens_[last].partner - 1) ++subscripts;
  const Symbol* symbol = names_[last].symbol;
  if (symbol == nullptr || symbol->kind != Kind::kVariable || symbol->declaration == nullptr ||
      symbol->declarator->is_pointer) {
    return {};
  }
  for (TokenId at = symbol->token + 1; tokens_[at].is("["); at = tokens_.skip(at)) --subscripts;
  TokenId name = symbol->declaration->type_name;
  if (name == kNoToken) {
    name = symbol->declaration->specifiers.begin;
    while (tokens_[name].is_any({"const", "static"})) ++name;
    for (; tokens_[name].is("std") && tokens_[name + 2].is_any({"vector", "array", "deque"});
         name += 4) {
      --subscripts;
    }
    if (!tokens_[name - 1].is("<") || !tokens_[name + 1].is_any({">", ">>", ","})) return {};
  }
  const std::string_view type = tokens_[name].text;
  const auto own = names_.globals.find(type);
  const bool is_ours = own == names_.globals.end() || own->second->kind == Kind::kProcess;
  return subscripts == 0 && is_ours && !names_[name].is(Kind::kType) ? type : "";
}

std::string_view Resolver::type_of_call(TokenId callee) const {
  const Token& name = tokens_[callee];
  if (names_[callee].is(Kind::kProcess)) return name.text;
  if (names_[callee].builtin == nullptr) return {};
  if (name.is_any({"First", "Last", "Seize", "NewJob"})) return "JobType";
  if (name.is("Start") && names_[callee + 2].is(Kind::kProcess)) return tokens_[callee + 2].text;
  return name.is_any({"QueueOf", "NewQueue"}) ? "QueueType" : "";
}

const Process* Resolver::process_at(TokenId last) const {
  if (names_[last].is("Self")) return context_.process;
  const auto type = names_.globals.find(type_at(last));
  return type == names_.globals.end() ? nullptr : type->second->process;
}

}  // namespace csimc
