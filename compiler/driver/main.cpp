// csimc: source -> syntax -> check -> lower -> emit -> the C++ compiler.

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <functional>

#include "check/check.h"
#include "diagram/load.h"
#include "driver/options.h"
#include "emit/emit.h"
#include "lower/lowered.h"
#include "source/source.h"
#include "syntax/parse.h"
#include "toolchain/installation.h"
#include "toolchain/message.h"
#include "toolchain/subprocess.h"

namespace csimc {
namespace {

namespace fs = std::filesystem;

class Compilation {
 public:
  explicit Compilation(const Options& options)
      : options_(options), tools_(options.tools), name_(fs::path(options.tools.model).stem()) {}

  // Prints the diagnostics, and returns whether there was no error.
  bool run() {
    try {
      compile();
    } catch (const toolchain::Failure& failure) {
      report_messages({failure.message}, files_, diagnostics_);
    }
    std::fputs(diagnostics_.text().c_str(), stderr);
    return !diagnostics_.has_errors();
  }

  std::string output() const {
    if (!options_.output.empty()) return options_.output;
    if (options_.library) return "lib" + name_ + ".a";
    return options_.object ? name_ + ".o" : name_;
  }

 private:
  void compile() {
    const SourceFile* file = diagram::load_model(options_.tools.model, files_, diagnostics_);
    if (file == nullptr) return;
    if (options_.emit == "csim") return print(file->text());
    std::vector<std::string> folders = options_.tools.include_folders;
    folders.push_back(toolchain::find_installation().include);
    const std::optional<Source> source = preprocess(*file, folders, tools_, files_, diagnostics_);
    if (!source) return;
    const std::optional<Model> model = parse(*source, diagnostics_);
    if (!model) return;
    if (options_.emit == "ast") return print(describe(*model));
    const Checked checked = check(*model, *source, diagnostics_);
    diagnostics_.sort();
    if (diagnostics_.has_errors()) return;
    const Lowered lowered =
        lower(checked, options_.tools.sources.empty() && options_.tools.libraries.empty() &&
                           !options_.object);
    if (options_.emit == "phases") return print(describe_phases(lowered));
    if (options_.emit == "dot") return print(draw_phases(lowered));
    if (options_.emit == "cpp") return print(emit(lowered, name_, Writer::Layout::kReadable));
    report_messages(build(lowered).messages, files_, diagnostics_,
                    std::bind_front(advise, std::cref(checked)));
  }

  toolchain::Outcome build(const Lowered& lowered) {
    const std::string code = emit(lowered, name_, Writer::Layout::kExact);
    if (options_.check) return tools_.check(code);
    if (options_.object) return tools_.build_object(code, output());
    if (!options_.library) return tools_.build_executable(code, output());
    std::vector<toolchain::LibraryParameter> parameters;
    parameters.reserve(lowered.parameters.size());
    for (const Parameter& it : lowered.parameters) {
      parameters.push_back({std::string(it.type), std::string(it.name), it.default_text, it.help});
    }
    return tools_.build_library(code, parameters, output());
  }

  static void print(const std::string& text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
      return;
    toolchain::fail("cannot-write",
                    fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }

  const Options& options_;
  toolchain::Toolchain tools_;
  std::string name_;
  SourceFiles files_;
  Diagnostics diagnostics_;
};

int execute(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), fs::path(".") / program);
  const std::vector<char*> pointers = toolchain::null_terminated(arguments);
  execv(pointers[0], pointers.data());
  fmt::print(stderr, "csimc: error: cannot run '{}': {}\n", program, std::strerror(errno));
  return kExitModelError;
}

}  // namespace
}  // namespace csimc

int main(int argc, char** argv) try {
  const auto command = csimc::read_command_line(argc, argv);
  if (const int* status = std::get_if<int>(&command)) return *status;
  const auto& options = std::get<csimc::Options>(command);
  csimc::Compilation compilation(options);
  if (!compilation.run()) return csimc::kExitModelError;
  return options.run ? csimc::execute(compilation.output(), options.run_arguments) : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "csimc: error: %s\n", error.what());
  return csimc::kExitModelError;
}
