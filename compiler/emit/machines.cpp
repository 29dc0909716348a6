// Step functions and routines, and the structs that hold their saved locals. Both are free
// functions, so that no member of the runtime hides a name of the model's.

#include <algorithm>

#include "emit/emitter.h"
#include "source/directives.h"

namespace csimc {

// A declarator without its name. A local constant in it is replaced by its value.
void Emitter::local_type(const Declaration& declaration, const Declarator& declarator) {
  for (const Span span : {declaration.specifiers, declarator.span}) {
    for (TokenId at = span.begin; at < span.end;) {
      if (at == declarator.name || tokens_[at].is_any({"register", "static", "constexpr"})) {
        ++at;
      } else if (skip_attributes(tokens_, at) != at) {
        at = skip_attributes(tokens_, at);
      } else if (names_[at].is(Symbol::Home::kLocal)) {
        add("(");
        local_type({names_[at].symbol->declarator->initialiser}, {});
        add(")");
        ++at;
      } else if (at == declarator.name + 1 && tokens_[at + 1].is("]") &&
                 !declarator.initialiser.empty()) {
        const Span values = declarator.initialiser;
        const Span list =
            tokens_[values.begin].is("{") && declarator.form == Declarator::Form::kEquals
                ? tokens_.inside(values.begin)
                : values;
        const bool is_text = tokens_[list.begin].text.ends_with('"') && !declarator.is_pointer &&
                             !tokens_[at + 2].is("[") && declaration.type_name == kNoToken &&
                             !tokens_.mentions(declaration.specifiers, "::");
        is_text ? add("[sizeof({0}) / sizeof(*{0})]", tokens_.text(list))
                : add("[{}]", tokens_.split(list).size());
        at += 2;
      } else {
        at = piece(at);
      }
    }
  }
}

void Emitter::slots(const Machine& machine) {
  for (const Slot& slot : machine.slots) {
    if (slot.routine != nullptr) {
      line("  csim::lang::Slot<csim_frame_{}> {};", lowered_.machines.at(slot.routine)->name,
           slot.name);
      continue;
    }
    out_.move_to(tokens_[slot.declaration->specifiers.begin]);
    add(" using {}_type = ", slot.name);
    local_type(*slot.declaration, *slot.declarator);
    add(";");
    for (TokenId at = slot.declaration->specifiers.begin; tokens_[at].is("alignas");
         at = tokens_.skip(at + 1)) {
      add(" alignas");
      local_type({{at + 1, tokens_.skip(at + 1)}}, {});
    }
    add(" csim::lang::Slot<{0}_type> {0};", slot.name);
  }
}

// A list or a literal may fill an array, which no function can return.
bool Emitter::may_fill_array(Span initialiser) const {
  TokenId at = initialiser.begin;
  while (at < initialiser.end && tokens_[at].text.ends_with('"')) ++at;
  return at == initialiser.end || tokens_[initialiser.begin].is("{");
}

// What stands behind the type of a `new`, or the name of a member. Parentheses would allow explicit
// conversions, so a value behind `=` is returned from a lambda, which converts as `=` does.
void Emitter::initialise(const std::string& type, Declarator::Form form, Span initialiser) {
  const bool has_equals = form == Declarator::Form::kEquals;
  if (has_equals && tokens_[initialiser.begin].is("{")) return expression(initialiser);
  const bool is_returned = has_equals && !may_fill_array(initialiser);
  const char* brackets = form == Declarator::Form::kBraces ? "{}" : "()";
  add("{}", brackets[0]);
  if (is_returned)
    add("[&]() __attribute__((always_inline)) -> std::remove_cv_t<{}> {{ return ", type);
  expression(initialiser);
  add("{}{}", is_returned ? "; }()" : "", brackets[1]);
}

void Emitter::construct(const std::string& slot, const std::string& type, Declarator::Form form,
                        Span initialiser) {
  add(" {0}.hold(::new ({0}.vacate()) ", slot);
  if (form == Declarator::Form::kEquals && may_fill_array(initialiser)) {
    // A member is initialised as by `=`, and g++ cannot fill a new array from string literals.
    add("csim::lang::Box<{}>{{", type);
    expression(initialiser);
    add("}}");
  } else {
    add("{}", type);
    initialise(type, form, initialiser);
  }
  add(");");
}

void Emitter::saved_declaration(const Node& node) {
  for (const Declarator& declarator : node.declaration->declarators) {
    const Slot& slot = *lowered_.saved.at(&declarator);
    const std::string member = "csim_frame." + slot.name;
    const std::string type = fmt::format("{}::{}_type", frame_type(*context_.machine), slot.name);
    out_.move_to(tokens_[declarator.name]);
    // Its own initialiser may name it, as that of a recursive lambda does.
    const bool names_itself = mentions(declarator.initialiser, *names_[declarator.name].symbol);
    if (names_itself) add(" {{ auto& {} = *{};", tokens_[declarator.name].text, member);
    if (declarator.is_array && declarator.form == Declarator::Form::kBraces) {
      construct(member, type, Declarator::Form::kEquals, {declarator.span.end, declarator.end});
    } else {
      construct(member, type, declarator.form, declarator.initialiser);
    }
    if (names_itself) add(" }}");
    add(" {0}: [[maybe_unused]] auto& {1} = *{2}; const csim::lang::Scope {0}_scope({2}, "
        "csim_resume);",
        slot.name, tokens_[declarator.name].text, member);
    hop(slot.hop);
  }
}

void Emitter::hop(const Hop& hop) {
  if (hop.empty()) return;
  add(" if (csim_resume != 0) {{");
  for (const Target& target : hop) {
    if (&target != &hop.back()) add(" if (csim_resume <= {})", target.last);
    add(" goto {};", target.label);
  }
  add(" }}");
}

std::string Emitter::frame_type(const Machine& machine) const {
  return machine.routine != nullptr ? "csim_frame_" + machine.name
                                    : struct_name("machine", *machine.process);
}

void Emitter::routine_frame(const Machine& machine) {
  const Inside inside(*this, {.process = machine.process, .qualifies = true, .at_top = false});
  const Node& routine = *machine.routine;
  const Span parameters = find_parameters(tokens_, routine.name);
  out_.line();
  out_.move_to(tokens_[routine.span.begin - 1]);
  add("struct {} {{ csim::ProcessState csim_resume;", frame_type(machine));
  stored_parameters(parameters, true);
  add(" explicit {}(", frame_type(machine));
  parameter_list(parameters, true, true);
  add(") : csim_resume(0)");
  forwarded(parameters, true);
  add(" {{}}");
  if (const Span result = result_type(tokens_, routine); !result.empty()) {
    add(" using csim_Result = ");
    expression(result);
    add("; csim::lang::Slot<csim_Result> csim_result;");
  }
  slots(machine);
  line("}};");
}

bool Emitter::mentions(Span span, const Symbol& symbol) const {
  for (TokenId at = span.begin; at < span.end; ++at) {
    if (names_[at].symbol == &symbol) return true;
  }
  return false;
}

void Emitter::bind_parameters(const Node& routine, Span used_in) {
  for (const Declaration& parameter :
       parse_parameters(tokens_, find_parameters(tokens_, routine.name))) {
    const TokenId name = parameter.declarators[0].name;
    if (!mentions(used_in, *names_[name].symbol)) continue;
    add(" auto& {0} = {1}csim_frame.{0};", tokens_[name].text,
        is_const_reference(parameter) ? "*" : "");
  }
}

void Emitter::routine_function(const Machine& machine) {
  const Inside inside(
      *this,
      {.process = machine.process, .machine = &machine, .tracks_place = true, .at_top = false});
  const Node& routine = *machine.routine;
  const std::string caller = machine.process != nullptr
                                 ? struct_name("machine", *machine.process) + "* const csim_self"
                                 : "csim::Process& csim_process";
  out_.anchor(&tokens_[routine.name]);
  out_.line();
  line(
      "inline csim::lang::Outcome csim_routine_{}({}, csim::ProcessState csim_state, {}& "
      "csim_frame, csim::lang::Ending& csim_end) {{",
      machine.name, caller, frame_type(machine));
  if (machine.process != nullptr)
    line("  [[maybe_unused]] csim::Process& csim_process = *csim_self;");
  line("  [[maybe_unused]] csim::ProcessState& csim_resume = csim_frame.csim_resume;");
  line("  int csim_at = {};", place(routine.name));
  scratch_variables();
  out_.move_to(tokens_[routine.span.begin - 1]);
  add("try {{");
  bind_parameters(routine, routine[1].span);
  hop(machine.hop);
  block(routine[1]);
  out_.anchor(&tokens_[routine.span.end - 1]);
  line("  {}", kLocateError);
  line("  return csim::lang::Outcome::kReturned;");
  line("}}");
  out_.anchor(nullptr);
}

void Emitter::scratch_variables() {
  line("  [[maybe_unused]] double csim_deadline = 0;");
  line("  [[maybe_unused]] bool csim_expired = false;");
}

void Emitter::machine_struct(const Machine& machine) {
  const Process& process = *machine.process;
  const Inside inside(*this, {.process = &process, .qualifies = true, .at_top = false});
  std::string phases;
  std::string places;
  std::string labels;
  for (const State& state : machine.states) {
    phases += fmt::format("{}, ", state.phase);
    places += fmt::format("{}, ", place(state.place));
  }
  for (const Phase& phase : process.phases)
    labels += string_literal(tokens_.text(phase.label)) + ", ";
  const std::string name = struct_name("machine", process);
  out_.line();
  line("struct {} : {} {{", name, struct_name("process", process));
  line("  static constexpr const char* kNoun = {};", string_literal(machine.name));
  line("  static constexpr int kDispatchIndex = {};", &process - model_.processes.data() + 1);
  line("  static constexpr const char* csim_phases[] = {{{}\"\"}};", labels);
  line("  static constexpr csim::ProcessState csim_phase_of[] = {{{}0}};", phases);
  line("  static constexpr int csim_place_of[] = {{{}0}};", places);
  line(
      "  static const char* csim_phase(csim::ProcessState state) {{ return "
      "csim_phases[csim_phase_of[state]]; }}");
  line(
      "  static const csim::SourcePlace* csim_place(csim::ProcessState state) {{ return "
      "&csim_places[csim_place_of[state]]; }}");
  if (tokens_.split_parameters(process.parameters.span).empty()) {
    line("  {}() {{}}", name);
  } else {
    line("  using {0}::{0};", struct_name("process", process));
  }
  continuous_fields(process);
  slots(machine);
  if (!machine.slots.empty()) {
    line("  void csim_unwind() {{");
    for (std::size_t i = machine.slots.size(); i-- > 0;)
      line("    {}.reset();", machine.slots[i].name);
    line("  }}");
  }
  line("}};");
}

void Emitter::step_function(const Machine& machine) {
  const Process& process = *machine.process;
  const Inside inside(
      *this, {.process = &process, .machine = &machine, .tracks_place = true, .at_top = false});
  exits_.clear();
  out_.anchor(&tokens_[process.name]);
  out_.line();
  line("[[gnu::{}]] inline void csim_step({}* const csim_self) {{",
       is_small() ? "always_inline" : "noinline", frame_type(machine));
  line("  [[maybe_unused]] auto& csim_frame = *csim_self;");
  line("  csim::Process& csim_process = *csim_self;");
  line("  csim::ProcessState csim_resume = csim_process.resume_state();");
  line("  [[maybe_unused]] csim::lang::Ending csim_end;");
  line("  int csim_at = 0;");
  scratch_variables();
  const bool has_time = has_own_time(process);
  line("  try {{");
  if (process.is_classic && !process.phases.empty()) {
    bind_borrowed({process.phases.front().body.span.begin, process.phases.back().body.span.end});
  }
  line("  [[maybe_unused]] csim_step_begins:");
  if (has_time) line("    csim_self->csim_time = csim::lang::SystemTime;");
  line("    switch (csim_resume) {{");
  int state = 0;
  for (std::size_t i = 0; i < process.phases.size(); ++i, ++state)
    line("      case {}: goto {};", state, state_label(state));
  for (const Target& target : machine.hop) {
    std::string cases;
    for (; state <= target.last; ++state) cases += fmt::format("case {}: ", state);
    line("      {}goto {};", cases, target.label);
  }
  line("      default: __builtin_unreachable();");
  line("    }}");
  const bool has_label = names_.uses(process, "Phase");
  for (const Phase& phase : process.phases) {
    out_.replace(tokens_[phase.body.span.begin],
                 state_label(static_cast<int>(context_.phase)) + ": csim_resume = 0;");
    if (has_label) add(" csim_self->csim_label = {};", label_value(process, context_.phase));
    if (has_time) add(" csim_self->csim_time = csim::lang::SystemTime;");
    block(phase.body);
    has_label || has_time ? leave_as_assigned() : add(" __builtin_unreachable();");
    ++context_.phase;
  }
  out_.anchor(&tokens_[process.span.end - 1]);
  step_exits(machine);
  line("  {}", kLocateError);
  line("}}");
  out_.anchor(nullptr);
}

// Each way to end a step is written once, behind all scopes.
void Emitter::step_exits(const Machine& machine) {
  const auto exit = [&](const std::string& label, const std::string& code) {
    if (exits_.contains(label)) line("  {}: {}", label, code);
  };
  // If nothing else is due first, the next step follows without a trip through the run loop.
  const auto unless_quiet = [&](const std::string& arguments) -> std::string {
    if (!has_waiters_) return "";
    return fmt::format("if (!csim_quiet()) return csim::lang::simulation.delay(csim_process, {}); ",
                       arguments);
  };
  // StartSimulation tests its condition first, and then calls the step function again.
  const auto go_on = [&](const std::string& call, const std::string& jump) {
    return is_classic_run_ ? fmt::format("csim::lang::simulation.{}; return;", call)
                           : fmt::format("if (!csim::lang::simulation.{}) return; {}", call, jump);
  };
  for (int i = 0; i < static_cast<int>(machine.process->phases.size()); ++i) {
    exit(fmt::format("csim_next_{}", i),
         unless_quiet(fmt::format("{}, 0", i)) +
             go_on(fmt::format("go_on(csim_process, {})", i), "goto " + state_label(i) + ";"));
  }
  const std::string ending = "csim_end.next, csim_end.delay";
  exit("csim_Delayed",
       unless_quiet(ending) + go_on("go_on_after(csim_process, " + ending + ")",
                                    "csim_resume = csim_end.next; goto csim_step_begins;"));
  exit("csim_Passivated", "return csim::lang::simulation.passivate(csim_process, csim_end.next);");
  exit("csim_Scheduled",
       "return csim::lang::schedule_next_after(csim_process, csim_end.next, csim_end.scheduler, "
       "csim_end.delay);");
  exit("csim_Terminated", "return csim::lang::simulation.terminate(*csim_self);");
}

}  // namespace csimc
