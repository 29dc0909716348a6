#include <fmt/core.h>

#include <utility>

#include "syntax/builtins.h"
#include "syntax/classifier.h"

namespace csimc {

// Up to `end`, or to the next phase.
void Classifier::statements(TokenId end) {
  const int outer_ifs = std::exchange(open_classic_ifs_, 0);
  while (at_ < end && !at_phase()) statement(end);
  for (; open_classic_ifs_ > 0; --open_classic_ifs_) {
    const Token missing = token_behind(previous(), "IfEnd", Grammar::ClassicIfEnd);
    diagnostics_.report(diag::kMissingEnd, missing.where, "an If is still open here",
                        "end it with 'IfEnd;'");
    out_.add(missing);
  }
  open_classic_ifs_ = outer_ifs;
}

void Classifier::statement(TokenId end) {
  if (starts_simulation_statement(end)) return simulation_statement();
  if (here().is("StartSimulation") && ahead().is("(")) return classic_simulation(end);
  if (starts_classic_if(end)) {
    ++open_classic_ifs_;
    take(Grammar::ClassicIf);
    sequence(in_.find({at_, end}, "Then"), Level::kBrackets);
    return take(Grammar::ClassicThen);
  }
  if (open_classic_ifs_ > 0 && here().is("Else")) return take(Grammar::ClassicElse);
  if (open_classic_ifs_ > 0 && here().is("IfEnd")) {
    --open_classic_ifs_;
    take(Grammar::ClassicIfEnd);
    if (here().is(";") && ahead().is("else")) ++at_;
    return;
  }
  if (here().is("Timeout") && ahead().is("(") && in_[in_.skip(at_ + 1)].is("{")) {
    give_up(diag::kBadClause, "this Timeout belongs to no wait",
            "write it in place of the semicolon of Await, WaitFor, Acquire or Join");
  }
  if ((is_keyword("Parameter") || is_keyword("Routine") || is_keyword("Continuous")) &&
      ahead().is_word()) {
    give_up(diag::kMisplacedDeclaration,
            fmt::format("'{}' cannot stand in a function or a phase", here().text),
            here().is("Parameter") ? "move it to the top level"
                                   : "move it to the top level, or before the first phase");
  }
  cpp_statement(end);
}

void Classifier::cpp_statement(TokenId end) {
  if (here().is("{")) return group(Grammar::OpenBlock);
  if (here().is_any({";", "else", "do", "try"}) || here().kind == Token::Kind::kDirective) {
    return take();
  }
  if (here().is_any({"if", "for", "while", "switch", "catch"})) {
    take();
    if (here().is("constexpr")) take();
    if ((here().is_any({"!", "not"}) ? ahead() : here()).is("consteval")) return consteval_test();
    if (!here().is("("))
      give_up(diag::kSyntax, fmt::format("'(' must follow '{}'", previous().text));
    group();
    if (here().is("then") && ahead().is_word()) {
      give_up(diag::kRetiredName, "'if (...)' takes no 'then'", "remove it");
    }
    return;
  }
  if (here().is("case")) {
    take();
    sequence(in_.find({at_, in_.find_colon({at_, end})}, ";"), Level::kBrackets);
    if (!here().is(":")) give_up(diag::kSyntax, "a ':' must end the case label before this");
    return take(Grammar::CaseColon);
  }
  if ((here().is_name() || here().is("default")) && ahead().is(":")) {
    take(here().is("default") ? Grammar::Default : Grammar::Label);
    return take(Grammar::CaseColon);
  }
  if (here().is("[") && ahead(2).is_any({"likely", "unlikely", "__likely__", "__unlikely__"})) {
    at_ = in_.skip(at_);  // a hint that would hide the start of the statement
    return;
  }
  if (here().is_any({"break", "continue", "return", "goto"})) {
    take();
    if (!previous().is_any({"return", "goto"}) || at_phase()) return semicolon();
  }
  sequence(end, Level::kStatement);
}

// It gets parentheses, and so is an `if` like any other until it is printed.
void Classifier::consteval_test() {
  const TokenId open = out_.size();
  out_.add(token_behind(previous(), "(", Grammar::OpenParen));
  while (!previous().is("consteval")) take(Grammar::Identifier);
  out_.add(token_behind(previous(), ")", Grammar::CloseParen));
  out_.pair(open, out_.size() - 1);
}

bool Classifier::starts_simulation_statement(TokenId end) const {
  const Builtin* builtin = here().is_word() ? find_builtin(here().text) : nullptr;
  if (builtin == nullptr || builtin->statement == Statement::kNone) return false;
  if (!ahead().is("(")) {
    return ahead().is(";") || at_ + 1 == end || (ahead().is_word() && !ahead().on_line_of(here()));
  }
  const Token& behind = in_[in_.skip(at_ + 1)];
  return behind.kind != Token::Kind::kPunctuation || behind.is_any({";", "}", "++", "--"});
}

void Classifier::simulation_statement() {
  take(Grammar::StatementName);
  if (here().is("(")) group();
  // On the statement's own line, any other word is more likely a misspelt clause than a statement.
  while (here().is_name() && ahead().is("(") && !at_phase()) {
    const bool has_block = in_[in_.skip(at_ + 1)].is("{");
    if (!has_block && !here().is_any({"Priority", "Preempted", "Timeout"}) &&
        !here().on_line_of(previous())) {
      break;
    }
    take(has_block ? Grammar::Timeout : Grammar::ClauseName);
    group();
    if (!has_block) continue;
    group(Grammar::OpenBlock);
    if (here().is_any({"Priority", "Preempted"}) && here().on_line_of(previous())) {
      give_up(diag::kBadClause,
              fmt::format("{} stands behind Timeout, which must come last", here().text));
    }
    return;
  }
  semicolon();
}

void Classifier::phase_label() {
  take(here().is("Phase") ? Grammar::Phase : Grammar::ClassicPhase);
  if (here().is("(") && !ahead().is(")")) {
    group();
  } else if (here().is_name() || here().kind == Token::Kind::kNumber) {
    take();
  } else {
    give_up(diag::kSyntax, "a name or a number must follow 'Phase'");
  }
  if (here().is(":")) give_up(diag::kSyntax, "a phase's label takes no colon", "remove it");
}

void Classifier::classic_simulation(TokenId end) {
  const TokenId last = in_.find({at_, end}, "EndSimulation");
  if (last == end) {
    give_up(diag::kMissingEnd, "this StartSimulation has no EndSimulation",
            "write 'EndSimulation;' behind the last phase");
  }
  take(Grammar::StartSimulation);
  group();
  while (at_ < last) {
    if (here().is(";")) {
      ++at_;
      continue;
    }
    if (!here().is("PROCESS") || !ahead().is("(")) {
      give_up(diag::kSyntax, "this stands outside every phase", "put PROCESS and PHASE before it");
    }
    take(Grammar::ClassicProcess);
    group();
    const TokenId next = in_.find({at_, last}, "PROCESS");
    while (here().is(";")) ++at_;
    while (at_ < next && at_phase()) {
      phase_label();
      statements(next);
    }
  }
  take(Grammar::EndSimulation);
}

bool Classifier::starts_classic_if(TokenId end) const {
  if (!here().is_any({"If", "IF"}) || ahead().is_assignment()) return false;
  TokenId at = at_;
  while (at < end && !in_[at].is_any({"Then", ";"})) at = in_.skip(at);
  return in_[at].is("Then");
}

}  // namespace csimc
