#include "model/driver/faults.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <utility>

#include "model/run.h"

namespace csim::model {
namespace {

constinit bool reported = false;
constinit uintptr_t stack_top = 0;
// A handler cannot run on a stack that has overflowed.
constinit std::array<char, size_t{1} << 17> handler_stack{};
// Set free to describe a lack of memory. Never touched, so it costs address space only.
constinit void* memory_reserve = nullptr;

bool is_stack_overflow(const siginfo_t& information) {
  constexpr uintptr_t kLargestFrame = uintptr_t{1} << 30;
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  const uintptr_t depth = stack_top - reinterpret_cast<uintptr_t>(information.si_addr);
  return depth > stack.rlim_cur / 2 && depth - stack.rlim_cur / 2 < kLargestFrame;
}

const char* describe_crash(const siginfo_t& information) {
  switch (information.si_signo) {
    case SIGSEGV:
      return is_stack_overflow(information)
                 ? "stack overflow, by endless recursion or a huge local array (SIGSEGV)"
                 : "invalid memory access (SIGSEGV)";
    case SIGBUS:
      return "invalid memory access (SIGBUS)";
    case SIGFPE:
      return "arithmetic fault, such as an integer division by zero (SIGFPE)";
    case SIGABRT:
      return "abort, such as a failed assert (SIGABRT)";
    default:
      return "illegal instruction, such as a function without its return (SIGILL or SIGTRAP)";
  }
}

// Neither stdio nor the heap is safe in a handler, but the process is lost anyway and what it has
// printed is worth the try. A second crash kills it, and so does the timer if a lock is held.
void on_crash(int /*number*/, siginfo_t* information, void* /*context*/) {
  constexpr itimerval kPatience{{}, {5, 0}};
  setitimer(ITIMER_REAL, &kPatience, nullptr);
  flush_standard_output();
  print_error(
      error_here("crash", std::string("the model crashed: ") + describe_crash(*information)));
  std::fflush(nullptr);
  _exit(1);
}

[[noreturn]] void on_terminate() {
  if (std::exchange(reported, true)) _exit(1);
  std::free(memory_reserve);
  print_error(std::current_exception() ? current_error()
                                       : error_here("crash", "the model called std::terminate"));
  std::exit(1);  // not _exit: the destructors of globals may have files to finish
}

}  // namespace

void report_faults() {
  constexpr size_t kReserveSize = size_t{1} << 16;
  memory_reserve = std::malloc(kReserveSize);
  std::set_terminate(on_terminate);

  stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  const stack_t stack{handler_stack.data(), 0, handler_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    sigaction(number, &action, nullptr);
  }
}

bool fault_reported() { return reported; }

bool flush_standard_output() {
  const std::ios_base::Init streams;  // std::cout may not have been constructed yet
  std::cout.flush();
  return std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
}

void print_error(const Error& error) {
  flush_standard_output();
  std::fprintf(stderr, "%s\n", error.what());
}

}  // namespace csim::model
