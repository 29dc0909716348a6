// The table of record.csim, by fprintf.
#include <cstdio>
#include <random>

int main() {
  constexpr long kRows = 2'000'000;
  std::FILE* file = std::fopen("visits.csv", "w");
  if (file == nullptr) return 1;
  std::fputs("scenario,replication,time,process,ticket,wait,desk\n", file);
  std::mt19937_64 generator(1);
  std::uniform_real_distribution<double> unit;
  double now = 0;
  for (long ticket = 1; ticket <= kRows; ++ticket) {
    const double wait = unit(generator);
    std::fprintf(file, "1,1,%.17g,Clerk#1,%ld,%.17g,north\n", now, ticket, wait);
    now += wait;
  }
  std::printf("result %.6f\n", now / kRows);
  return std::fclose(file) == 0 ? 0 : 1;
}
