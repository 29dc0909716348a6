// The yardstick of processors.csim. Arguments: the kind, the users and the load.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <limits>
#include <string>

#include "event_loop.h"

namespace {

constexpr double kHorizon = 5e6;
enum Kind { kSubmit, kServed };

struct Terminals {
  Terminals(int users, double load) : think_time(users / load), submitted(users) {
    for (int user = 0; user < users; ++user) think(user);
  }
  void think(int user) { loop.after(loop.exponential(think_time), kSubmit, user); }
  void answer(int user) {
    total_response += loop.now - submitted[user];
    ++commands;
    think(user);
  }

  Loop loop;
  double think_time;
  std::vector<double> submitted;
  double total_response = 0;
  double commands = 0;
};

void take_turns(Terminals& terminals, double slice) {
  Loop& loop = terminals.loop;
  std::deque<std::pair<int, double>> line;
  const auto serve = [&] {
    const double turn = std::min(slice, line.front().second);
    line.front().second -= turn;
    loop.after(turn, kServed);
  };
  loop.run(kHorizon, [&](const Event& event) {
    if (event.kind == kSubmit) {
      terminals.submitted[event.subject] = loop.now;
      line.emplace_back(event.subject, loop.exponential(1));
      if (line.size() == 1) serve();
      return;
    }
    const auto [user, left] = line.front();
    line.pop_front();
    left > 0 ? line.push_back({user, left}) : terminals.answer(user);
    if (!line.empty()) serve();
  });
}

// In virtual time. An end that has been overtaken is ignored when it comes up.
void share(Terminals& terminals) {
  Loop& loop = terminals.loop;
  using Goal = std::pair<double, int>;
  std::priority_queue<Goal, std::vector<Goal>, std::greater<>> goals;
  double served = 0;
  double updated = 0;
  std::uint64_t next_end = 0;
  loop.run(kHorizon, [&](const Event& event) {
    if (event.kind == kServed && event.order != next_end) return;
    if (!goals.empty()) served += (loop.now - updated) / static_cast<double>(goals.size());
    updated = loop.now;
    if (event.kind == kSubmit) {
      terminals.submitted[event.subject] = loop.now;
      goals.emplace(served + loop.exponential(1), event.subject);
    } else {
      terminals.answer(goals.top().second);
      goals.pop();
    }
    if (goals.empty()) return;
    next_end =
        loop.after((goals.top().first - served) * static_cast<double>(goals.size()), kServed);
  });
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string kind = argv[1];
  Terminals terminals(std::atoi(argv[2]), std::atof(argv[3]));
  if (kind == "shared") {
    share(terminals);
  } else {
    take_turns(terminals, kind == "round-robin" ? 0.25 : std::numeric_limits<double>::infinity());
  }
  std::printf("%g\n", terminals.total_response / terminals.commands);
}
