#pragma once

#include "csim/lang/calendar.h"
#include "csim/lang/core.h"
#include "csim/resources.h"

namespace csim::lang {

using ResourceType = Ref<Resource>;

inline constexpr Discipline PREEMPTIVE = Discipline::kPreemptive;

inline void name_once(const ResourceType& resource, OptionalName name) {
  if (resource.alive()) resource->statistics().name_once(name);
}

inline ResourceType NewResource(Units capacity, Discipline discipline, OptionalName name = {}) {
  const ResourceType resource = layer<Resources>().make(capacity, discipline);
  name_once(resource, name);
  return resource;
}
// The calendar's overloads are templates so that a literal 0 is not taken for a Null one.
template <class C>
ResourceType NewResource(const Handle<C>& capacity, Discipline discipline, OptionalName name = {}) {
  const ResourceType resource = layer<Resources>().make(*capacity, discipline);
  name_once(resource, name);
  return resource;
}
inline ResourceType NewResource(Units capacity, OptionalName name = {}) {
  return NewResource(capacity, Discipline::kPatient, name);
}
template <class C>
ResourceType NewResource(const Handle<C>& capacity, OptionalName name = {}) {
  return NewResource(capacity, Discipline::kPatient, name);
}

// Each returns whether the step has ended. What is static here is long, and is thus inlined only
// into a model that uses it once.
static inline bool acquire(Process& process, ProcessState next, const ResourceType& resource,
                           const Request& request = {}) {
  return resource->acquire(simulation, process, next, request);
}
inline bool acquire(Process& process, ProcessState next, std::span<const ResourceType> resources,
                    const Request& request = {}) {
  return layer<Resources>().acquire_all(process, next, resources, request);
}
inline bool acquire(Process& process, ProcessState next,
                    std::initializer_list<ResourceType> resources, const Request& request = {}) {
  return acquire(process, next, std::span(resources.begin(), resources.size()), request);
}

static inline void Release(const ResourceType& resource) {
  resource->release_all(simulation, simulation.caller("Release"));
}
inline void Release(const ResourceType& resource, Units units) {
  resource->release(simulation.caller("Release"), units);
}
inline void SetCapacity(const ResourceType& resource, Units capacity) {
  resource->set_capacity(capacity);
}
inline void Dispose(const ResourceType& resource) { resource->dispose(); }
inline void Dispose(ResourceType& resource) { Dispose(std::exchange(resource, Null)); }

inline int Available(const ResourceType& resource) { return resource->available(); }
inline int InUse(const ResourceType& resource) { return resource->in_use(); }
inline int QueueLength(const ResourceType& resource) { return resource->waiting(); }
inline int Holds(const ResourceType& resource) {
  return resource->held_by(simulation.caller("Holds"));
}
inline double Utilization(const ResourceType& resource) {
  return resource->statistics().utilization(simulation.now());
}

}  // namespace csim::lang
