// Asking for several resources at once. Each gets a claim, and the claims are granted together.
// A resource that is named twice gets one claim for both.
#include "csim/resources.h"

namespace csim {
namespace {

Claim* part_for(const Resource& resource, Claim* joint) {
  Claim* found = nullptr;
  if (joint == nullptr) return found;
  for_each_part(*joint, [&](Claim& part) {
    if (&part.resource == &resource) found = &part;
  });
  return found;
}

}  // namespace

[[gnu::flatten]] bool Resources::acquire_all(Process& process, ProcessState next,
                                             std::span<const Ref<Resource>> resources,
                                             const Request& request) {
  // This checks every reference before anything changes.
  int obstacles = 0;
  for (const Ref<Resource>& named : resources) obstacles |= named->waiting_;
  keep_grants(process);
  Claim* first = nullptr;
  for (const Ref<Resource>& named : resources) {
    Resource& resource = *named;
    Claim* part = part_for(resource, first);
    if (part == nullptr) [[likely]] {
      part = &resource.new_claim(process, request);
      part->may_evict = false;
      if (first == nullptr) first = part;
      part->sibling = std::exchange(first->sibling, part);
      resource.announce(*part);
    } else {
      part->units += request.units.value;
    }
    obstacles |= static_cast<int>(!resource.fits(part->units));
  }
  if (first == nullptr) return false;
  const double now = simulation_.now();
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
