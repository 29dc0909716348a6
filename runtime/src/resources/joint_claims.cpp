// Asking for several resources at once. Each gets a claim, and the claims are granted together.
#include "csim/resources.h"

namespace csim {

[[gnu::flatten]] bool Resources::acquire_all(Process& process, ProcessState next,
                                             std::span<const Ref<Resource>> resources,
                                             const Request& request) {
  Claim* const first = new_joint_claim(process, resources, request);
  if (first == nullptr) return false;
  const double now = simulation_.now();
  int obstacles = 0;
  for_each_part(*first, [&](const Claim& part) {
    obstacles |= part.resource.waiting_ | static_cast<int>(!part.resource.fits(part.units));
  });
  if (obstacles == 0) {
    for_each_part(*first, [&](Claim& part) {
      part.sibling = &part;
      part.resource.before_change(now);
      part.resource.hold(part, 0);
    });
    return false;
  }
  for_each_part(*first, [&](Claim& part) {
    part.resource.announce_change();
    part.resource.enter_line(part, now);
  });
  if (Resource::can_grant_jointly(*first)) return serve_or_block(*first, next);
  Simulation::block(process, next);
  return true;
}

// Null if there are no resources. One that is named twice gets one part for both.
inline Claim* Resources::new_joint_claim(Process& process, std::span<const Ref<Resource>> resources,
                                         const Request& request) {
  for (const Ref<Resource>& resource : resources)
    static_cast<void>(*resource);  // before any change
  keep_grants(process);
  Claim* first = nullptr;
  for (const Ref<Resource>& named : resources) {
    Resource& resource = *named;
    Claim* same = nullptr;
    if (first != nullptr) {
      for_each_part(*first, [&](Claim& part) {
        if (&part.resource == &resource) same = &part;
      });
    }
    if (same != nullptr) {
      same->units += request.units.value;
      continue;
    }
    Claim& claim = resource.new_claim(process, request);
    claim.may_evict = false;
    if (first == nullptr) first = &claim;
    claim.sibling = std::exchange(first->sibling, &claim);
  }
  return first;
}

[[gnu::flatten]] void Resources::grant_jointly(Claim& claim) {
  const double now = simulation_.now();
  const Resource& being_served = claim.resource;
  for_each_part(claim, [&](Claim& part) {
    Resource& resource = part.resource;
    part.sibling = &part;
    resource.before_change(now);
    resource.grant(part, part.units, now);
    if (&resource != &being_served && resource.may_serve()) pending_.emplace_back(resource);
  });
  wake(claim.process, Claim::Stage::kAsked);
}

}  // namespace csim
