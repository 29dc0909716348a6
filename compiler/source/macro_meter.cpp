#include "source/macro_meter.h"

#include <cctype>
#include <limits>
#include <unordered_set>
#include <utility>

namespace csimc {
namespace {

bool is_blank(std::string_view piece) {
  return std::isspace(static_cast<unsigned char>(piece.back())) != 0 || piece.starts_with("//") ||
         piece.starts_with("/*");
}

}  // namespace

void MacroMeter::add_directive(const Directive& directive) {
  if (directive.name == "if" && !has_word(directive.rest, "defined")) add_text(directive.rest);
  if (directive.name.starts_with("if")) ++open_conditions_;
  if (directive.name == "endif") --open_conditions_;
  if (directive.name != "define" && directive.name != "undef") return;
  macros_[leading_word(directive.rest)] = unsure_;
  if (directive.name == "define" && open_conditions_ == 0) define(directive.rest);
}

void MacroMeter::define(std::string_view definition) {
  const std::string_view name = leading_word(definition);
  std::string_view body = definition.substr(name.size());
  const std::string_view parameters =
      body.substr(0, body.starts_with('(') ? body.find(')') + 1 : 0);
  body.remove_prefix(parameters.size());
  Macro macro{parameters.empty() ? Macro::Form::kPlain : Macro::Form::kFunction, 0, {}};
  for (std::size_t at = 0, end = 0; at < body.size(); at = end) {
    end = skip_piece(body, at);
    if (!is_blank(body.substr(at, end - at))) macro.bytes += end - at;
  }
  if (!body.contains("##")) macro.uses = find_uses(body, parameters);
  macros_[name] = std::move(macro);
}

std::vector<MacroMeter::Use> MacroMeter::find_uses(std::string_view text,
                                                   std::string_view parameters) {
  std::unordered_set<std::string_view> own;
  for (std::size_t at = 0; at < parameters.size(); at = skip_piece(parameters, at))
    own.insert(leading_word(parameters.substr(at)));

  std::vector<Use> uses;
  std::vector<std::size_t> open;  // the use before each open parenthesis
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = skip_piece(text, at);
    const std::string_view piece = text.substr(at, end - at);
    if (is_blank(piece)) continue;
    if (piece == "(" && !uses.empty()) {
      uses.back().is_called = true;
      uses.back().behind_arguments = std::numeric_limits<std::size_t>::max();
      open.push_back(uses.size() - 1);
    } else if (piece == ")" && !open.empty()) {
      uses[open.back()].behind_arguments = uses.size();
      open.pop_back();
    }
    uses.push_back({piece == ")" || own.contains(piece) ? &unsure_ : &macros_[piece]});
  }
  return uses;
}

// Without recursion, since a chain of macros can be as long as the model.
void MacroMeter::add_text(std::string_view text) {
  if (open_conditions_ != 0 || macros_.empty()) return;
  Macro whole{Macro::Form::kPlain, 0, find_uses(text, {})};
  std::vector<std::pair<Macro*, std::size_t>> path{{&whole, 0}};
  while (!path.empty() && !is_past_limit()) {
    auto& [outer, next] = path.back();
    if (next >= outer->uses.size()) {
      outer->is_open = false;
      path.pop_back();
      continue;
    }
    const auto [macro, is_called, behind_arguments] = outer->uses[next];
    next = is_called && macro->form != Macro::Form::kNone ? behind_arguments : next + 1;
    const bool expands =
        macro->form == Macro::Form::kPlain || (macro->form == Macro::Form::kFunction && is_called);
    if (!expands || macro->is_open) continue;
    bytes_ += macro->bytes;
    macro->is_open = true;
    path.emplace_back(macro, 0);
  }
}

}  // namespace csimc
