#include "source/parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "source/limits.h"

namespace csimc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kCopyPrefix = "/csimc-part-";

bool is_macro_library(const fs::path& header) {
  const std::string name = header.filename();
  return name == "CSIMFunctions1.c" || name == "CSIMFunctions2.c" || name == "CSIMFunctions.1" ||
         name == "CSIMFunctions.2";
}

// The name between the quotes or angle brackets of an #include.
std::string_view included_name(std::string_view rest) {
  if (!rest.starts_with('"') && !rest.starts_with('<')) return {};
  const std::size_t end = rest.find(rest[0] == '"' ? '"' : '>', 1);
  return end == std::string_view::npos ? std::string_view() : rest.substr(1, end - 1);
}

}  // namespace

std::string Parts::prepare(const SourceFile& file, int depth) {
  const std::string_view text = file.text();
  std::string prepared = fmt::format("#line 1 {}\n", string_literal(file.path()));
  std::size_t copied = 0;
  const std::vector<Directive> directives = find_directives(text);
  is_classic_ |= std::ranges::any_of(directives, [](const Directive& directive) {
    return directive.name == "include" && is_macro_library(included_name(directive.rest));
  });
  std::size_t metered = 0;
  for (const Directive& directive : directives) {
    meter_.add_text(text.substr(metered, directive.begin - metered));
    meter_.add_directive(directive);
    metered = directive.end;
    const std::optional<std::string> line = replacement(directive, file, depth);
    if (!line) continue;
    prepared += text.substr(copied, directive.begin - copied);
    prepared += *line;
    prepared.append(std::count(&text[directive.begin], text.data() + directive.end, '\n'), '\n');
    copied = directive.end;
  }
  meter_.add_text(text.substr(metered));
  prepared += text.substr(copied);
  return prepared + '\n';
}

std::optional<std::string> Parts::replacement(const Directive& directive, const SourceFile& file,
                                              int depth) {
  const std::string_view word = leading_word(directive.rest);
  if ((directive.name == "define" || directive.name == "undef") && word == "THIS") return "";
  if (directive.name == "pragma" && word == "once") return "";
  if (directive.name != "include") return std::nullopt;

  const std::string_view name = included_name(directive.rest);
  if (is_macro_library(name)) return "";
  if (name.ends_with("XSimView.h"))
    return "#error XSimView is gone; the option --html draws and replays the model";
  const bool is_part = name.ends_with(".csim") || name.ends_with(".c") ||
                       (is_classic_ && directive.rest.starts_with('"'));
  // The C++ compiler looks for headers beside the main file only.
  if (!is_part && (depth == 0 || !directive.rest.starts_with('"'))) return std::nullopt;
  const fs::path path = find(name, file);
  if (path.empty()) return std::nullopt;
  if (!is_part) return fmt::format("#include \"{}\"", fs::absolute(path).string());

  if (fs::equivalent(path, files_.front().path())) return "";
  if (depth == kMaxIncludeDepth) {
    diagnostics_.report(diag::kIncludeTooDeep, {&file, file.line_at(directive.begin), 1},
                        fmt::format("parts include one another more than {} deep", depth));
    return "";
  }
  return fmt::format("#include \"{}\"", copy_of(path, depth + 1));
}

fs::path Parts::find(std::string_view name, const SourceFile& from) const {
  std::error_code ignored;
  fs::path path = fs::path(from.path()).parent_path() / name;
  for (auto folder = folders_.begin(); !fs::is_regular_file(path, ignored); ++folder) {
    if (folder == folders_.end()) return {};
    path = fs::path(*folder) / name;
  }
  return path;
}

std::string Parts::copy_of(const fs::path& path, int depth) {
  const auto [entry, is_new] = copies_.try_emplace(fs::canonical(path));
  if (!is_new) return entry->second;
  if (!scratch_) scratch_.emplace();
  const std::size_t number = parts_.size();
  entry->second = fmt::format("{}{}{}", scratch_->path().string(), kCopyPrefix, number);
  if (const SourceFile* part = read_source_file(path, files_, diagnostics_)) {
    parts_.push_back(part);
    // The comment keeps `#pragma once` from taking two equal copies for one file.
    toolchain::write_file(entry->second,
                          fmt::format("#pragma once  // {}\n{}", number, prepare(*part, depth)));
  }
  return entry->second;
}

const SourceFile* Parts::part_named_in(std::string_view marker) const {
  const std::size_t at = marker.rfind(kCopyPrefix);
  if (at == std::string_view::npos) return nullptr;
  std::size_t number = parts_.size();
  std::from_chars(marker.data() + at + kCopyPrefix.size(), marker.data() + marker.size(), number);
  return number < parts_.size() ? parts_[number] : nullptr;
}

}  // namespace csimc
