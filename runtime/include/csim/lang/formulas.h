#pragma once

// Formulas for a model that integrates y' = f(t, y) by hand, in steps of h.
namespace csim::lang {

// Each stage of the classical Runge-Kutta method sets the point (kt, ky) at which the model
// evaluates its next slope. The compiler declares the last six arguments and appends them.
inline void RungeKutta1(double t, double /*h*/, double y, double& kt, double& ky, double& /*k1*/,
                        double& /*k2*/, double& /*k3*/, double& /*k4*/) {
  kt = t;
  ky = y;
}
inline void RungeKutta2(double t, double h, double y, double& kt, double& ky, double& k1,
                        double& /*k2*/, double& /*k3*/, double& /*k4*/) {
  kt = t + h / 2;
  ky = y + h / 2 * k1;
}
inline void RungeKutta3(double t, double h, double y, double& kt, double& ky, double& /*k1*/,
                        double& k2, double& /*k3*/, double& /*k4*/) {
  kt = t + h / 2;
  ky = y + h / 2 * k2;
}
inline void RungeKutta4(double t, double h, double y, double& kt, double& ky, double& /*k1*/,
                        double& /*k2*/, double& k3, double& /*k4*/) {
  kt = t + h;
  ky = y + h * k3;
}
inline double RungeKutta(double /*t*/, double h, double y, double& /*kt*/, double& /*ky*/,
                         double& k1, double& k2, double& k3, double& k4) {
  return y + h / 6 * (k1 + 2 * (k2 + k3) + k4);
}

// Adams-Bashforth predictors: the change in y, from slopes up to the step's start, oldest first.
inline double AdamsP1(double a, double h) { return a * h; }
inline double AdamsP2(double a, double b, double h) { return (-a + 3 * b) * h / 2; }
inline double AdamsP3(double a, double b, double c, double h) {
  return (5 * a - 16 * b + 23 * c) * h / 12;
}
inline double AdamsP4(double a, double b, double c, double d, double h) {
  return (-9 * a + 37 * b - 59 * c + 55 * d) * h / 24;
}

// Adams-Moulton correctors: the same, from slopes up to the step's end.
inline double AdamsK1(double a, double h) { return a * h; }
inline double AdamsK2(double a, double b, double h) { return (a + b) * h / 2; }
inline double AdamsK3(double a, double b, double c, double h) {
  return (-a + 8 * b + 5 * c) * h / 12;
}
inline double AdamsK4(double a, double b, double c, double d, double h) {
  return (a - 5 * b + 19 * c + 9 * d) * h / 24;
}

// Drops the oldest slope and appends the newest.
template <class A, class B, class C, class D>
void Shift(A& a, B& b, C& c, D& d, double newest) {
  a = b;
  b = c;
  c = d;
  d = newest;
}

}  // namespace csim::lang
