#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "toolchain/message.h"

// The one door to the C++ compiler and the linker. Nothing here prints or uses a shell.
namespace csimc::toolchain {

struct Options {
  std::string model;                         // its folder is searched for #include "..."
  std::vector<std::string> sources;          // further C++ files, objects and archives
  std::vector<std::string> include_folders;  // -I
  std::vector<std::string> definitions;      // -D, as NAME or NAME=VALUE
  std::vector<std::string> library_folders;  // -L
  std::vector<std::string> libraries;        // -l
  int optimization = 2;                      // -O
  bool debug = false;                        // -g
  std::string depfile;                       // if named, gets a Makefile rule for each build
};

// Whether a macro's name or definition is meant for the C++ library, as _GLIBCXX_ASSERTIONS is.
// Any other that -D gives is expanded in the model, and kept from the runtime's headers.
inline bool is_system_macro(std::string_view macro) { return macro.starts_with('_'); }

// A model's Parameter, as a field of the struct that a library's header declares.
struct LibraryParameter {
  std::string type;
  std::string name;
  std::string default_text;
  std::string help;
};

struct Outcome {
  bool ok = false;
  std::vector<Message> messages;  // at least one error unless ok; maybe warnings if ok
  std::string text;               // what preprocess() made
};

// Text is compiled as given, from a temporary file: its own #line directives point at the model.
class Toolchain {
 public:
  explicit Toolchain(Options options);

  // Runs `$CXX -E -dI -dD`.
  Outcome preprocess(std::string_view text);
  Outcome check(std::string_view code);
  // Replaces `output` atomically, and never if it is an input. A failure leaves it as it was.
  Outcome build_executable(std::string_view code, const std::string& output);
  // Likewise, an object file to be linked with csim::model.
  Outcome build_object(std::string_view code, const std::string& output);
  // Likewise, the archive libNAME.a and beside it the header NAME.h, which declares NAME::run.
  Outcome build_library(std::string_view code, const std::vector<LibraryParameter>& parameters,
                        const std::string& output);

  // Names a file that the model depends on and that the C++ compiler does not get to see.
  void add_input(const std::string& path);

 private:
  Options options_;
  std::vector<std::string> inputs_;
};

}  // namespace csimc::toolchain
