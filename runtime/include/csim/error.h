#pragma once

#include <exception>
#include <string>

namespace csim {

// A statement in a model's source.
struct SourcePlace {
  const char* file;
  int line;
  int column;
  const char* text;  // the whole source line
};

// A run-time error. It gathers its place and its context on the way out; the innermost wins.
// what() reads like a compiler's diagnostic. It owns all of its text, so it outlives a model.
class Error : public std::exception {
 public:
  // `name` is the diagnostic's name in the manual, such as "null-reference".
  Error(std::string name, std::string message);

  const char* what() const noexcept override { return formatted_.c_str(); }
  const std::string& name() const { return name_; }
  const std::string& message() const { return message_; }
  const std::string& context() const { return context_; }

  void locate(const SourcePlace& place);
  // `context` reads "at time 5.25, in Clerk#1, phase Work".
  void set_context(std::string context);

 private:
  void format();

  std::string name_;
  std::string message_;
  std::string context_;
  std::string location_;
  std::string excerpt_;
  std::string formatted_;
};

// Throws an Error. Out of line, so that a check costs a hot path one branch.
[[noreturn, gnu::cold]] void fail(const char* name, const char* message);
[[noreturn, gnu::cold]] void fail(const char* name, const std::string& message);

}  // namespace csim
