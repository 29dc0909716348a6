#pragma once

// Finds every place that may write a variable, provided that all of them name it. Types are not
// known here, so whatever is not surely a read or a plain write counts as a leak of its address.

#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "check/check.h"

namespace csimc {

// A variable of numbers, enumerators or C-SIM's references, perhaps in arrays and vectors.
struct PlainShape {
  int depth = 0;  // the subscripts that reach one element
};

class VariableUses {
 public:
  VariableUses(const Checked& checked, bool is_whole_program);

  // Nothing if the type is any other.
  std::optional<PlainShape> shape_of(const Symbol& variable) const;
  // The tokens that name it in a write, or nothing if it may be written without being named.
  // For a local, only the writes in lambdas matter, and those count as leaks.
  const std::optional<std::vector<TokenId>>& writes(const Symbol& variable);
  // Whether a pointer or a reference may lead to a continuous variable.
  bool may_alias_flow() const { return may_alias_flow_; }
  // The fields of that name of processes, jobs and queues, if `->name` can mean nothing else.
  const std::vector<const Symbol*>& fields_named(std::string_view name) const;
  // The definitions that a call by that name may run, or none if there may be others, or arguments
  // that they do not show.
  std::vector<const Node*> functions_named(std::string_view name) const;

 private:
  enum class Use { kRead, kWrite, kLeak };

  bool finds_hidden_references() const;
  bool finds_flow_alias() const;
  int subscripts_of(const Symbol& variable) const;
  bool is_in_own_headers(std::string_view name) const;
  bool is_plain_type_part(TokenId at) const;
  bool is_field(const Symbol& symbol) const;
  bool can_hook(TokenId at, const Symbol& variable) const;
  void note_function(const Body& body);
  std::optional<std::vector<TokenId>> find_writes(const Symbol& variable) const;
  bool may_mean(TokenId at, const Symbol& variable) const;
  Use use_at(TokenId at, const PlainShape& shape) const;
  Use use_of_whole(Span path) const;
  Use use_of_element(Span path) const;
  Use use_as_argument(Span path) const;
  Use use_of_written(TokenId begin) const;
  bool may_return_reference(TokenId at) const;
  bool initialises_reference(TokenId equals) const;
  TokenId path_start(TokenId at) const;
  bool ends_operand(TokenId at) const;

  const Checked& checked_;
  const Tokens& tokens_;
  const Names& names_;
  std::unordered_map<std::string_view, std::vector<TokenId>> occurrences_;
  std::unordered_map<std::string_view, std::vector<const Symbol*>> fields_;
  // By their names' tokens. Null for one in a class or a namespace, or a routine.
  std::unordered_map<TokenId, const Node*> functions_;
  std::unordered_set<std::string_view> takes_reference_;  // functions, routines and processes
  std::unordered_set<const Node*> data_fields_;           // of JobData and QueueData
  std::vector<bool> in_lambda_;                           // by token
  std::vector<bool> returns_reference_;
  bool hides_references_ = false;
  bool may_alias_flow_ = false;
  bool is_whole_program_;
  std::unordered_map<const Symbol*, std::optional<std::vector<TokenId>>> known_writes_;
};

// A function of the C++ library that reads its arguments and nothing else.
bool is_pure_function(const Token& name);

}  // namespace csimc
