#pragma once

namespace csim {

// Fails with "statistic-argument": `rule`, followed by the value that broke it.
[[noreturn, gnu::cold]] void refuse_statistic(const char* rule, double got);

}  // namespace csim
