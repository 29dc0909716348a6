// The yardstick of continuous.csim: Runge-Kutta steps up to each event, and bisection for a
// crossing. Arguments: the rooms, the rate of visits and the horizon.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "event_loop.h"

namespace {

// As accurate as the model: both are off by 2e-5 in the time of the 1000th switch.
constexpr double kStep = 0.0625;

struct Room {
  double power;
  bool on = false;
  double air = 20;
  double heater = 20;

  bool switches() const { return on ? air >= 22 : air <= 18; }
  std::pair<double, double> rates(double a, double h) const {
    return {0.1 * (h - a) - 0.1 * a, (on ? power : 0) - 0.5 * (h - a)};
  }
  Room after(double step) const {
    const auto [a1, h1] = rates(air, heater);
    const auto [a2, h2] = rates(air + step / 2 * a1, heater + step / 2 * h1);
    const auto [a3, h3] = rates(air + step / 2 * a2, heater + step / 2 * h2);
    const auto [a4, h4] = rates(air + step * a3, heater + step * h3);
    return {power, on, air + step / 6 * (a1 + 2 * a2 + 2 * a3 + a4),
            heater + step / 6 * (h1 + 2 * h2 + 2 * h3 + h4)};
  }
};

}  // namespace

int main(int /*argc*/, char** argv) {
  std::vector<Room> rooms(std::atoi(argv[1]));
  for (int i = 0; i < std::ssize(rooms); ++i) rooms[i].power = 20 + 0.1 * i;
  std::vector<Room> ahead = rooms;
  const auto switches_within = [&](double step) {
    std::ranges::transform(rooms, ahead.begin(), [&](const Room& it) { return it.after(step); });
    return std::ranges::any_of(ahead, &Room::switches);
  };
  const double visit_gap = 1 / std::atof(argv[2]);
  long switches = 0;
  double time = 0;
  Loop loop;
  loop.after(0, 0);
  loop.run(std::atof(argv[3]), [&](const Event& /*visit*/) {
    while (time < loop.now) {
      double step = std::min(kStep, loop.now - time);
      if (switches_within(step)) {
        for (double early = 0; step - early > 1e-9;) {
          const double middle = (early + step) / 2;
          (switches_within(middle) ? step : early) = middle;
        }
        switches_within(step);
        for (Room& room : ahead) {
          if (!room.switches()) continue;
          room.on = !room.on;
          ++switches;
        }
      }
      rooms.swap(ahead);
      time += step;
    }
    loop.after(loop.exponential(visit_gap), 0);
  });
  std::printf("%ld\n", switches);
}
