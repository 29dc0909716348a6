#include "driver/options.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string_view>

#include "diagnostics/diagnostics.h"

namespace csimc {
namespace {

int refuse(const std::string& message) {
  fmt::print(stderr, "csimc: error: {}\nRun 'csimc --help' for the options.\n", message);
  return kExitUsage;
}

std::string unknown(std::string_view what, const std::string& name,
                    const std::vector<std::string>& known) {
  const std::string nearest = suggest(name, {known.begin(), known.end()});
  return fmt::format("unknown {} '{}'{}{}", what, name, nearest.empty() ? "" : "; ", nearest);
}

void describe(CLI::App& app, Options& options) {
  toolchain::Options& tools = options.tools;
  const auto list = [&](const char* name, std::vector<std::string>& values, const char* type,
                        const char* help) {
    app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  app.set_version_flag("--version", "csimc " CSIM_VERSION);
  app.add_option("model", tools.model, "The model")->type_name("FILE");
  app.add_option("more", tools.sources, "C++ files, objects and archives to add")
      ->type_name("FILE");
  auto* output =
      app.add_option("-o", options.output, "The file to write; the model's name by default")
          ->type_name("FILE");
  const std::vector<CLI::Option*> modes{
      app.add_flag("--run", options.run, "Run the model, with the arguments behind --"),
      app.add_flag("--check", options.check, "Only look for errors")->excludes(output),
      app.add_option("--emit", options.emit, "Print a stage: csim, ast, phases, cpp or dot")
          ->type_name("STAGE")
          ->excludes(output),
      app.add_flag("--library", options.library,
                   "Write a library and its header, for a C++ program"),
      app.add_flag("-c", options.object, "Write an object file")};
  for (auto mode = modes.begin(); mode != modes.end(); ++mode) {
    for (auto other = modes.begin(); other != mode; ++other) (*mode)->excludes(*other);
  }
  app.add_flag("-g", tools.debug, "Add debug information");
  app.add_option("-O", tools.optimization, "The optimisation level; 2 by default")
      ->check(CLI::Range(0, 3))
      ->type_name("LEVEL")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  list("-I", tools.include_folders, "FOLDER", "Look for headers and parts there");
  list("-D", tools.definitions, "NAME[=VALUE]", "Define a macro");
  list("-L", tools.library_folders, "FOLDER", "Look for libraries there");
  list("-l", tools.libraries, "NAME", "Link a library");
  app.add_option("--depfile", tools.depfile, "Write a Makefile rule with the files read")
      ->type_name("FILE");
  app.footer(
      "CXX names the C++ compiler. The exit status is 1 for an error in the model, and 2 for "
      "a\nwrong command line.");
}

}  // namespace

std::variant<Options, int> read_command_line(int argc, char** argv) {
  Options options;
  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  if (dashes != end) options.run_arguments.assign(dashes + 1, end);

  CLI::App app("Compiles a C-SIM model into an executable.", "csimc");
  describe(app, options);
  app.allow_extras();
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    return refuse(error.what());
  }
  if (!app.remaining().empty()) {
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options()) names.push_back(option->get_name());
    const std::string word = app.remaining().front();
    const std::string name = word.substr(0, word.find('='));
    if (options.run && name.starts_with("--"))
      return refuse(fmt::format("unknown option '{}'; the model's own options go behind --", name));
    return refuse(unknown("option", name, names));
  }
  const std::vector<std::string> stages{"csim", "ast", "phases", "cpp", "dot"};
  if (app.count("--emit") > 0 && std::ranges::count(stages, options.emit) == 0) {
    return refuse(unknown("stage", options.emit, stages));
  }
  if (options.tools.model.empty()) return refuse("no model is named");
  for (const std::string& more : options.tools.sources) {
    if (!more.ends_with(".csim")) continue;
    return refuse(
        fmt::format("'{0}' is a second model; to add a part, write #include \"{0}\"", more));
  }
  if (dashes != end && !options.run) return refuse("the arguments behind -- need --run");
  return options;
}

}  // namespace csimc
