#include "syntax/parse.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "source/limits.h"
#include "syntax/passes.h"

namespace csimc {
namespace {

// ANTLR has no depth limit of its own, and statements can nest without brackets.
class BoundedParser : public Grammar {
 public:
  struct TooDeep {};

  using Grammar::Grammar;

  void enterRule(antlr4::ParserRuleContext* context, std::size_t state, std::size_t rule) override {
    if (rule == RuleStatement) {
      while (!open_.empty() && open_.back()->stop != nullptr) open_.pop_back();
      open_.push_back(context);
      if (open_.size() > kMaxNesting) throw TooDeep{};
    }
    Grammar::enterRule(context, state, rule);
  }

 private:
  std::vector<const antlr4::ParserRuleContext*> open_;  // statements; a finished one has its `stop`
};

std::vector<std::unique_ptr<antlr4::Token>> parser_tokens(const Tokens& tokens) {
  std::vector<std::unique_ptr<antlr4::Token>> list;
  list.reserve(tokens.size() + 1);
  for (TokenId at = 0; at < tokens.size(); ++at) {
    list.push_back(std::make_unique<antlr4::CommonToken>(tokens[at].type));
  }
  list.push_back(std::make_unique<antlr4::CommonToken>(antlr4::Token::EOF));
  return list;
}

void report_syntax_error(const Tokens& tokens, TokenId at, Diagnostics& diagnostics) {
  const Token& token = tokens[std::min(at, tokens.size() - 1)];
  if (token.is_any({"else", "Else"})) {
    diagnostics.report(diag::kSyntax, token.where, "this 'else' follows no 'if'",
                       "put the statements between them in braces");
  } else if (at >= tokens.size()) {
    diagnostics.report(diag::kSyntax, token.where, "the model ends in the middle of something");
  } else {
    diagnostics.report(
        diag::kSyntax, token.where,
        fmt::format("'{}' cannot follow '{}' here", token.text, tokens[at - 1].text));
  }
}

}  // namespace

std::optional<Model> parse(const Source& source, Diagnostics& diagnostics) {
  std::optional<Tokens> tokens = lex(source, diagnostics);
  if (!tokens) return std::nullopt;
  tokens = respell_classic(mend_keywords(*tokens, source, diagnostics), diagnostics);
  if (!match_brackets(*tokens, diagnostics)) return std::nullopt;
  tokens = classify(*tokens, diagnostics);
  if (!tokens) return std::nullopt;

  antlr4::ListTokenSource list(parser_tokens(*tokens));
  antlr4::CommonTokenStream stream(&list);
  BoundedParser parser(&stream);
  parser.removeErrorListeners();
  parser.setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
  // The grammar's only conflicts, such as the dangling else, go to the first alternative anyway.
  parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
      antlr4::atn::PredictionMode::SLL);
  const auto stopped_at = [&] { return static_cast<TokenId>(stream.index()); };
  try {
    Grammar::ModelContext* parsed = parser.model();
    Model model = build_tree(std::move(*tokens), *parsed, diagnostics);
    model.file = source.main_file;
    model.wants_page = source.defines_graphics;
    return model;
  } catch (const antlr4::ParseCancellationException&) {
    report_syntax_error(*tokens, stopped_at(), diagnostics);
  } catch (const BoundedParser::TooDeep&) {
    diagnostics.report(diag::kNestingTooDeep, (*tokens)[stopped_at()].where,
                       fmt::format("statements are nested more than {} deep", kMaxNesting));
  }
  return std::nullopt;
}

}  // namespace csimc
