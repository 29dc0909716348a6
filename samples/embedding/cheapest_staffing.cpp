// An optimiser that calls a compiled model: how many agents make a call centre cheapest?
#include <cstdio>
#include <future>
#include <limits>
#include <vector>

#include "call_centre.h"

namespace {

constexpr double kWage = 20;         // for an agent's hour
constexpr double kWaitingCost = 30;  // for a caller's hour on hold
constexpr int kReplications = 4;

double cost(int agents, double callers_on_hold) {
  return kWage * agents + kWaitingCost * callers_on_hold;
}

// Replication n meets the same calls whatever the staffing, so that comparisons are sharp.
double simulated_queue(const call_centre::Parameters& parameters) {
  std::vector<std::future<csim::Results>> runs;
  for (int replication = 1; replication <= kReplications; ++replication) {
    runs.push_back(
        std::async(std::launch::async, call_centre::run, parameters, /*seed*/ 1, replication));
  }
  double sum = 0;
  for (std::future<csim::Results>& run : runs) sum += run.get().at("Staff.queue");
  return sum / kReplications;
}

// Erlang's C formula, by way of the recursion for his B formula.
double exact_queue(int agents, double load) {
  double blocked = 1;
  for (int n = 1; n <= agents; ++n) blocked = load * blocked / (n + load * blocked);
  const double waits = agents * blocked / (agents - load * (1 - blocked));
  return waits * load / (agents - load);
}

// The cost is convex, so the search ends when it first rises.
void optimise() {
  call_centre::Parameters parameters;
  const double load = parameters.CallRate * parameters.TalkTime;
  double lowest = std::numeric_limits<double>::infinity();
  for (parameters.Agents = static_cast<int>(load) + 1;; ++parameters.Agents) {
    const int agents = parameters.Agents;
    const double simulated = cost(agents, simulated_queue(parameters));
    std::printf("%d agents cost %.1f an hour, theory %.1f\n", agents, simulated,
                cost(agents, exact_queue(agents, load)));
    if (simulated >= lowest) break;
    lowest = simulated;
  }
  std::printf("cheapest: %d agents\n", parameters.Agents - 1);
}

}  // namespace

int main() {
  try {
    optimise();
  } catch (const csim::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
