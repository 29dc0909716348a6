"""Resources: every line is a list that is sorted anew, and every sum is counted anew."""
import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Optional

from reference.kernel import Kernel
from reference.state import Calendar, Process, Steps


@dataclass(eq=False)
class Claim:
    """What a process wants or has of one resource."""
    process: Process
    resource: "Resource"
    units: int
    priority: int
    label: Optional[str]
    arrival: int
    joint: bool
    together: list["Claim"]
    in_line_since: float
    stage: str = "asked"  # Then "held", and perhaps "evicted".
    grant: int = 0
    unwoken: int = 0  # Its units that the process has not yet woken to.
    is_spared: bool = False


@dataclass(eq=False)
class Resource:
    capacity: int
    preemptive: bool
    calendar: Optional[Calendar]
    claims: list[Claim] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    vain_waits: list[float] = field(default_factory=list)

    @property
    def line(self) -> list[Claim]:
        return sorted([claim for claim in self.claims if claim.stage != "held"],
                      key=lambda claim: (-claim.priority, claim.arrival))

    @property
    def holders(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.stage == "held"]

    def waiting(self) -> int:
        return len(self.claims) - len(self.holders)

    def in_use(self) -> int:
        return sum(claim.units for claim in self.holders)

    def free(self) -> int:
        return self.capacity - self.in_use()

    def available(self) -> int:
        return 0 if self.waiting() else max(0, self.free())

    def holding(self, process: Process) -> Optional[Claim]:
        return next((claim for claim in self.holders if claim.process is process), None)

    def held_by(self, process: Process) -> int:
        return sum(claim.units for claim in self.holders if claim.process is process)


class Resources:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.all: list[Resource] = []
        self.claims: defaultdict[Process, list[Claim]] = defaultdict(list)
        self.tickets = itertools.count()
        self.to_serve: list[Resource] = []
        self.is_serving_the_rest = False
        kernel.at_change.append(self.follow_calendars)
        kernel.at_kill.append(lambda process: self.withdraw(process, with_grant=False))
        kernel.at_unwound.append(self.serve_where_spared)
        kernel.at_end.append(self.release_everything)

    def make(self, capacity: int, preemptive: bool, calendar: Optional[Calendar]) -> None:
        self.all.append(Resource(calendar.value if calendar else capacity, preemptive, calendar))

    def follow_calendars(self, changed: list[Calendar]) -> None:
        for resource in self.all:
            if resource.calendar and resource.calendar in changed:
                self.set_capacity(resource, resource.calendar.value)

    def set_capacity(self, resource: Resource, capacity: int) -> None:
        resource.capacity = capacity
        self.serve(resource)

    def acquire(self, process: Process, resources: list[Resource], units: int, priority: int,
                label: Optional[str], timeout: Optional[float]) -> Steps:
        request: list[Claim] = []
        for resource, times in Counter(resources).items():
            request.append(Claim(process, resource, times * units, priority, label,
                                 next(self.tickets), len(resources) > 1, request, self.kernel.now))
            resource.claims.append(request[-1])
        self.claims[process] += request
        first = request[0]
        if all(claim.resource.line[0] is claim for claim in request):
            self.serve(first.resource)
        met = first.stage == "held" or (yield from self.kernel.wait(
            process, "acquiring", lambda: self.withdraw(process, process.state != "dying"),
            timeout))
        for claim in self.claims[process]:
            claim.unwoken = 0
        return met

    def latest_first(self, process: Process) -> list[Claim]:
        """Choice: the order in which a process gives up its claims."""
        return self.claims[process][::-1]

    def take_back(self, claim: Claim, units: int) -> None:
        claim.units -= units
        if not claim.units:
            claim.resource.claims.remove(claim)
            self.claims[claim.process].remove(claim)

    def withdraw(self, process: Process, with_grant: bool) -> None:
        """Takes a process out of all lines."""
        for claim in self.latest_first(process):
            if units := claim.units if claim.stage != "held" else claim.unwoken * with_grant:
                claim.unwoken = 0
                if claim.stage != "held":
                    claim.resource.vain_waits.append(self.kernel.now - claim.in_line_since)
                self.take_back(claim, units)
                self.to_serve.append(claim.resource)
        self.serve_the_rest()

    def release(self, process: Process, resource: Resource, units: int) -> None:
        holding = resource.holding(process)
        assert holding
        self.take_back(holding, units)
        self.serve(resource)

    def release_everything(self, process: Process) -> None:
        for claim in self.latest_first(process):
            self.release(process, claim.resource, claim.units)

    def serve_where_spared(self, process: Process) -> None:
        """Choice: a process is evicted only once an interrupt has run all its destructors."""
        while spared := [claim for claim in self.latest_first(process) if claim.is_spared]:
            spared[0].is_spared = False
            self.serve(spared[0].resource)

    def serve(self, resource: Resource) -> None:
        while resource.line and self.grant_if_possible(resource.line[0]):
            pass
        self.serve_the_rest()

    def serve_the_rest(self) -> None:
        """Choice: a line is served to its end before those that its joint grants have moved."""
        if not self.is_serving_the_rest:
            self.is_serving_the_rest = True
            while self.to_serve:
                self.serve(self.to_serve.pop(0))
            self.is_serving_the_rest = False

    def grant_if_possible(self, claim: Claim) -> bool:
        parts = claim.together if claim.stage == "asked" else [claim]
        victims = []
        if not all(part.resource.line[0] is part and part.resource.free() >= part.units
                   for part in parts):
            victims = self.choose_victims(claim)
            if not victims:
                return False
        for victim in victims:
            self.evict(victim)
        was_evicted = claim.stage == "evicted"
        at = parts.index(claim)
        for part in parts[at::-1] + parts[:at:-1]:
            self.hold(part)
            if len(parts) > 1 and part.resource.line:
                self.to_serve.append(part.resource)
        if was_evicted:
            self.kernel.resume(claim.process, "eviction")
        elif claim.process is not self.kernel.running:
            self.kernel.wake(claim.process)
        for victim in victims:
            if victim.label:
                self.kernel.interrupt(victim.process, victim.label)
        return True

    def hold(self, claim: Claim) -> None:
        claim.resource.waits.append(self.kernel.now - claim.in_line_since)
        if claim.stage == "asked":
            claim.unwoken = claim.units
        # Choice: grants add up to one holding, with the latest one's priority and label.
        if earlier := claim.resource.holding(claim.process):
            claim.units += earlier.units
            claim.unwoken += earlier.unwoken
            claim.arrival = min(claim.arrival, earlier.arrival)
            self.take_back(earlier, earlier.units)
        claim.stage, claim.grant = "held", next(self.tickets)

    def choose_victims(self, claim: Claim) -> list[Claim]:
        def enough(holders: list[Claim]) -> bool:
            return claim.resource.free() + sum(each.units for each in holders) >= claim.units

        victims = [each for each in claim.resource.holders
                   if each.priority < claim.priority
                   and each.process.state not in ("dying", "ended")
                   and each.process not in (self.kernel.running, claim.process)]
        victims.sort(key=lambda each: (each.priority, -each.grant))
        if claim.joint or not claim.resource.preemptive:
            return []
        for holder in [each for each in victims if each.process.state == "unwinding"]:
            ahead = victims[:victims.index(holder)]
            holder.is_spared = holder.is_spared or not enough(ahead)
            victims.remove(holder)
        if not enough(victims):
            return []
        for spared in victims[::-1]:
            if enough([each for each in victims if each is not spared]):
                victims.remove(spared)
        return victims

    def evict(self, victim: Claim) -> None:
        if victim.label:
            self.take_back(victim, victim.units)
        else:
            victim.stage = "evicted"
            victim.in_line_since = self.kernel.now
            self.kernel.suspend(victim.process, "eviction")

    def stuck_claims(self) -> list[Claim]:
        """Those that would stay in line even if all who can go on gave back what they hold."""
        stuck = [claim for resource in self.all for claim in resource.line]
        while True:
            waiters = {claim.process for claim in stuck}
            kept: list[Claim] = []
            for resource in self.all:
                room = resource.capacity - sum(resource.held_by(waiter) for waiter in waiters)
                line = [claim for claim in resource.line if claim.process in waiters]
                kept += itertools.dropwhile(lambda claim: claim.units <= room, line)
            if kept == stuck:
                return stuck
            stuck = kept

    def deadlocked(self) -> bool:
        """Whether stuck processes wait for each other's resources in a cycle."""
        waits = {(claim.process, holder.process)
                 for claim in self.stuck_claims() for holder in claim.resource.holders}
        while True:
            waiters = {waiter for waiter, _ in waits}
            kept = {(waiter, holder) for waiter, holder in waits if holder in waiters}
            if kept == waits:
                return bool(waits)
            waits = kept
