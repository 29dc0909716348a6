// The calls that give a new moment, queue or resource its name. See csim/lang/naming.h.

#include <algorithm>

#include "emit/emitter.h"
#include "source/directives.h"

namespace csimc {
namespace {

// The text of a target from `at` up to its next index or arrow.
std::string plain_part(const Tokens& tokens, TokenId at, TokenId end) {
  std::string text;
  for (; at < end && !tokens[at].is_any({"[", "->"}); ++at) text += tokens[at].text;
  return text;
}

}  // namespace

void Emitter::name_declared(const Naming& naming) {
  for (const Declarator* declarator : naming.declarators) {
    const std::string_view name = tokens_[declarator->name].text;
    if (context_.at_top) add(" static const bool csim_named_{} =", declarator->name);
    add(" csim::lang::give_name({}, {});", name, string_literal(name));
  }
}

void Emitter::named_statement(const Node& node, const Naming& naming) {
  const Span target = naming.target;
  const bool is_field = tokens_[target.begin].is("THIS");
  const std::string start = plain_part(tokens_, target.begin + (is_field ? 1 : 0), target.end);
  add(" {{ csim::lang::Name csim_name({}{});", is_field ? self() + "->process_name() + " : "",
      string_literal(is_field          ? "." + start
                     : start == "this" ? ""
                                       : start));
  const bool grows = naming.form == Naming::Form::kAppend || naming.form == Naming::Form::kResize;
  add("{}", grows ? " auto& csim_list = " : " csim_name.give(");
  name_target(target);
  if (grows) add("; csim_list");
  if (naming.form != Naming::Form::kRange) expression({target.end, node.span.end});
  if (grows)
    add("; csim_name.give{}(csim_list", naming.form == Naming::Form::kAppend ? "_last" : "");
  add("); }}");
}

// Prints `wards[i]->beds` so that csim_name sees each index and each pointer once.
void Emitter::name_target(Span target) {
  for (TokenId at = target.begin; at < target.end; at = tokens_.skip(at)) {
    if (tokens_[at].is("->")) add("csim_name.owner(");
  }
  TokenId printed = target.begin;
  for (TokenId at = target.begin; at < target.end; at = tokens_.skip(at)) {
    if (!tokens_[at].is_any({"[", "->"})) continue;
    const std::string behind = plain_part(tokens_, tokens_.skip(at), target.end);
    expression({printed, at});
    if (tokens_[at].is("->")) {
      add(", {})", string_literal(tokens_[at - 1].is("this") ? behind : "." + behind));
      printed = at;
    } else {
      add("[csim_name.index(");
      expression(tokens_.inside(at));
      add(", {})", string_literal(behind));
      printed = tokens_[at].partner;
    }
  }
  expression({printed, target.end});
}

// Lets give_name reach the members of one of the model's classes.
void Emitter::name_members(const Node& body) {
  const auto members = lowered_.named_members.find(&body);
  if (members == lowered_.named_members.end()) return;
  add(" friend void csim_name_members(const {}& csim_object, const std::string& csim_name) {{",
      tokens_[body.name].text);
  for (const TokenId member : members->second) {
    add(" csim::lang::give_name(csim_object.{}, csim_name + {});", tokens_[member].text,
        string_literal(fmt::format(".{}", tokens_[member].text)));
  }
  add(" }}");
}

void Emitter::name_fields(const Process& process) {
  const auto name = [&](TokenId field) {
    add(" csim::lang::give_field_name(this->{}, *this, {});", tokens_[field].text,
        string_literal(tokens_[field].text));
  };
  if (std::ranges::count(lowered_.with_new_arguments, &process) > 0) {
    for (const Declaration& it : parse_parameters(tokens_, process.parameters.span))
      name(it.declarators[0].name);
  }
  for (const Node& member : process.members) {
    const auto naming = lowered_.namings.find(&member);
    if (naming == lowered_.namings.end()) continue;
    for (const Declarator* declarator : naming->second.declarators) name(declarator->name);
  }
}

}  // namespace csimc
