#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "check/resolver.h"
#include "source/directives.h"

namespace csimc {

using Kind = Symbol::Kind;
using Home = Symbol::Home;

namespace {

// As a function that is passed on or stored.
bool is_whole_operand(const Tokens& tokens, TokenId at) {
  return tokens[at - 1].is_any({"(", ",", "=", "{", "?", ":", "return"}) &&
         tokens[at + 1].is_any({")", ",", ";", "}", ":"});
}

}  // namespace

bool is_plain_variable(const Tokens& tokens, const Symbol& symbol) {
  if (symbol.declaration == nullptr || symbol.kind == Kind::kFunction ||
      symbol.kind == Kind::kType) {
    return false;
  }
  const Token& type = tokens[symbol.declaration->specifiers.end - 1];
  return !symbol.declaration->is_deduced && !symbol.declarator->is_pointer &&
         (type.is_type_keyword() || find_builtin(type.text) != nullptr);
}

void Resolver::word(TokenId at, Span expression) {
  const Token& token = tokens_[at];
  const Token& previous = tokens_[at - 1];
  if (token.is("THIS")) return field_of_this(at + 1);
  if (token.is("this") && context_.phase && !tokens_[at + 1].is_any({"auto", "const"})) {
    return report(diag::kMisplacedThis, at, "a phase has no 'this'",
                  "write 'THIS name' for a field, or 'Self' for the process");
  }
  if (!token.is_name() || names_[at].symbol != nullptr) return;
  if (const auto label = names_.labels.find(at);
      label != names_.labels.end() && !label->second.is_computed) {
    return;
  }
  if (previous.is("->")) member(at);
  if (previous.accesses_member() || previous.is("THIS")) {
    // Behind the arrow of a trailing return type, it may still be a type.
    const Builtin* type = find_builtin(token.text);
    if (type == nullptr || type->kind != Builtin::Kind::kType || !previous.is("->")) return;
  }
  if (!open_stages_.empty() && token.is_any({"kt", "ky", "k1", "k2", "k3", "k4"})) {
    names_.stages[at] = open_stages_.back();
    return;
  }
  if (previous.is("::") && (tokens_[at - 2].is_name() || tokens_[at - 2].is_any({">", ">>"})))
    return;

  const bool follows_type =
      at > expression.begin && (previous.is_name() || previous.is_type_keyword());
  const Symbol* symbol = previous.is("::") ? scopes_.global().find(token.text) : lookup(at);
  const Builtin* known = find_builtin(token.text);
  if (symbol != nullptr && symbol->home == Home::kField && !follows_type &&
      !is_forgotten_this(at, *symbol)) {
    symbol = scopes_.global().find(token.text);
  }
  names_.meanings[at].symbol = symbol;
  if (symbol != nullptr) {
    if (known != nullptr && !follows_type && tokens_[at + 1].is("(") &&
        symbol->home != Home::kMember && is_plain_variable(tokens_, *symbol)) {
      report(diag::kHiddenBuiltin, at,
             fmt::format("the variable '{}' of line {} hides the built-in one", token.text,
                         tokens_[symbol->token].where.line),
             "give the variable another name");
    }
  } else if (known == nullptr) {
    if (!follows_type) unknown(at);
  } else if (!follows_type || known->statement != Statement::kNone) {
    builtin(at, *known);
  }
}

const Symbol* Resolver::lookup(TokenId at) {
  bool left_process = false;
  for (std::size_t depth = open_.size(); depth-- > 0;) {
    const Symbol* symbol = open_[depth]->find(tokens_[at].text);
    if (symbol != nullptr) {
      if (left_process && symbol->home == Home::kLocal) names_.borrowed[symbol->token] = symbol;
      return symbol;
    }
    left_process |= open_[depth]->process != nullptr;
  }
  return nullptr;
}

// Whether the bare name at `at` does mean `field`. If that takes THIS, it is reported.
bool Resolver::is_forgotten_this(TokenId at, const Symbol& field) {
  const std::string_view name = tokens_[at].text;
  const bool is_constant =
      field.declaration != nullptr && field.declaration->is_static && field.declaration->is_const;
  if ((field.kind != Kind::kVariable && field.kind != Kind::kFunction) || is_constant) return true;
  const Builtin* known = find_builtin(name);
  const bool is_called = tokens_[at + 1].is("(") && field.kind == Kind::kVariable;
  if (const Symbol* global = scopes_.global().find(name)) {
    if (global->kind == Kind::kVariable || global->kind == Kind::kParameter) {
      report(diag::kFieldOrGlobal, at,
             fmt::format("this is the global '{}', not the field of {}", name,
                         tokens_[field.process->name].text),
             fmt::format("write 'THIS {0}' for the field, or '::{0}' for the global", name));
    }
    return false;
  }
  if (tokens_[at + 1].is("::") || tokens_[at + 1].is_name() ||
      (is_called && (known != nullptr || is_plain_variable(tokens_, field)))) {
    return false;
  }
  report(
      diag::kMissingThis, at,
      fmt::format("'{}' is a field of {}, and needs THIS", name, tokens_[field.process->name].text),
      fmt::format("write 'THIS {}'", name));
  return true;
}

void Resolver::builtin(TokenId at, const Builtin& builtin) {
  const bool is_called = tokens_[at + 1].is("(");
  switch (builtin.kind) {
    case Builtin::Kind::kFunction:
      if (builtin.name.starts_with("RungeKutta")) runge_kutta(at);
      break;
    case Builtin::Kind::kRetired:
      if (has_word(source_.headers, builtin.name)) return;
      return report(diag::kRetiredName, at,
                    fmt::format("'{}' was part of the macros, and is gone", builtin.name),
                    std::string(builtin.text));
    case Builtin::Kind::kDraw:
      if (is_called || is_whole_operand(tokens_, at)) names_.draws[at] = context_.owner;
      break;
    case Builtin::Kind::kTakesProcess:
      if (!is_called) return;
      call_with_process(at, builtin);
      break;
    default:
      break;
  }
  use(at, builtin);
}

void Resolver::use(TokenId at, const Builtin& builtin) {
  names_.meanings[at].builtin = &builtin;
  names_.used.emplace(context_.process, builtin.name);
}

// From RungeKutta1 to RungeKutta, the macros had variables of their own in scope.
void Resolver::runge_kutta(TokenId at) {
  if (tokens_[at].is("RungeKutta1")) open_stages_.push_back(at);
  if (open_stages_.empty()) {
    return report(diag::kMisplacedStatement, at,
                  fmt::format("{} has no RungeKutta1 before it", tokens_[at].text));
  }
  names_.stages[at] = open_stages_.back();
  if (tokens_[at].is("RungeKutta")) open_stages_.pop_back();
}

// The C++ compiler knows only the built-in names that the model uses, so it cannot suggest others.
void Resolver::unknown(TokenId at) {
  const std::string_view name = tokens_[at].text;
  const auto is_lower = [](unsigned char c) { return std::islower(c) != 0; };
  // The C library is not among the headers that have been read. None of its names is in mixed case.
  const bool is_mixed_case =
      std::ranges::any_of(name, is_lower) &&
      std::ranges::any_of(name, [](unsigned char c) { return std::isupper(c); });
  if (!is_mixed_case || diagnostics_.full() || !foreign_.insert(name).second) return;
  std::string fix = advice_for_synonym(name);
  if (fix.empty() && suggest(name, builtin_names()).empty()) return;
  if (has_word(source_.headers, name)) return;
  // It may be declared in a way that we do not follow, such as a template parameter.
  for (TokenId other = 0; other < tokens_.size(); ++other) {
    if (!tokens_[other].is(name)) continue;
    if (names_[other].symbol != nullptr) return;
    const Token& previous = tokens_[other - 1];
    if (previous.is_any({"*", "&", "&&", ">", "...", "::", "[", "~"}) &&
        !tokens_[other + 1].is("("))
      return;
    if (previous.is_word() && !previous.is_any({"return", "else"}) &&
        previous.on_line_of(tokens_[other])) {
      return;
    }
  }
  if (scopes_.is_member(name)) return;
  if (fix.empty()) {
    std::vector<std::string_view> candidates = builtin_names();
    for (const Scope* scope : open_) {
      const std::vector<std::string_view> own = scope->names();
      candidates.insert(candidates.begin(), own.begin(), own.end());
    }
    fix = suggest(name, candidates);
  }
  report(diag::kUnknownName, at, fmt::format("'{}' is not declared", name), fix);
}

}  // namespace csimc
