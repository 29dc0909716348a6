#pragma once

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

namespace csimc::toolchain {

using Command = std::vector<std::string>;

struct Finished {
  int start_error = 0;  // the errno if the program could not be started
  int signal = 0;       // the signal that ended it, if one did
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
  Finished run(Command command, const std::filesystem::path& scratch) const;

 private:
  int wait_for(pid_t child) const;

  sigset_t held_{};
  sigset_t previous_{};
};

}  // namespace csimc::toolchain
