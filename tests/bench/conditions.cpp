// conditions.csim on the plain event loop: after every event, the waiters are searched in order.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "event_loop.h"

int main(int /*argc*/, char** argv) {
  const int kind = std::atoi(argv[1]);
  const int count = std::atoi(argv[2]);
  const double steps = std::atof(argv[3]);
  constexpr int kClocks = 20;
  std::vector<int> waiting(count);
  std::iota(waiting.begin(), waiting.end(), 0);
  std::vector<char> go(count);
  const int stock = count < 0 ? 1 : 0;
  int shown = -1;
  double done = 0;
  const auto holds = [&](int id) {
    if (kind == 0) return stock > id;
    return kind == 1 ? go[id] != 0 : shown == id;
  };

  Loop loop;
  for (int clock = 0; clock < kClocks; ++clock) loop.after(loop.exponential(1), 0);
  loop.run(steps / kClocks, [&](const Event& /*event*/) {
    if (kind == 0) ++done;
    if (kind == 1) go[loop.integer(0, count - 1)] = 1;
    if (kind == 2) shown = loop.integer(0, count - 1);
    loop.after(loop.exponential(1), 0);
    for (auto woken = waiting.begin();
         (woken = std::find_if(waiting.begin(), waiting.end(), holds)) != waiting.end();) {
      go[*woken] = 0;
      shown = -1;
      ++done;
      std::rotate(woken, woken + 1, waiting.end());
    }
  });
  std::printf("result %.6f\n", done / steps);
}
