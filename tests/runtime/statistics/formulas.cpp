#include "csim/lang/formulas.h"

#include <doctest/doctest.h>

#include <cmath>

namespace {

using namespace csim::lang;

// y' = -2 t y, solved by exp(-t^2).
double slope(double t, double y) { return -2 * t * y; }
double exact(double t) { return std::exp(-t * t); }

// Halving the step divides the error by 2^order.
template <class Error>
double order_of(Error error_with_steps) {
  return std::log2(std::abs(error_with_steps(200) / error_with_steps(400)));
}

// Integrates up to t = 1.5. `change` gets the four last slopes, the exact next one and the step.
template <class Change>
double adams_order(Change change) {
  return order_of([&](int steps) {
    const double h = 1.5 / steps;
    const auto exact_slope = [&](int i) { return slope(i * h, exact(i * h)); };
    double a = exact_slope(-3), b = exact_slope(-2), c = exact_slope(-1), d = exact_slope(0);
    double y = 1;
    for (int i = 1; i <= steps; ++i) {
      y += change(a, b, c, d, exact_slope(i), h);
      Shift(a, b, c, d, slope(i * h, y));
    }
    return y - exact(1.5);
  });
}

}  // namespace

TEST_CASE("the Runge-Kutta stages have order 4") {
  const double order = order_of([](int steps) {
    const double h = 1.5 / steps;
    double y = 1, kt = 0, ky = 0, k1 = 0, k2 = 0, k3 = 0, k4 = 0;
    for (int i = 0; i < steps; ++i) {
      RungeKutta1(i * h, h, y, kt, ky, k1, k2, k3, k4);
      k1 = slope(kt, ky);
      RungeKutta2(i * h, h, y, kt, ky, k1, k2, k3, k4);
      k2 = slope(kt, ky);
      RungeKutta3(i * h, h, y, kt, ky, k1, k2, k3, k4);
      k3 = slope(kt, ky);
      RungeKutta4(i * h, h, y, kt, ky, k1, k2, k3, k4);
      k4 = slope(kt, ky);
      y = RungeKutta(i * h, h, y, kt, ky, k1, k2, k3, k4);
    }
    return y - exact(1.5);
  });
  CHECK(std::abs(order - 4) < 0.1);
}

TEST_CASE("the Adams formulas have the orders in their names") {
  using D = double;
  const double orders[2][4] = {
      {adams_order([](D, D, D, D d, D, D h) { return AdamsP1(d, h); }),
       adams_order([](D, D, D c, D d, D, D h) { return AdamsP2(c, d, h); }),
       adams_order([](D, D b, D c, D d, D, D h) { return AdamsP3(b, c, d, h); }),
       adams_order([](D a, D b, D c, D d, D, D h) { return AdamsP4(a, b, c, d, h); })},
      {adams_order([](D, D, D, D, D e, D h) { return AdamsK1(e, h); }),
       adams_order([](D, D, D, D d, D e, D h) { return AdamsK2(d, e, h); }),
       adams_order([](D, D, D c, D d, D e, D h) { return AdamsK3(c, d, e, h); }),
       adams_order([](D, D b, D c, D d, D e, D h) { return AdamsK4(b, c, d, e, h); })}};
  for (const auto& family : orders) {
    for (int i = 0; i < 4; ++i) CHECK(std::abs(family[i] - (i + 1)) < 0.1);
  }
}
