// A model goes through every stage of csimc. Only the C++ preprocessor has a stand-in, which drops
// comments and expands nothing, so an input is raw source and preprocessed text at once.

#include "source/source.h"

#include "check/check.h"
#include "emit/emit.h"
#include "harness.h"
#include "lower/lowered.h"
#include "syntax/parse.h"

namespace csimc {

toolchain::Toolchain::Toolchain(Options options) : options_(std::move(options)) {}

void toolchain::Toolchain::add_input(const std::string& path) { inputs_.push_back(path); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
toolchain::Outcome toolchain::Toolchain::preprocess(std::string_view text) {
  text.remove_prefix(text.find('\n') + 1);  // the #line that names the model
  std::string output;
  while (!text.empty()) {
    const std::size_t line_end = std::min(text.find('\n'), text.size());
    output.append(text.substr(0, std::min(text.substr(0, line_end).find("//"), line_end))) += '\n';
    text.remove_prefix(std::min(line_end + 1, text.size()));
  }
  return {true, {}, output};
}

namespace {

// Returns whether the model was accepted.
bool compile(const SourceFile& file, SourceFiles& files, Diagnostics& diagnostics) {
  toolchain::Toolchain tools({});
  const std::optional<Source> source = preprocess(file, {}, tools, files, diagnostics);
  if (!source) return false;
  const std::optional<Model> model = parse(*source, diagnostics);
  if (!model) return false;
  describe(*model);
  const Checked checked = check(*model, *source, diagnostics);
  diagnostics.sort();
  if (diagnostics.has_errors()) return false;
  const Lowered lowered = lower(checked);
  describe_phases(lowered);
  draw_phases(lowered);
  emit(lowered, "model", Writer::Layout::kReadable);
  emit(lowered, "model", Writer::Layout::kExact);
  return true;
}

}  // namespace
}  // namespace csimc

void fuzz(std::string_view bytes) {
  csimc::SourceFiles files;
  csimc::Diagnostics diagnostics;
  const csimc::SourceFile* file =
      csimc::read_source_file(save(bytes, "model.csim"), files, diagnostics);
  const bool accepted = file != nullptr && csimc::compile(*file, files, diagnostics);
  const std::string said = diagnostics.text();
  expect(accepted || said.contains(": error: "), "a refusal comes with an error");
}
