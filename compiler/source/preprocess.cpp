// The C++ compiler's own preprocessor expands the model, so the parser never sees a macro. Its
// output marks where each file begins and ends, and repeats every #include, #define and #undef.
// From that, the model's own lines are kept, and each header is replaced by its #include again.

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <limits>
#include <map>

#include "source/limits.h"
#include "source/parts.h"
#include "source/source.h"

namespace csimc {
namespace {

// g++ respells the letters of names that are not ASCII, as in \U000000fc. Results and messages
// need the names as they were written.
std::string with_letters_restored(std::string_view line) {
  constexpr std::size_t kLength = 10;
  std::string restored;
  for (std::size_t at = 0; (at = line.find("\\U000")) != std::string_view::npos;) {
    const std::string_view escape = line.substr(at, kLength);
    std::uint32_t code = 0;
    const bool is_letter =
        escape.size() == kLength &&
        std::from_chars(escape.begin() + 2, escape.end(), code, 16).ptr == escape.end() &&
        code > 0x7F && (code < 0xD800 || code > 0xDFFF);
    restored += line.substr(0, at);
    restored += is_letter ? std::filesystem::path(std::u32string(1, code)).string() : "\\";
    line.remove_prefix(at + (is_letter ? kLength : 1));
  }
  return restored += line;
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
    return std::move(source_);
  }

 private:
  bool in_model() const { return open_files_.back() != nullptr && !in_predefinitions_; }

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
    source_.lines.push_back({source_.text.size(), open_files_.back(), line_});
    const bool is_respelt = line.find("\\U") != std::string_view::npos &&
                            open_files_.back()->line(line_).find("\\U") == std::string_view::npos;
    source_.text += is_respelt ? with_letters_restored(line) : line;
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
    if (!in_model()) return;
    const std::string_view macro = leading_word(directive.rest);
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

  // `marker` reads: "file" flags. Flag 1 enters the file, 2 returns to it, 3 marks the system's.
  void read_marker(std::string_view marker) {
    const std::string_view flags = marker.substr(marker.rfind('"') + 1);
    if (flags.starts_with(" 1")) open_files_.push_back(parts_.part_named_in(marker));
    if (flags.starts_with(" 2") && open_files_.size() > 1) open_files_.pop_back();
    in_system_header_ = flags.find('3') != std::string_view::npos;
    in_predefinitions_ = marker.starts_with("\"<");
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
  int line_ = 1;
  bool in_system_header_ = false;
  bool in_predefinitions_ = false;
};

}  // namespace

std::optional<Source> preprocess(const SourceFile& model, const std::vector<std::string>& folders,
                                 toolchain::Toolchain& tools, SourceFiles& files,
                                 Diagnostics& diagnostics) {
  Parts parts(folders, files, diagnostics);
  const std::string prepared = parts.prepare(model);
  if (diagnostics.has_errors()) return std::nullopt;
  for (const SourceFile* part : parts.parts()) tools.add_input(part->path());

  const toolchain::Outcome outcome = tools.preprocess(prepared);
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
