#include "check/scopes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "source/directives.h"

namespace csimc {

using Kind = Symbol::Kind;
using Home = Symbol::Home;

const Symbol* Scope::find(std::string_view name) const {
  if (const auto own = symbols.find(name); own != symbols.end()) return own->second;
  for (const Scope* other : imports) {
    if (const auto it = other->symbols.find(name); it != other->symbols.end()) return it->second;
  }
  return nullptr;
}

std::vector<std::string_view> Scope::names() const {
  std::vector<std::string_view> names;
  names.reserve(symbols.size());
  for (const auto& [name, symbol] : symbols) names.push_back(name);
  std::ranges::sort(names);
  return names;
}

Scopes::Scopes(const Model& model, const Source& source, Names& names, Diagnostics& diagnostics)
    : tokens_(model.tokens), names_(names), diagnostics_(diagnostics) {
  auto process = model.processes.begin();
  for (const Node& item : model.items) {
    if (item.kind == Node::Kind::kProcess) {
      declare_process(item, *process++);
    } else {
      declare_member(item, global_);
    }
    ++item_;
  }
  declare_header_names(source.own_headers);
  names_.globals.insert(global_.symbols.begin(), global_.symbols.end());
}

Scope* Scopes::named(std::string_view name) {
  const auto found = named_.find(name);
  return found == named_.end() ? nullptr : &found->second;
}

Scope& Scopes::members(const Node& body) {
  const auto [entry, is_new] = unnamed_.try_emplace(&body, Scope{Home::kMember});
  Scope& scope = body.name == kNoToken
                     ? entry->second
                     : named_.try_emplace(tokens_[body.name].text, entry->second).first->second;
  if (!is_new) return scope;
  for (const Node& member : body.children) declare_member(member, scope);
  for (TokenId at = body.name; at < body.span.begin; ++at) {
    const Scope* base = named(tokens_[at].text);
    if (base == nullptr || base == &scope) continue;
    scope.imports.push_back(base);
    for (const Scope* inherited : base->imports) {
      if (std::ranges::count(scope.imports, inherited) == 0) scope.imports.push_back(inherited);
    }
  }
  return scope;
}

Symbol& Scopes::add(Kind kind, TokenId name, const Node& node, Scope& scope) {
  const Token& token = tokens_[name];
  const auto known = scope.symbols.find(token.text);
  if (known != scope.symbols.end()) {
    const Symbol& other = *known->second;
    const auto is_ours = [&](Kind it) {
      return it == Kind::kProcess || it == Kind::kRoutine || it == Kind::kParameter ||
             (it == Kind::kVariable &&
              (scope.process != nullptr || &scope == &job_ || &scope == &queue_));
    };
    if (is_ours(kind) || is_ours(other.kind)) {
      diagnostics_.report(diag::kDuplicateName, token.where,
                          fmt::format("'{}' is declared already, on line {}", token.text,
                                      tokens_[other.token].where.line));
    }
  }
  Symbol& added = enter(token.text, {kind, scope.home, name, item_, scope.process, &node}, scope);
  names_.meanings[name].symbol = &added;
  return added;
}

Symbol& Scopes::enter(std::string_view name, Symbol symbol, Scope& scope) {
  if (scope.home == Home::kMember || scope.home == Home::kField) member_names_.insert(name);
  Symbol& added = names_.symbols.emplace_back(symbol);
  // A type is complete at its last declaration, and anything else can be used from its first.
  const auto [entry, is_new] = scope.symbols.try_emplace(name, &added);
  if (!is_new && added.kind != Kind::kType) added.item = entry->second->item;
  entry->second = &added;
  return added;
}

void Scopes::declare_process(const Node& item, const Process& process) {
  if (process.is_classic) {
    const std::string& name = names_.classic_types.emplace_back(reference_type(tokens_, process));
    enter(name, {Kind::kProcess, Home::kGlobal, process.name, item_, &process, &item}, global_);
  } else {
    add(Kind::kProcess, process.name, item, global_).process = &process;
  }
  Scope& scope = fields_.try_emplace(&process, Scope{Home::kField, &process}).first->second;
  declare_parameters(process.parameters, process.parameters.span, scope);
  for (const Node& member : process.members) declare_member(member, scope);
}

void Scopes::declare_member(const Node& node, Scope& scope) {
  using enum Node::Kind;
  if (node.kind == kSimple || node.kind == kParameter || node.kind == kContinuous) {
    declare_types(node, scope);
    if (!node.declaration) return;
    for (const Declarator& it : node.declaration->declarators) {
      declare(node, *node.declaration, it, scope);
    }
  } else if (node.kind == kFunction || node.kind == kRoutine) {
    if (!tokens_[node.name].is_name() || tokens_[node.name - 1].is_any({"::", "~"})) return;
    add(node.kind == kRoutine ? Kind::kRoutine : Kind::kFunction, node.name, node, scope);
  } else if (node.kind == kJobData || node.kind == kQueueData) {
    for (const Node& it : node.children) declare_member(it, node.kind == kJobData ? job_ : queue_);
  } else if (node.kind == kNamespace) {
    Scope* inner = &scope;
    if (node.name != kNoToken) {
      add(Kind::kType, node.name, node, scope);
      inner = &named_.try_emplace(tokens_[node.name].text, Scope{Home::kMember}).first->second;
    }
    for (const Node& it : node.children) declare_member(it, *inner);
  }
}

void Scopes::declare_types(const Node& node, Scope& scope) {
  for (TokenId at = node.span.begin; at < node.span.end; at = tokens_.skip(at)) {
    const Token& token = tokens_[at];
    if (token.is("template")) at = tokens_.skip_angles(at + 1) - 1;
    if (token.is_any({"using", "namespace", "concept"})) return declare_using(node, at, scope);
    if (!token.is_any({"struct", "class", "union", "enum"}) || tokens_[at - 1].is("friend"))
      continue;
    const TokenId name = skip_attributes(tokens_, at + 1);
    if (tokens_[name].is_name() && tokens_[name + 1].is_any({"{", ":", ";", "final"})) {
      add(Kind::kType, name, node, scope);
    }
    const TokenId body = token.is("enum") ? tokens_.find({at, node.span.end}, "{") : node.span.end;
    if (body == node.span.end || tokens_[body - 1].is("=")) continue;
    Scope scoped{Home::kLocal};
    for (const Span it : tokens_.split(tokens_.inside(body))) {
      const bool is_scoped = tokens_[at + 1].is_any({"class", "struct"});
      add(Kind::kEnumerator, it.begin, node, is_scoped ? scoped : scope);
    }
  }
  for (const Node& body : node.children) {
    if (body.kind != Node::Kind::kClass) continue;
    members(body);
    const bool is_anonymous_union = body.name == kNoToken && !node.declaration;
    if (!is_anonymous_union) continue;
    for (const Node& member : body.children) declare_member(member, scope);
  }
}

void Scopes::declare_using(const Node& node, TokenId at, Scope& scope) {
  const TokenId last = node.span.end - 1;
  if (tokens_[at + 1].is("namespace")) {
    if (const Scope* used = named(tokens_[last].text)) scope.imports.push_back(used);
  } else if (const TokenId name = tokens_[at + 2].is("=") ? at + 1 : last;
             tokens_[name].is_name()) {
    add(Kind::kType, name, node, scope);
  }
}

void Scopes::declare(const Node& node, const Declaration& declaration, const Declarator& declarator,
                     Scope& scope) {
  for (const TokenId binding : declarator.bindings) add(Kind::kVariable, binding, node, scope);
  if (declarator.name == kNoToken || tokens_[declarator.name - 1].is("::")) return;
  Kind kind = node.kind == Node::Kind::kParameter ? Kind::kParameter : Kind::kVariable;
  if (declarator.is_function) kind = Kind::kFunction;
  Symbol& symbol = add(declaration.is_typedef ? Kind::kType : kind, declarator.name, node, scope);
  symbol.declaration = &declaration;
  symbol.declarator = &declarator;
}

void Scopes::declare_parameters(const Node& owner, Span parameters, Scope& scope) {
  for (Declaration& parsed : parse_parameters(tokens_, parameters)) {
    const Declaration& kept = names_.parameters.emplace_back(std::move(parsed));
    declare(owner, kept, kept.declarators[0], scope);
  }
}

void Scopes::declare_template_parameters(const Node& owner, Scope& scope) {
  const bool is_lambda = owner.kind == Node::Kind::kLambda;
  const TokenId open = tokens_.skip(owner.span.begin);
  if (!is_lambda && !tokens_[owner.span.begin].is("template")) return;
  for (const Span item : tokens_.split_parameters({open + 1, tokens_.skip_angles(open) - 1})) {
    const TokenId name = tokens_.find(item, "=") - 1;
    if (name > item.begin && tokens_[name].is_name()) add(Kind::kType, name, owner, scope);
  }
}

// The model's own headers are not parsed. A built-in name counts as declared there if it follows a
// type outside all brackets, or stands in an enum.
void Scopes::declare_header_names(std::string_view text) {
  int depth = 0;
  bool in_enum = false;
  std::string_view previous;
  while (!text.empty()) {
    const std::string_view word = leading_word(text);
    const std::string_view piece = word.empty() ? text.substr(0, 1) : word;
    text.remove_prefix(piece.size());
    if (std::isspace(static_cast<unsigned char>(piece[0])) != 0) continue;
    if (piece == "{" || piece == "(") ++depth;
    if (piece == "}" || piece == ")") --depth;
    in_enum = (depth == 0 && piece == "enum") || (in_enum && piece != ";" && piece != "class");
    const bool follows_type =
        !previous.empty() && (is_word_character(previous[0]) || previous == "*" ||
                              previous == "&" || previous == ">" || previous == "}");
    // In `const JobType job`, a built-in type follows a word without being declared.
    const Builtin* builtin = find_builtin(word);
    if ((in_enum || (depth == 0 && follows_type)) && builtin != nullptr &&
        builtin->kind != Builtin::Kind::kType && global_.find(word) == nullptr) {
      enter(word, {Kind::kFunction, Home::kGlobal, kNoToken}, global_);
    }
    previous = piece;
  }
}

}  // namespace csimc
