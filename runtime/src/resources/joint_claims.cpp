// Asking for several resources at once. Each gets a claim, and the claims are granted together.
#include <algorithm>

#include "csim/resources.h"

namespace csim {

// A resource that is named twice gets one claim for both.
[[gnu::flatten]] bool Resources::acquire_all(Process& process, ProcessState next,
                                             std::span<const Ref<Resource>> resources,
                                             const Request& request) {
  const auto units_of = [&](const Resource& resource) {
    int units = 0;
    for (const Ref<Resource>& named : resources) {
      units += &*named == &resource ? request.units.value : 0;
    }
    return units;
  };
  int obstacles = 0;
  for (const Ref<Resource>& named : resources) {
    obstacles |= named->waiting_ | static_cast<int>(!named->fits(units_of(*named)));
  }
  keep_grants(process);
  const double now = simulation_.now();
  Claim* first = nullptr;
  for (auto named = resources.begin(); named != resources.end(); ++named) {
    if (std::find(resources.begin(), named, *named) != named) continue;
    Resource& resource = **named;
    Claim& claim = resource.new_claim(process, request);
    claim.units = units_of(resource);
    claim.may_evict = false;
    if (first == nullptr) first = &claim;
    claim.sibling = std::exchange(first->sibling, &claim);
    if (obstacles == 0) continue;
    resource.announce_change();
    resource.enter_line(claim, now);
  }
  if (first == nullptr) return false;
  if (obstacles == 0) {
    for_each_part(*first, [&](Claim& part) {
      part.sibling = &part;
      part.resource.before_change(now);
      part.resource.hold(part, 0);
    });
    return false;
  }
  if (Resource::can_grant_jointly(*first)) return serve_or_block(*first, next);
  Simulation::block(process, next);
  return true;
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
