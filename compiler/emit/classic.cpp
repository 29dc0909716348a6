// The statements of the classic dialect that have no counterpart in the other.

#include <iterator>

#include "emit/emitter.h"

namespace csimc {

void Emitter::borrowed_locals() {
  const Inside inside(*this, {});
  for (const auto& [name, symbol] : names_.borrowed) {
    out_.move_to(tokens_[name]);
    add(" using csim_Borrowed_{} = ", name);
    local_type(*symbol->declaration, *symbol->declarator);
    add(";");
  }
}

// Binds the names of those locals of main that `used_in` mentions.
void Emitter::bind_borrowed(Span used_in) {
  std::size_t index = 0;
  for (const auto& [name, symbol] : names_.borrowed) {
    const std::size_t own = index++;
    if (!mentions(used_in, *symbol)) continue;
    const Declaration& declaration = *symbol->declaration;
    if (symbol->node->kind == Node::Kind::kSimple && is_constant(model_, names_, declaration)) {
      add(" static const csim_Borrowed_{} {} = {};", name, tokens_[name].text,
          tokens_.text(symbol->declarator->initialiser));
      continue;
    }
    // An array parameter, such as argv, is a pointer.
    const bool decays =
        symbol->node->kind == Node::Kind::kFunction && !symbol->declarator->is_reference;
    add(" auto& {} = *static_cast<std::{}<csim_Borrowed_{}>*>(csim_borrowed[{}]);",
        tokens_[name].text, decays ? "decay_t" : "remove_reference_t", name, own);
  }
}

void Emitter::classic_simulation(const Node& node) {
  out_.replace(tokens_[node.span.begin], "{");
  std::size_t index = 0;
  for (const auto& [name, symbol] : names_.borrowed) {
    if (mentions(node.span, *symbol))
      add(" csim_borrowed[{}] = (void*) &{};", index, tokens_[name].text);
    ++index;
  }
  if (context_.tracks_place) add(" csim_at = {};", place(node.span.begin));
  add(" csim_simulate_while([&] {{ return static_cast<bool>(");
  expression(tokens_.first_item(node[0].span));
  add("); }}); }}");
}

// AllocInitProcess(NameTyp, p, phase, typeNumber, time, processor, status)
void Emitter::alloc_init_process(TokenId at) {
  const std::vector<Span> arguments = tokens_.split(tokens_.inside(at + 1));
  const Process& process = *names_[arguments[0].begin].symbol->process;
  out_.replace(tokens_[at], "[&] { const auto csim_made = csim::lang::prepare_process(");
  add("{}()", struct_name("make", process));
  for (const std::size_t i : {2, 3, 4, 6}) {
    add(", ");
    expression(arguments[i]);
  }
  add("); ");
  if (const Span processor = arguments[5];
      processor.size() > 1 ||
      !tokens_[processor.begin].is_any({"0", "Null", "NULL", "__null", "nullptr"})) {
    add("csim_made->csim_processor() = ");
    expression(processor);
    add("; ");
  }
  expression(arguments[1]);
  add(" = csim_made; }}()");
}

}  // namespace csimc
