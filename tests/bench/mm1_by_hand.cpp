// mm1.csim, written against the runtime by hand.
#include <csim/simulation.h>
#include <csim/variates.h>

#include <cstdio>

namespace {

using csim::variates::exponential;

struct Customer : csim::Job {
  double arrived = 0;
};

struct Server : csim::Process {
  static constexpr const char* kNoun = "Server";
  static constexpr int kDispatchIndex = 1;
  enum : csim::ProcessState { kIdle, kDone };

  void step(csim::Simulation& simulation) {
    do {
      if (resume_state() == kDone) {
        sojourn += simulation.now() - customer->arrived;
        ++served;
        csim::dispose_job(*customer);
        if (!simulation.go_on(*this, kIdle)) return;
      }
      if (!has_mail()) return simulation.await(*this, kIdle);
      customer = csim::Ref(static_cast<Customer&>(csim::Simulation::receive(*this)));
    } while (simulation.go_on_after(*this, kDone, exponential(stream, 1)));
  }

  csim::Stream stream{"Server#0"};
  csim::Ref<Customer> customer;
  double sojourn = 0;
  long served = 0;
};

struct Source : csim::Process {
  static constexpr const char* kNoun = "Source";
  static constexpr int kDispatchIndex = 2;

  Source(csim::PoolOf<Customer>& customers, csim::Ref<Server> target)
      : customers(customers), target(target) {}

  void step(csim::Simulation& simulation) {
    do {
      Customer& customer = customers.make();
      customer.arrived = simulation.now();
      simulation.send(customer, *target);
    } while (simulation.go_on_after(*this, 0, exponential(stream, 1 / 0.9)));
  }

  csim::Stream stream{"Source#0"};
  csim::PoolOf<Customer>& customers;
  csim::Ref<Server> target;
};

struct Mm1 : csim::Model {
  static void wake_waiter(csim::Simulation& /*simulation*/) {}  // nobody waits for a condition
  static void step(csim::Simulation& simulation, csim::Process& process) {
    if (process.dispatch_index() == Server::kDispatchIndex) {
      static_cast<Server&>(process).step(simulation);
    } else {
      static_cast<Source&>(process).step(simulation);
    }
  }
};

// All steps are inlined here, and not into main, which g++ takes to run only once.
[[gnu::noinline, gnu::flatten]] void run(csim::Simulation& simulation) {
  simulation.run_until(1e7 / 0.9, Mm1());
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape): an error is a fault in this program
  csim::Simulation simulation;
  const csim::Ref<Server> server = simulation.start<Server>();
  simulation.start<Source>(simulation.layer<csim::PoolOf<Customer>>(), server);
  run(simulation);
  std::printf("result %.6f\n", server->sojourn / static_cast<double>(server->served));
}
