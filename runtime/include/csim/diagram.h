#pragma once

// What the page needs to draw blocks as their author meant them. It has no effect on a run.

#include <cmath>
#include <string>
#include <vector>

#include "csim/simulation.h"
#include "csim/statistics.h"

namespace csim {

class Diagram : public Layer {
 public:
  struct Block {
    Ref<Process> process;
    std::string title;
    std::string kind;
    std::string note;             // such as "5 ± 2"
    const Statistic* population;  // its level is the number of jobs inside; may be null
    double x = NAN;
    double y = NAN;
  };
  struct Connection {
    Ref<Process> from;
    Ref<Process> to;
    double weight;
  };

  explicit Diagram(Simulation& /*simulation*/) {}

  // Null if the process is no block.
  Block* find(const Ref<Process>& process) {
    for (Block& block : blocks) {
      if (block.process == process) return &block;
    }
    return nullptr;
  }

  std::vector<Block> blocks;
  std::vector<Connection> connections;
};

}  // namespace csim
