#pragma once

// Finds what each word of a model means, by C++'s rules of scope: the model's own declarations
// first, then the built-in names. A word that is neither is left to the C++ compiler, so an error
// is reported only where it is certain.

#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "check/names.h"
#include "check/scopes.h"

namespace csimc {

class Resolver {
 public:
  Resolver(const Model& model, const Source& source, Names& names, Diagnostics& diagnostics);
  void resolve();

 private:
  // Where the walk is.
  struct Context {
    const Process* process = nullptr;
    std::optional<std::size_t> phase;
    std::string_view owner;  // the name that its draws' streams get
    bool in_body = false;
  };

  // Holds a scope open, and restores the context with it.
  class Nested {
   public:
    explicit Nested(Resolver& resolver);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested();

    void open(Scope* scope);
    Scope& open_locals();

   private:
    Resolver& resolver_;
    std::size_t depth_;
    Context context_;
    Scope locals_{Symbol::Home::kLocal};
  };

  // resolve.cpp: the walk over the tree
  void visit(const Node& node);
  void visit_children(const Node& node);
  void visit_process(const Process& process, bool members, bool phases);
  void visit_function(const Node& function);
  void visit_lambda(const Node& lambda);
  void visit_local(const Node& node);
  void visit_declarator(const Node& node, const Declarator& declarator);
  void visit_statement(const Node& statement);
  void visit_expression(const Node& node, Span span);

  // resolve_words.cpp: a word that stands alone
  void word(TokenId at, Span expression);
  const Symbol* lookup(TokenId at);
  bool is_forgotten_this(TokenId at, const Symbol& field);
  void builtin(TokenId at, const Builtin& builtin);
  void use(TokenId at, const Builtin& builtin);
  void runge_kutta(TokenId at);
  void unknown(TokenId at);

  // resolve_members.cpp
  void field_of_this(TokenId at);
  void member(TokenId at);
  void member_of(TokenId at, const Scope& scope, std::string_view owner);
  const Process* process_at(TokenId last) const;
  std::string_view type_at(TokenId last) const;
  std::string_view type_of_call(TokenId callee) const;

  // resolve_labels.cpp
  void call_with_process(TokenId at, const Builtin& builtin);
  void labels(Span span, const Process* process, bool is_assigned = false, int depth = 0);
  void label(Span span, const Process* process, bool is_assigned);
  std::optional<std::size_t> find_phase(const Process& process, std::string_view label);

  void report(const diag::Name& name, TokenId at, std::string message, std::string fix = {}) {
    diagnostics_.report(name, tokens_[at].where, std::move(message), std::move(fix));
  }

  const Model& model_;
  const Tokens& tokens_;
  const Source& source_;
  Names& names_;
  Diagnostics& diagnostics_;
  Scopes scopes_;
  std::vector<Scope*> open_;
  Context context_;
  std::vector<TokenId> open_stages_;  // each RungeKutta1 that has not had its RungeKutta
  std::unordered_map<const Process*, std::map<std::string, std::size_t, std::less<>>> phases_;
  std::unordered_set<std::string_view> foreign_;  // unknown words that have been looked at
};

}  // namespace csimc
