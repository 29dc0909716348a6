#pragma once

// The one table of the names that C-SIM gives a model. A new function, type or constant of the
// runtime needs only its entry in builtins.cpp.

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace csimc {

enum class Statement {
  kNone,
  // These end a phase,
  kNextAfter,
  kRepeatAfter,
  kNext,
  kPassivate,
  kScheduleNextAfter,
  kTerminate,
  // and these wait inside one.
  kDelay,
  kAwait,
  kAwaitUntil,
  kAwaitDelay,
  kWaitFor,
  kWaiting,
  kAcquire,
  kJoin,
};

inline bool is_wait(Statement statement) { return statement >= Statement::kDelay; }
inline bool ends_phase(Statement statement) {
  return statement != Statement::kNone && !is_wait(statement);
}
inline bool tests_condition(Statement statement) {
  return statement == Statement::kWaitFor || statement == Statement::kWaiting;
}

struct Builtin {
  enum class Kind {
    kType,
    kConstant,
    kFunction,
    kMaker,         // a function whose result is named after what it is assigned to
    kDraw,          // a function that gets the stream of its place as first argument
    kComputed,      // a value, written without parentheses, that the runtime has a function for
    kMember,        // behind THIS or an arrow
    kTakesProcess,  // a call with the name of a process or a label among its arguments
    kStatement,
    kRetired,  // gone with the macros
  };

  static constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

  std::string_view name;
  Kind kind;
  std::string_view header{};  // csim/lang/<header>.h
  // What the generated code says instead of `name`, or what replaces a retired name.
  std::string_view text{};
  std::string_view usage{};  // how it is called
  Statement statement = Statement::kNone;
  std::size_t least = 0;  // arguments
  std::size_t most = kNone;
  std::size_t label = kNone;  // the argument that names a phase
  bool takes_timeout = false;
  bool needs_this = false;
  std::string_view instead_of_writing{};  // if it can only be read
};

// Null if there is none.
const Builtin* find_builtin(std::string_view name);
const Builtin* find_member(std::string_view name);
// As a fix: what C-SIM calls that which other simulators call `name`, if anything.
std::string advice_for_synonym(std::string_view name);
// Without the retired ones.
const std::vector<std::string_view>& builtin_names();
std::vector<std::string_view> phase_end_names();

}  // namespace csimc
