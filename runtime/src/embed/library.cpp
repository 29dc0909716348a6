// A model's globals are plain globals, which is what makes it fast. So each call that is under way
// has a loaded copy of the model to itself, and leaves it as good as new for a later call.
#include "csim/library.h"

#include <mutex>
#include <utility>

#include "embed/loaded_copy.h"

namespace csim {
namespace {

constinit std::mutex idle_lock;

}  // namespace

// Leaves the object usable, for a call from a static destructor that runs later.
LibraryModel::~LibraryModel() {
  while (take_idle()) {
  }
}

Owned<LoadedCopy> LibraryModel::take_idle() {
  const std::lock_guard lock(idle_lock);
  return Owned(idle_count_ == 0 ? nullptr : idle_[--idle_count_]);
}

void LibraryModel::keep_idle(Owned<LoadedCopy>& copy) {
  const std::lock_guard lock(idle_lock);
  if (idle_count_ < kMostIdleCopies) idle_[idle_count_++] = copy.release();
}

Results LibraryModel::run(const LibraryRun& request) {
  if (request.replication < 1) {
    fail("bad-replication",
         "replications count from 1, not from " + std::to_string(request.replication));
  }
  Owned<LoadedCopy> copy = take_idle();
  if (!copy) copy = Owned(new LoadedCopy({image_begin_, image_end_}));
  ImageCall call{request};
  copy->run(call);
  if (copy->restore()) keep_idle(copy);
  if (call.failed) throw std::move(call.error);
  return std::move(call.results);
}

}  // namespace csim
