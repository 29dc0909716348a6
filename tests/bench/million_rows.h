#pragma once

#include <cstdio>

// The path of a table whose column Minutes has the mean 5. The first round of a comparison pays for
// writing it, and the median drops that round.
inline const char* million_rows() {
  const char* path = "million_rows.csv";
  if (std::FILE* file = std::fopen(path, "wx")) {
    std::fputs("Call,Minutes,Agent\n", file);
    for (long row = 0; row < 1'000'000; ++row) {
      std::fprintf(file, "%ld,%.4f,Agent %ld\n", row,
                   static_cast<double>(row * 7919 % 100'000) / 1e4, row % 50);
    }
    std::fclose(file);
  }
  return path;
}
