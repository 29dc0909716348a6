// C-SIM's own statements. A wait that must wait sets csim_resume to its state and leaves; the
// state's label stands right behind, and sets it to 0 again. The end of a phase notes in csim_end
// how to go on, and leaves its scopes before the process is scheduled.

#include <algorithm>

#include "emit/emitter.h"

namespace csimc {
namespace {

using enum Statement;

const Node* find_clause(const Tokens& tokens, const Node& statement, std::string_view name) {
  const auto found = std::find_if(statement.children.begin() + 1, statement.children.end(),
                                  [&](const Node& it) { return tokens[it.name].is(name); });
  return found == statement.children.end() ? nullptr : &*found;
}

}  // namespace

void Emitter::simulation_statement(const Node& node) {
  const Statement statement = names_.statement(node);
  std::vector<Span> arguments = tokens_.split(node[0].span);
  // Commas beyond the last argument belong to a template.
  const std::size_t most = names_[node.name].builtin->most;
  if (arguments.size() > most) arguments.resize(most);
  if (!arguments.empty()) arguments.back().end = node[0].span.end;

  out_.replace(tokens_[node.span.begin], "{");
  add(" csim_at = {};", place(node.span.begin));
  is_wait(statement) ? wait(node, statement, arguments) : end_phase(node, statement, arguments);
  add(" }}");
}

void Emitter::end_phase(const Node& node, Statement statement, const std::vector<Span>& arguments) {
  if (statement == kTerminate) return leave("Terminated");
  const auto assign = [&](std::string_view part, Span value) {
    add(" csim_end.{} = ", part);
    expression(value);
    add(";");
  };
  const std::size_t label = names_[node.name].builtin->label;
  const bool is_instant =
      statement == kNext || (statement == kNextAfter && arguments[1].size() == 1 &&
                             tokens_[arguments[1].begin].is_any({"0", "0.0"}));
  if (is_instant && context_.machine->routine == nullptr) {
    const auto use = names_.labels.find(arguments[0].begin);
    if (use != names_.labels.end() && use->second.phase &&
        use->second.span.end == arguments[0].end) {
      return add(" goto {};",
                 *exits_.insert(fmt::format("csim_next_{}", *use->second.phase)).first);
    }
  }
  if (statement == kScheduleNextAfter) assign("scheduler", arguments[0]);
  const Process& process = *context_.process;
  if (label < arguments.size()) {
    assign("next", arguments[label]);
  } else if (names_.uses(process, "Phase")) {
    add(" csim_end.next = {}::of(csim_self->csim_label);", struct_name("labels", process));
  } else if (context_.machine->routine != nullptr) {
    add(" csim_end.next = csim_self->csim_phase_of[csim_state];");
  } else {
    add(" csim_end.next = {}::{};", struct_name("labels", process),
        phase_constant(process, context_.phase));
  }
  if (statement == kPassivate) return leave("Passivated");
  statement == kNext ? add(" csim_end.delay = 0;") : set_delay(arguments.back());
  leave(statement == kScheduleNextAfter ? "Scheduled" : "Delayed");
}

// A routine checks its delay itself, so that an error names its line and not that of its call.
void Emitter::set_delay(Span delay) {
  add(" csim_end.delay = ");
  expression(delay);
  add(";");
  if (context_.machine->routine != nullptr)
    add(" csim::lang::simulation.deadline_after(csim_end.delay);");
}

// `how` names an Outcome.
void Emitter::leave(std::string_view how) {
  if (context_.machine->routine != nullptr) return add(" return csim::lang::Outcome::k{};", how);
  if (how == "Waiting") return add(" return;");
  add(" goto {};", *exits_.insert(fmt::format("csim_{}", how)).first);
}

void Emitter::leave_as_assigned() {
  const Process& process = *context_.process;
  const std::string labels = struct_name("labels", process);
  add(" {{ csim_end.next = {}::{};", labels,
      names_.uses(process, "Phase") ? "of(csim_self->csim_label)"
                                    : phase_constant(process, context_.phase));
  add(" csim_end.delay = {};",
      has_own_time(process) ? "csim_self->csim_time - csim::lang::SystemTime" : "0");
  leave("Delayed");
  add(" }}");
}

// To the runtime, a process inside a routine is in the state of the phase's call.
std::string Emitter::runtime_state(const Node& node) const {
  return context_.machine->routine != nullptr ? "csim_state"
                                              : std::to_string(lowered_.states.at(&node));
}

void Emitter::suspend(const Node& node, bool has_timeout) {
  if (has_timeout) add(" csim::lang::simulation.set_timeout(csim_process, csim_deadline);");
  add(" csim_resume = {};", lowered_.states.at(&node));
  leave("Waiting");
}

void Emitter::resume(const Node& node) {
  add(" {}: csim_resume = 0;", state_label(lowered_.states.at(&node)));
}

void Emitter::wait(const Node& node, Statement statement, const std::vector<Span>& arguments) {
  if (statement == kDelay) {
    set_delay(arguments[0]);
    add(" csim_end.next = {}; csim_resume = {};", runtime_state(node), lowered_.states.at(&node));
    leave(context_.machine->routine != nullptr ? "Paused" : "Delayed");
    return resume(node);
  }
  // A deadline is worked out even if there is no wait, so that its draws stay in step.
  const Node* timeout = find_clause(tokens_, node, "Timeout");
  const bool has_deadline =
      timeout != nullptr || statement == kAwaitUntil || statement == kAwaitDelay;
  if (has_deadline) {
    add(" csim_expired = false; csim_deadline = {}(",
        statement == kAwaitUntil ? "" : "csim::lang::simulation.deadline_after");
    expression(timeout != nullptr ? (*timeout)[0].span : arguments[1]);
    add(");");
  }
  const bool is_from_queue = statement == kAwait && arguments.size() > 1;
  const bool takes_job =
      statement == kAwait || statement == kAwaitUntil || statement == kAwaitDelay;
  if (takes_job && !is_from_queue) {
    await_mail(node, has_deadline, timeout != nullptr);
  } else {
    if (statement == kAcquire) {
      acquire(node, arguments);
    } else if (statement == kJoin || is_from_queue) {
      add(" if (csim::lang::{}(csim_process, {}, ", is_from_queue ? "await_in" : "join",
          runtime_state(node));
      expression(arguments.back());
      add(")) {{");
    } else {
      wait_for(node);
    }
    suspend(node, has_deadline);
    resume(node);
    add("{} }}",
        has_deadline ? " csim_expired = csim::lang::simulation.timed_out(csim_process);" : "");
  }
  if (takes_job) {
    add(" csim_at = {}; {{ csim::lang::JobType& csim_job = ", place(node.span.begin));
    expression(arguments[0]);
    add("; csim_job = {}csim::lang::{}; }}",
        has_deadline ? "csim_expired ? csim::lang::JobType() : " : "",
        is_from_queue ? "seize_awaited()" : "receive(csim_process)");
  }
  if (timeout == nullptr) return;
  add(" if (csim_expired)");
  block((*timeout)[1]);
}

// An activation without a job ends AwaitUntil and AwaitDelay, but not Await.
void Emitter::await_mail(const Node& node, bool has_deadline, bool has_block) {
  if (!has_deadline) {
    resume(node);
    add(" if (!csim_process.has_mail()) {{ csim::lang::simulation.await(csim_process, {});",
        runtime_state(node));
    suspend(node, false);
    return add(" }}");
  }
  add(" if (!csim_process.has_mail()) {{ csim::lang::simulation.{}(csim_process, {}, "
      "csim_deadline);",
      has_block ? "await_job_until" : "await_until", runtime_state(node));
  suspend(node, false);
  resume(node);
  add(" csim_expired = csim_process.wake_cause() == csim::Cause::kTimeout");
  if (!has_block) return add(" || !csim_process.has_mail(); }}");
  add("; if (!csim_expired && !csim_process.has_mail()) {{ "
      "csim::lang::simulation.await_again(csim_process);");
  suspend(node, false);
  add(" }} }}");
}

void Emitter::acquire(const Node& node, const std::vector<Span>& arguments) {
  const char* separator = "";
  const auto option = [&](std::string_view name, Span value) {
    add("{}.{} = ", std::exchange(separator, ", "), name);
    expression(value);
  };
  add(" if (csim::lang::acquire(csim_process, {}, ", runtime_state(node));
  expression(arguments[0]);
  add(", {{");
  if (arguments.size() > 1) option("units", arguments[1]);
  if (const Node* clause = find_clause(tokens_, node, "Priority"))
    option("priority", (*clause)[0].span);
  if (const Node* clause = find_clause(tokens_, node, "Preempted"))
    option("preempted", (*clause)[0].span);
  add("}})) {{");
}

// Runs the routine up to its end. In the statement that follows, the call stands for its result.
void Emitter::call_routine(const Node& node, const RoutineCall& call) {
  const Machine& callee = *lowered_.machines.at(call.routine->node);
  const std::string slot = "csim_frame." + lowered_.calls.at(&node)->name;
  const int state = lowered_.states.at(&node);
  add(" csim_at = {}; ", place(call.span.begin));
  // A braced list needs the type that its parameter borrows.
  const std::vector<Declaration> parameters =
      parse_parameters(tokens_, find_parameters(tokens_, call.routine->token));
  const std::vector<Span> arguments = tokens_.split(call.arguments);
  for (std::size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i) {
    const TokenId first = arguments[i].begin;
    if (!tokens_[first].is("{") || !is_const_reference(parameters[i])) continue;
    replaced_[first] = {first + 1, fmt::format("decltype({}::{})::Value{{", frame_type(callee),
                                               tokens_[parameters[i].declarators[0].name].text)};
  }
  construct(slot, frame_type(callee), Declarator::Form::kParens, call.arguments);
  resume(node);
  add(" switch (csim_routine_{}({}, {}, *{}, csim_end)) {{ using enum csim::lang::Outcome;",
      callee.name, callee.process != nullptr ? "csim_self" : "csim_process", runtime_state(node),
      slot);
  add(" case kWaiting: csim_resume = {};", state);
  leave("Waiting");
  add(" case kPaused: csim_resume = {};", state);
  leave(context_.machine->routine != nullptr ? "Paused" : "Delayed");
  for (const std::string_view how : {"Terminated", "Delayed", "Passivated", "Scheduled"}) {
    if ((callee.process == nullptr && how != "Terminated") ||
        (how == "Scheduled" && !uses("ScheduleNextAfter")))
      continue;
    add(" case k{}: {}.reset();", how, slot);
    leave(how);
  }
  add(" default:; }} ");
  replaced_[call.span.begin] = {call.span.end, fmt::format("csim::lang::take_result({})", slot)};
}

}  // namespace csimc
