#include "model/driver/files_read.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <memory>
#include <mutex>
#include <system_error>

#include "system/files.h"
#include "text/digest.h"

namespace csim::model {
namespace {

struct Watch {
  bool with_digests = false;
  FilesRead files;
  std::mutex mutex;  // a model may have threads of its own
};

constinit Watch* watch = nullptr;

void note_opening(const char* path, const char* mode) {
  if (watch == nullptr || path == nullptr || mode[0] != 'r') return;
  const std::lock_guard lock(watch->mutex);
  const auto [file, is_new] = watch->files.emplace(path, kUnknownContents);
  if (is_new && watch->with_digests) file->second = digest_of_file(path);
}

}  // namespace

uint64_t digest_of_file(const std::string& path) {
  constexpr size_t kPieceSize = size_t{1} << 16;
  struct stat status {};
  if (fstatat(AT_FDCWD, path.c_str(), &status, 0) != 0) return kMissingFile;
  if (!S_ISREG(status.st_mode)) return kUnknownContents;
  try {
    const Descriptor file = open_file(path, O_RDONLY);
    uint64_t digest = text::kEmptyDigest;
    for (uint64_t offset = 0;; offset += kPieceSize) {
      const std::string piece = read_at(file, offset, kPieceSize);
      digest = text::digest_of(piece, digest);
      if (piece.size() < kPieceSize) return digest;
    }
  } catch (const std::system_error&) {
    return kUnknownContents;
  }
}

void watch_files_read(bool with_digests) {
  watch = new Watch;
  watch->with_digests = with_digests;
}

FilesRead stop_watching_files_read() {
  const std::unique_ptr<Watch> ended(std::exchange(watch, nullptr));
  return ended ? std::move(ended->files) : FilesRead();
}

}  // namespace csim::model

// Each stand-in passes the call on to a second name that glibc has for the same function.
extern "C" {

FILE* csim_fopen(const char* path, const char* mode) __asm__("_IO_fopen");

FILE* fopen(const char* path, const char* mode) {
  csim::model::note_opening(path, mode);
  return csim_fopen(path, mode);
}

FILE* fopen64(const char* path, const char* mode) { return fopen(path, mode); }

FILE* freopen(const char* path, const char* mode, FILE* stream) {
  csim::model::note_opening(path, mode);
  return freopen64(path, mode, stream);
}
}
