#pragma once

#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace csimc::toolchain {

using Command = std::vector<std::string>;

// As exec takes them. The result points into `words`.
std::vector<char*> null_terminated(std::vector<std::string>& words);

// What a program may use up.
struct Bounds {
  struct Cap {
    int resource;  // as setrlimit takes it
    rlim_t most;
  };

  std::vector<Cap> caps;             // for the program, and for each that it starts
  std::function<bool()> is_overdue;  // asked 20 times a second; if true, the program is killed
};

struct Finished {
  int start_error = 0;  // the errno if the program could not be started
  int signal = 0;       // the signal that ended it, if one did
  bool was_overdue = false;
  bool ok = false;
  std::string output;  // standard output and standard error together
};

// Runs programs, and holds back Ctrl-C and its kin for as long as it lives. Such a signal ends the
// running program and throws a Failure, so that destructors remove temporary files; it takes its
// usual effect when the Launcher goes. Declare the Launcher before anything that must be removed.
class Launcher {
 public:
  Launcher();
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  // The program speaks English, reads no input and keeps its temporary files in `scratch`.
  Finished run(Command command, const std::filesystem::path& scratch,
               const Bounds& bounds = {}) const;

 private:
  int wait_for(pid_t child, const Bounds& bounds, bool& was_overdue) const;

  sigset_t held_{};
  sigset_t previous_{};
};

}  // namespace csimc::toolchain
