#include "model/driver/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace csim::model {
namespace {

// A file in memory that a child writes and the worker empties.
class Capture {
 public:
  Capture() { fcntl(file.get(), F_SETFL, O_APPEND); }

  std::string take() const {
    std::string bytes = read_at(file, 0, file_size(file));
    if (!bytes.empty() && ftruncate(file.get(), 0) != 0) throw_system_error("cannot end a run");
    return bytes;
  }

  Descriptor file = create_memory_file();
};

class Worker {
 public:
  Worker(Channel coordinator, ParameterTable parameters)
      : coordinator_(std::move(coordinator)), parameters_(parameters) {
    write_all(input_, "\n", "a run's input");
    lseek(input_.get(), 0, SEEK_SET);
  }

  Assignment serve() {
    for (;;) {
      Task task = next_task();
      if (!is_for_this_executable(task)) {
        answer(encode_failure("run-lost", "a worker has another build of the model"));
      } else if (const pid_t child = fork_process(); child != 0) {
        answer(outcome_of(await(child)));
      } else {
        become_child();
        return {std::move(task), std::move(products_.file), std::move(reads_.file)};
      }
    }
  }

 private:
  Task next_task() {
    for (;;) {
      if (const auto message = coordinator_.take_message()) {
        return decode_task(*message, parameters_);
      }
      if (!coordinator_.receive()) _exit(0);
    }
  }

  bool is_for_this_executable(const Task& task) {
    if (task.executable == kUnknownContents) return true;
    if (executable_ == kUnknownContents) executable_ = digest_of_file(kOwnExecutable);
    return task.executable == executable_;
  }

  void answer(const std::string& outcome) {
    if (!coordinator_.post(outcome)) _exit(0);
  }

  void become_child() const {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != self_) _exit(1);
    dup2(input_.get(), STDIN_FILENO);
    dup2(output_.file.get(), STDOUT_FILENO);
    dup2(error_output_.file.get(), STDERR_FILENO);
    unblock_signals();
  }

  // The coordinator says nothing during a run, so if its socket stirs, it has gone.
  int await(pid_t child) {
    for (;;) {
      std::array<pollfd, 2> events{
          {{coordinator_.descriptor(), POLLIN, 0}, {child_ended_.get(), POLLIN, 0}}};
      ppoll(events.data(), events.size(), nullptr, nullptr);
      if (events[0].revents != 0) {
        kill_process(child, SIGKILL);
        wait_for_process(child);
        _exit(0);
      }
      take_signal(child_ended_);
      if (int status = 0; waitpid(child, &status, WNOHANG) == child) return status;
    }
  }

  std::string outcome_of(int status) {
    std::string errors = error_output_.take();
    const std::string products = products_.take();
    bool failed = status != 0 || products.empty();
    if (WIFSIGNALED(status)) {
      errors += error_line({"run-lost", "the run was ended by signal " +
                                            std::to_string(WTERMSIG(status)) + " (" +
                                            strsignal(WTERMSIG(status)) + ")"});
    } else if (failed && WEXITSTATUS(status) != 1) {  // with 1, it has said why
      errors += error_line({"run-lost", "the run left without its results, with status " +
                                            std::to_string(WEXITSTATUS(status))});
    }
    // The input's one byte tells whether the run has tried to read.
    if (lseek(input_.get(), 0, SEEK_CUR) != 0) {
      lseek(input_.get(), 0, SEEK_SET);
      errors += error_line({"reads-input",
                            "the model reads standard input, which the runs of an "
                            "experiment cannot share; use a Parameter or a file"});
      failed = true;
    }
    const std::string reads = reads_.take();
    return failed ? encode_failed_outcome(output_.take(), errors, reads)
                  : encode_outcome(output_.take(), errors, products);
  }

  Channel coordinator_;
  ParameterTable parameters_;
  pid_t self_ = getpid();
  uint64_t executable_ = kUnknownContents;
  Descriptor child_ended_ = watch_signals({SIGCHLD});
  Descriptor input_ = create_memory_file();
  Capture output_;
  Capture error_output_;
  Capture products_;
  Capture reads_;
};

}  // namespace

Assignment serve(Channel coordinator, ParameterTable parameters) {
  watch_signals({SIGINT, SIGTERM});  // left pending: it is for the coordinator to end its workers
  return Worker(std::move(coordinator), parameters).serve();
}

}  // namespace csim::model
