"""The variables of a model while the reference runs it. Inputs/prelude.csim is its other half."""
import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Optional

from reference.kernel import Kernel
from reference.processors import Sharing, TakingTurns
from reference.resources import Resource, Resources
from reference.state import Calendar, Process
from reference.statistics import Statistics

POPULATIONS = [2, 3, 2, 4, 6, 17, 10, 5, 2, 25, 3, 21, 8, 60, 3, 150]
MOST_PROCESSES = 400


@dataclass
class Difference(Exception):
    """The reference has made a note that the compiled model has not."""
    position: int
    note: str


class Inexact(Exception):
    """A time is no longer exact, so that the notes from here on cannot be compared."""


@dataclass(eq=False)
class Cell:
    """A variable. A pointer to it is the cell itself."""
    value: Any = 0


def cells(count: int) -> list[Cell]:
    return [Cell() for _ in range(count)]


@dataclass(eq=False)
class Job:
    tag: Cell
    priority: int = 0
    queued_since: float = 0


@dataclass(eq=False)
class Actor:
    """A process with its fields."""
    number: int
    process: Process = field(init=False)
    own: Cell = field(default_factory=Cell)
    row: list[Cell] = field(default_factory=lambda: cells(2))
    link: Optional["Actor"] = None
    phase: str = ""


class World:
    def __init__(self, model: int, seed: int, unit: float, warm_up: float,
                 found: list[str]) -> None:
        self.kernel = Kernel()
        self.resources = Resources(self.kernel)
        self.statistics = Statistics(self.kernel, warm_up)
        self.seed = seed
        self.population = POPULATIONS[(seed + model) % len(POPULATIONS)]
        self.fuel = 80 + 3 * self.population
        self.found = found  # The compiled model's notes.
        self.notes = 0
        self.is_comparing = True
        self.processes = 0
        self.passers = 0
        self.peers: dict[int, list[Actor]] = {}
        self.globals: defaultdict[str, Cell] = defaultdict(Cell)
        self.array = cells(4)
        self.pointer = self.globals["A$"]
        self.queues: list[list[Job]] = [[], [], []]  # The last one has priorities.
        self.stays: defaultdict[int, list[float]] = defaultdict(list)  # By the id of a queue.
        self.sample: list[float] = []
        self.calendars: list[Calendar] = []
        self.pool: list[Resource] = self.resources.all
        self.processors = [None, TakingTurns(self.kernel, math.inf),
                           TakingTurns(self.kernel, 2 * unit), Sharing(self.kernel, self.give_up)]

    def give_up(self) -> None:
        self.is_comparing = False
        raise Inexact

    def pick(self, site: int, count: int) -> int:
        x = (self.seed * 7919 + site * 104729 + self.notes * 1299709
             + self.fuel * 15485863) % 2**32
        x = (x ^ x >> 15) * 2246822519 % 2**32
        return (x ^ x >> 13) % count

    def note(self, site: int, process: int, value: float) -> None:
        self.expect(f"{self.kernel.now:.17g} at {site} by {process}: {value:.17g}")

    def expect(self, line: str) -> None:
        if self.is_comparing and self.found[self.notes:self.notes + 1] != [line]:
            self.is_comparing = False
            raise Difference(self.notes, line)
        self.notes += self.is_comparing

    def put(self, job: Job, jobs: list[Job], at: Optional[int] = None) -> None:
        job.queued_since = self.kernel.now
        jobs.insert(len(jobs) if at is None else at, job)

    def take(self, jobs: list[Job], at: int = 0) -> Optional[Job]:
        if not jobs:
            return None
        self.stays[id(jobs)].append(self.kernel.now - jobs[at].queued_since)
        return jobs.pop(at)

    def destroy_guard(self, site: int, process: int) -> None:
        self.note(site, process, 0)
        self.globals["C$"].value = (self.globals["C$"].value + 1) & 3
        self.pointer = self.globals["A$"]


@dataclass
class Frame:
    """One call of a phase, a routine or `main`."""
    world: World
    actor: Actor
    locals: dict[object, Cell] = field(default_factory=dict)

    @property
    def kernel(self) -> Kernel:
        return self.world.kernel

    @property
    def process(self) -> Process:
        return self.actor.process
