#pragma once

#include "csim/error.h"
#include "csim/library.h"

namespace csim {

// All that passes between a host and a copy of a model's image. The host constructs it and the
// image only assigns to it, so nothing in it points into the image once that is unloaded.
struct ImageCall {
  const LibraryRun& request;
  Results results{};
  bool failed = false;
  Error error{"", ""};
};

}  // namespace csim

// The one symbol that an image exports.
extern "C" [[gnu::visibility("default")]] void csim_run_image(csim::ImageCall* call) noexcept;
