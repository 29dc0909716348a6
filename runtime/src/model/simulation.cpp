#include "csim/lang/core.h"

namespace csim::lang {

[[gnu::init_priority(101)]] SimulationHolder simulation_holder;

}  // namespace csim::lang
