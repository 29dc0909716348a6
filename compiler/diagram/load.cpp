#include "diagram/load.h"

#include <fmt/core.h>

#include "diagram/diagram.h"

namespace csimc::diagram {

const SourceFile* load_model(const std::string& path, SourceFiles& files,
                             Diagnostics& diagnostics) {
  if (!path.ends_with(".tsim") && !path.ends_with(".TSIM")) {
    return read_source_file(path, files, diagnostics);
  }
  const std::optional<std::string> bytes = read_bytes(path, files, diagnostics);
  if (!bytes) return nullptr;
  const std::variant<Diagram, Fault> result = read(*bytes);
  if (const auto* fault = std::get_if<Fault>(&result)) {
    diagnostics.report(diag::kBadDiagram, {&files.emplace_back(path, "")},
                       fmt::format("at byte offset {}: {}", fault->offset, fault->message));
    return nullptr;
  }
  return &files.emplace_back(path, to_model(std::get<Diagram>(result)));
}

}  // namespace csimc::diagram
