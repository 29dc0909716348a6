#pragma once

// Most of C-SIM's words are keywords only where a declaration or a statement begins, and a brace
// may open statements, members or a list of values. The classifier walks the brackets, notes where
// declarations and statements begin and end, and gives each such token its type in the grammar.
// That keeps the parser at one token of lookahead. Knowing where things end, it also supplies a
// missing semicolon or EndProcess, so that the parser can go on to find more.

#include <set>
#include <string>
#include <string_view>

#include "syntax/passes.h"

namespace csimc {

class Classifier {
 public:
  // Thrown after an error that leaves the rest of the model unreadable.
  struct Hopeless {};

  Classifier(const Tokens& tokens, Diagnostics& diagnostics);
  Tokens classify() &&;

 private:
  enum class Level { kTop, kMembers, kStatement, kBrackets };
  // What the tokens of a declaration or an expression have shown so far.
  struct Head;

  // classify.cpp: declarations and expressions
  void declarations(TokenId end, Level level);
  void declaration(TokenId end, Level level);
  bool simulation_declaration(TokenId end, Level level);
  void process(TokenId end);
  TokenId process_end(TokenId end) const;
  void sequence(TokenId end, Level level);
  bool defines_function(TokenId first) const;
  bool lacks_semicolon(const Head& head, Level level) const;
  bool opens_captures(const Head& head, bool is_first) const;
  void note(Head& head, bool is_first);
  std::size_t brace_type(const Head& head, Level level) const;
  void group(std::size_t type);
  void group() { group(here().type); }

  // classify_statements.cpp
  void statements(TokenId end);
  void statement(TokenId end);
  void cpp_statement(TokenId end);
  bool starts_simulation_statement(TokenId end) const;
  void simulation_statement();
  void consteval_test();
  void phase_label();
  void classic_simulation(TokenId end);
  bool starts_classic_if(TokenId end) const;

  const Token& here() const { return in_[at_]; }
  const Token& ahead(TokenId count = 1) const { return in_[at_ + count]; }
  const Token& previous() const { return in_[at_ - 1]; }
  bool is_keyword(std::string_view word) const {
    return here().is(word) && (ahead().is_type_keyword() || !own_types_.contains(word));
  }
  bool at_phase() const;
  void take(std::size_t type);
  void take() { take(here().type); }
  void semicolon();
  [[noreturn]] void give_up(const diag::Name& name, std::string message, std::string fix = {});

  const Tokens& in_;
  Diagnostics& diagnostics_;
  std::set<std::string_view> own_types_;
  Tokens out_;
  TokenId at_ = 0;
  int open_classic_ifs_ = 0;  // in the innermost block
};

}  // namespace csimc
