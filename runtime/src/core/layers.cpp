// What a simulation owns, and the order in which that ends.
#include <algorithm>

#include "csim/simulation.h"

namespace csim {

// Of each pool that is a P. A destructor may end or make others meanwhile, hence the references.
template <class P>
std::vector<Ref<Pooled>> Simulation::living() const {
  std::vector<Ref<Pooled>> records;
  for (const LayerEntry& entry : layers_) {
    if (const auto* const pool = dynamic_cast<const P*>(entry.layer->as_pool())) {
      for (Pooled* const record : pool->living()) records.emplace_back(*record);
    }
  }
  return records;
}

// Processes end first, since their destructors may use anything else.
void Simulation::end_records() {
  for (auto all = living<AnyPopulation>(); !all.empty(); all = living<AnyPopulation>()) {
    for (const Ref<Pooled>& record : all) {
      if (!record.alive()) continue;
      auto& process = static_cast<Process&>(*record);
      // An error may have left it running.
      if (process.status_ == Status::kRunning) process.status_ = Status::kBlocked;
      kill(process);
    }
  }
  for (const Ref<Pooled>& record : living<Pool>()) {
    if (record.alive()) record->record_header().pool->destroy(*record);
  }
}

// Pools go last, since any destructor may check a reference.
Simulation::~Simulation() {
  end_records();
  std::stable_partition(layers_.begin(), layers_.end(),
                        [](const LayerEntry& entry) { return entry.layer->as_pool() != nullptr; });
  while (!layers_.empty()) {
    const Owned<Layer> last = std::move(layers_.back().layer);
    layers_.pop_back();
  }
}

Layer* Simulation::find_layer(const void* type_tag) const {
  for (const LayerEntry& entry : layers_) {
    if (entry.type_tag == type_tag) return entry.layer.get();
  }
  return nullptr;
}

void Simulation::add_layer(const void* type_tag, Layer* layer) {
  layers_.push_back({type_tag, Owned<Layer>(layer)});
}

}  // namespace csim
