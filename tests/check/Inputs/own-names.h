#pragma once

inline int Poisson(int n) { return 10 * n; }
enum Style { POINT, LINE };  // NOLINT(readability-identifier-naming): built-in names, on purpose
