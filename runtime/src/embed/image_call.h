#pragma once

#include "csim/error.h"
#include "csim/library.h"

namespace csim {

// All that passes between a host and a copy of a model's image. The host constructs it and the
// image only assigns to it, so nothing in it points into the image.
struct ImageCall {
  const LibraryRun& request;
  Results results{};
  bool failed = false;
  Error error{"", ""};
};

}  // namespace csim

// The two symbols that an image exports. The first makes the model's globals and runs it, and the
// second destroys them.
extern "C" [[gnu::visibility("default")]] void csim_run_image(csim::ImageCall* call) noexcept;
extern "C" [[gnu::visibility("default")]] void csim_end_image() noexcept;
