// samples/production_line.csim on the plain event loop.
#include <array>
#include <deque>

#include "event_loop.h"
#include "measures.h"

namespace {

constexpr int kMachines = 5, kPlaces = 3, kOperations = 4;
constexpr double kUptime = 100, kRepair = 8, kHorizon = 3e6;

struct Machine {
  enum { kStarved, kWorking, kBlocked } state = kStarved;
  bool is_broken = false;
  double part = 0;         // when it entered the line
  double done_at = 0;      // if it is not broken
  double broken_at = 0;    // if it is
  std::uint64_t done = 0;  // the order of its live event
};

struct Buffer {
  struct Part {
    double started, entered;
  };
  std::deque<Part> parts;
  Level length;
  double waited = 0, count = 0;
};

class Line {
 public:
  void run() {
    for (int n = 0; n < kMachines; ++n) loop_.after(loop_.exponential(kUptime), kFailure, n);
    move(0);
    loop_.run(kHorizon, [this](const Event& event) {
      if (event.kind == kFailure) fail(event.subject);
      if (event.kind == kRepaired) resume(event.subject);
      if (event.kind == kDone && machines_[event.subject].done == event.order) {
        machines_[event.subject].state = Machine::kBlocked;
        move(event.subject);
      }
    });
  }

  void report() const {
    crew_.print("Crew");
    lead_time_.print("LeadTime");
    broken_.print("Broken");
    for (const Buffer& buffer : buffers_) {
      std::printf("Buffer: length %g, max %g, wait %g, count %g\n", buffer.length.mean,
                  buffer.length.greatest, buffer.waited / buffer.count, buffer.count);
    }
    std::printf("result %.6f\n", lead_time_.mean);
  }

 private:
  enum { kDone, kFailure, kRepaired };

  // The machine passes on its part and takes the next, as far as it can.
  void move(int n) {
    Machine& machine = machines_[n];
    if (machine.is_broken) return;
    if (machine.state == Machine::kBlocked) pass_on(n);
    if (machine.state == Machine::kStarved) take(n);
  }

  void pass_on(int n) {
    Machine& machine = machines_[n];
    if (n == kMachines - 1) {
      lead_time_.weigh(loop_.now - machine.part, 1);
      machine.state = Machine::kStarved;
    } else if (Buffer& buffer = buffers_[n]; buffer.parts.size() < kPlaces) {
      buffer.parts.push_back({machine.part, loop_.now});
      buffer.length.add(loop_.now, buffer.length.level + 1);
      machine.state = Machine::kStarved;
      move(n + 1);
    }
  }

  void take(int n) {
    Machine& machine = machines_[n];
    machine.part = loop_.now;
    if (n > 0) {
      Buffer& buffer = buffers_[n - 1];
      if (buffer.parts.empty()) return;
      machine.part = buffer.parts.front().started;
      buffer.waited += loop_.now - buffer.parts.front().entered;
      ++buffer.count;
      buffer.parts.pop_front();
      buffer.length.add(loop_.now, buffer.length.level - 1);
    }
    work(n, loop_.draw(work_));
    if (n > 0) move(n - 1);
  }

  void work(int n, double time) {
    machines_[n].state = Machine::kWorking;
    machines_[n].done_at = loop_.now + time;
    machines_[n].done = loop_.after(time, kDone, n);
  }

  void fail(int n) {
    machines_[n].is_broken = true;
    machines_[n].broken_at = loop_.now;
    machines_[n].done = 0;
    broken_.add(loop_.now, broken_.level + 1);
    crew_.advance(loop_.now);
    ++crew_.waiting;
    to_repair_.push_back(n);
    repair();
  }

  void repair() {
    if (to_repair_.empty() || !crew_.has_room()) return;
    crew_.grant(loop_.now - machines_[to_repair_.front()].broken_at);
    loop_.after(loop_.exponential(kRepair), kRepaired, to_repair_.front());
    to_repair_.pop_front();
  }

  void resume(int n) {
    crew_.advance(loop_.now);
    --crew_.busy;
    repair();
    broken_.add(loop_.now, broken_.level - 1);
    loop_.after(loop_.exponential(kUptime), kFailure, n);
    Machine& machine = machines_[n];
    machine.is_broken = false;
    machine.state == Machine::kWorking ? work(n, machine.done_at - machine.broken_at) : move(n);
  }

  Loop loop_;
  std::gamma_distribution<> work_{kOperations, 1.0 / kOperations};
  std::array<Machine, kMachines> machines_;
  std::array<Buffer, kMachines - 1> buffers_;
  std::deque<int> to_repair_;
  Servers crew_{1};
  Welford lead_time_;
  Level broken_;
};

}  // namespace

int main() {
  Line line;
  line.run();
  line.report();
}
