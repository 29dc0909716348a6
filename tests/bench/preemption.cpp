// preemption.csim on the plain event loop. An evicted customer's departure is left to go stale.
#include <cstdio>
#include <cstdlib>
#include <queue>
#include <set>
#include <tuple>
#include <vector>

#include "event_loop.h"
#include "measures.h"

namespace {

struct Customer {
  int priority;
  double arrived;
  double work;
  double due;
  std::uint64_t departure;  // the event that counts
};

}  // namespace

int main(int /*argc*/, char** argv) {
  enum { kArrival, kDeparture };
  const std::size_t servers = std::atoi(argv[1]);
  const double rate = std::atof(argv[2]) * static_cast<double>(servers);
  Loop loop;
  std::vector<Customer> customers;
  std::vector<int> vacant;
  std::priority_queue<std::tuple<int, double, int>> line;  // priority, -arrival, customer
  std::set<std::tuple<int, std::uint64_t, int>> holders;   // priority, ~departure, customer
  Level length;
  Level busy;
  double sojourn = 0;
  double served = 0;
  const auto queue = [&](int id) {
    line.emplace(customers[id].priority, -customers[id].arrived, id);
  };
  const auto serve = [&] {
    while (!line.empty()) {
      const int id = std::get<2>(line.top());
      Customer& customer = customers[id];
      if (holders.size() == servers && std::get<0>(*holders.begin()) >= customer.priority) break;
      line.pop();
      if (holders.size() == servers) {
        const int victim = std::get<2>(holders.extract(holders.begin()).value());
        customers[victim].work = customers[victim].due - loop.now;
        customers[victim].departure = 0;
        queue(victim);
      }
      customer.due = loop.now + customer.work;
      customer.departure = loop.after(customer.work, kDeparture, id);
      holders.emplace(customer.priority, ~customer.departure, id);
    }
    length.add(loop.now, static_cast<double>(line.size()));
    busy.add(loop.now, static_cast<double>(holders.size()));
  };
  loop.after(0, kArrival);
  loop.run(2e6 / rate, [&](const Event& event) {
    if (event.kind == kArrival) {
      if (vacant.empty()) {
        vacant.push_back(static_cast<int>(customers.size()));
        customers.emplace_back();
      }
      customers[vacant.back()] = {loop.integer(0, 2), loop.now, loop.exponential(1), 0, 0};
      queue(vacant.back());
      vacant.pop_back();
      loop.after(loop.exponential(1 / rate), kArrival);
    } else if (const Customer& customer = customers[event.subject];
               customer.departure == event.order) {
      holders.erase({customer.priority, ~customer.departure, event.subject});
      sojourn += loop.now - customer.arrived;
      ++served;
      vacant.push_back(event.subject);
    }
    serve();
  });
  std::printf("length %g busy %g result %.6f\n", length.mean, busy.mean, sojourn / served);
}
