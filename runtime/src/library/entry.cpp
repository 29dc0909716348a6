// The part of a model's image that takes the place of an executable's launcher.
//
// csimc links an image so that the loader does not call the model's static initialisers. They are
// called here, once the parameters are set, and where an error in them can be caught.
#include <csetjmp>
#include <cstdlib>
#include <string>
#include <utility>

#include "csim/lang/core.h"
#include "embed/image_call.h"
#include "model/run.h"

using Initialiser = void (*)(int, char**, char**);
extern "C" const Initialiser csim_initialisers_begin[], csim_initialisers_end[];
extern "C" char** environ;

namespace csim::model {
namespace {

// Where the model's exit() goes, instead of ending the host.
constinit struct {
  std::jmp_buf jump{};
  int status = 0;
} exit_point;
constinit thread_local bool runs_model = false;

// An executable leaves its simulation to the operating system; an image has to free it. Records end
// while the model's globals are alive, and the rest behind them, as their destructors may use it.
struct SimulationEnd {
  ~SimulationEnd() { lang::simulation.~Simulation(); }
};
[[gnu::init_priority(102)]] const SimulationEnd simulation_end;

ParameterValue typed(const LibraryRun::Value& value) {
  switch (lang::model_description.parameters[value.parameter].type) {
    case ParameterType::kDouble:
      return value.real;
    case ParameterType::kInt:
      return static_cast<int>(value.integer);
    case ParameterType::kLong:
      return value.integer;
    case ParameterType::kBool:
      return value.integer != 0;
    case ParameterType::kString:
      break;
  }
  return value.text;
}

void begin(const LibraryRun& request) {
  static constinit bool used = false;
  if (std::exchange(used, true)) {
    fail("cannot-load-model", "an earlier run of the model has left a thread running");
  }
  RunSetup setup{.seed = request.seed, .replication = request.replication, .settings = {}};
  for (const LibraryRun::Value& value : request.values) {
    setup.settings.push_back({value.parameter, typed(value)});
  }
  begin_run(std::move(setup), {.print_reports = false, .records = {}});
}

// Returns the model's exit status.
int run_model(char** arguments) {
  if (setjmp(exit_point.jump) != 0) return exit_point.status;
  for (const Initialiser* next = csim_initialisers_begin; next != csim_initialisers_end; ++next) {
    (*next)(1, arguments, environ);
  }
  return call_main(1, arguments);
}

Results run(const LibraryRun& request) {
  begin(request);
  std::string name = lang::model_description.name;
  char* arguments[] = {name.data(), nullptr};
  const int status = run_model(arguments);
  if (status != 0) {
    throw error_here("main-failed", "the model ended with exit status " + std::to_string(status));
  }
  return finish_run().results;
}

}  // namespace
}  // namespace csim::model

// Like the real one, this destroys no locals. The globals go when the image is unloaded.
extern "C" void exit(int status) noexcept {
  if (!csim::model::runs_model) std::_Exit(status);
  csim::model::exit_point.status = status;
  std::longjmp(csim::model::exit_point.jump, 1);
}

extern "C" void csim_run_image(csim::ImageCall* call) noexcept {
  csim::model::runs_model = true;
  try {
    call->results = csim::model::run(call->request);
  } catch (...) {
    call->error = csim::model::current_error();
    call->failed = true;
  }
  csim::model::runs_model = false;
  csim::lang::simulation.end_records();
}
