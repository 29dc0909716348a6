// Where a model's executable begins.
//
// launch() runs ahead of the model's static initialisers, and decides what this process is. For a
// single run it returns, and the model runs right here. In an experiment the process becomes the
// coordinator and forks workers; neither returns, but each of a worker's children does.
//
// It also runs ahead of this library's own static initialisers. So the driver has no global that
// needs one.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <ios>

#include "model/driver/cluster.h"
#include "model/driver/experiment.h"
#include "model/driver/model_process.h"
#include "model/driver/output_file.h"
#include "model/page/page.h"
#include "model/text.h"

namespace csim::model {
namespace {

using lang::model_description;

// Never destroyed: a run needs them to its very end.
constinit Options* options = nullptr;
constinit const Plan* plan = nullptr;

// The variable is removed, so that a model which this one starts does not take it as its own.
std::vector<Descriptor> inherited_sockets(const char* variable) {
  std::vector<Descriptor> sockets;
  if (const char* numbers = std::getenv(variable)) {
    for (const std::string& number : split(numbers, ' ')) {
      sockets.emplace_back(static_cast<int>(parse_integer(number, variable, 0, INT_MAX)));
    }
    unsetenv(variable);
  }
  return sockets;
}

void work_for(Channel coordinator) {
  const std::ios_base::Init streams;  // once here, and not again in each run
  begin_run_for_worker(*options, serve(std::move(coordinator), model_description.parameters));
}

// Returns only in a new worker.
Channel coordinate(std::vector<Descriptor> remote_workers, size_t runs) {
  raise_descriptor_limit();
  int status = 0;
  {
    WorkerPool workers;
    if (remote_workers.empty()) {
      const size_t jobs = options->jobs > 0 ? options->jobs : usable_cores();
      std::optional<Channel> channel = workers.fork_workers(static_cast<int>(std::min(jobs, runs)));
      if (channel) return std::move(*channel);
    }
    for (Descriptor& socket : remote_workers) workers.add_worker(std::move(socket));
    status = run_experiment(model_description, *options, *plan, workers);
  }
  _exit(status);
}

// Else one of our files would get the number of a closed stream, and what the model prints.
void fill_closed_streams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open_at(AT_FDCWD, "/dev/null", O_RDWR, 0);
  }
}

void take_part(std::vector<std::string> arguments) {
  fill_closed_streams();
  options = new Options(parse_options(model_description, std::move(arguments)));
  if (options->help) {
    write_all(Descriptor(STDOUT_FILENO), help_text(model_description, *options), "the help");
    _exit(0);
  }
  if (auto coordinator = inherited_sockets(kCoordinatorSocketVariable); !coordinator.empty()) {
    return work_for(Channel(std::move(coordinator.front())));
  }
  plan = new Plan(model_description.parameters, *options);
  if (model_description.wants_page && options->html.empty()) {
    options->html = unasked_page_path(model_description.name);
  }
  if (options->standard_outputs() > 0) reserve_standard_output();
  std::vector<Descriptor> remote_workers = inherited_sockets(kWorkerSocketsVariable);
  const size_t runs = plan->size() * options->replication_count();
  if (runs == 1 && options->journal.empty()) return begin_single_run(*options, *plan);
  if (!options->trace_file.empty()) {
    throw UsageError("--trace-file takes a single run, without --journal; pick one with --only");
  }
  work_for(coordinate(std::move(remote_workers), runs));
}

// glibc passes a constructor the arguments of main. The simulation has an earlier priority.
[[gnu::constructor(200)]] void launch(int argc, char** argv) {
  try {
    take_part({argv, argv + argc});
  } catch (...) {
    _exit(report_driver_error());
  }
}

}  // namespace
}  // namespace csim::model

// An exception is left to the terminate handler, which sees the simulation as it was at the throw.
int main() { return csim::model::run_model_main(); }  // NOLINT(bugprone-exception-escape)
