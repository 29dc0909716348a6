#include "model/driver/model_process.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "model/driver/faults.h"
#include "model/driver/outputs.h"
#include "model/sim_data.h"

namespace csim::model {
namespace {

using lang::model_description;

struct ModelProcess {
  explicit ModelProcess(Options& given) : options(given) {}

  Options& options;
  std::vector<char*> argv;
  bool main_has_returned = false;
  // Whether it is one of an experiment's runs, or replays one. Otherwise the model may call exit,
  // and its exit status is the program's, as in any C program.
  bool strict = false;
  Products products;

  Descriptor products_file;  // of a worker's child

  const Plan* plan = nullptr;  // of a single run
  std::optional<Outputs> outputs;
};

// Never destroyed, since the exit handler needs it.
constinit ModelProcess* process = nullptr;

[[noreturn]] void leave(int status) {
  std::fflush(nullptr);
  _exit(status);
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings)
    std::fprintf(stderr, "warning: %s\n", warning.c_str());
}

void deliver(FilesRead files_read) {
  FinishedRun run = finish_run();
  print_warnings(run.warnings);
  Products& products = process->products;
  products.parameters = std::move(run.parameters);
  for (const auto& [name, value] : run.results) products.results.emplace_back(name, value);
  products.files_read = std::move(files_read);
  if (process->products_file) {
    write_all(process->products_file, encode(products), "a run's results");
    leave(0);  // the shared libraries' own endings would add a tenth to a short run
  }
  ExperimentSummary summary(model_description, process->options, *process->plan);
  summary.add(0, process->options.first_replication, &products);
  process->outputs->protect(products.files_read);
  process->outputs->commit(summary);
}

void end_run(int status) {
  if (!flush_standard_output()) throw std::runtime_error("cannot write to standard output");
  if (process->strict && !process->main_has_returned) {
    fail("exit-called", "the model called exit(" + std::to_string(status) +
                            "); end a run with Stop(), or by returning from main");
  }
  if (status != 0) {
    if (process->strict) fail("main-failed", "main returned " + std::to_string(status));
  } else if (process->products_file || process->outputs) {
    deliver(stop_watching_files_read());
  } else {
    print_warnings(check_run());
  }
}

void on_process_exit(int status, void* /*argument*/) {
  if (fault_reported()) {
    flush_standard_output();
    return;
  }
  try {
    end_run(status);
  } catch (const Error&) {
    print_error(current_error());
    leave(1);
  } catch (...) {
    report_driver_error();
    leave(1);
  }
}

void begin(const Task& task, RunOutputs outputs) {
  Options& options = process->options;
  process->argv.push_back(options.program.data());
  for (std::string& argument : options.model_arguments) process->argv.push_back(argument.data());
  process->argv.push_back(nullptr);
  if (options.records.empty()) outputs.records = nullptr;
  if (Outputs::wanted(options) || !options.journal.empty()) {
    watch_files_read(!options.journal.empty());
  }
  on_exit(on_process_exit, nullptr);
  report_faults();
  begin_run({options.seed, task.replication, task.scenario, options.warmup, task.settings,
             options.integration},
            std::move(outputs));
}

// Throws, like the rest of Record, in the model's terms.
void write_records(const RecordRows& piece) {
  try {
    process->outputs->add_records(piece);
  } catch (const std::runtime_error& error) {
    fail("record-file", error.what());
  }
}

}  // namespace

void begin_single_run(Options& options, const Plan& plan) {
  process = new ModelProcess(options);
  process->strict = options.replications_chosen;
  process->plan = &plan;
  if (Outputs::wanted(options)) process->outputs.emplace(options);
  begin({1, options.first_replication, plan.scenario(0).settings}, {true, write_records});
}

void begin_run_for_worker(Options& options, Assignment assignment) {
  process = new ModelProcess(options);
  process->strict = true;
  process->products_file = std::move(assignment.products);
  histogram_sink = [](const std::string& contents) {
    process->products.histogram_files.push_back(contents);
  };
  begin(assignment.task,
        {false, [](const RecordRows& piece) { process->products.records.push_back(piece); }});
}

int run_model_main() {
  const int status = call_main(static_cast<int>(process->argv.size()) - 1, process->argv.data());
  process->main_has_returned = true;
  return status;
}

int report_driver_error() {
  const auto print = [](const std::string& message, int status) {
    std::fprintf(stderr, "%s: error: %s\n", model_description.name, message.c_str());
    return status;
  };
  try {
    throw;
  } catch (const UsageError& error) {
    return print(error.what(), 2);
  } catch (const Error& error) {
    return print(error.message(), 1);
  } catch (const std::bad_alloc&) {
    return print("out of memory", 1);
  } catch (const std::exception& error) {
    return print(error.what(), 1);
  }
}

}  // namespace csim::model
