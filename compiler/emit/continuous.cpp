// Continuous state. A variable stays a plain double. Its rate becomes a function behind the whole
// model, and each comparison that reads it in a condition becomes a probe.

#include "emit/emitter.h"
#include "source/directives.h"

namespace csimc {
namespace {

// The end of the operand that begins the span: the next operator that binds less tightly than `<`.
TokenId operand_end(const Tokens& tokens, Span span) {
  TokenId at = span.begin;
  while (at < span.end && !tokens[at].is_any({"&&", "||", "and", "or", "?", ":", "==", "!=",
                                              "not_eq", "|", "^", "&", "bitor", "xor", "bitand"})) {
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

}  // namespace

void Emitter::rate_functions() {
  for (const auto& [node, process] : checked_.flows.rates) {
    const Inside inside(*this, {.process = process, .at_top = false});
    out_.line();
    out_.move_to(tokens_[node->span.begin]);
    add("static inline double csim_rate_{}([[maybe_unused]] csim::Process* csim_owner) {{",
        node->span.begin);
    if (process != nullptr) {
      add(" [[maybe_unused]] auto* const csim_self = static_cast<{}*>(csim_owner);",
          struct_name("process", *process));
    }
    add(" const int csim_at = {}; try {{ return ", place(node->span.begin));
    expression((*node)[1].span);
    add("; {} }}", kLocateError);
    if (process != nullptr) continue;
    add(" static const bool csim_flows_{} = csim::lang::integrate(", node->span.begin);
    equation(*node);
    add(");");
  }
}

// The members that have a process's variables integrated while it lives.
void Emitter::continuous_fields(const Process& process) {
  const Inside inside(*this, {.process = &process, .in_struct = true, .at_top = false});
  for (const Node& member : process.members) {
    if (member.kind != Node::Kind::kRate) continue;
    out_.move_to(tokens_[member.span.begin]);
    add(" csim::ContinuousField csim_flows_{}{{csim::lang::continuous_state(), ",
        member.span.begin);
    equation(member);
    add("}};");
  }
}

void Emitter::equation(const Node& rate) {
  Span variable = rate[0].span;
  add("{{&");
  expression(variable);
  if (tokens_[variable.begin].is("THIS")) ++variable.begin;
  add(", csim_rate_{}, {}, {}, &csim_places[{}]", rate.span.begin,
      string_literal(tokens_.text(variable)), context_.in_struct ? "this" : "nullptr",
      place(rate.span.begin));
  if (context_.in_struct) add(", csim::same_rates<csim_rate_{}>", rate.span.begin);
  add("}}");
}

bool Emitter::reads_flow(Span span) const {
  return may_read_flow(tokens_, names_, checked_.flows, span);
}

// Whether it is as plain as `x`, `THIS x[i]` or `tanks[i]->x`.
bool Emitter::is_flowing_variable(Span side) const {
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

bool Emitter::probed(Span condition) {
  if (!reads_flow(condition)) {
    expression(condition);
    return true;
  }
  bool has_only_levels = true;
  for (TokenId at = condition.begin; at < condition.end;) {
    const TokenId end = operand_end(tokens_, {at, condition.end});
    // Behind a unary &, the operand would be torn apart.
    const bool is_whole =
        !tokens_[at - 1].is("&") || tokens_[at - 2].is_name() || tokens_[at - 2].is(")");
    if (is_whole && reads_flow({at, end})) {
      has_only_levels &= probed_operand({at, end});
    } else {
      expression({at, end});
      has_only_levels &= is_whole;
    }
    if (end < condition.end) out_.token(tokens_[end]);
    at = end + 1;
  }
  return has_only_levels;
}

bool Emitter::probed_operand(Span operand) {
  if (const TokenId comparison = comparison_in(tokens_, operand); comparison != kNoToken) {
    const Span left{operand.begin, comparison};
    const Span right{comparison + 1, operand.end};
    const bool level_is_right = is_flowing_variable(left) && !reads_flow(right);
    const bool level_is_left = is_flowing_variable(right) && !reads_flow(left);
    add(" csim::lang::probe(");
    expression(left);
    add(", csim::Shape::k{}, csim::LevelSide::k{})",
        calls_or_divides(tokens_, operand) ? "Wavy" : "Plain",
        level_is_right  ? "Right"
        : level_is_left ? "Left"
                        : "Neither");
    expression({comparison, operand.end});
    return level_is_right || level_is_left;
  }
  TokenId open = operand.begin;
  while (tokens_[open].is_any({"!", "not"})) ++open;
  if (!tokens_[open].is("(") || tokens_.skip(open) != operand.end) {
    expression(operand);
    return false;
  }
  expression({operand.begin, open + 1});
  const bool has_only_levels = probed(tokens_.inside(open));
  out_.token(tokens_[operand.end - 1]);
  return has_only_levels;
}

}  // namespace csimc
