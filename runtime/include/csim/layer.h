#pragma once

#include <string>
#include <vector>

namespace csim {

class Pool;
class Simulation;

// Something that a simulation makes on first use and owns: see Simulation::layer().
class Layer {
 public:
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  // A failing dynamic_cast would take a tenth of a short run.
  virtual const Pool* as_pool() const { return nullptr; }
  // A run without a time limit has no step left.
  virtual void ran_dry() {}
  // Adds what a modeller should hear about the state that a run ended in.
  virtual void add_warnings(std::vector<std::string>& /*warnings*/) const {}
};

// Its address identifies T, with no need for run-time type information.
template <class T>
inline constexpr char kTypeTag = 0;

}  // namespace csim
