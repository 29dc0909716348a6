// A model's globals are plain globals, which is what makes it fast. To give each call fresh ones,
// the host copies the model's image to a file in memory, loads that, runs it once and unloads it.
#include "csim/library.h"

#include <dlfcn.h>
#include <linux/memfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "embed/image_call.h"

namespace csim {
namespace {

[[noreturn]] void cannot_load(const std::string& reason) {
  fail("cannot-load-model", "cannot load a copy of the model: " + reason);
}

class MemoryFile {
 public:
  // Through syscall, since the C library that conda-forge builds against lacks memfd_create.
  MemoryFile() : descriptor_(static_cast<int>(syscall(SYS_memfd_create, "csim", MFD_CLOEXEC))) {
    if (descriptor_ < 0) cannot_load(std::generic_category().message(errno));
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  void fill(std::span<const char> bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) cannot_load(std::generic_category().message(errno));
      if (written > 0) bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
  }

  // With our process's number rather than "self", so that a debugger finds the same file.
  std::string path() const {
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor_);
  }

 private:
  int descriptor_;
};

// The loader has such a lock of its own, but ThreadSanitizer cannot see that one, and would report
// a race whenever a copy gets the addresses of an earlier one.
constinit std::mutex loader_lock;

// The loader tells copies apart by their paths, so the file stays open until the copy is unloaded.
class LoadedCopy {
 public:
  explicit LoadedCopy(std::span<const char> image) {
    file_.fill(image);
    const std::lock_guard lock(loader_lock);
    handle_ = dlopen(file_.path().c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ == nullptr) cannot_load(dlerror());
  }
  LoadedCopy(const LoadedCopy&) = delete;
  LoadedCopy& operator=(const LoadedCopy&) = delete;
  ~LoadedCopy() {
    const std::lock_guard lock(loader_lock);
    dlclose(handle_);
  }

  // On a thread of its own: a thread_local of the model's keeps the copy loaded until its thread
  // ends, and the caller's stack may be smaller than an executable's.
  void run(ImageCall& call) const {
    auto* entry = reinterpret_cast<decltype(&csim_run_image)>(dlsym(handle_, "csim_run_image"));
    try {
      std::thread(entry, &call).join();
    } catch (const std::system_error& error) {
      cannot_load(error.what());
    }
  }

 private:
  MemoryFile file_;
  void* handle_;
};

}  // namespace

Results LibraryRun::run(std::span<const char> image) const {
  if (replication < 1) {
    fail("bad-replication", "replications count from 1, not from " + std::to_string(replication));
  }
  ImageCall call{*this};
  LoadedCopy(image).run(call);
  if (call.failed) throw std::move(call.error);
  return std::move(call.results);
}

}  // namespace csim
