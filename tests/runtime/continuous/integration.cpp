#include <doctest/doctest.h>

#include <array>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>
#include <cmath>
#include <numbers>

#include "../error_of.h"
#include "continuous/method.h"
#include "rig.h"

namespace {

using csim::Integrator;
using doctest::Approx;
using enum csim::Integrator;
using std::numbers::pi;

constexpr Integrator kAll[] = {kEuler, kHeun, kRk4, kAdams, kDopri5, kStiff};

void swing(Rig& rig) {  // x = sin t
  rig.y = 1;
  rig.integrate(rig.x, [&] { return rig.y; });
  rig.integrate(rig.y, [&] { return -rig.x; });
}

// x' = x cos t from 1 gives exp(sin t).
double error_at_2(const csim::Integration& integration, long* evaluations = nullptr) {
  Rig rig(integration);
  rig.x = 1;
  rig.integrate(rig.x, [&] {
    if (evaluations != nullptr) ++*evaluations;
    return rig.x * std::cos(rig.now());
  });
  rig.simulation.run_until(2);
  return std::fabs(rig.x - std::exp(std::sin(2)));
}

TEST_CASE("each method has its order") {
  const std::pair<Integrator, double> orders[] = {{kEuler, 1}, {kHeun, 2}, {kRk4, 4}, {kAdams, 4}};
  for (const auto& [integrator, order] : orders) {
    const double coarse = error_at_2({.integrator = integrator, .step = 0.01});
    const double fine = error_at_2({.integrator = integrator, .step = 0.005});
    CHECK(std::log2(coarse / fine) == Approx(order).epsilon(0.06));
  }
}

TEST_CASE("adaptive methods meet their tolerance, at the cost that their order allows") {
  for (const Integrator integrator : {kDopri5, kStiff}) {
    long loose = 0;
    long tight = 0;
    CHECK(error_at_2({.integrator = integrator, .tolerance = 1e-6}, &loose) < 1e-5);
    CHECK(error_at_2({.integrator = integrator, .tolerance = 1e-10}, &tight) < 1e-9);
    CHECK(tight < 10 * loose);  // order 4: 10^4 times the accuracy for 10 times the steps
  }
}

Rig* inlined_rig = nullptr;
double& first_of(csim::Process* /*owner*/) { return inlined_rig->x; }
double& second_of(csim::Process* /*owner*/) { return inlined_rig->y; }
double first_rate(csim::Process* /*owner*/) {
  return inlined_rig->y * std::cos(inlined_rig->now());
}
double second_rate(csim::Process* /*owner*/) {
  return 1 - inlined_rig->x * inlined_rig->x * inlined_rig->x;
}

TEST_CASE("the Dormand-Prince step is Odeint's, at its end and within it") {
  using Pair = std::array<double, 2>;
  Rig rig;
  inlined_rig = &rig;
  const auto system = [](const Pair& at, Pair& rates, double time) {
    rates = {at[1] * std::cos(time), 1 - at[0] * at[0] * at[0]};
  };
  const Pair start{0.3, -0.7};
  Pair start_rates{};
  system(start, start_rates, 1);

  Pair end{};
  Pair end_rates{};
  Pair errors{};
  Pair middle{};
  boost::numeric::odeint::runge_kutta_dopri5<Pair> theirs;
  theirs.do_step(system, start, start_rates, 1.0, end, end_rates, 0.5, errors);
  theirs.calc_state(1.25, middle, start, start_rates, 1.0, end, end_rates, 1.5);

  const csim::Point from{1, {start[0], start[1]}, {start_rates[0], start_rates[1]}};
  csim::Point to = from;
  to.time = 1.5;
  Pair our_errors{};
  Pair humps{};
  csim::inlined_step<csim::InlinedVariable<first_of, first_rate>,
                     csim::InlinedVariable<second_of, second_rate>>()
      .take(rig.simulation, nullptr,
            {from.time, to.time, from.state.data(), from.rates.data(), to.state.data(),
             to.rates.data(), our_errors.data(), humps.data()});
  for (std::size_t i = 0; i < start.size(); ++i) {
    csim::Curve curve = cubic_through(from, to, i);
    curve.hump = humps[i];
    CHECK(to.state[i] == Approx(end[i]).epsilon(1e-13));
    CHECK(to.rates[i] == Approx(end_rates[i]).epsilon(1e-13));
    CHECK(our_errors[i] / errors[i] == Approx(1).epsilon(1e-8));
    CHECK(curve.at(0.5) == Approx(middle[i]).epsilon(1e-13));
  }
}

TEST_CASE("a variable far below the tolerance decays and grows at its rate") {
  for (const Integrator integrator : {kDopri5, kStiff}) {
    for (const auto& [start, growth] : {std::pair(1e-9, 1e9), {1e-9, 1e-2}, {1.0, 1e-12}}) {
      Rig rig({.integrator = integrator});
      const double sign = growth > 1 ? 1 : -1;
      const double level = start * growth;
      rig.x = start;
      rig.integrate(rig.x, [&] { return sign * rig.x; });
      rig.once([&] { return sign * rig.x > sign * level; });
      rig.simulation.run_until(30);
      CHECK(rig.crossings.at(0) == Approx(sign * std::log(growth)).epsilon(1e-5));
    }
  }
}

TEST_CASE("Euler's steps are those of the textbook") {
  Rig rig({.integrator = kEuler, .step = 0.5});
  rig.x = 1;
  rig.integrate(rig.x, [&] { return rig.x; });
  rig.simulation.run_until(1.25);
  CHECK(rig.x == 1.5 * 1.5 * 1.25);
}

TEST_CASE("the stiff method is not held back by a fast decay") {
  Rig rig({.integrator = kStiff, .most_steps = 10'000});
  rig.integrate(rig.x, [&] { return -1e9 * (rig.x - rig.y); });
  rig.y = 1;
  rig.integrate(rig.y, [&] { return -rig.y; });
  rig.simulation.run_until(3);
  CHECK(rig.x == Approx(std::exp(-3)).epsilon(1e-7));
}

TEST_CASE("the stiff method is as exact within a step as at its end") {
  Rig rig({.integrator = kStiff});
  rig.x = 1;  // x = cos t + sin(t) / 10^6, but for 10^-12
  rig.integrate(rig.x, [&] { return -1e6 * (rig.x - std::cos(rig.now())); });
  double worst = 0;
  rig.every(0.01, [&] {
    worst = std::max(worst, std::fabs(rig.x - std::cos(rig.now()) - 1e-6 * std::sin(rig.now())));
  });
  rig.simulation.run_until(10);
  CHECK(worst < 1e-7);
}

// The value is that of the Test Set for IVP Solvers, problem VDPOL.
TEST_CASE("the stiff method follows Van der Pol's oscillator") {
  Rig rig({.integrator = kStiff, .most_steps = 100'000});
  rig.x = 2;
  rig.integrate(rig.x, [&] { return rig.y; });
  rig.integrate(rig.y, [&] { return 1000 * (1 - rig.x * rig.x) * rig.y - rig.x; });
  rig.simulation.run_until(2000);
  CHECK(rig.x == Approx(1.7061677).epsilon(1e-6));
}

TEST_CASE("pauses and unrelated events change no digit") {
  for (const Integrator integrator : kAll) {
    const auto run = [integrator](double pause, double period) {
      Rig rig({.integrator = integrator});
      swing(rig);
      rig.whenever([&] { return rig.probe(rig.x) > 0.9 && rig.probe(rig.y) > 0; },
                   [&] { rig.y *= -1; });
      rig.every(period, [] {});
      for (int i = 1; i * pause < 20; ++i) rig.simulation.run_until(i * pause);
      rig.simulation.run_until(20);
      rig.crossings.push_back(rig.x);
      return rig.crossings;
    };
    const std::vector<double> plain = run(20, 100);
    CHECK(plain.size() >= 4);
    CHECK(run(0.01, 100) == plain);
    CHECK(run(0.37, 100) == plain);
    CHECK(run(20, 0.003) == plain);
  }
}

TEST_CASE("frequent changes of a rate cost no accuracy") {
  Rig rig;
  double gain = 1;
  rig.x = 1;
  rig.integrate(rig.x, [&] { return gain * rig.x; });
  rig.every(0x1p-12, [&] { gain = 3 - gain; });
  rig.simulation.run_until(2);
  CHECK(rig.x == Approx(std::exp(3)).epsilon(1e-8));
}

TEST_CASE("a change is noticed that shows only now, or only later") {
  Rig rig;
  double dose_from = csim::kNever;
  double slope = 0;
  rig.integrate(rig.x, [&] { return rig.now() >= dose_from && rig.now() < dose_from + 1 ? 1 : 0; });
  rig.integrate(rig.y, [&] { return slope * (rig.now() - 2000); });
  rig.simulation.run_until(1000);
  dose_from = 1000;
  rig.simulation.run_until(2000);
  slope = 2;
  rig.simulation.run_until(2010);
  CHECK(rig.x == Approx(1).epsilon(1e-5));
  CHECK(rig.y == Approx(100));
}

TEST_CASE("two crossings inside one integration step are found") {
  for (const Integrator integrator : {kRk4, kDopri5, kStiff}) {
    // A throw that peaks at 50 at time 10, and is above the mark for 0.002.
    Rig rig({.integrator = integrator, .step = 7});
    rig.integrate(rig.x, [&] { return 10 - rig.now(); });
    rig.once([&] { return rig.probe(rig.x) > 50 - 5e-7; });
    rig.simulation.run_until(100);
    REQUIRE(rig.crossings.size() == 1);
    CHECK(rig.crossings[0] == Approx(9.999).epsilon(1e-6));
  }
}

TEST_CASE("a narrow window is found, whichever side is tested first") {
  for (const bool upper_first : {false, true}) {
    Rig rig;
    rig.integrate(rig.x, [] { return 1; });
    const auto above = [&] { return rig.probe(rig.x) > 1000; };
    const auto below = [&] { return rig.probe(rig.x) < 1000.000001; };
    rig.once([&] { return upper_first ? below() && above() : above() && below(); });
    rig.simulation.run_until(1e5);
    REQUIRE(rig.crossings.size() == 1);
    CHECK(rig.crossings[0] == Approx(1000).epsilon(1e-13));
  }
}

TEST_CASE("the dip of a cubic is found wherever it lies in a step") {
  for (int i = 0; i < 200; ++i) {
    // x = u^3 - 3u with u = t - centre has a peak of 2 at u = -1, and passes 2 again at u = 2.
    const double centre = 3 + 0.37 * i;
    Rig rig;
    rig.x = 3 * centre - std::pow(centre, 3);
    rig.integrate(rig.x, [&] { return 3 * std::pow(rig.now() - centre, 2) - 3; });
    rig.once([&] { return rig.probe(rig.x) > 2 - 3e-6; });
    rig.simulation.run_until(200);
    REQUIRE(rig.crossings.at(0) == Approx(centre - 1.001).epsilon(1e-6));
  }
}

TEST_CASE("a level is found at each swing, however near the top") {
  for (const double level : {0.0, 0.5, 0.99, 0.99999}) {
    Rig rig({.tolerance = 1e-11});
    bool is_up = false;
    swing(rig);
    rig.whenever([&] { return (rig.variable(rig.x) > level) != is_up; }, [&] { is_up = !is_up; });
    rig.simulation.run_until(200 * pi - 1);
    REQUIRE(rig.crossings.size() == 200);
    CHECK(rig.crossings[199] == Approx(199 * pi - std::asin(level)).epsilon(1e-8));
  }
}

TEST_CASE("the first of two levels in one step is found first") {
  Rig rig;
  rig.integrate(rig.x, [] { return 1; });
  rig.integrate(rig.y, [] { return -1; });
  rig.once([&] { return rig.variable(rig.x) >= 1001 || rig.variable(rig.y) <= -1000; });
  rig.simulation.run_until(1e5);
  CHECK(rig.crossings.at(0) == Approx(1000).epsilon(1e-13));
}

TEST_CASE("a level is heeded that moves by less than the gap to it shows") {
  Rig rig;
  double level = 1e-3;
  rig.x = -1e15;
  rig.integrate(rig.x, [&] { return -rig.x; });
  rig.once([&] { return rig.variable(rig.x) >= level; });
  rig.every(1, [&] { level = -1e-3; });
  rig.simulation.run_until(100);
  CHECK(rig.crossings.at(0) == Approx(std::log(1e18)));
}

TEST_CASE("a system may grow through every size") {
  Rig rig;
  std::array<double, 8> values{};
  for (double& value : values) {
    value = 1;
    rig.integrate(value, [&value] { return -value; });
    rig.simulation.run_until(rig.now() + 0.5);
  }
  for (int i = 0; i < 8; ++i) CHECK(values.at(i) == Approx(std::exp(-0.5 * (8 - i))).epsilon(1e-7));
}

TEST_CASE("a condition that swings while the state runs straight misses no swing") {
  Rig rig;
  bool is_up = false;
  rig.integrate(rig.x, [] { return 2 * pi; });
  rig.whenever([&] { return (rig.probe(std::sin(rig.x), csim::Shape::kWavy) > 0.9999) != is_up; },
               [&] { is_up = !is_up; });
  rig.simulation.run_until(2000);
  REQUIRE(rig.crossings.size() == 4000);
  CHECK(rig.crossings[3998] == Approx(1999 + std::asin(0.9999) / (2 * pi)).epsilon(1e-10));
}

TEST_CASE("a narrow peak of a smooth function is found by its foot") {
  int missed = 0;
  for (int i = 0; i < 500; ++i) {
    const double centre = 2 + 1.37 * i;
    Rig rig;
    rig.integrate(rig.x, [] { return 1; });
    const auto peak = [&] { return 1 / (1 + std::pow(rig.x - centre, 2)); };
    rig.once([&] { return rig.probe(peak(), csim::Shape::kWavy) > 0.5; });
    rig.simulation.run_until(1000);
    if (rig.crossings.empty() || rig.crossings[0] != Approx(centre - 1)) ++missed;
  }
  CHECK(missed == 0);
}

TEST_CASE("a threshold that a step moves is heeded") {
  Rig rig;
  double mark = 500;
  rig.integrate(rig.x, [] { return 1; });
  rig.once([&] { return rig.probe(rig.x) >= mark; });
  rig.every(100, [&] { mark = 101; });
  rig.simulation.run_until(1000);
  CHECK(rig.crossings.at(0) == Approx(101).epsilon(1e-13));
}

TEST_CASE("sides that differ only by rounding hold nothing up") {
  Rig rig;
  bool is_armed = false;
  swing(rig);
  rig.once([&] { return rig.probe(rig.x * 0.1 * 10) > rig.x && is_armed; });
  rig.simulation.run_until(100);
  CHECK(rig.x == Approx(std::sin(100)).epsilon(1e-6));
}

TEST_CASE("a tank may run empty though its rate is undefined beyond") {
  for (const Integrator integrator : kAll) {
    Rig rig({.integrator = integrator, .step = 0.001});
    rig.x = 1;  // x = (1 - t/2)^2
    rig.integrate(rig.x, [&] { return -std::sqrt(rig.x); });
    rig.whenever([&] { return rig.probe(rig.x) <= 0; }, [&] { rig.x = 100; });
    rig.simulation.run_until(3);
    CHECK(rig.crossings.at(0) == Approx(2).epsilon(0.003));
  }
}

TEST_CASE("an undefined rate is an error only once the run gets there") {
  for (const Integrator integrator : kAll) {
    Rig rig({.integrator = integrator});
    rig.integrate(rig.x, [&] { return rig.now() < 5 ? 1 : NAN; });
    rig.simulation.run_until(4.999);
    CHECK(rig.x == Approx(4.999));
    CHECK(error_of([&] { rig.simulation.run_until(6); }) ==
          "bad-derivative: the rate of process#1.v is NaN");
    CHECK(rig.now() == Approx(5));
  }
}

TEST_CASE("a solution that blows up is an error") {
  Rig rig;
  rig.x = 1;  // x = 1 / (1 - t)
  rig.integrate(rig.x, [&] { return rig.x * rig.x; });
  CHECK(error_of([&] { rig.simulation.run_until(2); }).ends_with("is infinite"));
  CHECK(rig.now() == Approx(1));
}

TEST_CASE("a ball that comes to rest is an error") {
  for (const Integrator integrator : {kHeun, kRk4, kAdams, kDopri5, kStiff}) {
    Rig rig({.integrator = integrator});
    rig.x = 1;  // it lands at 1, and then after 1, 1/2, 1/4...
    rig.integrate(rig.x, [&] { return rig.y; });
    rig.integrate(rig.y, [] { return -2; });
    rig.whenever([&] { return rig.probe(rig.x) <= 0 && rig.probe(rig.y) < 0; },
                 [&] { rig.y *= -0.5; });
    CHECK(error_of([&] { rig.simulation.run_until(10); }).starts_with("events-pile-up"));
    CHECK(rig.now() == Approx(3));
  }
}

TEST_CASE("a rate that flips at a threshold is an error") {
  Rig rig({.most_steps = 10'000});
  rig.integrate(rig.x, [&] { return rig.x < 1 ? 1 : -1; });
  CHECK(error_of([&] { rig.simulation.run_until(10); }).starts_with("integration-stalls"));
}

TEST_CASE("a run without a limit") {
  Rig rig({.most_idle_steps = 10'000});
  SUBCASE("ends at once if nobody waits") {
    swing(rig);
    rig.simulation.run();
    CHECK(rig.now() == 0);
  }
  SUBCASE("goes on to a crossing, and ends when the state is at rest") {
    rig.integrate(rig.x, [&] { return rig.crossings.empty() ? 1 : 0; });
    rig.once([&] { return rig.probe(rig.x) >= 1e6; });
    rig.simulation.run();
    CHECK(rig.now() == Approx(1e6));
    rig.crossings.clear();
    rig.x = 0;
    rig.simulation.run();
    CHECK(rig.now() == Approx(2e6));
  }
  SUBCASE("gives up on a swing that never gets there") {
    swing(rig);
    rig.once([&] { return rig.probe(rig.x) > 2; });
    CHECK(error_of([&] { rig.simulation.run(); }).starts_with("endless-wait"));
  }
  SUBCASE("gives up on a state that runs the other way") {
    rig.integrate(rig.x, [] { return -1; });
    rig.once([&] { return rig.probe(rig.x) > 2; });
    CHECK(error_of([&] { rig.simulation.run(); }).starts_with("endless-wait"));
  }
}

}  // namespace
