#pragma once

// What a compiled model tells the library csim::model about itself, and what it learns of its run.
//
// The library has the executable's real `main`, and a constructor that runs ahead of the model's
// static initialisers. That constructor reads the command line and, in an experiment, returns once
// in a fresh process for each run. So everything here is settled before the model's first global.

#include <span>
#include <string>

#include "csim/error.h"

namespace csim {

enum class ParameterType { kDouble, kInt, kLong, kBool, kString };

struct ParameterDescription {
  const char* name;
  ParameterType type;
  const char* default_text;  // as written in the model
  const char* help;          // "" if there is none
};

// The model's own main, in either of its forms.
struct ModelMain {
  constexpr ModelMain(int (*function)()) : plain(function) {}
  constexpr ModelMain(int (*function)(int, char**)) : with_arguments(function) {}

  int (*plain)() = nullptr;
  int (*with_arguments)(int, char**) = nullptr;
};

struct ModelDescription {
  const char* name;
  std::span<const ParameterDescription> parameters;
  ModelMain entry;
  bool wants_page = false;  // writes NAME.html even without --html
};

namespace lang {

// Generated code defines this, with constinit: it is read before any initialiser has run.
extern const ModelDescription model_description;

extern const int& Replication;  // from 1
extern const double& WarmupTime;

// This run's value of model_description.parameters[index]. T is one of the five parameter types.
template <class T>
T parameter(int index, T default_value);

// Names the global whose initialiser runs next, so that an error in it points into the model.
// `place` must have static storage. The result only lets the call stand at namespace scope.
bool initialising(const SourcePlace& place);

// Passes on the exception that is being handled. Its message will name the first place given.
[[noreturn, gnu::cold]] void rethrow_from(const SourcePlace& place);

}  // namespace lang
}  // namespace csim
