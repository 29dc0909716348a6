#include "toolchain/subprocess.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "toolchain/files.h"
#include "toolchain/message.h"

namespace csimc::toolchain {
namespace {

std::vector<std::string> child_environment(const fs::path& scratch) {
  std::vector<std::string> variables = {"LC_ALL=C", "TMPDIR=" + scratch.string()};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with("LC_ALL=") && !variable.starts_with("TMPDIR=")) {
      variables.emplace_back(variable);
    }
  }
  return variables;
}

void lower_limit(const Bounds::Cap& cap) {
  rlimit limit{};
  getrlimit(cap.resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, cap.most);
  setrlimit(cap.resource, &limit);
}

// Leaves the program no input, and sends both of its outputs to `log`.
bool redirect(const fs::path& log) {
  const auto open_as = [](int descriptor, const char* path, int flags) {
    const int opened = open(path, flags, S_IRUSR | S_IWUSR);
    return opened == descriptor ||
           (opened >= 0 && dup2(opened, descriptor) >= 0 && close(opened) == 0);
  };
  return open_as(STDIN_FILENO, "/dev/null", O_RDONLY) &&
         open_as(STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC) &&
         dup2(STDOUT_FILENO, STDERR_FILENO) >= 0;
}

}  // namespace

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

Launcher::Launcher() {
  sigemptyset(&held_);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, number);
  }
  std::signal(SIGCHLD, SIG_DFL);  // if it was inherited as ignored, no child could be waited for
  sigaddset(&held_, SIGCHLD);
  sigprocmask(SIG_BLOCK, &held_, &previous_);
}

Launcher::~Launcher() { sigprocmask(SIG_SETMASK, &previous_, nullptr); }

Finished Launcher::run(Command command, const fs::path& scratch, const Bounds& bounds) const {
  const fs::path log = scratch / "log";
  std::vector<std::string> environment = child_environment(scratch);
  const std::vector<char*> arguments = null_terminated(command);
  const std::vector<char*> variables = null_terminated(environment);

  // posix_spawn cannot set limits. This pipe closes at the exec, or else carries its errno.
  Finished finished;
  std::array<int, 2> report{};
  if (pipe2(report.data(), O_CLOEXEC) != 0) return {.start_error = errno, .output = {}};
  const pid_t child = fork();
  if (child == 0) {
    // A group of its own, so that one kill reaches the compiler's own children too.
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &previous_, nullptr);
    std::ranges::for_each(bounds.caps, lower_limit);
    if (redirect(log)) execvpe(arguments.front(), arguments.data(), variables.data());
    const int error = errno;
    _exit(write(report[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  if (child < 0) finished.start_error = errno;
  close(report[1]);
  if (read(report[0], &finished.start_error, sizeof(int)) < 0) finished.start_error = errno;
  close(report[0]);
  if (child < 0) return finished;

  const int status = wait_for(child, bounds, finished.was_overdue);
  if (finished.start_error != 0) return finished;
  finished.ok = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  finished.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  finished.output = read_file(log);
  return finished;
}

int Launcher::wait_for(pid_t child, const Bounds& bounds, bool& was_overdue) const {
  constexpr timespec kPause{0, 50'000'000};
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const int number = sigtimedwait(&held_, nullptr, &kPause);
    if (number < 0 && bounds.is_overdue && bounds.is_overdue()) {
      was_overdue = true;
      kill(-child, SIGKILL);
    }
    if (number == SIGCHLD || number < 0) continue;
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    raise(number);
    throw Failure{};
  }
  return status;
}

}  // namespace csimc::toolchain
