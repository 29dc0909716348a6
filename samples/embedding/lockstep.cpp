// A host with a loop of its own, as a game or a plant's controller has, and a hand-written
// simulation that it keeps in step. In each tick the host may put a parcel on the belt; the
// simulation is the scanner that works them off.
#include <csim/simulation.h>
#include <csim/variates.h>

#include <cstdio>

namespace {

constexpr int kTicks = 2'000'000;
constexpr double kParcelChance = 0.25;  // in each tick
constexpr double kScanTicks = 3;

struct Parcel : csim::Job {
  double arrived = 0;
};

struct Scanner : csim::Process {
  static constexpr const char* kNoun = "Scanner";
  static constexpr csim::ProcessState kReady = 0;

  // Each call ends with one delay or wait, which names the state of the next call.
  void step(csim::Simulation& simulation) {
    if (!has_mail()) return simulation.await(*this, kReady);
    auto& parcel = static_cast<Parcel&>(csim::Simulation::receive(*this));
    waited += simulation.now() - parcel.arrived;
    ++scanned;
    csim::dispose_job(parcel);
    simulation.delay(*this, kReady, kScanTicks);
  }

  double waited = 0;
  int scanned = 0;
};

void run_belt() {
  csim::Simulation simulation;
  const csim::Ref<Scanner> scanner = simulation.start<Scanner>();
  csim::Stream belt("belt");

  int idle_ticks = 0;
  for (int tick = 0; tick < kTicks; ++tick) {
    if (csim::variates::bernoulli(belt, kParcelChance)) {
      const csim::Ref<Parcel> parcel = simulation.new_job<Parcel>();
      parcel->arrived = simulation.now();
      simulation.send(*parcel, *scanner);
    }
    while (simulation.next_time() == simulation.now()) simulation.step();
    if (simulation.next_time() == csim::kNever) ++idle_ticks;
    simulation.run_until(tick + 1);
  }

  // The Geo/D/1 queue.
  const double load = kParcelChance * kScanTicks;
  std::printf("idle share %.2f, theory %.2f\n", static_cast<double>(idle_ticks) / kTicks, 1 - load);
  std::printf("mean wait %.1f, theory %.1f\n", scanner->waited / scanner->scanned,
              load * (kScanTicks - 1) / (2 * (1 - load)));
}

}  // namespace

int main() {
  try {
    run_belt();
  } catch (const csim::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
