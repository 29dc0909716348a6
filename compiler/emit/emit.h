#pragma once

#include <string>

#include "emit/writer.h"
#include "lower/lowered.h"

namespace csimc {

// The model as one C++ file. `name` is what it is called in reports.
std::string emit(const Lowered& lowered, const std::string& name, Writer::Layout layout);

}  // namespace csimc
