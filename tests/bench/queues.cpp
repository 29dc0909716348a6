// queues.csim on the plain event loop, with the same statistics of the queue.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <queue>
#include <vector>

#include "event_loop.h"
#include "measures.h"

namespace {

struct Job {
  int priority;
  long arrival;
  double entered;
  double work;
  bool operator<(const Job& other) const {
    return priority != other.priority ? priority < other.priority : arrival > other.arrival;
  }
};

const Job& first(const std::queue<Job>& line) { return line.front(); }
const Job& first(const std::priority_queue<Job>& line) { return line.top(); }

template <class Line>
void run(int servers, int classes, int backlog) {
  enum { kArrival, kDeparture };
  Loop loop;
  Line line;
  Level length;
  std::vector<double> work(servers);
  std::deque<int> idle;
  long arrivals = 0;
  double worked = 0;
  double waited = 0;
  const auto arrive = [&] {
    line.push(
        {classes == 0 ? 0 : loop.integer(1, classes), ++arrivals, loop.now, loop.exponential(1)});
    length.add(loop.now, static_cast<double>(line.size()));
  };
  for (int job = 0; job < backlog; ++job) arrive();
  for (int server = 0; server < servers; ++server) idle.push_back(server);
  loop.after(0, kArrival);
  const double end = 3e6 / (0.9 * servers);
  loop.run(end, [&](const Event& event) {
    if (event.kind == kArrival) {
      arrive();
      loop.after(loop.exponential(1 / (0.9 * servers)), kArrival);
    } else {
      worked += work[event.subject];
      idle.push_back(event.subject);
    }
    for (; !line.empty() && !idle.empty(); idle.pop_front()) {
      work[idle.front()] = first(line).work;
      waited += loop.now - first(line).entered;
      line.pop();
      length.add(loop.now, static_cast<double>(line.size()));
      loop.after(work[idle.front()], kDeparture, idle.front());
    }
  });
  std::printf("length %g wait %g result %.6f\n", length.mean, waited, worked / end / servers);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const int classes = std::atoi(argv[2]);
  (classes == 0 ? run<std::queue<Job>> : run<std::priority_queue<Job>>)(std::atoi(argv[1]), classes,
                                                                        std::atoi(argv[3]));
}
