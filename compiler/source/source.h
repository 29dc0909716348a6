#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "source/file.h"
#include "toolchain/toolchain.h"

namespace csimc {

// The files that locations point into. It outlives every stage.
using SourceFiles = std::deque<SourceFile>;

// A model after preprocessing: its own lines without comments and macros, and the #include lines
// of its headers, with the model's macros defined only around them.
struct Source {
  struct Line {
    std::size_t offset;  // in `text`
    const SourceFile* file;
    int number;
  };

  const SourceFile* main_file = nullptr;
  std::string text;
  std::vector<Line> lines;
  std::string headers;            // all that the headers hold, preprocessed
  std::string own_headers;        // the part of that which is not the system's
  bool defines_graphics = false;  // the classic switch GraphikParameter
};

// A file as it is, but not much more of it than kMaxSourceSize.
std::optional<std::string> read_bytes(const std::string& path, SourceFiles& files,
                                      Diagnostics& diagnostics);

// Reads one file of a model, without a byte order mark and with plain newlines and spaces.
const SourceFile* read_source_file(const std::string& path, SourceFiles& files,
                                   Diagnostics& diagnostics);

// `folders` are searched for included parts that are not beside the including file.
std::optional<Source> preprocess(const SourceFile& model, const std::vector<std::string>& folders,
                                 toolchain::Toolchain& tools, SourceFiles& files,
                                 Diagnostics& diagnostics);

using FindFix = std::function<std::string(const Location& where, std::string_view error)>;

// Passes on what the C++ compiler has said, with the lines that it points at.
void report_messages(const std::vector<toolchain::Message>& messages, SourceFiles& files,
                     Diagnostics& diagnostics, const FindFix& find_fix = {});

}  // namespace csimc
