// Finds the comparisons that may change between steps, so that integration can follow each as a
// curve: those of conditions, for their crossings, and those of rates, which switch there. Either
// may stand in a function that is called. A number that loses its fraction is followed likewise.

#include <algorithm>
#include <utility>

#include "lower/lowered.h"

namespace csimc {
namespace {

using Side = Probe::Side;

// The end of the operand that begins the span: the next operator that binds less tightly than `<`.
TokenId operand_end(const Tokens& tokens, Span span) {
  TokenId at = span.begin;
  while (at < span.end && !tokens[at].is_assignment() &&
         !tokens[at].is_any({"&&", "||", "and", "or", "?", ":", "==", "!=", "not_eq", "|", "^", "&",
                             "bitor", "xor", "bitand", ";"})) {
    at = tokens.skip(at);
  }
  return at;
}

// The operand's one `<`, `<=`, `>` or `>=`, or kNoToken.
TokenId comparison_in(const Tokens& tokens, Span operand) {
  TokenId found = kNoToken;
  for (TokenId at = operand.begin; at < operand.end;) {
    const TokenId behind_angles = tokens[at - 1].is_word() ? tokens.skip_angles(at) : at;
    if (behind_angles != at && behind_angles <= operand.end) {
      at = behind_angles;
      continue;
    }
    if (tokens[at].is(",")) return kNoToken;
    if (tokens[at].is_any({"<", "<=", ">", ">="}) && std::exchange(found, at) != kNoToken) {
      return kNoToken;
    }
    at = tokens.skip(at);
  }
  return found;
}

bool calls_or_divides(const Tokens& tokens, Span span) {
  for (TokenId at = span.begin + 1; at < span.end; ++at) {
    if (tokens[at].is("/") && tokens[at + 1].kind != Token::Kind::kNumber) return true;
    if (tokens[at].is("(") && (tokens[at - 1].is_name() || tokens[at - 1].is(")"))) return true;
  }
  return false;
}

bool names_clock(const Checked& checked, Span span) {
  for (TokenId at = span.begin; at < span.end; ++at) {
    if (checked.names[at].builtin != nullptr && is_clock(checked.model.tokens[at])) return true;
  }
  return false;
}

bool is_integer_type(const Token& token) {
  return token.is_any({"int", "long", "unsigned", "short", "size_t", "int64_t", "uint64_t"});
}

// Behind what a cast at `at` applies to: `(a + b)`, `THIS x`, `fmod(a, b)`, `tanks[i]->x`.
// 0 if that is not plain.
TokenId cast_operand_end(const Tokens& tokens, TokenId at) {
  if (tokens[at].is("THIS")) ++at;
  if (!tokens[at].is_name() && !tokens[at].is("(")) return 0;
  for (at = tokens.skip(at);; at = tokens.skip(at)) {
    if (tokens[at].accesses_member() || tokens[at].is("::")) {
      ++at;
    } else if (!tokens[at].is_any({"(", "["})) {
      return tokens.skip_angles(at) == at && !tokens[at].is_any({"{", "++", "--"}) ? at : 0;
    }
  }
}

// Marks the comparisons of one condition, rate or function.
class Marker {
 public:
  enum class Place { kCondition, kRate, kFunction };

  Marker(Lowered& lowered, Place place, bool reads_clock)
      : lowered_(lowered),
        checked_(lowered.checked),
        tokens_(checked_.model.tokens),
        place_(place),
        reads_clock_(reads_clock) {}

  bool has_marked() const { return has_marked_; }
  // Whether nothing but comparisons with levels can make a condition change, or a rate switch.
  bool has_only_levels() const { return has_only_levels_; }

  void mark(Span expression) {
    for (TokenId at = expression.begin; at < expression.end;) {
      const Span operand{at, operand_end(tokens_, {at, expression.end})};
      // Behind a unary &, the operand would be torn apart.
      if (tokens_[at - 1].is("&") && !tokens_[at - 2].is_name() && !tokens_[at - 2].is(")")) {
        has_only_levels_ = false;
      } else {
        mark_equality(operand, expression.end);
        if (varies(operand)) mark_operand(operand);
      }
      at = operand.end + 1;
    }
  }

  // What follows an `if`, a `while`, a `switch`, a `return` or an `=`.
  void mark_body(Span body) {
    for (TokenId at = body.begin; at < body.end; ++at) {
      if (tokens_[at].is_any({"if", "while", "switch"}) && tokens_[at + 1].is("(")) {
        mark(tokens_.inside(++at));
        at = tokens_[at].partner;
      } else if (tokens_[at].is("return") || tokens_[at].is_assignment()) {
        TokenId end = at + 1;
        while (end < body.end && !tokens_[end].is_any({";", ")", "]", "}"}))
          end = tokens_.skip(end);
        if (tokens_[at].is("=") && is_integer_variable(at - 1))
          mark_truncation(tokens_.first_item({at + 1, end}));
        mark({at + 1, end});
        at = end;
      }
    }
  }

 private:
  bool reads_flow(Span span) const {
    return may_read_flow(tokens_, checked_.names, checked_.flows, span);
  }

  // In a function, any local may hold the time or the state.
  bool varies(Span span, bool with_integers = true) const {
    for (TokenId at = span.begin; place_ != Place::kCondition && at < span.end; ++at) {
      const Meaning& meaning = checked_.names[at];
      if (!with_integers && is_integer_variable(at)) continue;
      if (meaning.is(Symbol::Home::kLocal) || meaning.is(Symbol::Kind::kFunction)) return true;
    }
    return reads_flow(span) || names_clock(checked_, span);
  }

  // As in `int(Level) == 3`, if it is the only comparison there.
  void mark_equality(Span left, TokenId end) {
    const auto is_equality = [&](TokenId at) { return tokens_[at].is_any({"==", "!=", "not_eq"}); };
    if (left.end >= end || !is_equality(left.end) || is_equality(left.begin - 1)) return;
    const Span both{left.begin, operand_end(tokens_, {left.end + 1, end})};
    for (TokenId at = both.begin; at < both.end; at = tokens_.skip(at)) {
      if (tokens_[at - 1].is_word()) at = tokens_.skip_angles(at);
      if (tokens_[at].is_any({",", "<", "<=", ">", ">="})) return;
    }
    if (!reads_flow(both)) return;
    lowered_.probe_starts.insert(both.begin);
    add_probe(left.end, both, Side::kNeither);
  }

  void mark_operand(Span operand) {
    const TokenId comparison = comparison_in(tokens_, operand);
    if (comparison != kNoToken) {
      lowered_.probe_starts.insert(operand.begin);
      add_probe(comparison, operand,
                level_side({operand.begin, comparison}, {comparison + 1, operand.end}));
    } else if (place_ == Place::kCondition) {
      TokenId open = operand.begin;
      while (tokens_[open].is_any({"!", "not"})) ++open;
      has_only_levels_ &= tokens_[open].is("(") && tokens_.skip(open) == operand.end;
    }
    for (TokenId at = operand.begin; at < operand.end; at = tokens_.skip(at)) {
      if (!tokens_[at].is_any({"(", "["})) continue;
      const bool was_in_index = std::exchange(in_index_, in_index_ || opens_index(at));
      opens_index(at) ? mark_truncation(tokens_.inside(at)) : mark_cast(at);
      mark_remainder(at);
      const std::vector<Span> parts = tokens_.split(tokens_.inside(at));
      if (place_ != Place::kCondition && parts.size() == 2) mark_choice(at, parts[0], parts[1]);
      for (const Span part : parts) mark(part);
      in_index_ = was_in_index;
    }
  }

  bool is_integer_variable(TokenId at) const {
    const Symbol* symbol = checked_.names[at].symbol;
    return symbol != nullptr && symbol->declarator != nullptr && !symbol->declarator->is_pointer &&
           !symbol->declarator->is_reference &&
           is_integer_type(tokens_[symbol->declaration->specifiers.end - 1]);
  }

  bool opens_index(TokenId open) const {
    const Token& before = tokens_[open - 1];
    return tokens_[open].is("[") ? before.is_name() || before.is_any({"]", ")"}) : before.is("at");
  }

  // The bracket at `open` may be that of a cast to an integer, or of a function that rounds.
  void mark_cast(TokenId open) {
    const Token& before = tokens_[open - 1];
    const Span inside = tokens_.inside(open);
    const bool rounds = before.is_any({"round", "lround", "llround"});
    if (rounds || before.is_any({"floor", "ceil", "trunc"}) || is_integer_type(before) ||
        (before.is(">") && is_integer_type(tokens_[open - 2]))) {
      mark_truncation(inside, rounds);
    } else if (is_integer_type(tokens_[inside.end - 1])) {
      mark_truncation({inside.end + 1, cast_operand_end(tokens_, inside.end + 1)});
    }
  }

  // Outside an index, only the clock counts: a rounded population would have a million jumps, none
  // of which matters.
  void mark_truncation(Span number, bool rounds = false) {
    if (number.begin >= number.end || tokens_[number.begin].is("{") ||
        tokens_.find(number, ",") != number.end || !varies(number, false))
      return;
    const bool may_be_clock =
        names_clock(checked_, number) || (reads_clock_ && !reads_flow(number));
    if (!in_index_ && !may_be_clock) return;
    lowered_.truncations[number.begin] = {number.end, rounds};
    has_marked_ = true;
    has_only_levels_ = false;
  }

  // Where a call of one of the library's `names` begins, if its arguments vary. Else kNoToken.
  TokenId library_call(TokenId open, std::initializer_list<std::string_view> names) const {
    TokenId begin = open - 1;
    if (!tokens_[begin].is_any(names) || checked_.names[begin].symbol != nullptr ||
        !varies(tokens_.inside(open))) {
      return kNoToken;
    }
    if (tokens_[begin - 1].is("::") && tokens_[begin - 2].is("std")) begin -= 2;
    return tokens_[begin - 1].is_any({"::", ".", "->"}) ? kNoToken : begin;
  }

  // `fmax(a, b)` and its like compare their arguments.
  void mark_choice(TokenId open, Span left, Span right) {
    const TokenId begin = library_call(open, {"fmax", "fmin", "max", "min", "MAX", "MIN"});
    if (begin == kNoToken) return;
    lowered_.choice_starts.insert(begin);
    add_probe(open, tokens_.inside(open), level_side(left, right));
  }

  // Samples from several periods of an fmod may happen to lie on a straight line.
  void mark_remainder(TokenId open) {
    const TokenId begin = library_call(open, {"fmod"});
    if (begin == kNoToken) return;
    lowered_.remainders.push_back({begin, open});
    has_marked_ = true;
    has_only_levels_ = false;
  }

  void add_probe(TokenId at, Span operands, Side side) {
    lowered_.probes[at] = {place_ == Place::kFunction || calls_or_divides(tokens_, operands), side};
    has_marked_ = true;
    has_only_levels_ &= side != Side::kNeither;
  }

  Side level_side(Span left, Span right) const {
    if (place_ == Place::kFunction) return Side::kNeither;
    if (is_flowing_variable(left) && !reads_flow(right)) return Side::kRight;
    return is_flowing_variable(right) && !reads_flow(left) ? Side::kLeft : Side::kNeither;
  }

  // Whether it is as plain as `x`, `THIS x[i]` or `tanks[i]->x`.
  bool is_flowing_variable(Span side) const {
    TokenId name = kNoToken;
    for (TokenId at = side.begin; at < side.end; at = tokens_.skip(at)) {
      if (tokens_[at].is_any({"THIS", "->"})) continue;
      if (tokens_[at].is_name()) {
        name = at;
      } else if (!tokens_[at].is("[")) {
        return false;
      }
    }
    return name != kNoToken && reads_flow({name, name + 1}) && !reads_flow({side.begin, name}) &&
           !reads_flow({name + 1, side.end});
  }

  Lowered& lowered_;
  const Checked& checked_;
  const Tokens& tokens_;
  Place place_;
  bool reads_clock_;  // the rate or condition, itself or in a function
  bool in_index_ = false;
  bool has_marked_ = false;
  bool has_only_levels_ = true;
};

using Functions = std::unordered_multimap<std::string_view, const Node*>;

// A lambda goes by the variable that it is assigned to. A constexpr function cannot call a probe.
Functions find_functions(const Checked& checked) {
  const Tokens& tokens = checked.model.tokens;
  Functions found;
  for (const Body& body : checked.names.bodies) {
    const bool is_lambda = body.kind == Body::Kind::kLambda;
    if (!is_lambda && body.kind != Body::Kind::kFunction) continue;
    const TokenId name = is_lambda ? body.definition->span.begin - 2 : body.definition->name;
    if (name == kNoToken) continue;
    Span head{body.definition->span.begin, name};
    if (is_lambda) {
      const Symbol* variable = checked.names[name].symbol;
      if (!tokens[name + 1].is("=") || variable == nullptr || variable->declaration == nullptr)
        continue;
      if (variable->declaration->is_constexpr) continue;
      head.end = body.block->span.begin;
    }
    if (tokens.mentions(head, "constexpr") || tokens.mentions(head, "consteval")) continue;
    found.emplace(tokens[name].text, body.block);
  }
  return found;
}

// The bodies of the functions that `expression` may call, directly or not.
std::vector<Span> find_called(const Tokens& tokens, const Functions& functions, Span expression) {
  std::vector<Span> spans{expression};
  std::unordered_set<const Node*> followed;
  for (std::size_t i = 0; i < spans.size(); ++i) {
    for (TokenId at = spans[i].begin; at < spans[i].end; ++at) {
      for (auto [it, end] = functions.equal_range(tokens[at].text); it != end; ++it) {
        if (followed.insert(it->second).second) spans.push_back(it->second->span);
      }
    }
  }
  spans.erase(spans.begin());
  return spans;
}

Probing probe(Lowered& lowered, const Functions& functions, const Node& node, Span expression) {
  const std::vector<Span> bodies = find_called(lowered.checked.model.tokens, functions, expression);
  const auto has_clock = [&](Span span) { return names_clock(lowered.checked, span); };
  const bool reads_clock = has_clock(expression) || std::ranges::any_of(bodies, has_clock);
  Marker own(lowered,
             node.kind == Node::Kind::kRate ? Marker::Place::kRate : Marker::Place::kCondition,
             reads_clock);
  own.mark(expression);
  Marker called(lowered, Marker::Place::kFunction, reads_clock);
  for (const Span body : bodies) called.mark_body(body);
  return {.has_probes = own.has_marked() || called.has_marked(),
          .has_only_levels =
              own.has_only_levels() && !called.has_marked() && lowered.timeless.contains(&node),
          .reads_clock = reads_clock};
}

}  // namespace

bool is_clock(const Token& name) { return name.is_any({"SystemTime", "SystemZeit"}); }

void plan_probes(Lowered& lowered) {
  const Checked& checked = lowered.checked;
  if (checked.flows.rates.empty()) return;
  const Functions functions = find_functions(checked);
  for (const auto& [node, process] : checked.flows.rates) {
    lowered.probings[node] = probe(lowered, functions, *node, (*node)[1].span);
  }
  for (const Body& body : checked.names.bodies) {
    walk_statements(*body.block, [&](const Node& node) {
      if (tests_condition(checked.names.statement(node)) &&
          may_read_flow(checked.model.tokens, checked.names, checked.flows, node[0].span)) {
        lowered.probings[&node] = probe(lowered, functions, node, node[0].span);
      }
    });
  }
}

}  // namespace csimc
