// The model keeps its order in the generated code. Each process's struct goes as far up as the
// types of its fields allow, so that ordinary code can use a process that is defined below it.
// Where that is not far enough, the body of a plain function moves down instead.

#include <fmt/core.h>

#include <algorithm>

#include "check/rules.h"
#include "source/directives.h"

namespace csimc {
namespace {

using enum Node::Kind;

// How many items a struct needs before it.
class Needs {
 public:
  // `imports` counts the items up to the last `using` or #include before the struct's text. The C++
  // library's headers go to the top anyway.
  Needs(const Checked& checked, std::size_t imports) : checked_(checked), imports_(imports) {}

  std::size_t items() const { return items_; }

  void add(Span span) {
    for (TokenId at = span.begin; at < span.end; ++at) {
      const auto [symbol, builtin] = checked_.names[at];
      if (symbol == nullptr || symbol->token == kNoToken) {
        if (builtin == nullptr && checked_.model.tokens[at].is_name()) need(imports_);
      } else if (symbol->kind != Symbol::Kind::kProcess &&
                 (symbol->home == Symbol::Home::kGlobal ||
                  (symbol->home == Symbol::Home::kMember && !span.contains(symbol->token)))) {
        need(symbol->home == Symbol::Home::kGlobal ? symbol->item + 1 : imports_);
      }
    }
  }

  void add_member(const Node& member) {
    if (member.kind == kRoutine || member.kind == kRate) return;
    if (stays_in_struct(checked_.model.tokens, member)) return add(member.span);
    if (member.kind == kFunction) return add(member[0].span);
    add(member.declaration->specifiers);
    for (const Declarator& declarator : member.declaration->declarators) add(declarator.span);
  }

 private:
  void need(std::size_t items) { items_ = std::max(items_, items); }

  const Checked& checked_;
  std::size_t imports_;
  std::size_t items_ = 0;
};

void check_starts(const Checked& checked, const Order& order, std::size_t item,
                  Diagnostics& diagnostics) {
  const Tokens& tokens = checked.model.tokens;
  const Span span = checked.model.items[item].span;
  for (TokenId at = span.begin; at < span.end; ++at) {
    if (!checked.names[at].is("Start") && !checked.names[at].is("StartAfter")) continue;
    for (const Span argument : tokens.split(tokens.inside(at + 1))) {
      const Meaning& type = checked.names[argument.begin];
      if (argument.size() != 1 || !type.is(Symbol::Kind::kProcess)) continue;
      const std::size_t needed = order.processes.at(type.symbol->process);
      if (needed <= item) continue;
      diagnostics.report(
          diag::kUsedTooEarly, tokens[argument.begin].where,
          fmt::format("{} cannot be started here, since its fields need what line {} declares",
                      tokens[argument.begin].text,
                      tokens[checked.model.items[needed - 1].span.begin].where.line),
          "move this code below that line, or into a plain function");
    }
  }
}

// Finds how many items the structs need that some code uses.
class Uses {
 public:
  Uses(const Checked& checked, const Order& order) : checked_(checked), order_(order) {
    for (const Symbol& symbol : checked.names.symbols) {
      if (symbol.home == Symbol::Home::kField) {
        note(symbol, order.processes.at(symbol.process));
      } else if (symbol.home == Symbol::Home::kMember && symbol.item < checked.model.items.size()) {
        const Node::Kind kind = checked.model.items[symbol.item].kind;
        if (kind == kJobData || kind == kQueueData)
          note(symbol, kind == kJobData ? order.job : order.queue);
      }
    }
    for (const auto& [process, items] : order.processes)
      any_process_ = std::max(any_process_, items);
  }

  std::size_t items(Span span) const {
    std::size_t most = 0;
    for (TokenId at = span.begin; at < span.end; ++at) most = std::max(most, items(at));
    return most;
  }

 private:
  void note(const Symbol& field, std::size_t items) {
    std::size_t& most = fields_[checked_.model.tokens[field.token].text];
    most = std::max(most, items);
  }

  std::size_t items(TokenId at) const {
    const Meaning& meaning = checked_.names[at];
    if (meaning.is(Symbol::Kind::kProcess)) return order_.processes.at(meaning.symbol->process);
    if (!checked_.model.tokens[at - 1].is("->")) return 0;
    if (meaning.builtin != nullptr) return meaning.is("Number") ? order_.queue : any_process_;
    const auto field = fields_.find(checked_.model.tokens[at].text);
    return field == fields_.end() ? 0 : field->second;
  }

  const Checked& checked_;
  const Order& order_;
  std::unordered_map<std::string_view, std::size_t> fields_;  // by their spelling
  std::size_t any_process_ = 0;
};

}  // namespace

bool stays_in_struct(const Tokens& tokens, const Node& member) {
  if (member.kind != kFunction) {
    return !member.declaration || member.declaration->is_static || member.declaration->is_typedef ||
           member.declaration->declarators[0].is_function;
  }
  if (!tokens[member.name].is_name() || member.children.size() > 2) return true;
  const Span head = member[0].span;
  for (TokenId at = head.begin; at < head.end; ++at) {
    if (tokens[at].is_any({"template", "auto", "constexpr", "consteval", "friend"})) return true;
  }
  return false;
}

Order find_order(const Checked& checked, Diagnostics& diagnostics) {
  const Model& model = checked.model;
  Order order;
  auto process = model.processes.begin();
  std::size_t imports = 0;
  for (std::size_t index = 0; index < model.items.size(); ++index) {
    const Node& item = model.items[index];
    const Token& first = model.tokens[item.span.begin];
    if ((item.kind == kDirective && !is_standard_include(first.text)) ||
        (item.kind == kSimple && first.is("using") &&
         model.tokens[item.span.begin + 1].is("namespace"))) {
      imports = index + 1;
    }
    Needs needs(checked, imports);
    if (item.kind == kProcess) {
      needs.add(process->parameters.span);
      for (const Node& member : process->members) needs.add_member(member);
      order.processes[&*process++] = needs.items();
    } else if (item.kind == kJobData || item.kind == kQueueData) {
      needs.add({item.span.begin + 1, item.span.end});
      std::size_t& place = item.kind == kJobData ? order.job : order.queue;
      place = std::max(place, needs.items());
    }
  }
  const Uses uses(checked, order);
  for (std::size_t index = 0; index < model.items.size(); ++index) {
    const Node& item = model.items[index];
    if (item.kind == kFunction && !stays_in_struct(model.tokens, item)) {
      if (uses.items({find_parameters(model.tokens, item.name).end, item.span.end}) > index)
        order.late_functions.insert(&item);
    } else if (item.kind == kFunction || item.kind == kSimple || item.kind == kNamespace) {
      check_starts(checked, order, index, diagnostics);
    }
  }
  return order;
}

}  // namespace csimc
