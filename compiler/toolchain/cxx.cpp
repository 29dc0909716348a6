#include "toolchain/cxx.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <sstream>

#include "toolchain/depfile.h"
#include "toolchain/explosion.h"
#include "toolchain/tool_output.h"

namespace csimc::toolchain {
namespace {

// #include "..." looks beside this file first, so it has a name that no model would include.
constexpr const char* kGenerated = "csimc-generated.cpp";

// A library's image calls the model's static initialisers and finalisers itself, once for each run:
// see runtime/src/library/entry.cpp. Priorities below 100 are the sanitizers', and stay with the
// loader.
constexpr const char* kImageExports = "{ global: csim_run_image; csim_end_image; local: *; };";
constexpr const char* kImageSections = R"(SECTIONS {
  .csim_initialisers : ALIGN(8) {
    csim_early_initialisers = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*[1-9]*??)))
    csim_initialisers = .;
    KEEP(*(.init_array))
    csim_finalisers = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*[1-9]*??)))
    KEEP(*(EXCLUDE_FILE(*crtbegin*) .fini_array))
    csim_finalisers_end = .;
  }
} INSERT BEFORE .init_array;)";

Command operator+(Command first, const Command& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Command words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

// The variable holds a path, which may have spaces, or several words, as in "ccache g++".
Command chosen_program(const char* variable, const char* otherwise) {
  const char* chosen = std::getenv(variable);
  if (chosen == nullptr || words(chosen).empty()) return {otherwise};
  std::error_code ignored;
  return fs::is_regular_file(chosen, ignored) ? Command{chosen} : words(chosen);
}

// Of the first word like 16.2.0 on the first line, or else 0.
int major_version(const std::string& about) {
  for (const std::string& word : words(about.substr(0, about.find('\n')))) {
    int major = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), major);
    if (error == std::errc() && *end == '.' && std::ranges::count(word, '.') >= 2) return major;
  }
  return 0;
}

// Keeps a path from being read as an option, a response file or a sysroot prefix.
std::string path_argument(const std::string& path) {
  return path.empty() || path.find_first_of("-@=") == 0 ? "./" + path : path;
}

bool is_linker_input(const fs::path& file) {
  return file.extension() == ".o" || file.extension() == ".a" || file.extension() == ".so";
}

}  // namespace

Cxx::Cxx(const Options& options, std::vector<std::string>& inputs, std::vector<Message>& messages)
    : options_(options),
      inputs_(inputs),
      messages_(messages),
      program_(chosen_program("CXX", "c++")) {
  const std::string about = run({"--version"}).output;
  is_clang_ = about.contains("clang");
  const int version = major_version(about);
  if (version != 0 && version < (is_clang_ ? CSIM_OLDEST_CLANG : CSIM_OLDEST_GNU)) {
    fail("no-compiler",
         fmt::format("the C++ compiler '{}' is of version {}; install g++ {} or clang {}, and name "
                     "it in CXX",
                     program_.front(), version, CSIM_OLDEST_GNU, CSIM_OLDEST_CLANG));
  }
}

std::string Cxx::preprocess(std::string_view text) {
  write_file(scratch(kGenerated), text);
  Command command = {"-E", "-dI", "-dD", scratch(kGenerated), "-o", scratch("model.ii")};
  if (is_clang_) command.emplace_back("-fno-crash-diagnostics");  // which would try once more
  translate(compile_command() + command, preprocessor_bounds(scratch_.path()));
  return read_file(scratch("model.ii"));
}

void Cxx::check(std::string_view code) {
  translate(generated_code_command(code) + Command{"-fsyntax-only"});
  for (const std::string& source : options_.sources) {
    if (is_linker_input(source)) continue;
    translate(compile_command() + Command{"-fsyntax-only", path_argument(source)});
  }
}

fs::path Cxx::build_object(std::string_view code, const Command& flags) {
  translate(generated_code_command(code) + flags + Command{"-c", "-o", scratch("model.o")});
  return scratch("model.o");
}

fs::path Cxx::build_executable(std::string_view code) { return compile_and_link(code, {}, {}); }

fs::path Cxx::build_image(std::string_view code) {
  write_file(scratch("exports"), kImageExports);
  write_file(scratch("sections"), kImageSections);
  Command flags = {"-shared", "-Wl,-z,defs", "-T", scratch("sections")};
  flags = flags + Command{"-Xlinker", "--version-script=" + scratch("exports").string()};
  flags = flags + Command{"-Wl,--whole-archive", installation_.lib / "libcsim_library.a",
                          "-Wl,--no-whole-archive"};
  return compile_and_link(code, {"-fPIC"}, flags);
}

fs::path Cxx::build_archive(const LibrarySource& source, const fs::path& image) {
  write_file(scratch(kGenerated), source.header() + source.definition(image));
  const fs::path object = scratch(source.name() + "-library.o");
  const Finished compiled = run(base_command() + Command{"-w", "-fPIC", "-fvisibility=default",
                                                         "-c", scratch(kGenerated), "-o", object});
  if (!compiled.ok) {
    fail("library-name", "'" + source.name() +
                             "' cannot name a C++ namespace; "
                             "choose another name with -o libNAME.a");
  }
  const Command archiver = chosen_program("AR", "ar");
  const Finished archived =
      launcher_.run(archiver + Command{"rcs", scratch("library.a"), object}, scratch_.path());
  if (!archived.ok) {
    fail("link-error",
         "the archiver '" + archiver.front() + "' failed; install binutils, or name another in AR");
  }
  return scratch("library.a");
}

Command Cxx::base_command() const {
  return words(CSIM_MODEL_FLAGS) +
         Command{"-O" + std::to_string(options_.optimization), "-I", installation_.include};
}

Command Cxx::compile_command() const {
  Command command = base_command();
  if (options_.debug) command.emplace_back("-g");
  // Only warnings that nearly always mean a wrong result.
  command = command +
            words(
                "-Wformat -Wuninitialized -Wparentheses -Wsequence-point -Warray-bounds "
                "-Wunused-value -Wno-write-strings -Werror=return-type -fdiagnostics-color=never");
  command = command + words(is_clang_ ? "-fno-caret-diagnostics -ferror-limit=50 "
                                        "-Wno-braced-scalar-init"
                                      : "-fno-diagnostics-show-caret -Wno-maybe-uninitialized "
                                        "-fdiagnostics-column-unit=byte -fmax-errors=50 "
                                        "-fno-diagnostics-show-nesting");
  command = command + Command{"-iquote", path_argument(fs::path(options_.model).parent_path())};
  for (const std::string& folder : options_.include_folders) {
    command.push_back("-I" + path_argument(folder));
  }
  for (const std::string& definition : options_.definitions) command.push_back("-D" + definition);
  return command;
}

Command Cxx::generated_code_command(std::string_view code) const {
  write_file(scratch(kGenerated), code);
  Command command = compile_command() + Command{scratch(kGenerated)};
  for (const std::string& definition : options_.definitions) {
    if (!is_system_macro(definition)) std::erase(command, "-D" + definition);
  }
  // g++ takes prelude.h.gch, the precompiled runtime, if that fits; prelude.h itself is empty.
  return is_clang_ ? command : command + Command{"-include", installation_.lib / "csim/prelude.h"};
}

Command Cxx::compile_all(std::string_view code, const Command& flags) {
  Command objects = {build_object(code, flags)};
  for (const std::string& source : options_.sources) {
    if (is_linker_input(source)) {
      objects.push_back(path_argument(source));
      continue;
    }
    objects.push_back(scratch(std::to_string(objects.size()) + ".o"));
    translate(compile_command() + flags +
              Command{"-c", path_argument(source), "-o", objects.back()});
  }
  return objects;
}

fs::path Cxx::compile_and_link(std::string_view code, const Command& compile_flags,
                               const Command& link_flags) {
  Command libraries = link_flags;
  for (const std::string& folder : options_.library_folders) {
    libraries.push_back("-L" + path_argument(folder));
  }
  for (const std::string& library : options_.libraries) libraries.push_back("-l" + library);
  libraries = libraries + Command{installation_.lib / "libcsim_model.a",
                                  installation_.lib / "libcsim_runtime.a"};
  // Symbols are bound at the start, or each forked run of an experiment would bind them again.
  const Command link =
      words(CSIM_MODEL_FLAGS) + Command{"-Wl,--gc-sections,-z,now", "-o", scratch("linked")};

  const Command command = link + compile_all(code, compile_flags) + libraries;
  // gold takes a third of the time, but may be missing, and cannot read an image's script.
  if (link_flags.empty() && run(command + Command{"-fuse-ld=gold"}).ok) return scratch("linked");
  const Finished linked = run(command);
  if (linked.ok) return scratch("linked");

  // The linker knows source lines only from debug information, which is too slow to make always.
  const Finished again =
      run(link + compile_all(code, compile_flags + Command{"-g", "-O0", "-w"}) + libraries);
  const std::vector<Message> errors = read_linker_output(again.ok ? linked.output : again.output,
                                                         {installation_.include, scratch_.path()});
  messages_.insert(messages_.end(), errors.begin(), errors.end());
  throw Failure{};
}

void Cxx::translate(Command command, const Bounds& bounds) {
  const fs::path depfile = scratch("inputs.d");
  const Finished finished =
      run(std::move(command) + Command{"-MD", "-MT", "x", "-MF", depfile}, bounds);
  const std::vector<Message> found =
      read_compiler_output(finished.output, !finished.ok, {installation_.include, scratch_.path()});
  messages_.insert(messages_.end(), found.begin(), found.end());
  if (!finished.ok) throw Failure{};
  for (std::string& file : read_depfile(read_file(depfile))) {
    if (!file.starts_with(scratch_.path().string())) inputs_.push_back(std::move(file));
  }
}

Finished Cxx::run(const Command& arguments, const Bounds& bounds) const {
  Finished finished = launcher_.run(program_ + arguments, scratch_.path(), bounds);
  if (finished.start_error != 0) {
    fail("no-compiler", "cannot start the C++ compiler '" + program_.front() +
                            "': " + std::strerror(finished.start_error) +
                            "; install g++, or name another compiler in CXX");
  }
  if (!bounds.caps.empty()) refuse_explosion(finished, options_.model);
  if (finished.signal != 0) {
    fail("cxx-error", "the C++ compiler '" + program_.front() +
                          "' was ended by a signal: " + strsignal(finished.signal));
  }
  return finished;
}

}  // namespace csimc::toolchain
