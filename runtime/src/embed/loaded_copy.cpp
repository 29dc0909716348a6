#include "embed/loaded_copy.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>

namespace csim {
namespace {

// The loader has such a lock of its own, but ThreadSanitizer cannot see that one, and would report
// a race whenever a copy gets the addresses of an earlier one.
constinit std::mutex loader_lock;

[[noreturn]] void cannot_load(const std::string& reason) {
  fail("cannot-load-model", "cannot load a copy of the model: " + reason);
}

template <class T>
T value_at(std::span<const char> image, std::size_t offset) {
  T value;
  std::memcpy(&value, image.data() + offset, sizeof value);
  return value;
}

// Not memcpy, in which AddressSanitizer would object to the gaps that it leaves between globals.
[[gnu::no_sanitize_address]] void copy_words(std::span<const volatile std::uintptr_t> from,
                                             std::uintptr_t* to) {
  for (const volatile std::uintptr_t& word : from) *to++ = word;
}

// The part of this thread's stack from which nearly as much is left as a new thread would get.
struct RoomyStack {
  RoomyStack() {
    pthread_attr_t attributes;
    if (pthread_getattr_default_np(&attributes) != 0) return;
    std::size_t usual = 0;
    pthread_attr_getstacksize(&attributes, &usual);
    pthread_attr_destroy(&attributes);
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
    void* bottom = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    low = reinterpret_cast<std::uintptr_t>(bottom) + usual - usual / 32;
    high = reinterpret_cast<std::uintptr_t>(bottom) + size;
  }

  std::uintptr_t low = 0;
  std::uintptr_t high = 0;
};

bool stack_has_room() {
  thread_local const RoomyStack stack;
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return stack.low <= here && here < stack.high;
}

Descriptor file_with(std::span<const char> image) try {
  Descriptor file = create_memory_file();
  write_all(file, {image.data(), image.size()}, "a file in memory");
  return file;
} catch (const std::system_error& error) {
  cannot_load(error.code().message());
}

// With our process's number rather than "self", so that a debugger finds the same file.
std::string path_of(const Descriptor& file) {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file.get());
}

}  // namespace

LoadedCopy::LoadedCopy(std::span<const char> image) : file_(file_with(image)) {
  {
    const std::lock_guard lock(loader_lock);
    handle_.reset(dlopen(path_of(file_).c_str(), RTLD_NOW | RTLD_LOCAL));
    if (!handle_) cannot_load(dlerror());
  }
  run_ = reinterpret_cast<decltype(run_)>(dlsym(handle_.get(), "csim_run_image"));
  end_ = reinterpret_cast<decltype(end_)>(dlsym(handle_.get(), "csim_end_image"));
  survey(image);
  std::size_t bytes = 0;
  for (const Segment& segment : globals_) bytes += segment.words.size_bytes();
  // Any thread may have thread-locals of the model, and only unloading is sure to end them.
  is_restorable_ = !has_thread_locals_ && bytes <= kMostRestoredBytes;
  if (!is_restorable_) return;
  for (auto& [words, fresh] : globals_) {
    fresh.resize(words.size());
    copy_words(words, fresh.data());
  }
}

void LoadedCopy::Unload::operator()(void* handle) const {
  const std::lock_guard lock(loader_lock);
  dlclose(handle);
}

void LoadedCopy::survey(std::span<const char> image) {
  const auto header = value_at<ElfW(Ehdr)>(image, 0);
  std::vector<ElfW(Phdr)> segments;
  // The loader makes the first writable bytes read-only once they are relocated.
  Word sealed_end = 0;
  for (std::size_t i = 0; i < header.e_phnum; ++i) {
    const auto segment = value_at<ElfW(Phdr)>(image, header.e_phoff + i * header.e_phentsize);
    if (segment.p_type == PT_TLS) has_thread_locals_ = true;
    if (segment.p_type == PT_GNU_RELRO) sealed_end = segment.p_vaddr + segment.p_memsz;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) segments.push_back(segment);
  }
  Dl_info loaded{};
  dladdr(reinterpret_cast<void*>(run_), &loaded);
  auto* const words = static_cast<Word*>(loaded.dli_fbase);
  for (const auto& segment : segments) {
    const Word begin = std::max(segment.p_vaddr, sealed_end) / sizeof(Word);
    const Word end = (segment.p_vaddr + segment.p_memsz + sizeof(Word) - 1) / sizeof(Word);
    if (begin < end) globals_.push_back({{words + begin, words + end}});
  }
}

// A thread of its own takes longer to start than a short run, so it is had only where it is needed.
void LoadedCopy::run(ImageCall& call) const {
  if (!has_thread_locals_ && stack_has_room()) {
    run_(&call);
  } else {
    try {
      std::thread(run_, &call).join();
    } catch (const std::system_error& error) {
      cannot_load(error.what());
    }
  }
  end_();
}

bool LoadedCopy::restore() {
  for (const auto& [words, fresh] : globals_) copy_words(fresh, words.data());
  return is_restorable_;
}

}  // namespace csim
