// read_column.csim by hand, for a clean file whose layout is known.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

#include "million_rows.h"

int main() {
  std::ifstream file(million_rows());
  std::string line;
  std::getline(file, line);
  std::vector<double> values;
  while (std::getline(file, line)) {
    values.push_back(std::strtod(line.c_str() + line.find(',') + 1, nullptr));
  }
  std::printf("result %.6f\n", std::accumulate(values.begin(), values.end(), 0.0) / 1e6);
}
