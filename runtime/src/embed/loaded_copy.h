#pragma once

// A private copy of a model's image, loaded from a file in memory. The loader runs none of the
// model's code, so the copy's writable bytes are then those that every run must begin with. Putting
// them back after a run takes a hundredth of the time of loading another copy.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "embed/image_call.h"
#include "system/files.h"

namespace csim {

// A copy with more bytes of globals than this is not worth keeping.
inline constexpr std::size_t kMostRestoredBytes = std::size_t{1} << 20U;

class LoadedCopy {
 public:
  explicit LoadedCopy(std::span<const char> image);

  // Runs the model and destroys its globals.
  void run(ImageCall& call) const;
  // Makes it fit for another run, or returns false.
  bool restore();

 private:
  using Word = std::uintptr_t;
  struct Segment {
    std::span<Word> words;
    std::vector<Word> fresh{};
  };
  struct Unload {
    void operator()(void* handle) const;
  };

  // Finds the globals and thread-locals.
  void survey(std::span<const char> image);

  Descriptor file_;  // stays open, since the loader tells copies apart by their paths
  std::unique_ptr<void, Unload> handle_;
  decltype(&csim_run_image) run_ = nullptr;
  decltype(&csim_end_image) end_ = nullptr;
  bool has_thread_locals_ = false;
  std::vector<Segment> globals_;
  bool is_restorable_ = false;
};

}  // namespace csim
