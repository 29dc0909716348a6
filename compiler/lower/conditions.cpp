// Works out what can change each WaitFor's condition, so that it is tested only then.
//
// A small global is compared with a copy after every step, which sees any write. Fields, saved
// locals and larger globals are followed through the places that write them, if none leaks their
// address. Queues, resources and calendars report their own changes. A function of the model
// is read as a part of the condition. Anything else is polled.

#include <algorithm>

#include "lower/lowered.h"
#include "lower/variable_uses.h"

namespace csimc {
namespace {

using Home = Symbol::Home;
using Kind = Symbol::Kind;

class ConditionReader {
 public:
  ConditionReader(const Lowered& lowered, VariableUses& uses, const Node& site)
      : tokens_(lowered.checked.model.tokens),
        names_(lowered.checked.names),
        uses_(uses),
        site_(site) {}

  void add_to(Lowered& lowered) && {
    const Span span = site_[0].span;
    if (may_read_flow(tokens_, names_, lowered.checked.flows, span) || !read(span)) return;
    is_in_function_ = true;
    for (std::size_t i = 0; i < called_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
      if (!read(called_[i]->span)) return;
    }
    if (names_.statement(site_) == Statement::kWaitFor) find_comparison(span);
    lowered.watches[&site_] = std::move(watch_);
    lowered.watched_lengths.insert(lengths_.begin(), lengths_.end());
    for (const TokenId write : own_writes_) lowered.barriers[write];
    for (const TokenId write : shared_writes_) lowered.barriers[write].insert(site_.span.begin);
  }

 private:
  bool read(Span span) {
    for (TokenId at = span.begin; at < span.end; ++at) {
      if (!accounted_.contains(at) && !read(at)) return false;
    }
    return true;
  }

  // Each of these returns whether what begins at `at` can be followed.
  bool read(TokenId at) {
    const Token& token = tokens_[at];
    const Token& previous = tokens_[at - 1];
    if (token.is("THIS") || (is_in_function_ && is_plain_statement_part(at))) return true;
    if (previous.is_any({"THIS", "->"})) return read_member(at);
    if (!token.is_word()) {
      const bool follows_operand = previous.is_name() || previous.kind == Token::Kind::kNumber ||
                                   previous.is("]") || (previous.is(")") && !is_type(at - 2));
      return !token.is_any({"[", ".", "{", "->*", ".*"}) && (follows_operand || !token.is("*"));
    }
    if (const Builtin* builtin = names_[at].builtin) {
      watch_.is_alike_for_all &= !token.is_any({"Self", "EnterQueue", "Holds"});
      watch_.reads_only_variables &= builtin->kind != Builtin::Kind::kFunction;
      return (builtin->kind <= Builtin::Kind::kConstant && !is_clock(token)) ||
             token.is_any({"Self", "EnterQueue", "Holds", "Available", "InUse", "QueueLength",
                           "Value", "MIN", "MAX"});
    }
    if (const Symbol* symbol = names_[at].symbol) return read_symbol(at, *symbol);
    return token.is_type_keyword() || is_pure_function(token) ||
           token.is_any({"true", "false", "nullptr", "and", "or", "not", "std", "static_cast"});
  }

  // A loop over a range is none, since it reads all that is in there.
  bool is_plain_statement_part(TokenId at) const {
    if (tokens_[at].is("for")) return !tokens_.mentions(tokens_.inside(at + 1), ":");
    return tokens_[at].is_any({"{", "if", "else", "while", "switch", "case", "default", "break",
                               "continue", "return", "const", "constexpr", "static", "inline"});
  }

  bool read_function(TokenId at) {
    const std::vector<const Node*> definitions = uses_.functions_named(tokens_[at].text);
    for (const Node* definition : definitions) {
      if (accounted_.insert(definition->name).second) called_.push_back(definition);
    }
    return !definitions.empty() && tokens_[at + 1].is("(");
  }

  bool is_type(TokenId at) const {
    return tokens_[at].is_type_keyword() || names_[at].is(Kind::kType) ||
           names_[at].is(Builtin::Kind::kType);
  }

  bool read_symbol(TokenId at, const Symbol& symbol) {
    if (symbol.kind == Kind::kType && tokens_[symbol.node->span.begin].is("enum")) {
      if (tokens_[at + 1].is("::")) accounted_.insert(at + 2);
      return true;
    }
    if (symbol.kind == Kind::kEnumerator || symbol.kind == Kind::kParameter) return true;
    if (symbol.kind == Kind::kFunction) return read_function(at);
    if (symbol.kind != Kind::kVariable || symbol.declaration == nullptr) return false;
    const std::optional<PlainShape> shape = uses_.shape_of(symbol);
    if (is_in_function_ && symbol.home == Home::kLocal) {
      if (shape) account_for_elements(at, *shape);
      return shape && !symbol.declaration->is_static;
    }
    if (is_constant(symbol)) {
      watch_.is_alike_for_all &= symbol.home == Home::kGlobal;
      account_for_elements(at, *shape);
      return true;
    }
    if (symbol.home == Home::kGlobal) {
      return (shape && shape->depth > 0 && follow(at, symbol, shared_writes_)) ||
             copy_global(at, symbol);
    }
    watch_.is_alike_for_all = false;
    return symbol.home == Home::kLocal && !names_.borrowed.contains(symbol.token) &&
           follow(at, symbol, own_writes_);
  }

  bool read_member(TokenId at) {
    const bool is_own = tokens_[at - 1].is("THIS");
    watch_.is_alike_for_all &= !is_own;
    if (names_[at].is("Number")) {
      lengths_.push_back(at);
      watch_.reads_only_variables = false;
    }
    if (names_[at].builtin != nullptr) return tokens_[at].is_any({"Number", "EnterQueue"});
    if (const Symbol* field = names_[at].symbol) {
      if (is_own && field->kind == Kind::kFunction) return read_function(at);
      return field->kind == Kind::kVariable &&
             follow(at, *field, is_own ? own_writes_ : shared_writes_);
    }
    const std::vector<const Symbol*>& fields = uses_.fields_named(tokens_[at].text);
    for (const Symbol* field : fields) {
      if (!follow(at, *field, shared_writes_)) return false;
    }
    return !fields.empty();
  }

  bool follow(TokenId at, const Symbol& variable, std::vector<TokenId>& into) {
    const std::optional<std::vector<TokenId>>& writes = uses_.writes(variable);
    if (!writes) return false;
    into.insert(into.end(), writes->begin(), writes->end());
    account_for_elements(at, *uses_.shape_of(variable));
    return true;
  }

  void account_for_elements(TokenId at, const PlainShape& shape) {
    ++at;
    for (int depth = 0; depth < shape.depth && tokens_[at].is("["); ++depth) {
      accounted_.insert(at);
      at = tokens_.skip(at);
    }
    if (tokens_[at].is(".") && tokens_[at + 1].is_any({"size", "empty"})) {
      accounted_.insert({at, at + 1});
    }
  }

  // C++ decides whether `a.b` is small and plain enough to copy, and polls if it is not.
  bool copy_global(TokenId at, const Symbol& symbol) {
    // A copy is compared only at steps, and continuous state changes in between.
    if (symbol.node->kind == Node::Kind::kContinuous ||
        (uses_.may_alias_flow() && !uses_.shape_of(symbol))) {
      return false;
    }
    CopiedGlobal copy{{at, at + 1}};
    for (; tokens_[copy.path.end].is(".") && tokens_[copy.path.end + 1].is_name() &&
           !tokens_[copy.path.end + 2].is("(");
         copy.path.end += 2) {
      accounted_.insert({copy.path.end, copy.path.end + 1});
    }
    TokenId end = copy.path.end;
    for (; tokens_[end].is("["); end = tokens_.skip(end), ++copy.depth) accounted_.insert(end);
    watch_.copies.push_back(copy);
    return !tokens_[end].is("(");
  }

  void find_comparison(Span condition) {
    for (const std::string_view looser : {"||", "or", "?", ","}) {
      if (tokens_.find(condition, looser) != condition.end) return;
    }
    while (!condition.empty() && !watch_.comparison) {
      const Span part{condition.begin, tokens_.find(condition, "&&")};
      condition.begin = part.end + 1;
      for (const std::string_view relation : {"==", "<", "<=", ">", ">="}) {
        const TokenId at = tokens_.find(part, relation);
        if (at == part.end) continue;
        compare({part.begin, at}, at, {at + 1, part.end});
        compare({at + 1, part.end}, at, {part.begin, at});
      }
    }
  }

  void compare(Span own, TokenId relation, Span shared) {
    if (!is_side(own, true) || !is_side(shared, false)) return;
    const Token& token = tokens_[relation];
    const bool is_at_most = token.is_any({"<", "<="}) == (own.begin < shared.begin);
    watch_.comparison = {own,
                         token.is("==") ? "kEqual"
                         : is_at_most   ? "kAtMost"
                                        : "kAtLeast",
                         shared};
  }

  // Arithmetic that cannot fail, on constants and either the waiter's own variables or globals.
  bool is_side(Span side, bool is_own) const {
    bool has_variable = false;
    for (TokenId at = side.begin; at < side.end; ++at) {
      const Token& token = tokens_[at];
      const Symbol* const symbol = names_[at].symbol;
      if (token.kind == Token::Kind::kNumber || token.is_any({"+", "-", "*", "(", ")"}) ||
          names_[at].is(Kind::kParameter) || names_[at].is(Kind::kEnumerator) ||
          (names_[at].is(Home::kGlobal) && symbol->declaration != nullptr &&
           is_constant(*symbol))) {
        continue;
      }
      const auto copy = std::ranges::find(watch_.copies, at,
                                          [](const CopiedGlobal& it) { return it.path.begin; });
      if (!is_own && copy != watch_.copies.end()) {
        at = copy->path.end - 1;
      } else if (is_own && token.is("THIS")) {
        ++at;
      } else if (!is_own || !(names_[at].is("Self") || names_[at].is(Home::kLocal))) {
        return false;
      }
      has_variable = true;
    }
    return has_variable;
  }

  bool is_constant(const Symbol& variable) const {
    return (variable.declaration->is_const || variable.declaration->is_constexpr) &&
           uses_.shape_of(variable);
  }

  const Tokens& tokens_;
  const Names& names_;
  VariableUses& uses_;
  const Node& site_;

  Watch watch_;
  std::vector<const Node*> called_;
  bool is_in_function_ = false;
  std::unordered_set<TokenId> accounted_;
  std::vector<TokenId> own_writes_;     // they concern only the process that is written to
  std::vector<TokenId> shared_writes_;  // they concern every waiter
  std::vector<TokenId> lengths_;
};

}  // namespace

void plan_conditions(Lowered& lowered, bool is_whole_program) {
  const Names& names = lowered.checked.names;
  std::optional<VariableUses> uses;
  for (const Body& body : names.bodies) {
    walk_statements(*body.block, [&](const Node& node) {
      if (!tests_condition(names.statement(node))) return;
      if (!uses) uses.emplace(lowered.checked, is_whole_program);
      ConditionReader(lowered, *uses, node).add_to(lowered);
    });
  }
}

}  // namespace csimc
