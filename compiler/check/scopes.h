#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "check/names.h"

namespace csimc {

struct Scope {
  Symbol::Home home;
  const Process* process = nullptr;  // whose fields these are
  std::unordered_map<std::string_view, Symbol*> symbols{};
  std::vector<const Scope*> imports{};  // base classes, and namespaces that it is using

  const Symbol* find(std::string_view name) const;
  std::vector<std::string_view> names() const;
};

// Enters declarations into scopes. Outside functions a name is known all over its scope, wherever
// it is declared. Classes and namespaces are told apart by their last name only.
class Scopes {
 public:
  Scopes(const Model& model, const Source& source, Names& names, Diagnostics& diagnostics);

  Scope& global() { return global_; }
  Scope& job() { return job_; }
  Scope& queue() { return queue_; }
  Scope& fields(const Process& process) { return fields_.at(&process); }
  // Null if the model has no class or namespace of that name.
  Scope* named(std::string_view name);
  // The members of a class body that is being entered.
  Scope& members(const Node& body);
  // Whether any class, process, job or queue of the model has a member of that name.
  bool is_member(std::string_view name) const { return member_names_.contains(name); }

  // The types, enumerators and aliases that a declaration brings.
  void declare_types(const Node& node, Scope& scope);
  void declare(const Node& node, const Declaration& declaration, const Declarator& declarator,
               Scope& scope);
  void declare_parameters(const Node& owner, Span parameters, Scope& scope);
  void declare_template_parameters(const Node& owner, Scope& scope);
  Symbol& add(Symbol::Kind kind, TokenId name, const Node& node, Scope& scope);

 private:
  void declare_member(const Node& node, Scope& scope);
  void declare_process(const Node& item, const Process& process);
  void declare_using(const Node& node, TokenId at, Scope& scope);
  void declare_header_names(std::string_view text);
  Symbol& enter(std::string_view name, Symbol symbol, Scope& scope);

  const Tokens& tokens_;
  Names& names_;
  Diagnostics& diagnostics_;
  Scope global_{Symbol::Home::kGlobal};
  Scope job_{Symbol::Home::kMember};
  Scope queue_{Symbol::Home::kMember};
  std::map<const Process*, Scope> fields_;
  std::map<std::string_view, Scope> named_;
  std::map<const Node*, Scope> unnamed_;
  std::unordered_set<std::string_view> member_names_;
  std::size_t item_ = 0;
};

}  // namespace csimc
