// The structs that a model's own code sees. A process's struct only declares: its constructor and
// its functions follow the whole model, so that they can use all of it.

#include "emit/emitter.h"
#include "source/directives.h"

namespace csimc {

using enum Node::Kind;

// What must be known before the struct: the reference type, and the phases' states.
void Emitter::labels(const Process& process) {
  const std::string fields = struct_name("process", process);
  const std::string labels = struct_name("labels", process);
  out_.line();
  line("struct {};", fields);
  line("struct {};", struct_name("machine", process));
  line("struct {} {{", labels);
  for (std::size_t i = 0; i < process.phases.size(); ++i) {
    line("  static constexpr csim::ProcessState {} = {};", phase_constant(process, i), i);
  }
  line("  static csim::ProcessState of(long label);");
  line("}};");
  line("template <> struct csim::RecordBase<{}> {{", fields);
  line("  using Type = csim::lang::ModelProcess;");
  line("  using Whole = {};", struct_name("machine", process));
  line("  using Labels = {};", labels);
  line("}};");
  out_.move_to(tokens_[process.name]);
  add("using {} = csim::Ref<{}>;", reference_type(tokens_, process), fields);
}

void Emitter::data_struct(Node::Kind kind) {
  const Inside inside(*this, {.qualifies = true, .at_top = false});
  out_.line();
  line("struct csim_{0} : csim::{0} {{", kind == kJobData ? "Job" : "Queue");
  line("  csim_{}() {{}}", kind == kJobData ? "Job" : "Queue");
  write_barrier_member();
  if (kind == kQueueData && !lowered_.watched_lengths.empty()) {
    line("  int csim_watched_length() {{ return csim::lang::watched_length(*this); }}");
  }
  for (const Node& block : model_.items) {
    if (block.kind != kind) continue;
    for (const Node& field : block.children) {
      if (field.kind == kSimple && !stays_in_struct(tokens_, field)) {
        for (const Declarator& it : field.declaration->declarators) {
          if (it.form == Declarator::Form::kNone)
            replaced_[it.end - 1] = {it.end, std::string(tokens_[it.end - 1].text) + "{}"};
        }
      }
      member(field);
    }
  }
  line("}};");
}

void Emitter::process_struct(const Process& process) {
  const Inside inside(*this,
                      {.process = &process, .in_struct = true, .qualifies = true, .at_top = false});
  const std::string name = struct_name("process", process);
  const Span parameters = process.parameters.span;
  out_.line();
  out_.move_to(tokens_[process.name]);
  add("struct {} : csim::lang::ModelProcess {{", name);
  stored_parameters(parameters, false);
  for (const Node& member : process.members) process_member(member);
  write_barrier_member();
  if (names_.uses(process, "Phase")) line("  int csim_label = 0;");
  if (has_own_time(process)) line("  double csim_time = 0;");
  out_.move_to(tokens_[process.name]);
  add(" explicit inline {}(", name);
  parameter_list(parameters, false);
  add("); }};");

  context_.in_struct = false;
  out_.move_to(tokens_[process.name]);
  if (can_be_allocated(process))
    add(" inline csim::Ref<{}> {}();", name, struct_name("make", process));
  add(" {} csim::Ref<{}> {}(double csim_delay{}",
      is_small() ? "[[gnu::always_inline]] inline" : "[[gnu::noinline]]", name,
      struct_name("start", process), parameters.empty() ? "" : ", ");
  parameter_list(parameters, true);
  add(");");
}

void Emitter::process_member(const Node& node) {
  if (node.kind == kRoutine || node.kind == kRate || node.kind == kEmpty || node.kind == kAccess)
    return;
  // A process has no name in C++ by which a static field could be defined elsewhere.
  if (const Span words = node.declaration ? node.declaration->specifiers : Span{};
      tokens_.find(words, "static") != words.end && !tokens_.mentions(words, "inline")) {
    const TokenId word = tokens_.find(words, "static");
    replaced_[word] = {word + 1, "static inline"};
  }
  if (stays_in_struct(tokens_, node)) return member(node);
  if (node.kind == kFunction) {
    expression(node[0].span);
  } else {
    expression(node.declaration->specifiers);
    for (const Declarator& declarator : node.declaration->declarators) {
      if (&declarator != node.declaration->declarators.data()) add(",");
      expression(declarator.span);
    }
  }
  add(";");
  if (node.kind == kFunction) return;
  if (!tokens_.text(node.declaration->specifiers).contains("fstream")) return;
  for (const Declarator& declarator : node.declaration->declarators) {
    add(" csim::lang::OpenStream csim_open_{0}{{{0}}};", tokens_[declarator.name].text);
  }
}

// The members that hold a process's or a routine's parameters.
void Emitter::stored_parameters(Span parameters, bool borrows) {
  for (const Declaration& parameter : parse_parameters(tokens_, parameters)) {
    const Declarator& declarator = parameter.declarators[0];
    if (borrows && is_const_reference(parameter)) {
      add(" csim::lang::Borrowed<std::remove_cvref_t<");
      local_type(parameter, declarator);
      add(">> {};", tokens_[declarator.name].text);
    } else if (declarator.is_reference || declarator.is_array) {
      add(" csim::lang::Field<");
      local_type(parameter, declarator);
      add("> {};", tokens_[declarator.name].text);
    } else {
      add(" ");
      expression({parameter.specifiers.begin, declarator.name});
      out_.token(tokens_[declarator.name]);
      expression({declarator.name + 1, declarator.span.end});
      add(";");
    }
  }
}

void Emitter::parameter_list(Span parameters, bool with_defaults, bool borrows) {
  const char* separator = "";
  for (const Span item : tokens_.split_parameters(parameters)) {
    add("{}", std::exchange(separator, ", "));
    const TokenId equals = tokens_.find(item, "=");
    const std::vector<Declaration> parsed = parse_parameters(tokens_, item);
    const TokenId name = parsed.empty() ? kNoToken : parsed[0].declarators[0].name;
    replaced_[name] = {name + 1, std::string(tokens_[name].text)};
    if (borrows && is_const_reference(parsed[0])) {
      add("decltype({0}) {0}", tokens_[name].text);
    } else {
      expression({item.begin, equals});
    }
    if (with_defaults) expression({equals, item.end});
    replaced_.erase(name);
  }
}

// Passes parameters on: to a call, or each to the member of its name.
void Emitter::forwarded(Span parameters, bool as_initialisers) {
  for (const Declaration& parameter : parse_parameters(tokens_, parameters)) {
    const std::string_view name = tokens_[parameter.declarators[0].name].text;
    const std::string value = fmt::format("std::forward<decltype({0})>({0})", name);
    as_initialisers ? add(", {}({})", name, value) : add(", {}", value);
  }
}

void Emitter::constructor(const Process& process) {
  const Inside inside(*this,
                      {.process = &process, .in_struct = true, .qualifies = true, .at_top = false});
  out_.line();
  out_.move_to(tokens_[process.name]);
  add("inline {0}::{0}(", struct_name("process", process));
  parameter_list(process.parameters.span, false);
  add(") : csim::lang::ModelProcess()");
  forwarded(process.parameters.span, true);
  for (const Node& member : process.members) {
    if (!member.declaration || stays_in_struct(tokens_, member)) continue;
    for (const Declarator& it : member.declaration->declarators) {
      add(", ");
      out_.token(tokens_[it.name]);
      initialise(fmt::format("decltype({})", tokens_[it.name].text), it.form, it.initialiser);
    }
  }
  add(" {{");
  name_fields(process);
  add(" }}");
}

// The return type goes last, where it may be one of the process's own.
void Emitter::member_function(const Process& process, const Node& function) {
  const Inside inside(*this,
                      {.process = &process, .in_struct = true, .qualifies = true, .at_top = false});
  const Span head = function[0].span;
  const Span parameters = find_parameters(tokens_, function.name);
  out_.line();
  out_.move_to(tokens_[head.begin]);
  add("inline auto {}::", struct_name("process", process));
  out_.token(tokens_[function.name]);
  add("(");
  parameter_list(parameters, false);
  expression({parameters.end, head.end});
  add(" -> ");
  TokenId type = head.begin;
  while (tokens_[type = skip_attributes(tokens_, type)].is_any({"static", "inline"})) ++type;
  expression({type, function.name});
  function_body(function);
}

void Emitter::start_function(const Process& process) {
  const Inside inside(*this, {.qualifies = true, .at_top = false});
  const std::string reference = fmt::format("csim::Ref<{}>", struct_name("process", process));
  const std::string machine = struct_name("machine", process);
  out_.line();
  out_.move_to(tokens_[process.name]);
  add("{} {}(double csim_delay{}", reference, struct_name("start", process),
      process.parameters.span.empty() ? "" : ", ");
  parameter_list(process.parameters.span, false);
  add(") {{ return csim::lang::StartAfter<{}>(csim_delay", machine);
  forwarded(process.parameters.span, false);
  add("); }}");
  if (!can_be_allocated(process)) return;
  line("inline {0} {1}() {{ return {0}(csim::lang::layer<csim::Population<{2}>>().make()); }}",
       reference, struct_name("make", process), machine);
}

// The state of a label that is computed, or that THIS Phase holds.
void Emitter::label_function(const Process& process) {
  if (!computed_labels_.contains(&process) && !computed_labels_.contains(nullptr) &&
      !names_.uses(process, "Phase"))
    return;
  line("inline csim::ProcessState {}::of(long csim_label) {{", struct_name("labels", process));
  for (std::size_t i = 0; i < process.phases.size(); ++i) {
    out_.move_to(tokens_[process.phases[i].body.span.begin]);
    add(" if (csim_label == static_cast<long>({})) return {};", label_value(process, i), i);
  }
  line("  csim::lang::fail_label({}, csim_label);", string_literal(tokens_[process.name].text));
  line("}}");
}

bool Emitter::can_be_allocated(const Process& process) const {
  return uses("AllocInitProcess") && process.parameters.span.empty();
}

bool Emitter::has_own_time(const Process& process) const {
  return names_.uses(process, "Time") || names_.uses(process, "Zeit");
}

}  // namespace csimc
