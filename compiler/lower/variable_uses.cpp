#include "lower/variable_uses.h"

#include <algorithm>

#include "source/directives.h"

namespace csimc {
namespace {

using Home = Symbol::Home;
using Kind = Symbol::Kind;

// Whether `span` has an `&` that is not that of a const reference.
bool has_writable_reference(const Tokens& tokens, Span span) {
  bool is_const = false;
  for (TokenId at = span.begin; at < span.end; ++at) {
    const bool is_stream = tokens[at - 1].is_any({"ostream", "istream"});
    if (tokens[at].is_any({"&", "&&"}) && !is_const && !is_stream) return true;
    is_const = tokens[at].is("const") || (is_const && !tokens[at].is_any({",", "*", "<"}));
  }
  return false;
}

// An operator that only reads its operands, whichever side they are on.
bool is_reading_operator(const Token& token) {
  return token.is_any({"+",  "-",  "*", "/", "%",  "<", ">", "<=",  ">=", "==", "!=",
                       "&&", "||", "|", "^", "<<", "!", "~", "and", "or", "not"});
}

}  // namespace

bool is_pure_function(const Token& name) {
  return name.is_any({"abs", "fabs", "labs", "min", "max", "fmin", "fmax", "sqrt", "exp", "log",
                      "pow", "floor", "ceil", "round", "fmod", "hypot", "sin", "cos", "isnan"});
}

VariableUses::VariableUses(const Checked& checked, bool is_whole_program)
    : checked_(checked),
      tokens_(checked.model.tokens),
      names_(checked.names),
      in_lambda_(tokens_.size()),
      returns_reference_(tokens_.size()),
      is_whole_program_(is_whole_program) {
  for (TokenId at = 0; at < tokens_.size(); ++at) {
    if (tokens_[at].is_word()) occurrences_[tokens_[at].text].push_back(at);
  }
  std::unordered_set<std::string_view> defined;
  for (const Body& body : names_.bodies) {
    if (body.definition == nullptr) continue;
    note_function(body);
    defined.insert(tokens_[body.definition->name].text);
    functions_[body.definition->name] = nullptr;
  }
  const auto note_plain_functions = [this](const std::vector<Node>& nodes) {
    for (const Node& node : nodes) {
      if (node.kind == Node::Kind::kFunction) functions_[node.name] = &node;
    }
  };
  note_plain_functions(checked.model.items);
  for (const Process& process : checked.model.processes) {
    note_plain_functions(process.members);
    if (has_writable_reference(tokens_, process.parameters.span)) takes_reference_.insert("Start");
  }

  hides_references_ = finds_hidden_references();

  for (const Node& item : checked.model.items) {
    if (item.kind != Node::Kind::kJobData && item.kind != Node::Kind::kQueueData) continue;
    for (const Node& member : item.children) {
      if (member.declaration && member.children.empty()) data_fields_.insert(&member);
    }
  }
  std::unordered_set<std::string_view> of_classes;
  for (const Symbol& symbol : names_.symbols) {
    const std::string_view name = tokens_[symbol.token].text;
    if (is_field(symbol) && symbol.kind == Kind::kVariable) {
      fields_[name].push_back(&symbol);
    } else if (symbol.home == Home::kMember || symbol.home == Home::kField) {
      of_classes.insert(name);
    }
    if (symbol.kind == Kind::kFunction && !defined.contains(name)) takes_reference_.insert(name);
  }
  std::erase_if(fields_, [&](const auto& entry) {
    return of_classes.contains(entry.first) || entry.first == "first" || entry.first == "second" ||
           find_member(entry.first) != nullptr || is_in_own_headers(entry.first);
  });
  may_alias_flow_ = finds_flow_alias();
}

// An alias of a reference, an operator or a converting constructor binds one out of sight.
bool VariableUses::finds_hidden_references() const {
  if (checked_.own_headers.contains('&')) return true;
  for (TokenId at = 0; at < tokens_.size(); ++at) {
    if (!tokens_[at].is_any({"using", "typedef"})) continue;
    const Span rest{at + 1, static_cast<TokenId>(tokens_.size())};
    if (has_writable_reference(tokens_, {rest.begin, tokens_.find(rest, ";")})) return true;
  }
  const auto converts = [this](const Symbol& symbol) {
    return symbol.kind == Kind::kType && symbol.token != kNoToken &&
           takes_reference_.contains(tokens_[symbol.token].text);
  };
  return occurrences_.contains("reference_wrapper") || takes_reference_.contains("operator") ||
         std::ranges::any_of(names_.symbols, converts);
}

bool VariableUses::finds_flow_alias() const {
  std::unordered_set<TokenId> rate_targets;
  for (const Flows::Rate& rate : checked_.flows.rates) {
    rate_targets.insert(variable_of_rate(tokens_, *rate.node));
  }
  return std::ranges::any_of(names_.symbols, [&](const Symbol& symbol) {
    if (symbol.kind != Kind::kVariable || symbol.node->kind != Node::Kind::kContinuous)
      return false;
    const std::string_view name = tokens_[symbol.token].text;
    const auto leaks = [&](TokenId at) {
      return !rate_targets.contains(at) && may_mean(at, symbol) &&
             use_at(at, {subscripts_of(symbol)}) == Use::kLeak;
    };
    return !is_whole_program_ || is_in_own_headers(name) ||
           std::ranges::any_of(occurrences_.at(name), leaks);
  });
}

int VariableUses::subscripts_of(const Symbol& variable) const {
  int count = 0;
  for (TokenId at = variable.token + 1; tokens_[at].is("["); at = tokens_.skip(at)) ++count;
  return count;
}

bool VariableUses::is_in_own_headers(std::string_view name) const {
  return has_word(checked_.own_headers, name);
}

bool VariableUses::is_field(const Symbol& symbol) const {
  return symbol.home == Home::kField || data_fields_.contains(symbol.node);
}

void VariableUses::note_function(const Body& body) {
  const Node& function = *body.definition;
  const Span head = function[0].span;
  const bool is_lambda = body.kind == Body::Kind::kLambda;
  if (!is_lambda && has_writable_reference(tokens_, {function.name, head.end})) {
    takes_reference_.insert(tokens_[function.name].text);
  }
  const bool has_result_type_behind = tokens_.find(head, "->") != head.end;
  const bool returns_reference =
      has_result_type_behind ||
      (!is_lambda && (has_writable_reference(tokens_, {head.begin, function.name}) ||
                      tokens_.find({head.begin, function.name}, "decltype") != function.name));
  for (TokenId at = function.span.begin; at < function.span.end; ++at) {
    if (is_lambda) in_lambda_[at] = true;
    if (returns_reference) returns_reference_[at] = true;
  }
}

const std::vector<const Symbol*>& VariableUses::fields_named(std::string_view name) const {
  static const std::vector<const Symbol*> kNone;
  const auto found = fields_.find(name);
  return found == fields_.end() ? kNone : found->second;
}

std::vector<const Node*> VariableUses::functions_named(std::string_view name) const {
  if (!is_whole_program_ || is_in_own_headers(name)) return {};
  std::vector<const Node*> found;
  for (const TokenId at : occurrences_.at(name)) {
    const auto definition = functions_.find(at);
    if (definition != functions_.end()) {
      if (definition->second == nullptr) return {};
      found.push_back(definition->second);
    } else if (tokens_[at + 1].is("(") && tokens_.mentions(tokens_.inside(at + 1), "=")) {
      return {};  // perhaps a prototype with a default
    }
  }
  return found;
}

bool VariableUses::is_plain_type_part(TokenId at) const {
  const Token& token = tokens_[at];
  if (const Symbol* const symbol = names_[at].symbol) {
    return symbol->kind != Kind::kType || tokens_[symbol->node->span.begin].is("enum");
  }
  if (!token.is_word()) return !token.is_any({"*", "&", "("});
  return names_[at].is(Builtin::Kind::kType) || (token.is_type_keyword() && !token.is("auto")) ||
         token.is_any({"const", "constexpr", "static", "std", "size_t", "int64_t", "uint64_t",
                       "int32_t", "uint32_t", "uint8_t"});
}

std::optional<PlainShape> VariableUses::shape_of(const Symbol& variable) const {
  if (variable.declaration == nullptr || variable.declarator->is_pointer ||
      variable.declarator->is_reference || variable.node->kind == Node::Kind::kContinuous) {
    return std::nullopt;
  }
  PlainShape shape{subscripts_of(variable)};
  const bool is_parameter = variable.node->kind != Node::Kind::kSimple;
  if (is_parameter && shape.depth > 0) return std::nullopt;  // it is a pointer

  const Span type = variable.declaration->specifiers;
  for (TokenId at = type.begin; at < type.end; ++at) {
    const Token& token = tokens_[at];
    const Symbol* const symbol = names_[at].symbol;
    if (symbol == nullptr && token.is_any({"vector", "array", "deque"})) {
      // A copy of an element of a vector<bool> still refers to it.
      if (token.is("vector") && tokens_[at + 2].is("bool")) return std::nullopt;
      ++shape.depth;
    } else if (!is_plain_type_part(at)) {
      return std::nullopt;
    }
  }
  return shape;
}

const std::optional<std::vector<TokenId>>& VariableUses::writes(const Symbol& variable) {
  const auto known = known_writes_.find(&variable);
  if (known != known_writes_.end()) return known->second;
  return known_writes_[&variable] = find_writes(variable);
}

std::optional<std::vector<TokenId>> VariableUses::find_writes(const Symbol& variable) const {
  const std::string_view name = tokens_[variable.token].text;
  const std::optional<PlainShape> shape = shape_of(variable);
  if (!shape || (variable.home == Home::kGlobal && !is_whole_program_) ||
      (variable.home != Home::kGlobal && variable.declaration->is_static) ||
      (variable.home == Home::kMember && !is_field(variable)) ||
      (variable.home != Home::kLocal && is_in_own_headers(name))) {
    return std::nullopt;
  }
  std::vector<TokenId> found;
  for (const TokenId at : occurrences_.at(name)) {
    if (!may_mean(at, variable)) continue;
    const Use use = use_at(at, *shape);
    if (use == Use::kRead) continue;
    if (use == Use::kLeak || !can_hook(at, variable)) return std::nullopt;
    if (variable.home != Home::kLocal) found.push_back(at);
  }
  return found;
}

// Whether the write at `at` can tell the conditions. A local's process is not waiting meanwhile,
// unless the write is in a lambda.
bool VariableUses::can_hook(TokenId at, const Symbol& variable) const {
  const bool is_resolved = names_[at].symbol == &variable;
  if (variable.home == Home::kLocal) return !in_lambda_[at];
  if (variable.home == Home::kGlobal) return is_resolved && !tokens_[at - 1].is("::");
  return tokens_[at - 1].is_any({"THIS", "->"}) &&
         (is_resolved || !fields_named(tokens_[at].text).empty());
}

bool VariableUses::may_mean(TokenId at, const Symbol& variable) const {
  const Symbol* const symbol = names_[at].symbol;
  if (symbol != nullptr && symbol->token == at) return false;  // a declaration
  if (symbol == &variable || variable.home == Home::kLocal) return symbol == &variable;
  if (is_field(variable)) {
    return symbol == nullptr && tokens_[at - 1].is_any({"->", ".", "::"});
  }
  // A global may be declared again, as extern.
  return !tokens_[at - 1].is_any({"->", ".", "THIS"}) &&
         (symbol == nullptr || (symbol->declaration != nullptr && symbol->declaration->is_static) ||
          symbol->home == Home::kGlobal || symbol->kind == Kind::kType);
}

// Where `a->b[i].c` begins, from its `c`.
TokenId VariableUses::path_start(TokenId at) const {
  while (tokens_[at - 1].accesses_member()) {
    at -= 2;
    while (tokens_[at].is_any({"]", ")"})) {
      at = tokens_[at].partner;
      if (ends_operand(at - 1)) --at;
    }
  }
  return tokens_[at - 1].is_any({"THIS", "::"}) ? at - 1 : at;
}

bool VariableUses::ends_operand(TokenId at) const {
  const Token& token = tokens_[at];
  if (token.is(")")) return !tokens_[token.partner - 1].is_any({"if", "while", "for"});
  return token.is_name() || token.is("]") || token.kind == Token::Kind::kNumber;
}

VariableUses::Use VariableUses::use_at(TokenId at, const PlainShape& shape) const {
  Span path{path_start(at), at + 1};
  int depth = 0;
  for (; depth < shape.depth && tokens_[path.end].is("["); ++depth) {
    path.end = tokens_.skip(path.end);
  }
  // A path that begins inside a cast's or a template's arguments was cut short.
  if (tokens_[path.begin].opens() && tokens_[path.begin - 1].is(">")) return Use::kLeak;
  return depth < shape.depth ? use_of_whole(path) : use_of_element(path);
}

// Of an array, which leaks by decaying, or of a vector.
VariableUses::Use VariableUses::use_of_whole(Span path) const {
  const Token& next = tokens_[path.end];
  const Token& method = tokens_[path.end + 1];
  if (next.is(".") && method.is_any({"size", "empty"})) return Use::kRead;
  const bool is_changed =
      next.is("=") ||
      (next.is(".") && method.is_any({"push_back", "pop_back", "push_front", "pop_front", "clear",
                                      "resize", "assign", "reserve", "fill"}));
  return is_changed ? Use::kWrite : Use::kLeak;
}

VariableUses::Use VariableUses::use_of_element(Span path) const {
  const Token& previous = tokens_[path.begin - 1];
  const Token& next = tokens_[path.end];
  if (next.is("->")) return Use::kRead;
  // After a cast, `&` may be either operator.
  const bool is_bitwise = ends_operand(path.begin - 2) && !tokens_[path.begin - 2].is(")");
  if (previous.is_any({"&", "::"}) && !is_bitwise) return Use::kLeak;
  if (previous.is_any({"++", "--"})) return use_of_written(path.begin - 1);
  if (next.is_assignment()) return use_of_written(path.begin);
  if (next.is_any({"++", "--"}) || previous.is(">>")) return Use::kWrite;
  if (previous.is("<<") && hides_references_) return Use::kLeak;
  if (is_reading_operator(next) || next.is_any({"?", "&", ">>"}) || is_reading_operator(previous) ||
      previous.is("&")) {
    return Use::kRead;
  }
  if (previous.is("=")) return initialises_reference(path.begin - 1) ? Use::kLeak : Use::kRead;
  if (previous.is_assignment() || (previous.is("[") && next.is("]"))) return Use::kRead;
  if (previous.is("return")) return may_return_reference(path.begin) ? Use::kLeak : Use::kRead;
  if (previous.is(")") && tokens_[path.begin - 2].is_type_keyword()) return Use::kRead;  // a cast
  if (previous.is_any({"(", ","}) && next.is_any({")", ","})) return use_as_argument(path);
  return Use::kLeak;
}

// `++x` and `x = 1`, which begin at `begin`, stand for `x` again.
VariableUses::Use VariableUses::use_of_written(TokenId begin) const {
  const Token& previous = tokens_[begin - 1];
  const bool is_bound =
      previous.is("&") || (previous.is("=") && initialises_reference(begin - 1)) ||
      (previous.is("return") && may_return_reference(begin)) ||
      (previous.is_any({"(", ","}) && use_as_argument({begin, begin}) == Use::kLeak);
  return is_bound ? Use::kLeak : Use::kWrite;
}

bool VariableUses::may_return_reference(TokenId at) const {
  return returns_reference_[at] || hides_references_;
}

bool VariableUses::initialises_reference(TokenId equals) const {
  const TokenId target = equals - 1;
  const bool is_designator = tokens_[target - 1].is(".") && tokens_[target - 2].is_any({"{", ","});
  if (is_designator || tokens_[target - 1].is_any({"&", "&&"})) return true;
  const Symbol* const symbol = names_[target].symbol;
  if (hides_references_) return symbol == nullptr || !shape_of(*symbol);
  if (symbol == nullptr || symbol->token != target) return false;
  const bool is_auto = tokens_[target - 1].is("auto");
  return !is_auto && !shape_of(*symbol);
}

VariableUses::Use VariableUses::use_as_argument(Span path) const {
  TokenId open = path.begin - 1;
  for (; open > 0 && !tokens_[open].opens(); --open) {
    if (tokens_[open].is_any({")", "]", "}"})) open = tokens_[open].partner;
    if (tokens_[open].is(";")) return Use::kLeak;
  }
  const Token& callee = tokens_[open - 1];
  const Meaning& meaning = names_[open - 1];
  if (!tokens_[open].is("(")) return Use::kLeak;
  if (takes_reference_.contains(callee.text) && meaning.builtin == nullptr) return Use::kLeak;
  if (meaning.is(Kind::kFunction) || meaning.is(Kind::kRoutine)) {
    return is_in_own_headers(callee.text) || hides_references_ ? Use::kLeak : Use::kRead;
  }
  if (hides_references_ && callee.is_any({"push_back", "Start", "StartAfter"})) return Use::kLeak;
  if (meaning.builtin != nullptr) {
    if (callee.is_any({"Start", "StartAfter"}) && takes_reference_.contains("Start")) {
      return Use::kLeak;
    }
    const bool writes_first =
        callee.is_any({"Enter", "Dispose", "DISPOSE", "Await", "AwaitUntil", "AwaitDelay"});
    const bool writes =
        callee.is_any({"Shift", "AllocInitProcess"}) || (writes_first && open == path.begin - 1);
    return writes ? Use::kWrite : Use::kRead;
  }
  if (meaning.symbol != nullptr) return meaning.is(Kind::kProcess) ? Use::kRead : Use::kLeak;
  const bool is_cast =
      callee.is_type_keyword() || (callee.is(">") && tokens_[open - 2].is_type_keyword() &&
                                   tokens_[open - 4].is("static_cast"));
  const bool reads = is_cast || is_pure_function(callee) ||
                     callee.is_any({"if", "for", "while", "switch", "printf", "fprintf", "snprintf",
                                    "to_string", "push_back", "Timeout", "Priority"});
  return reads ? Use::kRead : Use::kLeak;
}

}  // namespace csimc
