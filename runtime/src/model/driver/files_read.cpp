// With it, the C library's headers would define open and openat themselves.
#undef _FORTIFY_SOURCE

#include "model/driver/files_read.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <mutex>
#include <system_error>

#include "text/digest.h"

namespace csim::model {
namespace {

// Stands for whatever the programs that a run has started may have read.
constexpr const char* kReadByOthers = "";

struct Watch {
  bool with_digests = false;
  Descriptor log;
  std::string first_folder = real_path(".");
  FilesRead files;
  std::mutex mutex;  // a model may have threads of its own
};

constinit Watch* watch = nullptr;

std::string lasting_path(int folder, const char* path) {
  if (*path == '/') return path;
  const std::string base =
      real_path(folder == AT_FDCWD ? "." : "/proc/self/fd/" + std::to_string(folder));
  return base == watch->first_folder ? path : base + "/" + path;
}

void note_reading(int folder, const char* path) {
  if (watch == nullptr || path == nullptr || *path == '\0') return;
  const int error = errno;
  const std::lock_guard lock(watch->mutex);
  const auto [file, is_new] = watch->files.emplace(lasting_path(folder, path), kUnknownContents);
  if (is_new && watch->with_digests) file->second = digest_of_file(file->first);
  if (is_new && watch->log) write_all(watch->log, file->first + '\0', "the list of files read");
  errno = error;
}

void note_stream(const char* path, std::string_view mode) {
  if (mode.starts_with('r') || (mode.starts_with('a') && mode.find('+') != mode.npos)) {
    note_reading(AT_FDCWD, path);
  }
}

int open_noted(int folder, const char* path, int flags, mode_t mode) {
  const bool keeps_contents = (flags & (O_TRUNC | O_EXCL)) == 0;
  if ((flags & O_ACCMODE) != O_WRONLY && keeps_contents) note_reading(folder, path);
  return open_at(folder, path, flags, mode);
}

// A model that looks for a file and finds none would have read it.
int noted_if_missing(int result, const char* path) {
  if (result != 0 && errno == ENOENT) note_reading(AT_FDCWD, path);
  return result;
}

int noted_status(const char* path, struct stat* found) {
  return noted_if_missing(fstatat(AT_FDCWD, path, found, 0), path);
}

bool has_run_programs() {
  rusage children{};
  return getrusage(RUSAGE_CHILDREN, &children) == 0 && children.ru_minflt > 0;
}

uint64_t digest_of_contents(const std::string& path) {
  constexpr size_t kPieceSize = size_t{1} << 16;
  const Descriptor file = open_file(path, O_RDONLY);
  uint64_t digest = text::kEmptyDigest;
  for (uint64_t offset = 0;; offset += kPieceSize) {
    const std::string piece = read_at(file, offset, kPieceSize);
    digest = text::digest_of(piece, digest);
    if (piece.size() < kPieceSize) return digest;
  }
}

uint64_t digest_of_names(const std::string& folder) {
  uint64_t digest = text::digest_of("/");
  for (const std::string& name : list_directory(folder)) {
    digest = text::digest_of(name + '/', digest);
  }
  return digest;
}

}  // namespace

uint64_t digest_of_file(const std::string& path) try {
  struct stat status{};
  if (fstatat(AT_FDCWD, path.c_str(), &status, 0) != 0) return kMissingFile;
  if (S_ISDIR(status.st_mode)) return digest_of_names(path);
  return S_ISREG(status.st_mode) ? digest_of_contents(path) : kUnknownContents;
} catch (const std::system_error&) {
  return kUnknownContents;
}

void watch_files_read(bool with_digests, Descriptor log) {
  watch = new Watch;
  watch->with_digests = with_digests;
  watch->log = std::move(log);
}

FilesRead stop_watching_files_read() {
  const std::unique_ptr<Watch> ended(std::exchange(watch, nullptr));
  if (!ended) return {};
  if (has_run_programs()) ended->files[kReadByOthers] = kUnknownContents;
  return std::move(ended->files);
}

// The stand-ins get their symbols by label, so that no declaration in a system header has a say.
// Those with everyday names are weak, and give way to a model's global of that name.
// NOLINTBEGIN(misc-use-internal-linkage)
namespace stand_in {

// glibc's second names for the functions.
FILE* real_fopen(const char* path, const char* mode) __asm__("_IO_fopen");
FILE* real_freopen(const char* path, const char* mode, FILE* stream) __asm__("freopen64");

FILE* fopen(const char* path, const char* mode) __asm__("fopen");
FILE* freopen(const char* path, const char* mode, FILE* stream) __asm__("freopen");
[[gnu::weak]] int open(const char* path, int flags, mode_t mode) __asm__("open");
int checked_open(const char* path, int flags) __asm__("__open_2");  // under _FORTIFY_SOURCE
int openat(int folder, const char* path, int flags, mode_t mode) __asm__("openat");
DIR* opendir(const char* path) __asm__("opendir");
[[gnu::weak]] int access(const char* path, int mode) __asm__("access");
[[gnu::weak]] int status(const char* path, struct stat* found) __asm__("stat");
// What a library calls that was built for a glibc before 2.33, as conda-forge's libstdc++ is.
int versioned_status(int version, const char* path, struct stat* found) __asm__("__xstat");

FILE* fopen(const char* path, const char* mode) {
  note_stream(path, mode);
  return real_fopen(path, mode);
}

FILE* freopen(const char* path, const char* mode, FILE* stream) {
  note_stream(path, mode);
  return real_freopen(path, mode, stream);
}

int open(const char* path, int flags, mode_t mode) {
  return open_noted(AT_FDCWD, path, flags, mode);
}

int checked_open(const char* path, int flags) { return open_noted(AT_FDCWD, path, flags, 0); }

int openat(int folder, const char* path, int flags, mode_t mode) {
  return open_noted(folder, path, flags, mode);
}

DIR* opendir(const char* path) {
  note_reading(AT_FDCWD, path);
  return open_directory(path);
}

int access(const char* path, int mode) {
  return noted_if_missing(faccessat(AT_FDCWD, path, mode, 0), path);
}

int status(const char* path, struct stat* found) { return noted_status(path, found); }

int versioned_status(int /*version*/, const char* path, struct stat* found) {
  return noted_status(path, found);
}

// What code that was built with _FILE_OFFSET_BITS=64 calls.
[[gnu::alias("fopen")]] decltype(fopen) large_fopen __asm__("fopen64");
[[gnu::alias("open")]] decltype(open) large_open __asm__("open64");
[[gnu::alias("__open_2")]] decltype(checked_open) large_checked_open __asm__("__open64_2");
[[gnu::alias("openat")]] decltype(openat) large_openat __asm__("openat64");
[[gnu::alias("__xstat")]] decltype(versioned_status) large_versioned_status __asm__("__xstat64");
[[gnu::alias("stat")]] decltype(status) large_status __asm__("stat64");

}  // namespace stand_in
// NOLINTEND(misc-use-internal-linkage)
}  // namespace csim::model
