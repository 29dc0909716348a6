#include <fmt/core.h>

#include <algorithm>

#include "syntax/classifier.h"

namespace csimc {

struct Classifier::Head {
  bool has_assignment = false;
  bool has_parens = false;
  bool has_colon = false;
  bool has_new = false;
  bool has_trailer = false;         // a return type or a constraint behind the parameters
  TokenId wrapped_name = kNoToken;  // as in int (*name)(int)
  bool opens_class = false;
  bool opens_lambda = false;
};

Classifier::Classifier(const Tokens& tokens, Diagnostics& diagnostics)
    : in_(tokens), diagnostics_(diagnostics), own_types_(find_own_types(tokens)) {}

Tokens Classifier::classify() && {
  declarations(in_.size(), Level::kTop);
  return std::move(out_);
}

void Classifier::take(std::size_t type) {
  Token token = in_[at_++];
  token.type = static_cast<std::uint16_t>(type);
  out_.add(token);
}

void Classifier::semicolon() {
  if (here().is(";")) return take();
  const Token missing = token_behind(previous(), ";", Grammar::Semicolon);
  diagnostics_.report(diag::kMissingSemicolon, missing.where, "a semicolon is missing here",
                      fmt::format("write ';' behind '{}'", previous().text));
  out_.add(missing);
}

void Classifier::give_up(const diag::Name& name, std::string message, std::string fix) {
  diagnostics_.report(name, (at_ < in_.size() ? here() : previous()).where, std::move(message),
                      std::move(fix));
  throw Hopeless{};
}

bool Classifier::at_phase() const {
  if (here().is("PHASE")) return ahead().is("(");
  return here().is("Phase") && !previous().accesses_member() && !previous().is("THIS");
}

void Classifier::declarations(TokenId end, Level level) {
  while (at_ < end) {
    if (here().is("Process") && ahead().is_name()) {
      if (level != Level::kTop) {
        give_up(diag::kMisplacedDeclaration, "a process must stand at the top level of the model");
      }
      process(end);
    } else if ((at_phase() && here().is("Phase")) || here().is("EndProcess")) {
      give_up(diag::kReservedWord, fmt::format("'{}' stands outside a process", here().text),
              "begin the process with 'Process Name'");
    } else {
      declaration(end, level);
    }
  }
}

void Classifier::declaration(TokenId end, Level level) {
  if (here().is(";") || here().kind == Token::Kind::kDirective) return take();
  if (here().is_any({"static", "inline"}) && ahead().is("Routine") &&
      !own_types_.contains("Routine"))
    ++at_;
  if (simulation_declaration(end, level)) return;
  if (here().is_any({"public", "protected", "private"}) && ahead().is(":")) {
    take(Grammar::Access);
    return take();
  }
  const bool is_namespace =
      here().is("namespace") || (here().is("inline") && ahead().is("namespace"));
  if (is_namespace || (here().is("extern") && ahead().kind == Token::Kind::kLiteral)) {
    const TokenId body = is_namespace ? in_.find({at_, in_.find({at_, end}, "{")}, "=") : at_ + 2;
    if (in_[body].is("{")) {
      take(Grammar::Namespace);
      sequence(body, Level::kBrackets);
      return group(Grammar::OpenMembers);
    }
  }
  if (here().is("{")) {
    if (level != Level::kTop || !previous().is(";"))
      give_up(diag::kSyntax, "'{' cannot stand here");
    give_up(diag::kOldC, "this function body has no head, as in a K&R definition",
            "write the parameters' types inside the parentheses: int f(int a, double b) {");
  }
  if (level == Level::kTop && here().is_name() && ahead().is("(") &&
      in_[in_.skip(at_ + 1)].is("{")) {
    if (!here().is("main")) {
      diagnostics_.report(diag::kOldC, here().where,
                          fmt::format("the function '{}' has no return type", here().text),
                          "write 'void' or 'int' before its name");
    }
    out_.add({"int", here().where, Token::Kind::kWord, true, Grammar::Identifier});
  }
  sequence(end, level);
}

bool Classifier::simulation_declaration(TokenId end, Level level) {
  const bool has_argument = ahead().is("(");
  const Token& behind_argument = in_[in_.skip(at_ + 1)];
  if (here().is("JobType") && ahead().is("{")) {
    give_up(diag::kRetiredName, "'JobType { JobHeader; ... }' is not how jobs get their fields",
            "write 'JobData { ... };' without JobHeader");
  }
  if (((is_keyword("JobData") || is_keyword("QueueData")) && ahead().is("{")) ||
      (here().is("ProcessData") && has_argument && behind_argument.is("{"))) {
    take(has_argument ? Grammar::ProcessData
                      : (here().is("JobData") ? Grammar::JobData : Grammar::QueueData));
    if (has_argument) group();
    group(Grammar::OpenMembers);
    semicolon();
    return true;
  }
  if (is_keyword("Rate") && has_argument && behind_argument.is("=")) {
    take(Grammar::Rate);
    group();
  } else if (is_keyword("Parameter") && ahead().is_word()) {
    take(Grammar::Parameter);
  } else if (is_keyword("Continuous") && ahead().is_word()) {
    take(Grammar::Continuous);
  } else if (is_keyword("Routine") && ahead().is_word()) {
    const TokenId behind_head = in_.skip(in_.find({at_, end}, "("));
    if (in_[behind_head].is(";")) {
      at_ = behind_head;  // a prototype, which a routine does not need
      return true;
    }
    take(Grammar::Routine);
    level = Level::kMembers;
  } else {
    return false;
  }
  sequence(end, level);
  return true;
}

// Where EndProcess is, or else where it belongs: before the first line behind the last phase that
// is indented no further than the process.
TokenId Classifier::process_end(TokenId end) const {
  TokenId guess = kNoToken;
  TokenId at = at_ + 1;
  for (; at < end && !(in_[at].is("Process") && in_[at + 1].is_name()); at = in_.skip(at)) {
    const Token& token = in_[at];
    if (token.is("EndProcess")) return at;
    if (token.is("Phase")) {
      guess = kNoToken;
    } else if (guess == kNoToken && !token.on_line_of(in_[at - 1]) &&
               token.where.column <= here().where.column) {
      guess = at;
    }
  }
  return std::min(guess, at);
}

void Classifier::process(TokenId end) {
  end = process_end(end);
  if (ahead(2).is(";") && at_ + 3 == end && !in_[end].is("EndProcess")) {
    at_ = end;  // a forward declaration, which a process does not need
    return;
  }
  const Token& name = ahead();
  take();
  take(Grammar::Identifier);
  if (here().is("(")) group();
  if (here().is("{")) {
    give_up(diag::kSyntax, "a process has no braces", "end it with 'EndProcess' instead");
  }
  while (at_ < end && !at_phase()) declaration(end, Level::kMembers);
  while (at_ < end) {
    phase_label();
    statements(end);
  }
  if (here().is("EndProcess")) return take();
  diagnostics_.report(diag::kMissingEnd, name.where,
                      fmt::format("the process {} has no EndProcess", name.text),
                      fmt::format("write 'EndProcess' behind line {}", previous().where.line));
  out_.add(token_behind(previous(), "EndProcess", Grammar::EndProcess));
}

// One declaration, one simple statement, or all that stands between two brackets.
void Classifier::sequence(TokenId end, Level level) {
  Head head;
  const TokenId first = at_;
  while (at_ < end) {
    if (level != Level::kBrackets &&
        (here().is(";") || (at_ != first && lacks_semicolon(head, level)))) {
      break;
    }
    if (!here().is("{")) {
      note(head, at_ == first);
      continue;
    }
    if (level == Level::kStatement && defines_function(first)) {
      at_ = first;
      give_up(diag::kMisplacedDeclaration,
              "a function cannot be defined in a phase or in another function",
              "move it to the top level, or before the first phase");
    }
    const std::size_t type = brace_type(head, level);
    group(type);
    head.opens_class = false;
    head.opens_lambda &= type == Grammar::OpenList;
    if (type != Grammar::OpenFunction) continue;
    while (here().is("catch")) {
      take();
      if (here().is("(")) group();
      if (here().is("{")) group(Grammar::OpenBlock);
    }
    return;
  }
  if (level != Level::kBrackets) semicolon();
}

// At the brace of `void name(...) {`, which begins at `first`.
bool Classifier::defines_function(TokenId first) const {
  if (!previous().is(")")) return false;
  const TokenId name = previous().partner - 1;
  return name == first + 1 && in_[name].is_name() &&
         (in_[first].is_name() || in_[first].is_type_keyword());
}

bool Classifier::lacks_semicolon(const Head& head, Level level) const {
  const Token& last = previous();
  const bool starts_line = !here().on_line_of(last);
  if (at_phase() || here().is_any({"Process", "EndProcess"})) {
    return starts_line || ahead().is_word() || here().is("EndProcess");
  }
  if (level == Level::kStatement && here().is_word()) {
    if (here().is_any({"if", "else", "for", "while", "do", "switch", "case", "default", "break",
                       "continue", "return", "goto", "try", "EndSimulation"})) {
      return true;
    }
    if (open_classic_ifs_ > 0 && here().is_any({"Else", "IfEnd"})) return true;
  }
  const bool starts_anew = here().is_name() || here().is("THIS") || here().is_type_keyword();
  if (!starts_line || !starts_anew || head.opens_lambda || head.opens_class) return false;
  if (last.kind == Token::Kind::kNumber) return true;
  if (last.is_name()) return head.has_assignment || here().is("THIS");
  const bool ends_call = last.is(")") && in_[last.partner - 1].is_name();
  return ends_call && (level == Level::kStatement || head.has_assignment);
}

// Whether the `[` at hand begins a lambda, and not a subscript, an attribute or bindings.
bool Classifier::opens_captures(const Head& head, bool is_first) const {
  const Token& last = previous();
  if (ahead().is("[") || in_[at_ - 2].is("auto")) return false;
  if (is_first || last.is_any({"return", "throw", "co_return"})) return true;
  if (last.kind != Token::Kind::kPunctuation) return false;
  const bool has_body = in_[in_.skip(at_)].is_any({"{", "("});
  if (last.is_any({">", ">>", "*", "&"})) return has_body && !head.has_new;
  return !last.is_any({")", "]", "}"}) || ahead().is_any({"&", "="}) ||
         (ahead().is("]") && has_body);
}

// Takes one token, or one pair of round or square brackets.
void Classifier::note(Head& head, bool is_first) {
  const Token& token = here();
  const Token& last = previous();
  if (token.is("(")) {
    if (!last.is_any({"alignas", "__attribute__"})) {
      head.has_parens = true;
      head.opens_class &= head.has_colon;
    }
    if (ahead().is_any({"*", "&"}) && ahead(2).is_name() && in_[in_.skip(at_)].is_any({"(", "["})) {
      head.wrapped_name = at_ + 2;
    }
    return group();
  }
  if (token.is("[")) {
    head.opens_lambda |= opens_captures(head, is_first);
    return group();
  }
  if (token.is("template") && ahead().is("<")) {
    for (const TokenId end = in_.skip_angles(at_ + 1); at_ < end;) {
      here().opens() ? group() : take();
    }
    if (is_keyword("Routine")) give_up(diag::kSyntax, "a routine cannot be a template");
    return;
  }
  if (at_phase() ? token.is("Phase") : token.is_any({"Process", "EndProcess"})) {
    give_up(diag::kReservedWord, fmt::format("'{}' is a reserved word", token.text),
            "choose another name, or close the brackets before it");
  }
  if (token.is("=") && !last.is("operator")) head = {.has_assignment = true};
  if (token.is(":")) head.has_colon = true;
  if (token.is("new")) head.has_new = true;
  if (token.is_any({"->", "requires"})) head.has_trailer = head.has_parens;
  if (token.is_any({"struct", "class", "union"}) && !last.is("enum")) {
    head.opens_class = !head.opens_lambda && (!head.has_assignment || last.is("="));
  }
  take(token.is_word() && !token.is("THIS") ? std::size_t{Grammar::Identifier} : token.type);
}

std::size_t Classifier::brace_type(const Head& head, Level level) const {
  const Token& last = previous();
  const TokenId before_parens = last.is(")") ? last.partner - 1 : kNoToken;
  const bool is_requirement =
      last.is("requires") || (in_[before_parens].is("requires") &&
                              in_[before_parens - 1].is_any({"requires", "&&", "||"}));
  if (is_requirement) return Grammar::OpenList;
  if (head.opens_lambda) return Grammar::OpenLambda;
  if (head.opens_class) {
    const bool is_variable = last.is("]") || (last.is_name() && in_[at_ - 2].is_name());
    if (head.has_colon || last.is("final") || !is_variable) return Grammar::OpenMembers;
  }
  if (level == Level::kStatement || level == Level::kBrackets || head.has_assignment ||
      !head.has_parens) {
    return Grammar::OpenList;
  }
  if (head.wrapped_name != kNoToken) {
    return in_[head.wrapped_name + 1].is("(") ? Grammar::OpenFunction : Grammar::OpenList;
  }
  const bool ends_head = (head.has_trailer && !head.has_colon) ||
                         last.is_any({")", "}", "const", "volatile", "noexcept", "override",
                                      "final", "&", "&&", "try", "..."});
  return ends_head ? Grammar::OpenFunction : Grammar::OpenList;
}

void Classifier::group(std::size_t type) {
  const TokenId close = here().partner;
  const TokenId open = out_.size();
  take(type);
  if (type == Grammar::OpenMembers) {
    declarations(close, Level::kMembers);
  } else if (type == Grammar::OpenBlock || type == Grammar::OpenLambda ||
             type == Grammar::OpenFunction) {
    statements(close);
    if (at_ < close) {
      give_up(diag::kReservedWord, "a phase cannot begin inside braces",
              fmt::format("close the '{{' of line {} before it", out_[open].where.line));
    }
  } else {
    sequence(close, Level::kBrackets);
  }
  take();
  out_.pair(open, out_.size() - 1);
}

std::optional<Tokens> classify(const Tokens& tokens, Diagnostics& diagnostics) {
  try {
    return Classifier(tokens, diagnostics).classify();
  } catch (const Classifier::Hopeless&) {
    return std::nullopt;
  }
}

}  // namespace csimc
