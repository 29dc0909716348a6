#include "diagnostics/diagnostics.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "text/nearest_name.h"
#include "text/utf8.h"

namespace csimc {
namespace {

// Of a longer line, only this much is shown on either side of the caret.
constexpr std::size_t kExcerptReach = 160;

std::string excerpt(const Location& where) {
  std::string_view line = where.file->line(where.line);
  if (line.empty()) return {};
  std::size_t caret =
      std::min(static_cast<std::size_t>(std::max(where.column - 1, 0)), line.size());
  const std::size_t skipped = caret - std::min(caret, kExcerptReach);
  line = line.substr(skipped, 2 * kExcerptReach);
  caret -= skipped;
  const std::string indent = csim::text::blanks_under(line.substr(0, caret));
  return fmt::format("{:5} | {}\n      | {}^\n", where.line, line, indent);
}

}  // namespace

void Diagnostics::report(const diag::Name& name, Location where, std::string message,
                         std::string fix) {
  const auto is_same = [&](const Entry& it) {
    return it.name == name.text && it.where == where && it.message == message;
  };
  if (std::ranges::any_of(entries_, is_same)) return;
  std::size_t& count = name.severity == diag::Severity::kError ? errors_ : warnings_;
  if (++count > kMaxShown) return;
  entries_.push_back(
      {std::string(name.text), name.severity, where, std::move(message), std::move(fix)});
}

void Diagnostics::sort() {
  std::ranges::stable_sort(entries_, {}, [](const Entry& entry) {
    const auto& [file, line, column] = entry.where;
    return std::tuple(file == nullptr ? std::string_view() : file->path(), line, column);
  });
}

std::string Diagnostics::text() const {
  constexpr std::array kSeverities{"error", "warning", "note"};
  std::string text;
  for (const auto& [name, severity, where, message, fix] : entries_) {
    text += where.file == nullptr ? "csimc" : where.file->path();
    if (where.line > 0) text += fmt::format(":{}:{}", where.line, std::max(where.column, 1));
    text += fmt::format(": {}: {}", kSeverities.at(static_cast<std::size_t>(severity)), message);
    text += severity == diag::Severity::kNote ? "\n" : fmt::format(" [{}]\n", name);
    if (where.file != nullptr) text += excerpt(where);
    if (!fix.empty()) text += fmt::format("  fix: {}\n", fix);
  }
  if (std::max(errors_, warnings_) > kMaxShown) {
    text += fmt::format("only the first {} are shown\n", kMaxShown);
  }
  return text;
}

std::string suggest(std::string_view name, const std::vector<std::string_view>& candidates) {
  const std::string best = csim::text::nearest_name(name, candidates);
  return best.empty() ? std::string() : fmt::format("did you mean '{}'?", best);
}

}  // namespace csimc
