// bursts.csim on the plain event loop. Usage: bursts SIZE
#include <cstdio>
#include <cstdlib>

#include "event_loop.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  enum { kBurst, kTask };
  const int size = std::atoi(argv[1]);
  Loop loop;
  double done = 0;
  loop.after(0, kBurst);
  loop.run(20 * 5e6 / size, [&](const Event& event) {
    if (event.kind == kTask) {
      ++done;
      return;
    }
    for (int task = 0; task < size; ++task) loop.after(loop.exponential(1), kTask);
    loop.after(20, kBurst);
  });
  std::printf("result %.6f\n", done / 5e6);
}
