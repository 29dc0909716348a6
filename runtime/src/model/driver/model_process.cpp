#include "model/driver/model_process.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "csim/lang/core.h"
#include "model/driver/faults.h"
#include "model/driver/outputs.h"
#include "model/page/run_view.h"
#include "model/sim_data.h"
#include "model/trace/trace.h"

namespace csim::model {
namespace {

using lang::model_description;
using lang::simulation;

struct ModelProcess {
  explicit ModelProcess(Options& given) : options(given) {}

  Options& options;
  std::vector<char*> argv;
  bool main_has_returned = false;
  // Whether it is one of an experiment's runs, or replays one. Otherwise the model may call exit,
  // and its exit status is the program's, as in any C program.
  bool strict = false;
  bool is_viewed = false;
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

void gather_products(FinishedRun run) {
  Products& products = process->products;
  products.parameters = std::move(run.parameters);
  products.results.clear();
  for (const auto& [name, value] : run.results) products.results.emplace_back(name, value);
  if (process->is_viewed) products.view = run_view(simulation);
}

// Of a single run. `products` is null if it has failed.
ExperimentSummary summarise(const Products* products) {
  Page* page = process->outputs->page();
  if (page != nullptr && products != nullptr) page->set_run_view(products->view);
  ExperimentSummary summary(model_description, process->options, *process->plan);
  summary.add(0, process->options.first_replication, products);
  return summary;
}

// Rewrites the page of a single run while that lasts.
class PageRefresher final : public Layer, private Observer {
 public:
  explicit PageRefresher(Simulation& observed) { observed.add_observer(*this); }

 private:
  static constexpr unsigned kStepsPerLookAtTheClock = 32;

  void step_begins(Process& /*process*/) override {
    Page& page = *process->outputs->page();
    if (++steps_ % kStepsPerLookAtTheClock != 0 || !page.is_due()) return;
    if (std::optional<FinishedRun> run = run_so_far()) {
      gather_products(std::move(*run));
      page.refresh(summarise(&process->products));
    }
  }

  unsigned steps_ = 0;
};

void deliver() {
  FinishedRun run = finish_run();
  print_warnings(run.warnings);
  gather_products(std::move(run));
  if (process->products_file) {
    write_all(process->products_file, encode(process->products), "a run's results");
    leave(0);  // the shared libraries' own endings would add a tenth to a short run
  }
  process->outputs->commit(summarise(&process->products));
}

void give_up_outputs() {
  if (process->outputs) process->outputs->abandon(summarise(nullptr));
}

void begin_trace() {
  const auto print = [](std::string_view line) {
    std::fflush(stdout);  // so that what the model prints stands behind its step
    std::fwrite(line.data(), 1, line.size(), stderr);
  };
  const auto keep = [](std::string_view text) { process->outputs->add_to_trace(text); };
  const Options& options = process->options;
  simulation.layer<Trace>().begin(options.trace_scope, options.trace ? print : TextSink(),
                                  options.trace_file.empty() ? TextSink() : keep);
}

// Returns false, having said why, if the file could not be written.
bool finish_trace_file() try {
  simulation.layer<Trace>().finish();
  process->outputs->commit_trace();
  return true;
} catch (...) {
  report_driver_error();
  return false;
}

void end_run(int status) {
  if (!flush_standard_output()) throw std::runtime_error("cannot write to standard output");
  if (process->strict && !process->main_has_returned) {
    fail("exit-called", "the model called exit(" + std::to_string(status) +
                            "); end a run with Stop(), or by returning from main");
  }
  if (status != 0) {
    if (process->strict) fail("main-failed", "main returned " + std::to_string(status));
    give_up_outputs();
  } else if (process->products_file || process->outputs) {
    deliver();
  } else {
    print_warnings(check_run());
  }
}

void on_process_exit(int status, void* /*argument*/) {
  process->products.files_read = stop_watching_files_read();
  if (process->outputs) process->outputs->protect(process->products.files_read);
  const bool trace_failed = !process->options.trace_file.empty() && !finish_trace_file();
  if (fault_reported()) {
    flush_standard_output();
    return give_up_outputs();
  }
  try {
    end_run(status);
  } catch (const Error&) {
    print_error(current_error());
    give_up_outputs();
    leave(1);
  } catch (...) {
    report_driver_error();
    leave(1);
  }
  if (trace_failed) leave(1);
}

void begin(const Task& task, RunOutputs outputs, Descriptor log_of_reads = {}) {
  Options& options = process->options;
  process->argv.push_back(options.program.data());
  for (std::string& argument : options.model_arguments) process->argv.push_back(argument.data());
  process->argv.push_back(nullptr);
  if (options.records.empty()) outputs.records = nullptr;
  if (Outputs::wanted(options) || !options.journal.empty()) {
    watch_files_read(!options.journal.empty(), std::move(log_of_reads));
  }
  process->is_viewed = task.is_viewed;
  if (task.is_viewed) watch_for_page(simulation);
  if (options.trace || !options.trace_file.empty()) begin_trace();
  on_exit(on_process_exit, nullptr);
  report_faults();
  begin_run({options.seed, task.replication, task.scenario, options.warmup, task.settings,
             options.integration},
            std::move(outputs));
}

// After sync_with_stdio(false), std::cout has a buffer of its own.
void print_report(const std::string& text) {
  flush_standard_output();
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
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
  const bool has_page = !options.html.empty();
  begin({1, options.first_replication, plan.scenario(0).settings, kUnknownContents, has_page},
        {print_report, write_records});
  if (has_page) simulation.layer<PageRefresher>();
}

void begin_run_for_worker(Options& options, Assignment assignment) {
  process = new ModelProcess(options);
  process->strict = true;
  process->products_file = std::move(assignment.products);
  histogram_sink = [](const std::string& contents) {
    process->products.histogram_files.push_back(contents);
  };
  begin(assignment.task,
        {nullptr, [](const RecordRows& piece) { process->products.records.push_back(piece); }},
        std::move(assignment.log_of_reads));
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
