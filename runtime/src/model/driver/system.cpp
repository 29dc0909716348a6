#include "model/driver/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <system_error>

// glibc's second name for fork.
extern "C" pid_t csim_fork() __asm__("__fork");

namespace csim::model {

Descriptor::~Descriptor() {
  if (number_ >= 0) syscall(SYS_close, number_);
}

void throw_system_error(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

Descriptor open_file(const std::string& path, int flags) {
  Descriptor file(openat(AT_FDCWD, path.c_str(), flags | O_CLOEXEC));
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

Descriptor create_memory_file() {
  Descriptor file(memfd_create("csim", MFD_CLOEXEC));
  if (!file) throw_system_error("cannot create a buffer for a run");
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

std::vector<std::string> list_directory(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(path.c_str()), closedir);
  if (!directory) throw_system_error("cannot read the folder " + path);
  std::vector<std::string> names;
  while (const dirent* entry = readdir(directory.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

void check_writable(const std::string& path) {
  if (faccessat(AT_FDCWD, path.c_str(), W_OK, 0) != 0) throw_system_error("cannot write " + path);
}

bool is_same_regular_file(const struct stat& one, const struct stat& other) {
  return S_ISREG(one.st_mode) && one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

bool is_same_regular_file(const std::string& first, const std::string& second) {
  struct stat one {};
  struct stat other {};
  return fstatat(AT_FDCWD, first.c_str(), &one, 0) == 0 &&
         fstatat(AT_FDCWD, second.c_str(), &other, 0) == 0 && is_same_regular_file(one, other);
}

uint64_t file_size(const Descriptor& file) {
  struct stat status {};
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

std::pair<Descriptor, Descriptor> create_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_system_error("cannot connect to a worker");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

bool send_all(const Descriptor& socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        sendto(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL, nullptr, 0));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

bool receive_some(const Descriptor& socket, std::string& buffer) {
  std::array<char, size_t{1} << 16> piece;
  const ssize_t count =
      TEMP_FAILURE_RETRY(recvfrom(socket.get(), piece.data(), piece.size(), 0, nullptr, nullptr));
  if (count <= 0) return false;
  buffer.append(piece.data(), count);
  return true;
}

Descriptor watch_signals(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : signals) sigaddset(&set, number);
  sigprocmask(SIG_BLOCK, &set, nullptr);
  Descriptor watch(signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!watch) throw_system_error("cannot watch for signals");
  return watch;
}

int take_signal(const Descriptor& watch) {
  signalfd_siginfo information{};
  const iovec piece{&information, sizeof information};
  return readv(watch.get(), &piece, 1) > 0 ? static_cast<int>(information.ssi_signo) : 0;
}

void unblock_signals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

void set_signal_action(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  sigaction(number, &action, nullptr);
}

pid_t fork_process() {
  const pid_t process = csim_fork();
  if (process < 0) throw_system_error("cannot start a process");
  return process;
}

void kill_process(pid_t process, int signal_number) { syscall(SYS_kill, process, signal_number); }

int wait_for_process(pid_t process) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) < 0) {
    throw_system_error("cannot wait for a process");
  }
  return status;
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));  // more cores than a cpu_set_t holds
}

}  // namespace csim::model
