// The core workloads on the plain event loop.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <string_view>
#include <vector>

#include "event_loop.h"

namespace {

// A FIFO queue before `servers` exponential servers; prints the mean sojourn time.
void queue(double arrival_rate, int servers, double end) {
  enum { kArrival, kDeparture };
  Loop loop;
  std::deque<double> waiting;
  std::vector<double> arrived(servers);
  std::vector<int> idle;
  for (int server = 0; server < servers; ++server) idle.push_back(server);
  double sojourn = 0;
  long served = 0;
  loop.after(loop.exponential(1 / arrival_rate), kArrival);
  loop.run(end, [&](const Event& event) {
    if (event.kind == kArrival) {
      waiting.push_back(loop.now);
      loop.after(loop.exponential(1 / arrival_rate), kArrival);
    } else {
      sojourn += loop.now - arrived[event.subject];
      ++served;
      idle.push_back(event.subject);
    }
    if (waiting.empty() || idle.empty()) return;
    arrived[idle.back()] = waiting.front();
    loop.after(loop.exponential(1), kDeparture, idle.back());
    waiting.pop_front();
    idle.pop_back();
  });
  std::printf("result %.6f\n", sojourn / static_cast<double>(served));
}

void hold(int processes) {
  Loop loop;
  long events = 0;
  for (int process = 0; process < processes; ++process) loop.after(loop.exponential(1), 0, process);
  loop.run(1e7 / processes, [&](const Event& event) {
    ++events;
    loop.after(loop.exponential(1), 0, event.subject);
  });
  std::printf("result %.6f\n", static_cast<double>(events) / 1e7);
}

void network() {
  constexpr int kStations = 64, kJobs = 512;
  constexpr double kEnd = 175000;
  Loop loop;
  std::vector<std::deque<int>> jobs(kStations);
  long served = 0;
  auto join = [&](int station, int job) {
    jobs[station].push_back(job);
    if (jobs[station].size() == 1) loop.after(loop.exponential(1), 0, station);
  };
  for (int job = 0; job < kJobs; ++job) join(job % kStations, job);
  loop.run(kEnd, [&](const Event& event) {
    auto& here = jobs[event.subject];
    const int job = here.front();
    here.pop_front();
    ++served;
    if (!here.empty()) loop.after(loop.exponential(1), 0, event.subject);
    join(loop.integer(0, kStations - 1), job);
  });
  std::printf("result %.6f\n", static_cast<double>(served) / kEnd / kStations);
}

void timeouts() {
  enum { kDelivery, kTimeout };
  constexpr int kPairs = 1000;
  constexpr double kEnd = 7250;
  Loop loop;
  std::vector<std::uint64_t> live_timer(kPairs);
  long acknowledged = 0;
  auto send = [&](int pair) {
    loop.after(loop.uniform(0.5, 1.5), kDelivery, pair);
    live_timer[pair] = loop.after(10, kTimeout, pair);
  };
  for (int pair = 0; pair < kPairs; ++pair) send(pair);
  loop.run(kEnd, [&](const Event& event) {
    if (event.kind == kTimeout) {
      if (event.order == live_timer[event.subject]) send(event.subject);
    } else if (loop.uniform(0, 1) >= 0.05) {
      ++acknowledged;
      send(event.subject);
    }
  });
  std::printf("result %.6f\n", static_cast<double>(acknowledged) / kEnd / kPairs);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "";
  if (name == "mm1") queue(0.9, 1, 1e7 / 0.9);
  if (name == "short-runs" && argc > 3) {
    for (int run = 0; run < std::atoi(argv[2]); ++run) queue(0.5, 1, std::atof(argv[3]));
  }
  if (name == "bank") queue(7.2, 8, 700000);
  if (name == "hold" && argc > 2) hold(std::atoi(argv[2]));
  if (name == "network") network();
  if (name == "timeouts") timeouts();
}
