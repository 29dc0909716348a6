#include "model/run.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <mutex>
#include <optional>

#include "csim/lang/core.h"
#include "csim/lang/variates.h"
#include "csim/statistics.h"
#include "model/text.h"

namespace csim::model {
namespace {

using lang::model_description;
using lang::simulation;

constexpr int kReportDigits = 6;

constinit int replication_number = 1;
constinit double warmup_time = 0;
constinit const SourcePlace* global_being_initialised = nullptr;

class Run final : public Layer, public Alarm {
 public:
  explicit Run(Simulation& /*simulation*/) {}

  void ring() override {
    simulation.layer<Statistics>().clear();
    warming_up = false;
  }

  std::vector<std::optional<ParameterValue>> parameters{model_description.parameters.size()};
  bool warming_up = false;
  decltype(RunOutputs::print_report) print_report = nullptr;
};

// Kept apart from Run, so that a Record call without --records costs one test.
constinit Recorder* recorder = nullptr;

class Recording final : public Layer {
 public:
  explicit Recording(Simulation& /*simulation*/) {}
  ~Recording() override { recorder = nullptr; }

  void start(RecordSink sink, const RunSetup& setup) {
    recorder = &recorder_.emplace(std::move(sink), setup.scenario, setup.replication);
  }

 private:
  std::optional<Recorder> recorder_;
};

// Where the latest exception that is no Error has left the model's innermost function.
struct Thrown {
  std::exception_ptr exception;
  const SourcePlace* place = nullptr;
};
Thrown& last_thrown() {
  static Thrown thrown;
  return thrown;
}

Error placed_here(Error error) {
  if (const auto& [exception, place] = last_thrown();
      exception && exception == std::current_exception()) {
    error.locate(*place);
  }
  if (global_being_initialised != nullptr) error.locate(*global_being_initialised);
  error.set_context(simulation.context());
  return error;
}

std::string current_exception_type() {
  const char* mangled = abi::__cxa_current_exception_type()->name();
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : mangled;
}

}  // namespace

void begin_run(RunSetup setup, RunOutputs outputs) {
  replication_number = setup.replication;
  warmup_time = setup.warmup;
  lang::seed_run(setup.seed, setup.replication);
  simulation.layer<IntegrationChoice>().chosen = setup.integration;
  Run& run = simulation.layer<Run>();
  run.print_report = outputs.print_report;
  for (Setting& setting : setup.settings) {
    run.parameters[setting.parameter] = std::move(setting.value);
  }
  if (setup.warmup > 0) {
    run.warming_up = true;
    simulation.set_alarm(run, setup.warmup);
  }
  if (outputs.records) simulation.layer<Recording>().start(std::move(outputs.records), setup);
}

int call_main(int argc, char** argv) {
  global_being_initialised = nullptr;
  const ModelMain& entry = model_description.entry;
  return entry.plain != nullptr ? entry.plain() : entry.with_arguments(argc, argv);
}

std::vector<std::string> check_run() {
  if (simulation.layer<Run>().warming_up) {
    fail("warmup-not-reached", "the run ended at time " + exact_text(simulation.now()) +
                                   ", before the end of the warm-up at " + exact_text(warmup_time));
  }
  return simulation.warnings();
}

std::optional<FinishedRun> run_so_far() {
  FinishedRun run{{}, simulation.layer<Statistics>().results(), {}};
  for (const std::optional<ParameterValue>& value : simulation.layer<Run>().parameters) {
    if (!value) return std::nullopt;
    run.parameters.push_back(*value);
  }
  return run;
}

FinishedRun finish_run() {
  std::vector<std::string> warnings = check_run();
  std::optional<FinishedRun> finished = run_so_far();
  if (!finished) fail("exit-called", "the model called exit before its parameters were set");
  finished->warnings = std::move(warnings);
  if (recorder != nullptr) recorder->flush();
  return std::move(*finished);
}

Error error_here(std::string name, std::string message) {
  return placed_here(Error(std::move(name), std::move(message)));
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return placed_here(error);
  } catch (const std::bad_alloc&) {
    return error_here("out-of-memory", "the model has run out of memory");
  } catch (const std::exception& error) {
    return error_here("uncaught-exception",
                      "uncaught " + current_exception_type() + ": " + error.what());
  } catch (...) {
    return error_here("uncaught-exception",
                      "uncaught exception of type " + current_exception_type());
  }
}

}  // namespace csim::model

namespace csim::lang {

constinit const int& Replication = model::replication_number;
constinit const double& WarmupTime = model::warmup_time;

template <class T>
T parameter(int index, T default_value) {
  std::optional<model::ParameterValue>& value = simulation.layer<model::Run>().parameters[index];
  if (!value) value = std::move(default_value);
  return std::get<T>(*value);
}

template double parameter(int, double);
template int parameter(int, int);
template long parameter(int, long);
template bool parameter(int, bool);
template std::string parameter(int, std::string);

void rethrow_from(const SourcePlace& place) {
  try {
    throw;
  } catch (Error& error) {
    error.locate(place);
    throw;
  } catch (...) {
    static std::mutex mutex;  // a model's own threads may throw too
    const std::lock_guard lock(mutex);
    model::Thrown& last = model::last_thrown();
    if (last.exception != std::current_exception()) last = {std::current_exception(), &place};
    throw;
  }
}

bool initialising(const SourcePlace& place) {
  model::global_being_initialised = &place;
  return true;
}

void Result(std::string_view name, double value) {
  simulation.layer<Statistics>().set_result(name, value);
}

void Report() {
  const auto print = simulation.layer<model::Run>().print_report;
  if (print == nullptr) return;
  std::vector<model::TableRow> rows{{"result", "value"}};
  for (const auto& [name, value] : simulation.layer<Statistics>().results()) {
    rows.push_back({name, model::rounded_text(value, model::kReportDigits)});
  }
  print(std::string(model_description.name) + " at time " +
        model::rounded_text(simulation.now(), model::kReportDigits) + "\n" +
        model::table_text(rows));
}

void Record(std::string_view table, std::initializer_list<RecordCell> cells) {
  if (model::recorder == nullptr) return;
  const Process* process = simulation.current();
  model::recorder->add(table, simulation.now(), process == nullptr ? "" : process->process_name(),
                       cells);
}

}  // namespace csim::lang
