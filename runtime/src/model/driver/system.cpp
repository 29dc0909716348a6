#include "model/driver/system.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

// glibc's second name for fork.
extern "C" pid_t csim_fork() __asm__("__fork");

namespace csim::model {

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
  struct sigaction action{};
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
