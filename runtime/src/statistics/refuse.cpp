#include "statistics/refuse.h"

#include <fmt/core.h>

#include "csim/error.h"

namespace csim {

void refuse_statistic(const char* rule, double got) {
  fail("statistic-argument", fmt::format("{}, but got {}", rule, got));
}

}  // namespace csim
