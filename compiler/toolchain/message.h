#pragma once

#include <string>

namespace csimc::toolchain {

// A diagnostic from the C++ compiler, the linker or the toolchain itself, ready to be printed.
struct Message {
  enum class Severity { kNote, kWarning, kError };

  Severity severity = Severity::kError;
  std::string name;  // its entry in the manual, such as "cxx-error"
  std::string text;
  std::string file{};  // empty if it has no place
  int line = 0;
  int column = 0;  // in bytes from 1; 0 if unknown
};

// Ends a call of the toolchain, which hands the message on to its caller.
struct Failure {
  Message message;
};

[[noreturn]] void fail(std::string name, std::string text);

}  // namespace csimc::toolchain
