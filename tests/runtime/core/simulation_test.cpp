#include "csim/simulation.h"

#include <doctest/doctest.h>

#include <array>
#include <functional>
#include <string>
#include <utility>

#include "error_of.h"

namespace {

using csim::Cause;
using csim::Ref;
using csim::Simulation;

// A process whose steps are a lambda.
struct Actor : csim::Process {
  using Script = std::function<void(Simulation&, Actor&)>;

  static constexpr const char* kNoun = "Actor";

  explicit Actor(Script steps) : script(std::move(steps)) {}
  void step(Simulation& simulation) {
    const Script copy = script;  // it may terminate the actor
    copy(simulation, *this);
  }

  Script script;
};

// Passivates, and notes its name each time that it is woken.
Ref<Actor> sleeper(Simulation& simulation, std::string& log, char name) {
  return simulation.start<Actor>([&log, name](Simulation& running, Actor& self) {
    if (self.resume_state() == 1) log += name;
    running.passivate(self, 1);
  });
}

// Notes its name once, after `delay`.
void timer(Simulation& simulation, std::string& log, char name, double delay) {
  simulation.start_after(delay, simulation.population<Actor>(),
                         [&log, name](Simulation& running, Actor& self) {
                           log += name;
                           running.terminate(self);
                         });
}

}  // namespace

TEST_CASE("a delay of 0 goes behind ties, and activations ahead of them") {
  Simulation simulation;
  std::string log;
  const Ref<Actor> a = sleeper(simulation, log, 'a');
  const Ref<Actor> b = sleeper(simulation, log, 'b');
  simulation.start_after(1, simulation.population<Actor>(), [&](Simulation& running, Actor& self) {
    timer(running, log, 'z', 0);
    running.activate(*a);
    running.activate(*b);
    running.terminate(self);
  });
  timer(simulation, log, 't', 1);
  simulation.run();
  CHECK(log == "batz");
}

TEST_CASE("activate_all keeps the order of passivation") {
  Simulation simulation;
  std::string log;
  const Ref<Actor> a = sleeper(simulation, log, 'a');
  sleeper(simulation, log, 'b');
  sleeper(simulation, log, 'c');
  simulation.run();
  simulation.activate(*a);
  simulation.run();
  simulation.activate_all();
  simulation.run();
  CHECK(log == "abca");
}

TEST_CASE("an activation without a job leaves a deadline its place among ties") {
  Simulation simulation;
  std::string log;
  timer(simulation, log, 'a', 5);
  const Ref<Actor> waiter = simulation.start<Actor>([&](Simulation& running, Actor& self) {
    if (self.resume_state() == 0) return running.await_job_until(self, 1, 5);
    if (self.wake_cause() != Cause::kTimeout) return running.await_again(self);
    log += 'w';
    running.terminate(self);
  });
  simulation.run_until(1);
  timer(simulation, log, 'b', 4);
  simulation.activate(*waiter);
  simulation.run();
  CHECK(log == "awb");
}

TEST_CASE("an infinite delay never ends, and does not keep a run going") {
  Simulation simulation;
  std::string log;
  for (int i = 0; i < 20; ++i) timer(simulation, log, 'x', csim::kNever);
  timer(simulation, log, 'a', 2);
  simulation.run();
  CHECK(log == "a");
  CHECK(simulation.now() == 2);
}

TEST_CASE("a stale reference is caught however often its record is reused") {
  Simulation simulation;
  const Ref<csim::Job> stale = simulation.new_job();
  const csim::Job* const address = &*stale;
  csim::dispose_job(*stale);
  bool ever_alive = false;
  bool always_reused = true;
  for (int reuse = 0; reuse < 200'000; ++reuse) {
    const Ref<csim::Job> fresh = simulation.new_job();
    always_reused &= &*fresh == address;
    ever_alive |= stale.alive() || stale == fresh;
    csim::dispose_job(*fresh);
  }
  CHECK(always_reused);
  CHECK_FALSE(ever_alive);
}

TEST_CASE("the jobs in an inbox end with its process") {
  Simulation simulation;
  std::string log;
  const Ref<Actor> owner = sleeper(simulation, log, 'a');
  const Ref<csim::Job> job = simulation.new_job();
  simulation.send(*job, *owner);
  SUBCASE("as mail") {}
  SUBCASE("as a queue") { simulation.inbox(*owner); }
  simulation.kill(*owner);
  CHECK_FALSE(job.alive());
}

TEST_CASE("mail keeps its order when it becomes a queue") {
  Simulation simulation;
  std::string log;
  const Ref<Actor> owner = sleeper(simulation, log, 'a');
  const std::array jobs{simulation.new_job(), simulation.new_job(), simulation.new_job()};
  simulation.send(*jobs[0], *owner);
  simulation.send(*jobs[1], *owner);
  CHECK(error_of([&] { simulation.send(*jobs[0], *owner); }).starts_with("job-in-two-queues"));
  CHECK(error_of([&] { csim::dispose_job(*jobs[1]); }).starts_with("job-in-queue"));
  CHECK(simulation.queue_of(*jobs[2]) == nullptr);

  const csim::Queue* const queue = simulation.queue_of(*jobs[1]);
  simulation.send(*jobs[2], *owner);
  CHECK(queue == &simulation.inbox(*owner));
  CHECK(queue->length() == 3);
  for (const Ref<csim::Job>& job : jobs) CHECK(&Simulation::receive(*owner) == &*job);
  CHECK_FALSE(owner->has_mail());
}

TEST_CASE("any of the processes that are due now can be killed") {
  for (const std::size_t victim : {0, 1, 2}) {
    Simulation simulation;
    std::string log;
    const std::array all{sleeper(simulation, log, 'a'), sleeper(simulation, log, 'b'),
                         sleeper(simulation, log, 'c')};
    simulation.run();
    simulation.activate_all();
    simulation.kill(*all[victim]);
    timer(simulation, log, 'd', 0);
    simulation.run();
    CHECK(log == std::string("abcd").erase(victim, 1));
  }
}

TEST_CASE("mistakes in a hand-written process are errors") {
  Simulation simulation;
  SUBCASE("a step without an end") {
    simulation.start<Actor>([](Simulation& /*running*/, Actor& /*self*/) {});
    CHECK(error_of([&] { simulation.run(); }).starts_with("step-without-end"));
  }
  SUBCASE("a type that the model does not dispatch") {
    struct Indexed : csim::Process {
      enum { kDispatchIndex = 1 };
    };
    simulation.start<Indexed>();
    CHECK(error_of([&] { simulation.run(); }).starts_with("no-dispatch"));
  }
}
