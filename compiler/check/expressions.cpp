// What can be wrong with a single name: a write to something read-only, a call with the wrong
// number of arguments, or a statement or routine in the middle of an expression.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <unordered_set>

#include "check/rules.h"

namespace csimc {
namespace {

class ExpressionChecker : Rule {
 public:
  using Rule::Rule;

  void check() {
    for (const Body& body : names_.bodies) {
      walk_statements(*body.block, [&](const Node& node) {
        if (node.kind == Node::Kind::kStatement) well_placed_.insert(node.name);
        const auto call = find_routine_call(checked_.model, names_, node);
        if (call) well_placed_.insert(call->arguments.begin - 2);
      });
    }
    for_each_member(checked_.model, [&](const Node& member, const Process* process) {
      check_not_statement(member, process != nullptr);
    });
    for (TokenId at = 0; at < tokens_.size(); ++at) {
      if (stray_.contains(at)) continue;
      if (names_[at].builtin != nullptr) check_builtin(at, *names_[at].builtin);
      const Symbol* symbol = names_[at].symbol;
      if (symbol == nullptr) continue;
      if (symbol->token != at) {
        check_symbol(at, *symbol);
      } else if (holds_fractions(*symbol)) {
        check_quotients(symbol->declarator->initialiser);
      }
    }
  }

 private:
  bool is_written(TokenId at) const {
    if (tokens_[at + 1].is_assignment() || tokens_[at + 1].is_any({"++", "--"})) {
      return !tokens_[at - 1].is("*");
    }
    if (tokens_[at + 1].accesses_member() || tokens_[at + 1].opens()) return false;
    while (tokens_[at - 1].accesses_member() && tokens_[at - 2].is_name()) at -= 2;
    if (tokens_[at - 1].is("THIS")) --at;
    return tokens_[at - 1].is_any({"++", "--"}) &&
           tokens_[at - 2].kind == Token::Kind::kPunctuation && !tokens_[at - 2].is("]");
  }

  void check_builtin(TokenId at, const Builtin& builtin) {
    if (!builtin.instead_of_writing.empty() && is_written(at)) {
      report(diag::kReadOnly, at, fmt::format("{} can only be read", builtin.name),
             std::string(builtin.instead_of_writing));
    }
    if (builtin.statement != Statement::kNone && !well_placed_.contains(at) &&
        tokens_[at + 1].is("(")) {
      const bool starts_line = !tokens_[at].on_line_of(tokens_[at - 1]);
      report(starts_line ? diag::kMissingSemicolon : diag::kMisplacedStatement, at,
             fmt::format("{} is a statement, and cannot be part of an expression", builtin.name),
             starts_line ? "end the line before with ';'" : "give it a statement of its own");
    }
    check_parentheses(at, builtin);
    if (takes_fractions(at, builtin)) check_quotients(tokens_.inside(at + 1));
    if (builtin.kind != Builtin::Kind::kTakesProcess) {
      if (tokens_[at + 1].is("(")) check_references(tokens_.inside(at + 1));
      return;
    }
    const Span arguments = tokens_.inside(at + 1);
    const std::vector<Span> list = tokens_.split(arguments);
    const bool starts = builtin.name.starts_with("Start");
    const Symbol* type = starts && list.size() >= builtin.least
                             ? names_[list[builtin.least - 1].begin].symbol
                             : nullptr;
    if (type != nullptr && type->kind == Symbol::Kind::kProcess) {
      check_call(list[builtin.least - 1].begin, {list[builtin.least - 1].end + 1, arguments.end},
                 type->process->parameters.span);
    } else {
      check_count(tokens_, at, arguments, builtin.least, builtin.most, builtin.usage, diagnostics_);
    }
  }

  // `Report;` and `SystemTime()`
  void check_parentheses(TokenId at, const Builtin& builtin) {
    using enum Builtin::Kind;
    const Token& previous = tokens_[at - 1];
    const Token& next = tokens_[at + 1];
    if (next.is("(") && (builtin.kind == kConstant || builtin.kind == kComputed)) {
      return report(diag::kWrongArguments, at,
                    fmt::format("{} is a value, not a function", builtin.name),
                    "leave the parentheses out");
    }
    if (next.is("(") ||
        (builtin.kind != kFunction && builtin.kind != kMaker && builtin.kind != kDraw))
      return;
    const bool stands_alone = next.is(";") && previous.is_any({";", "{", "}", ")", "else"});
    const Symbol* target = previous.is("=") ? names_[at - 2].symbol : nullptr;
    if (stands_alone || next.is_any({"+", "-", "*", "/", "<=", ">=", "==", "!="}) ||
        (target != nullptr && is_plain_variable(tokens_, *target))) {
      report(diag::kWrongArguments, at,
             fmt::format("{} is a function, and is not called", builtin.name),
             fmt::format("write '{}'", builtin.usage.empty() ? fmt::format("{}(...)", builtin.name)
                                                             : builtin.usage));
    }
  }

  // A statement among the declarations of the model or of a process.
  void check_not_statement(const Node& member, bool in_process) {
    const TokenId at = member.span.begin;
    if (member.declaration ||
        (member.kind != Node::Kind::kSimple && member.kind != Node::Kind::kFunction))
      return;
    const Meaning& first = names_[at];
    const bool is_value = first.is(Symbol::Kind::kVariable) || first.is(Symbol::Kind::kRoutine) ||
                          (first.is(Symbol::Kind::kFunction) && first.symbol->token != at) ||
                          (first.builtin != nullptr && !first.is(Builtin::Kind::kType));
    const Token& next = tokens_[at + 1];
    const bool acts = next.is_assignment() || next.is_any({"(", "[", "->", ".", "++", "--", ";"});
    if (!(is_value && acts) &&
        !tokens_[at].is_any({"THIS", "if", "for", "while", "do", "switch", "printf", "puts"}))
      return;
    stray_.insert(at);
    report(diag::kMisplacedStatement, at,
           in_process ? "this statement stands outside every phase"
                      : "this statement stands outside every function",
           in_process ? "write 'Phase Name' before it" : "move it into main, or into a phase");
  }

  bool takes_fractions(TokenId at, const Builtin& builtin) const {
    if (!tokens_[at + 1].is("(")) return false;
    return builtin.kind == Builtin::Kind::kDraw
               ? !tokens_[at].is_any({"Equal", "UniformInt", "Zufall", "Binomial"})
               : tokens_[at].is_any({"Delay", "NextAfter", "RepeatAfter", "AwaitDelay"});
  }

  bool holds_fractions(const Symbol& symbol) const {
    return symbol.declarator != nullptr &&
           tokens_[symbol.declaration->specifiers.end - 1].is_any({"double", "float", "TimeType"});
  }

  std::optional<long> whole_literal(TokenId at) const {
    const std::string_view text = tokens_[at].text;
    long value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
  }

  bool is_whole_parameter(TokenId at) const {
    return names_[at].is(Symbol::Kind::kParameter) &&
           tokens_[names_[at].symbol->declaration->specifiers.end - 1].is_any({"int", "long"});
  }

  // NegExp(1 / 3) has a mean of 0.
  void check_quotients(Span arguments) {
    for (const Span argument : tokens_.split(arguments)) {
      const TokenId divisor = argument.begin + 2;
      if (argument.size() != 3 || !tokens_[divisor - 1].is("/")) continue;
      const std::optional<long> above = whole_literal(argument.begin);
      const std::optional<long> below = whole_literal(divisor);
      if (!above || !(below ? *below > 0 && *above % *below != 0 : is_whole_parameter(divisor)))
        continue;
      report(
          diag::kIntegerDivision, argument.begin,
          fmt::format("'{}' divides whole numbers, and drops the fraction", tokens_.text(argument)),
          fmt::format("write '{}.0 / {}'", *above, tokens_[divisor].text));
    }
  }

  // Enter(job, Server) names a type where it needs one process.
  void check_references(Span arguments) {
    for (const Span argument : tokens_.split(arguments)) {
      if (argument.size() != 1 || !names_[argument.begin].is(Symbol::Kind::kProcess) ||
          tokens_.find(arguments, "<") != arguments.end)
        continue;
      report(diag::kWrongArguments, argument.begin,
             fmt::format("{} is a type of process, not one process", tokens_[argument.begin].text),
             fmt::format("keep the reference that Start({}) returns, and pass that",
                         tokens_[argument.begin].text));
    }
  }

  void check_symbol(TokenId at, const Symbol& symbol) {
    const std::string_view name = tokens_[at].text;
    if (symbol.kind == Symbol::Kind::kParameter && is_written(at)) {
      report(diag::kReadOnly, at, fmt::format("the Parameter {} can only be read", name),
             "copy it to a variable, or set it with --set");
    }
    if (symbol.kind != Symbol::Kind::kRoutine) return;
    if (well_placed_.contains(at)) {
      return check_call(at, tokens_.inside(at + 1), find_parameters(tokens_, symbol.token));
    }
    if (tokens_[at - 1].is("->")) {
      return report(diag::kBadRoutineCall, at,
                    fmt::format("only its own process can call the routine {}", name),
                    "send that process a job, or interrupt it");
    }
    report(diag::kBadRoutineCall, at,
           fmt::format("the routine {} may wait, so its call needs a statement of its own", name),
           fmt::format("write '{0}(...);', 'x = {0}(...);' or 'T x = {0}(...);'", name));
  }

  void check_call(TokenId name, Span arguments, Span parameters) {
    const std::vector<Span> list = tokens_.split_parameters(parameters);
    const auto least =
        std::ranges::count_if(list, [&](Span it) { return tokens_.find(it, "=") == it.end; });
    check_count(tokens_, name, arguments, static_cast<std::size_t>(least), list.size(),
                fmt::format("{}({})", tokens_[name].text, tokens_.text(parameters)), diagnostics_);
    const std::vector<Span> given = tokens_.split(arguments);
    for (std::size_t i = 0; i < std::min(given.size(), list.size()); ++i) {
      if (!is_short_lived(given[i], list[i])) continue;
      report(diag::kShortLivedArgument, given[i].begin,
             fmt::format("{} keeps only a view of this argument, which ends with this step",
                         tokens_[name].text),
             "give the parameter the type std::string or std::vector");
    }
  }

  // Whether `argument` makes a temporary that `parameter` only points into.
  bool is_short_lived(Span argument, Span parameter) const {
    const auto has = [&](Span span, std::string_view word) {
      return tokens_.find(span, word) != span.end;
    };
    const TokenId last = argument.end - 1;
    if (tokens_[last - 2].is_any({"c_str", "data"}) && tokens_[last].is(")")) {
      return tokens_[last - 4].is(")") && has(parameter, "*");
    }
    return (has(parameter, "string_view") || has(parameter, "span")) &&
           (has(argument, "+") || has(argument, "to_string") || has(argument, "vector") ||
            has(argument, "string"));
  }

  std::unordered_set<TokenId> well_placed_;
  std::unordered_set<TokenId> stray_;  // reported already
};

}  // namespace

void check_count(const Tokens& tokens, TokenId name, Span arguments, std::size_t least,
                 std::size_t most, std::string_view usage, Diagnostics& diagnostics) {
  const std::size_t count = tokens.split(arguments).size();
  if (count >= least && count <= most) return;
  // With templates or a pack, only C++ can count. What csimc takes apart itself must be there.
  const bool is_unsure = tokens.find(arguments, "...") != arguments.end ||
                         (tokens.find(arguments, "<") != arguments.end &&
                          tokens.find(arguments, ">") != arguments.end);
  if (is_unsure && (count > most || find_builtin(tokens[name].text) == nullptr)) return;
  diagnostics.report(
      diag::kWrongArguments, tokens[name].where,
      fmt::format("{} gets too {} arguments", tokens[name].text, count < least ? "few" : "many"),
      fmt::format("it takes {}", usage));
}

void check_no_effects(const Checked& checked, const Node& expression, const diag::Name& name,
                      Diagnostics& diagnostics) {
  const bool is_condition = name.text == diag::kBadCondition.text;
  const std::string reason = is_condition ? "a condition may be tested any number of times"
                                          : "a rate may be evaluated any number of times";
  for (TokenId at = expression.span.begin; at < expression.span.end; ++at) {
    const Token& token = checked.model.tokens[at];
    const bool in_lambda = std::ranges::any_of(
        expression.children, [&](const Node& it) { return it.span.contains(at); });
    if (checked.names[at].is(Builtin::Kind::kDraw)) {
      diagnostics.report(name, token.where, reason + ", so it cannot draw",
                         is_condition ? "draw into a variable before the wait"
                                      : "draw into a variable in a phase, and read that");
    } else if (checked.names[at].is(Builtin::Kind::kTakesProcess) ||
               checked.names[at].is("Seize")) {
      diagnostics.report(
          name, token.where, fmt::format("{}, so it cannot call {}", reason, token.text),
          token.is("Seize") ? "look with First(queue), or write 'Await(job, queue);'" : "");
    } else if (!in_lambda && (token.is_assignment() || token.is_any({"++", "--"}))) {
      diagnostics.report(name, token.where, reason + ", so it cannot assign",
                         token.is("=") ? "write '==' to compare" : "");
    }
  }
}

void check_expressions(const Checked& checked, Diagnostics& diagnostics) {
  ExpressionChecker(checked, diagnostics).check();
}

}  // namespace csimc
