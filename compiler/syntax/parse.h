#pragma once

#include <optional>

#include "diagnostics/diagnostics.h"
#include "source/source.h"
#include "syntax/tree.h"

namespace csimc {

// The tree views the source's text. After an error that could be mended, such as a missing
// semicolon, there is still a tree, so that one run can report more.
std::optional<Model> parse(const Source& source, Diagnostics& diagnostics);

}  // namespace csimc
