#pragma once

// The coordinator's view of its workers: its own children, or those that csim-mpi connects it to.

#include <chrono>
#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "model/driver/channel.h"
#include "model/driver/outcome.h"

namespace csim::model {

// Ordered as the output is.
struct RunId {
  size_t scenario;  // from 0
  int replication;

  auto operator<=>(const RunId&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

struct Answer {
  RunId run;
  std::string outcome;  // encoded
};

class WorkerPool {
 public:
  // From here on, SIGINT and SIGTERM do not end the process, but show in stop_signal().
  WorkerPool();
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() { dismiss(); }

  // Returns nothing in the coordinator, and in each new worker its way to the coordinator.
  std::optional<Channel> fork_workers(int count);
  void add_worker(Descriptor socket);
  bool has_remote_workers() const { return workers_.size() > children_.size(); }

  bool has_idle_worker() const { return !idle_.empty(); }
  void start(RunId run, const Task& task);
  // Waits at most `patience`. The run of a worker that dies is answered as failed.
  std::vector<Answer> collect(std::chrono::milliseconds patience);
  bool all_lost() const { return lost_ == workers_.size(); }
  int stop_signal() const { return stop_signal_; }

  // Ends the workers and their runs, and waits until those on this machine have gone.
  void dismiss();

 private:
  struct Worker {
    std::optional<Channel> channel;  // none once it is lost
    std::optional<RunId> run;
  };

  void hear(size_t index, std::vector<Answer>& answers);

  Descriptor signals_;
  int stop_signal_ = 0;
  std::vector<Worker> workers_;
  std::vector<size_t> idle_;
  size_t lost_ = 0;
  std::vector<pid_t> children_;
};

}  // namespace csim::model
