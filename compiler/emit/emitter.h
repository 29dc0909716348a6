#pragma once

// Prints a lowered model. The model's C++ passes through token by token, in its own order. All
// names that the generated code adds begin with csim_.

#include <fmt/core.h>

#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "emit/writer.h"
#include "lower/lowered.h"

namespace csimc {

class Emitter {
 public:
  Emitter(const Lowered& lowered, std::string name, Writer::Layout layout);
  std::string emit() &&;

 private:
  // What the code at hand stands in.
  struct Context {
    const Process* process = nullptr;
    bool in_struct = false;  // the process is `this`
    bool qualifies = false;  // members that the model has not asked for could hide its globals
    const Machine* machine = nullptr;
    std::size_t phase = 0;
    bool tracks_place = false;  // csim_at is in scope
    bool at_top = true;         // outside all functions and classes
  };

  // Restores the context at the end of its scope.
  class Inside {
   public:
    Inside(Emitter& emitter, const Context& context)
        : emitter_(emitter), outer_(std::exchange(emitter.context_, context)) {}
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside() { emitter_.context_ = outer_; }

   private:
    Emitter& emitter_;
    Context outer_;
  };

  // model.cpp: the file as a whole
  void prelude();
  void math_names();
  void forward_declarations();
  void item(const Node& node);
  void parameters(const Node* item);
  void early_declaration(const Node& function);
  void late_definition(const Node& function);
  std::string main_entry() const;
  void dispatch();
  void tables();

  // processes.cpp: the structs that the model sees
  void labels(const Process& process);
  void data_struct(Node::Kind kind);
  void process_struct(const Process& process);
  void process_member(const Node& member);
  void stored_parameters(Span parameters, bool borrows);
  void parameter_list(Span parameters, bool with_defaults, bool borrows = false);
  void forwarded(Span parameters, bool as_initialisers);
  void constructor(const Process& process);
  void member_function(const Process& process, const Node& function);
  void start_function(const Process& process);
  void label_function(const Process& process);

  bool can_be_allocated(const Process& process) const;
  bool has_own_time(const Process& process) const;

  // machines.cpp: saved locals, step functions and routines
  void slots(const Machine& machine);
  void local_type(const Declaration& declaration, const Declarator& declarator);
  void routine_frame(const Machine& machine);
  void scratch_variables();
  std::string frame_type(const Machine& machine) const;
  bool mentions(Span span, const Symbol& symbol) const;
  void routine_function(const Machine& machine);
  void machine_struct(const Machine& machine);
  void step_function(const Machine& machine);
  void step_exits(const Machine& machine);
  void bind_parameters(const Node& routine, Span used_in);
  void hop(const Hop& hop);
  void saved_declaration(const Node& node);
  bool may_fill_array(Span initialiser) const;
  void initialise(const std::string& type, Declarator::Form form, Span initialiser);
  void construct(const std::string& slot, const std::string& type, Declarator::Form form,
                 Span initialiser);

  // statements.cpp: C++'s
  void function(const Node& node);
  void function_body(const Node& function);
  Context nested_context() const;
  void member(const Node& node);
  void statement(const Node& node);
  void substatement(const Node& node);
  void block(const Node& node);
  void simple(const Node& node);
  void control(const Node& node);
  void waiting_control(const Node& node);
  void condition(const Node& node);
  void otherwise(const Node& node);
  void try_statement(const Node& node);
  void jump(const Node& node);
  std::string goto_label(TokenId name) const;

  // waits.cpp: C-SIM's
  void simulation_statement(const Node& node);
  void end_phase(const Node& node, Statement statement, const std::vector<Span>& arguments);
  void set_delay(Span delay);
  void leave(std::string_view how);
  void leave_as_assigned();
  void wait(const Node& node, Statement statement, const std::vector<Span>& arguments);
  void await_mail(const Node& node, bool has_deadline, bool has_block);
  void acquire(const Node& node, const std::vector<Span>& arguments);
  void call_routine(const Node& node, const RoutineCall& call);
  void suspend(const Node& node, bool has_timeout);
  void resume(const Node& node);
  std::string runtime_state(const Node& node) const;

  // conditions.cpp
  void open_waiter_lambda(std::string_view name, Span used);
  void wait_for(const Node& node);

  // continuous.cpp
  void open_owner_function(std::string_view type, std::string_view name, const Flows::Rate& rate);
  void rate_functions();
  std::string inlined_step(const Process* process) const;
  bool catches_up() const {
    return !lowered_.unrelated_to_flow.empty() || !lowered_.with_own_system.empty();
  }
  std::string catch_up(const Process* process) const;
  void continuous_fields(const Process& process);
  void equation(const Node& rate);
  void probe_part(TokenId at);

  // watches.cpp
  void condition_sites();
  void quiet_function();
  void write_barrier_member();
  bool write_barrier(TokenId at);

  // classic.cpp
  void borrowed_locals();
  void bind_borrowed(Span used_in);
  void classic_simulation(const Node& node);
  void alloc_init_process(TokenId at);

  // naming.cpp
  void named_statement(const Node& node, const Naming& naming);
  void name_target(Span target);
  void name_declared(const Naming& naming);
  void name_members(const Node& body);
  void name_fields(const Process& process);

  // expressions.cpp
  void expression(Span span);
  TokenId piece(TokenId at);
  TokenId builtin(TokenId at, const Builtin& builtin);
  TokenId start(TokenId at);
  TokenId interrupt(TokenId at);
  bool is_bound_to_slot(const Symbol* symbol) const;
  bool is_made_static(const Node& declaration) const;
  bool can_qualify(TokenId at) const;
  void symbol(TokenId at, const Symbol& symbol);
  void label(const LabelUse& use);
  void lambda(const Node& node);
  std::string self() const { return context_.in_struct ? "this" : "csim_self"; }
  std::string writable_self() const;
  std::string phase_constant(const Process& process, std::size_t phase) const;
  std::string label_value(const Process& process, std::size_t phase) const;
  std::string struct_name(std::string_view role, const Process& process) const;

  // Places, for run-time errors.
  std::size_t place(TokenId at);
  bool can_fail(Span span) const;
  void mark(Span span, std::string_view separator = "; ");
  // Whether steps and starts are inlined. In a large model that takes too long to compile.
  bool is_small() const { return model_.processes.size() <= 8; }
  bool uses(std::string_view builtin) const { return used_.contains(builtin); }

  template <class... Arguments>
  void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out_.add(fmt::format(format, std::forward<Arguments>(arguments)...));
  }
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out_.line(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  const Lowered& lowered_;
  const Checked& checked_;
  const Model& model_;
  const Tokens& tokens_;
  const Names& names_;
  std::string name_;
  Writer out_;
  Context context_;

  std::unordered_map<TokenId, const Node*> bodies_;  // lambdas and classes, by their first token
  std::unordered_map<TokenId, std::pair<TokenId, std::string>>
      replaced_;                     // up to a token, by a text
  std::set<std::string_view> used_;  // built-in names
  std::vector<const Node*> conditions_;
  bool has_waiters_ = false;
  bool is_classic_run_ = false;
  std::vector<TokenId> places_;
  std::unordered_map<TokenId, std::size_t> place_numbers_;
  std::set<const Process*> computed_labels_;  // null stands for any
  std::set<std::string> exits_;               // labels at the end of the step function at hand
};

// A routine borrows such a parameter, where a process copies it.
inline bool is_const_reference(const Declaration& parameter) {
  const Declarator& declarator = parameter.declarators[0];
  return parameter.is_const && declarator.is_reference && declarator.span.size() == 2;
}

// Ends a `try` that keeps csim_at up to date.
inline constexpr std::string_view kLocateError =
    "} catch (...) { csim::lang::rethrow_from(csim_places[csim_at]); }";

}  // namespace csimc
