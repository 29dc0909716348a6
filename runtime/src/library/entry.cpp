// The part of a model's image that takes the place of an executable's launcher.
//
// csimc links an image so that the loader calls none of the model's static initialisers. They are
// called here for each run, once the parameters are set, and where an error in them can be caught.
// The image also has an exit() and a list of static destructors of its own.
#include <cxxabi.h>
#include <pthread.h>

#include <cfenv>
#include <csetjmp>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "csim/lang/core.h"
#include "embed/image_call.h"
#include "model/run.h"

using Initialiser = void (*)(int, char**, char**);
using Finaliser = void (*)();
// Each list ends where the next begins. The early initialisers are those with a priority.
extern "C" const Initialiser csim_early_initialisers[], csim_initialisers[], csim_finalisers[];
extern "C" const Finaliser csim_finalisers_end[];
extern "C" char** environ;

namespace csim::model {
namespace {

// Where the model's exit() goes, instead of ending the host.
constinit struct {
  std::jmp_buf jump{};
  int status = 0;
  std::optional<pthread_t> thread;  // that runs the model
} exit_point;

struct StaticDestructor {
  void (*function)(void*);
  void* object;
  StaticDestructor* earlier;
};
constinit StaticDestructor* last_destructor = nullptr;
constinit std::mutex destructors_lock;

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

void initialise(const Initialiser* first, const Initialiser* end, char** arguments) {
  for (const Initialiser initialiser : std::span(first, end)) initialiser(1, arguments, environ);
}

void begin(const LibraryRun& request) {
  RunSetup setup{.seed = request.seed, .replication = request.replication, .settings = {}};
  for (const LibraryRun::Value& value : request.values) {
    setup.settings.push_back({value.parameter, typed(value)});
  }
  begin_run(std::move(setup), {});
}

// Returns the model's exit status.
int run_model(const LibraryRun& request, char** arguments) {
  const std::exception_ptr handled_by_host = std::current_exception();
  if (setjmp(exit_point.jump) != 0) {
    // The jump may have left handlers of the model's.
    while (std::current_exception() != handled_by_host) abi::__cxa_end_catch();
    return exit_point.status;
  }
  initialise(csim_early_initialisers, csim_initialisers, arguments);
  begin(request);
  initialise(csim_initialisers, csim_finalisers, arguments);
  return call_main(1, arguments);
}

Results run(const LibraryRun& request) {
  std::string name = lang::model_description.name;
  char* arguments[] = {name.data(), nullptr};
  const int status = run_model(request, arguments);
  if (status != 0) {
    throw error_here("main-failed", "the model ended with exit status " + std::to_string(status));
  }
  return finish_run().results;
}

void run_and_report(ImageCall& call) {
  std::fenv_t host_environment;
  std::fegetenv(&host_environment);
  exit_point.thread = pthread_self();
  try {
    call.results = run(call.request);
  } catch (...) {
    call.error = current_error();
    call.failed = true;
  }
  exit_point.thread.reset();
  lang::simulation.end_records();
  std::fesetenv(&host_environment);
}

}  // namespace
}  // namespace csim::model

// Like the real one, this destroys no locals.
extern "C" void exit(int status) noexcept {
  using csim::model::exit_point;
  if (exit_point.thread != pthread_self()) std::_Exit(status);
  exit_point.status = status;
  std::longjmp(exit_point.jump, 1);
}

// The C library's list is searched as a whole, and would grow while runs overlap.
extern "C" int abi::__cxa_atexit(void (*function)(void*), void* object, void* /*image*/) noexcept {
  using namespace csim::model;
  const std::lock_guard lock(destructors_lock);
  auto* const added = new (std::nothrow) StaticDestructor{function, object, last_destructor};
  if (added == nullptr) return -1;
  last_destructor = added;
  return 0;
}

extern "C" void csim_run_image(csim::ImageCall* call) noexcept {
  static constinit bool is_used = false;
  if (!std::exchange(is_used, true)) return csim::model::run_and_report(*call);
  call->error = {"cannot-load-model", "an earlier run of the model has left a thread running"};
  call->failed = true;
}

extern "C" void csim_end_image() noexcept {
  using namespace csim::model;
  while (last_destructor != nullptr) {
    const csim::Owned last(std::exchange(last_destructor, last_destructor->earlier));
    last->function(last->object);
  }
  const auto* const first = reinterpret_cast<const Finaliser*>(csim_finalisers);
  for (const Finaliser* next = csim_finalisers_end; next != first;) (*--next)();
}
