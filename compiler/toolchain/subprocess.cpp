#include "toolchain/subprocess.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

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

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

}  // namespace

Launcher::Launcher() {
  sigemptyset(&held_);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, number);
  }
  std::signal(SIGCHLD, SIG_DFL);  // if it was inherited as ignored, no child could be waited for
  sigaddset(&held_, SIGCHLD);
  sigprocmask(SIG_BLOCK, &held_, &previous_);
}

Launcher::~Launcher() { sigprocmask(SIG_SETMASK, &previous_, nullptr); }

Finished Launcher::run(Command command, const fs::path& scratch) const {
  const fs::path log = scratch / "log";
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);

  // A group of its own, so that one kill reaches the compiler's own children too.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &previous_);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> environment = child_environment(scratch);
  pid_t child = 0;
  Finished finished;
  finished.start_error =
      posix_spawnp(&child, command.front().c_str(), &files, &attributes,
                   null_terminated(command).data(), null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (finished.start_error != 0) return finished;

  const int status = wait_for(child);
  finished.ok = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  finished.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  finished.output = read_file(log);
  return finished;
}

int Launcher::wait_for(pid_t child) const {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const int number = sigwaitinfo(&held_, nullptr);
    if (number == SIGCHLD || number < 0) continue;
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    raise(number);
    throw Failure{};
  }
  return status;
}

}  // namespace csimc::toolchain
