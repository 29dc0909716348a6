#pragma once

#include <string>

#include "source/source.h"

namespace csimc::diagram {

// The main file of a model. One that ends in .tsim is a diagram, and is translated into C-SIM.
const SourceFile* load_model(const std::string& path, SourceFiles& files, Diagnostics& diagnostics);

}  // namespace csimc::diagram
