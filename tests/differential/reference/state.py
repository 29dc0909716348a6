"""What the kernel works on."""
import math
from dataclasses import dataclass, field
from typing import Any, Callable, Generator, Optional, Protocol

Steps = Generator[None, None, Any]
Action = Callable[[], None]


def nothing() -> None:
    pass


@dataclass
class PhaseEnd(Exception):
    """Leaves a phase, to go on at `label` after `wait`. Without a label, the process ends."""
    label: Optional[str] = None
    wait: Optional[Steps] = None


class Processor(Protocol):
    def join(self, process: "Process", work: float, first: bool) -> None: ...

    def leave(self, process: "Process") -> Optional[float]:
        """The work that was left, if the process was a member."""


@dataclass(eq=False)
class Client:
    process: Optional["Process"]
    time: float


@dataclass(eq=False)
class Process:
    phase: Callable[[str], Steps]
    destroy_fields: Action
    body: Steps = field(init=False)
    state: str = "delayed"
    withdraw: Action = nothing  # Undoes the wait that it is in.
    timed_out: bool = False
    remaining: float = 0
    suspensions: list[str] = field(default_factory=list)
    suspended_since: float = 0
    interrupt_to: Optional[str] = None  # Held back by a suspension or by another interrupt.
    is_being_interrupted: bool = False
    deadline: Optional["Entry"] = None  # The timeout of its latest wait.
    needs_job: bool = False  # Whether that wait goes on after an Activate without a job.
    is_working: bool = False  # Whether what is due for it is work for a processor, if it has one.
    frozen: Optional[tuple[float, Action]] = None
    processor: Optional[Processor] = None
    inbox: list[Any] = field(default_factory=list)
    joiners: list["Process"] = field(default_factory=list)
    clients: list[Client] = field(default_factory=list)

    @property
    def alive(self) -> bool:
        return self.state != "ended"


@dataclass(eq=False)
class Entry:
    time: float
    order: int
    owner: object
    action: Action


@dataclass(eq=False)
class Calendar:
    points: list[tuple[float, int]]
    period: Optional[float]
    changes: int = 0

    def __post_init__(self) -> None:
        self.changes = int(self.points[0][0] == 0)

    @property
    def value(self) -> int:
        if not self.changes and not self.period:
            return 0
        return self.points[(self.changes - 1) % len(self.points)][1]

    @property
    def next_change(self) -> float:
        rounds, index = divmod(self.changes, len(self.points))
        if rounds and not self.period:
            return math.inf
        return rounds * (self.period or 0) + self.points[index][0]
