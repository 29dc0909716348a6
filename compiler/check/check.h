#pragma once

#include <cstddef>
#include <map>

#include "check/continuous.h"
#include "check/names.h"
#include "check/waits.h"

namespace csimc {

// How many of the model's top-level items must come before each struct of the generated code.
struct Order {
  std::size_t job = 0;
  std::size_t queue = 0;
  std::map<const Process*, std::size_t> processes;
  // Functions that use a struct from further down. Their bodies follow the whole model.
  std::unordered_set<const Node*> late_functions;
};

// A model, with all that the checker has found out about it.
struct Checked {
  const Model& model;
  Names names;
  Waits waits;
  std::vector<const Body*> routines{};             // each behind those that it calls
  std::unordered_set<const Node*> phase_breaks{};  // each `break` that leaves a phase
  Order order{};
  Flows flows{};
  std::string_view own_headers{};  // C++ that the model includes, and that is not parsed
};

Checked check(const Model& model, const Source& source, Diagnostics& diagnostics);

// The fix for an error that the C++ compiler has found at `where`, if one is known.
std::string advise(const Checked& checked, const Location& where, std::string_view error);

// Empty if the routine returns nothing.
Span result_type(const Tokens& tokens, const Node& routine);

// The C++ type of a Parameter, or nothing if it is not one of those allowed.
std::string_view parameter_type(const Tokens& tokens, const Declaration& declaration);

// Whether a function or field of a process is defined where it stands in the process's struct.
// Other bodies and initialisers follow the whole model, and so see all of it.
bool stays_in_struct(const Tokens& tokens, const Node& member);

}  // namespace csimc
