#include "toolchain/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

#include "toolchain/message.h"

namespace csimc::toolchain {
namespace {

// The file that a symbolic link leads to, even if it does not exist yet.
fs::path behind_links(fs::path path) {
  std::error_code error;
  if (!fs::exists(path, error) && error) return path;  // a cycle, or a folder that is closed to us
  while (fs::is_symlink(path, error)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) fail("cannot-write", "cannot write '" + path.string() + "': " + std::strerror(errno));
}

ScratchFolder::ScratchFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const fs::path parent = fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
  std::string name = parent / "csimc-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    fail("cannot-write", "cannot write temporary files in '" + parent.string() +
                             "': " + std::strerror(errno) + "; set TMPDIR to another folder");
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

PendingOutput::PendingOutput(fs::path target, const std::vector<std::string>& inputs)
    : target_(behind_links(std::move(target))) {
  refuse_inputs(inputs);
  std::error_code error;
  const fs::file_status status = fs::status(target_, error);
  if (!fs::status_known(status)) refuse(error.message());
  if (fs::is_directory(status)) refuse("it is a folder; name another output with -o");
  if (fs::exists(status) && !fs::is_regular_file(status)) refuse("it is not a regular file");

  std::string name = target_.parent_path() / ".csimc-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) refuse(std::strerror(errno));
  close(descriptor);
  temporary_ = name;
}

PendingOutput::~PendingOutput() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void PendingOutput::fill(const fs::path& file) {
  std::error_code error;
  fs::copy_file(file, temporary_, fs::copy_options::overwrite_existing, error);
  if (error) refuse(error.message());
}

void PendingOutput::write(std::string_view text) {
  fs::remove(temporary_);  // made anew, it gets the permissions of any other file
  write_file(temporary_, text);
}

void PendingOutput::commit(const std::vector<std::string>& inputs) {
  refuse_inputs(inputs);
  std::error_code error;
  fs::rename(temporary_, target_, error);
  if (error) refuse(error.message());
  temporary_.clear();
}

void PendingOutput::refuse_inputs(const std::vector<std::string>& inputs) const {
  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(input, target_, ignored)) {
      refuse("that would overwrite the input '" + input + "'; name another output with -o");
    }
  }
}

void PendingOutput::refuse(const std::string& reason) const {
  fail("cannot-write", "cannot write '" + target_.string() + "': " + reason);
}

}  // namespace csimc::toolchain
