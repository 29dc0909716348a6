#include "system/files.h"

#include <fcntl.h>
#include <linux/memfd.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>

namespace csim {

Descriptor::~Descriptor() {
  if (number_ >= 0) syscall(SYS_close, number_);
}

void throw_system_error(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

int open_at(int folder, const char* path, int flags, mode_t mode) {
  return static_cast<int>(syscall(SYS_openat, folder, path, flags, mode));
}

Descriptor open_file(const std::string& path, int flags) {
  Descriptor file(open_at(AT_FDCWD, path.c_str(), flags | O_CLOEXEC, 0));
  if (!file) throw_system_error("cannot open " + path);
  return file;
}

std::pair<Descriptor, std::string> create_unique_file(const std::string& prefix,
                                                      const std::string& suffix) {
  std::string path = prefix + "XXXXXX" + suffix;
  Descriptor file(mkostemps(path.data(), static_cast<int>(suffix.size()), O_CLOEXEC));
  if (!file) throw_system_error("cannot create " + path);
  const mode_t mask = umask(0);
  umask(mask);
  fchmod(file.get(), 0666 & ~mask);
  return {std::move(file), path};
}

// Through syscall, since the C library that conda-forge builds against lacks memfd_create.
Descriptor create_memory_file() {
  Descriptor file(static_cast<int>(syscall(SYS_memfd_create, "csim", MFD_CLOEXEC)));
  if (!file) throw_system_error("cannot create a file in memory");
  return file;
}

void create_directories(const std::string& path) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    if (mkdir(path.substr(0, end).c_str(), 0777) != 0 && errno != EEXIST) {
      throw_system_error("cannot create the folder " + path);
    }
  }
  open_file(path, O_RDONLY | O_DIRECTORY);  // what existed may have been a file
}

DIR* open_directory(const char* path) {
  const int folder = open_at(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
  return folder < 0 ? nullptr : fdopendir(folder);
}

std::vector<std::string> list_directory(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(open_directory(path.c_str()), closedir);
  if (!directory) throw_system_error("cannot read the folder " + path);
  std::vector<std::string> names;
  while (const dirent* entry = readdir(directory.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string real_path(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
  return real ? real.get() : "";
}

void check_writable(const std::string& path) {
  if (faccessat(AT_FDCWD, path.c_str(), W_OK, 0) != 0) throw_system_error("cannot write " + path);
}

bool is_same_regular_file(const struct stat& one, const struct stat& other) {
  return S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool is_same_regular_file(const std::string& first, const std::string& second) {
  struct stat one{};
  struct stat other{};
  return fstatat(AT_FDCWD, first.c_str(), &one, 0) == 0 &&
         fstatat(AT_FDCWD, second.c_str(), &other, 0) == 0 && is_same_regular_file(one, other);
}

uint64_t file_size(const Descriptor& file) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) throw_system_error("cannot read a file's size");
  return status.st_size;
}

std::string read_at(const Descriptor& file, uint64_t offset, size_t size) {
  std::string bytes(size, '\0');
  size_t done = 0;
  while (done < size) {
    const ssize_t count =
        pread(file.get(), &bytes[done], size - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count < 0) throw_system_error("cannot read a file");
    done += count;
  }
  bytes.resize(done);
  return bytes;
}

void write_all(const Descriptor& file, std::string_view bytes, const std::string& name) {
  while (!bytes.empty()) {
    const iovec piece{const_cast<char*>(bytes.data()), bytes.size()};
    const ssize_t count = TEMP_FAILURE_RETRY(writev(file.get(), &piece, 1));
    if (count < 0) throw_system_error("cannot write " + name);
    bytes.remove_prefix(count);
  }
}

}  // namespace csim
