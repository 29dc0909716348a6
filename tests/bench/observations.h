#pragma once

// The data that moments.csim and moments.cpp both measure, at next to no cost.

#include <cstdint>

constexpr int kSteps = 500'000;
constexpr int kValuesPerStep = 64;
constexpr int kStatistics = 16;

struct Observation {
  int statistic;
  double value;  // uniform in [0, 64)
};

inline Observation observation(int step, int i) {
  const auto number = static_cast<std::uint64_t>(step) * kValuesPerStep + i;
  const std::uint64_t hash = number * number * 0x9e3779b97f4a7c15;
  return {static_cast<int>(hash >> 60), static_cast<double>(hash >> 30 & 0xffffff) * 0x1p-18};
}
