#include "model/driver/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <system_error>

namespace csim::model {
namespace {

constexpr size_t kBufferSize = size_t{1} << 18;

constinit int standard_output = STDOUT_FILENO;

std::string resolve_target(const std::string& path) {
  if (std::string existing = real_path(path); !existing.empty()) return existing;
  const size_t name = path.rfind('/') + 1;
  const bool is_missing = errno == ENOENT;
  const std::string folder = real_path(name == 0 ? "." : path.substr(0, name));
  if (folder.empty()) throw_system_error("cannot write " + path);
  std::string link(PATH_MAX, '\0');  // to a file that does not exist yet
  const ssize_t size = readlinkat(AT_FDCWD, path.c_str(), link.data(), link.size());
  if (is_missing && size > 0) {
    link.resize(size);
    return resolve_target(link.starts_with('/') ? link : folder + "/" + link);
  }
  return folder + "/" + path.substr(name);
}

// The standard stream that the shell has sent to this regular file, or -1.
int stream_into(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status{};
    if (fstat(stream, &status) == 0 && is_same_regular_file(file, status)) return stream;
  }
  return -1;
}

}  // namespace

void reserve_standard_output() {
  standard_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)), target_(path_) {
  if (path_ == kStandardOutputPath) {
    stream_ = standard_output;
  } else {
    struct stat status{};
    const bool exists = fstatat(AT_FDCWD, path_.c_str(), &status, 0) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
      throw std::system_error(EISDIR, std::generic_category(), "cannot write " + path_);
    }
    if (exists) {
      check_writable(path_);
      stream_ = stream_into(status);
    }
    // /dev/fd/3 may lead to a file that has no name.
    replaceable_ = !exists || (S_ISREG(status.st_mode) && status.st_nlink > 0 && stream_ < 0);
  }
  if (!replaceable_) {
    spool_ = create_memory_file();
    return;
  }
  target_ = resolve_target(path_);
  auto [file, name] = create_hidden_file();
  unlink(name.c_str());
  spool_ = std::move(file);
}

std::pair<Descriptor, std::string> OutputFile::create_hidden_file() const {
  try {
    return create_unique_file(target_.substr(0, target_.rfind('/')) + "/.csim-", ".tmp");
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot write " + path_);
  }
}

void OutputFile::append(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= kBufferSize) spill();
}

void OutputFile::spill() {
  write_all(spool_, buffer_, path_);
  buffer_.clear();
}

void OutputFile::copy_to(const Descriptor& file) const {
  const uint64_t size = file_size(spool_);
  for (uint64_t offset = 0; offset < size; offset += kBufferSize) {
    write_all(file, read_at(spool_, offset, kBufferSize), path_);
  }
  write_all(file, buffer_, path_);
}

void OutputFile::replace_target() const {
  const auto [file, name] = create_hidden_file();
  try {
    struct stat old{};
    if (fstatat(AT_FDCWD, target_.c_str(), &old, 0) == 0) fchmod(file.get(), old.st_mode & 0777);
    copy_to(file);
    if (fsync(file.get()) != 0 || std::rename(name.c_str(), target_.c_str()) != 0) {
      throw_system_error("cannot write " + path_);
    }
  } catch (...) {
    unlink(name.c_str());
    throw;
  }
}

void OutputFile::commit() {
  if (replaceable_) {
    replace_target();
  } else if (stream_ >= 0 || path_ == kStandardOutputPath) {
    copy_to(Descriptor(fcntl(stream_, F_DUPFD_CLOEXEC, 0)));
  } else {
    copy_to(open_file(path_, O_WRONLY));
  }
}

}  // namespace csim::model
