// The C++ compiler's own preprocessor expands the model, so the parser never sees a macro. Its
// output marks where each file begins and ends, and repeats every #include, #define and #undef.
// From that, the model's own lines are kept, and each header is replaced by its #include again.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <limits>
#include <map>
#include <set>

#include "source/limits.h"
#include "source/parts.h"
#include "source/source.h"

namespace csimc {
namespace {

// Whether a second pass would expand it again, as with `#define sa_handler handlers.sa_handler`.
bool names_itself(std::string_view definition) {
  const std::string_view name = leading_word(definition);
  const std::string_view body = definition.substr(name.size());
  return has_word(body, name) && body.substr(1) != name;
}

// The headers that every model has are too slow to read here. But an #ifndef must find their
// constants, or its fallback would take their place. Each stands for itself until it is compiled.
std::string standing_macros() {
  std::string text = fmt::format("#line 1 \"<built-in>\"\n#define RAND_MAX {}\n", RAND_MAX);
  for (const char* name :
       {"NULL", "EOF", "EXIT_SUCCESS", "EXIT_FAILURE", "INFINITY", "NAN", "HUGE_VAL", "M_E",
        "M_LN2", "M_LN10", "M_PI", "M_PI_2", "M_PI_4", "M_SQRT2", "M_SQRT1_2"}) {
    text += fmt::format("#define {0} {0}\n", name);
  }
  return text;
}

class Sieve {
 public:
  Sieve(const SourceFile& model, const Parts& parts) : parts_(parts), open_files_{&model} {
    source_.main_file = &model;
  }

  Source sift(std::string_view output) && {
    std::size_t at = 0;
    for (const Directive& directive : find_directives(output)) {
      add_lines(output.substr(at, directive.begin - at));
      read(directive, output.substr(directive.begin, directive.end - directive.begin));
      at = std::min(directive.end + 1, output.size());
    }
    add_lines(output.substr(at));
    // The model's text is expanded already, and the generated code behind it must not be.
    for (const std::string_view macro : header_macros_) add_line(fmt::format("#undef {}", macro));
    return std::move(source_);
  }

 private:
  bool in_model() const { return open_files_.back() != nullptr && !in_predefinitions_; }

  bool in_own_header() const {
    return open_files_.back() == nullptr && !in_system_header_ && !in_predefinitions_;
  }

  void add_lines(std::string_view lines) {
    if (!in_model()) {
      source_.headers += lines;
      if (!in_system_header_) source_.own_headers += lines;
      return;
    }
    while (!lines.empty()) {
      const std::string_view line = lines.substr(0, lines.find('\n'));
      add_line(line);
      ++line_;
      lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    }
  }

  void add_line(std::string_view line) {
    const SourceFile* file =
        *std::ranges::find_if(open_files_.rbegin(), open_files_.rend(), std::identity());
    source_.lines.push_back({source_.text.size(), file, line_});
    source_.text += line;
    source_.text += '\n';
  }

  void read(const Directive& directive, std::string_view line) {
    int number = 0;
    if (std::from_chars(directive.name.begin(), directive.name.end(), number).ec == std::errc()) {
      read_marker(directive.rest);
      // A #line may name any number, and counting on from it must not overflow.
      line_ = std::min(number, std::numeric_limits<int>::max() / 2);
      return;
    }
    const std::string_view macro = leading_word(directive.rest);
    const bool is_option = in_command_line_ && !toolchain::is_system_macro(macro);
    if (in_own_header() && directive.name == "define" && !toolchain::is_system_macro(macro))
      header_macros_.insert(macro);
    if (open_files_.back() == nullptr) follow_header(directive, line);
    if (!in_model() && !(is_option && directive.name == "define")) return;
    if (directive.name == "define") {
      macros_[macro] = line;
      source_.defines_graphics |= macro == "GraphikParameter";
    } else if (directive.name == "include") {
      if (parts_.part_named_in(directive.rest) == nullptr) add_include(line);
    } else if (directive.name != "undef" || macros_.erase(macro) == 0) {
      add_line(line);
    }
    ++line_;
  }

  // A macro that names itself is treated as the model's own: defined only around headers.
  void follow_header(const Directive& directive, std::string_view line) {
    const std::string_view macro = leading_word(directive.rest);
    if (directive.name == "define" && names_itself(directive.rest)) {
      macros_[macro] = line;
      add_line(fmt::format("#undef {}", macro));
    } else if (directive.name == "undef") {
      macros_.erase(macro);
    }
  }

  // `marker` reads: "file" flags. Flag 1 enters the file, 2 returns to it, 3 marks the system's.
  void read_marker(std::string_view marker) {
    const std::string_view flags = marker.substr(marker.rfind('"') + 1);
    if (flags.starts_with(" 1")) open_files_.push_back(parts_.part_named_in(marker));
    if (flags.starts_with(" 2") && open_files_.size() > 1) open_files_.pop_back();
    in_system_header_ = flags.contains('3');
    in_predefinitions_ = marker.starts_with("\"<");
    in_command_line_ = marker.starts_with("\"<command");
  }

  void add_include(std::string_view line) {
    line = line.substr(0, line.find(" /* clang -E"));
    if (is_standard_include(line) || source_.text.size() > kMaxSourceSize) return add_line(line);
    for (const auto& [name, definition] : macros_) add_line(definition);
    add_line(line);
    for (const auto& [name, definition] : macros_) add_line(fmt::format("#undef {}", name));
  }

  const Parts& parts_;
  Source source_;
  std::vector<const SourceFile*> open_files_;  // null for a header
  std::map<std::string_view, std::string_view> macros_;
  std::set<std::string_view> header_macros_;
  int line_ = 1;
  bool in_system_header_ = false;
  bool in_predefinitions_ = false;
  bool in_command_line_ = false;  // the macros of -D count as the model's own
};

}  // namespace

std::optional<Source> preprocess(const SourceFile& model, const std::vector<std::string>& folders,
                                 toolchain::Toolchain& tools, SourceFiles& files,
                                 Diagnostics& diagnostics) {
  Parts parts(folders, files, diagnostics);
  const std::string prepared = parts.prepare(model);
  if (parts.has_endless_macros()) {
    diagnostics.report(
        diag::kSourceTooLarge, {&model},
        fmt::format("the model's macros are replaced by more than {} MiB, all levels together",
                    kMaxMacroText >> 20));
  }
  if (diagnostics.has_errors()) return std::nullopt;
  for (const SourceFile* part : parts.parts()) tools.add_input(part->path());

  const toolchain::Outcome outcome = tools.preprocess(standing_macros() + prepared);
  report_messages(outcome.messages, files, diagnostics);
  if (!outcome.ok) return std::nullopt;

  Source source = Sieve(model, parts).sift(with_plain_letters(outcome.text));
  if (source.text.size() > kMaxSourceSize) {
    diagnostics.report(
        diag::kSourceTooLarge, {&model},
        fmt::format("the model's macros expand to more than {} bytes", kMaxSourceSize));
    return std::nullopt;
  }
  return source;
}

}  // namespace csimc
