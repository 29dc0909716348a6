#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "source/directives.h"
#include "source/limits.h"
#include "source/source.h"

namespace csimc {
namespace {

// Stops one byte past the limit, so that an endless file is refused too.
std::string read_up_to_limit(std::ifstream& stream) {
  std::string bytes;
  std::string chunk(std::size_t{1} << 16, '\0');
  while (stream && bytes.size() <= kMaxSourceSize) {
    stream.read(chunk.data(), static_cast<std::streamsize>(chunk.size()));
    bytes.append(chunk, 0, static_cast<std::size_t>(stream.gcount()));
  }
  return bytes;
}

std::string with_plain_newlines(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (!bytes.substr(i).starts_with("\r\n")) text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

const SourceFile* file_named(const std::string& path, SourceFiles& files) {
  if (path.empty()) return nullptr;
  const auto known = std::ranges::find(files, path, &SourceFile::path);
  if (known != files.end()) return &*known;
  std::ifstream stream(path, std::ios::binary);
  return &files.emplace_back(path, with_plain_newlines(read_up_to_limit(stream)));
}

// A column behind the end of its line is one of generated code, which stands for the statement.
Location place_of(const toolchain::Message& message, SourceFiles& files) {
  Location where{file_named(message.file, files), message.line, message.column};
  const std::string_view line = where.file == nullptr ? "" : where.file->line(where.line);
  if (std::cmp_greater(where.column, line.size() + 1))
    where.column = static_cast<int>(line.find_first_not_of(" \t") + 1);
  return where;
}

}  // namespace

std::optional<std::string> read_bytes(const std::string& path, SourceFiles& files,
                                      Diagnostics& diagnostics) {
  const auto refuse = [&](std::string message) {
    diagnostics.report(diag::kUnreadableFile, {&files.emplace_back(path, "")}, std::move(message));
    return std::nullopt;
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    return refuse("this is a directory, not a model");
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return refuse(fmt::format("cannot be read: {}", std::strerror(errno)));
  return read_up_to_limit(stream);
}

const SourceFile* read_source_file(const std::string& path, SourceFiles& files,
                                   Diagnostics& diagnostics) {
  const auto refuse = [&](const diag::Name& name, std::string message, std::string fix) {
    diagnostics.report(name, {&files.emplace_back(path, "")}, std::move(message), std::move(fix));
    return nullptr;
  };
  const std::optional<std::string> contents = read_bytes(path, files, diagnostics);
  if (!contents) return nullptr;
  const std::string& bytes = *contents;
  if (bytes.contains('\0')) {
    return refuse(diag::kNotText, "this file holds zero bytes, so it is UTF-16 or not text at all",
                  "save the model as UTF-8");
  }
  std::size_t total = bytes.size();
  for (const SourceFile& file : files) total += file.text().size();
  if (total > kMaxSourceSize) {
    return refuse(diag::kSourceTooLarge,
                  fmt::format("the model is larger than {} bytes", kMaxSourceSize),
                  "move data to a file that the model reads, or C++ to a header");
  }
  return &files.emplace_back(path, with_plain_spaces(with_plain_newlines(bytes)));
}

void report_messages(const std::vector<toolchain::Message>& messages, SourceFiles& files,
                     Diagnostics& diagnostics, const FindFix& find_fix) {
  using Severity = toolchain::Message::Severity;
  for (const toolchain::Message& message : messages) {
    diag::Name name{message.name};
    if (message.severity == Severity::kWarning) name.severity = diag::Severity::kWarning;
    if (message.severity == Severity::kNote) name.severity = diag::Severity::kNote;
    const Location where = place_of(message, files);
    const bool may_have_fix = find_fix && message.severity == Severity::kError;
    const std::string fix = may_have_fix ? find_fix(where, message.text) : "";
    // The fix takes the place of the compiler's own guess, unless that is a name of its library.
    const bool keeps_guess = fix.empty() || message.text.contains("mean 'std::");
    const std::size_t end = keeps_guess ? std::string::npos : message.text.find("; did you mean");
    diagnostics.report(name, where, message.text.substr(0, end), fix);
  }
}

}  // namespace csimc
