"""The three processors. Each keeps one entry in the agenda, for whatever ends next."""
import math
from fractions import Fraction
from typing import Optional

from reference.kernel import Kernel
from reference.state import Action, Process

HEADROOM = 1024  # A share of service must stay exact in sums this much larger than the clock.


class TakingTurns:
    """Round robin. With an infinite slice, it serves one delay at a time.

    Choice: a member that is alone has one long turn. A newcomer cuts that at the next multiple of
    the slice, which may be this instant. An Activate on an idle processor is placed by rule 2.
    """

    def __init__(self, kernel: Kernel, time_slice: float) -> None:
        self.kernel = kernel
        self.slice = time_slice
        self.line: dict[Process, float] = {}
        self.began = 0.0
        self.turn = 0.0

    @property
    def first(self) -> Process:
        return next(iter(self.line))

    def join(self, process: Process, work: float, first: bool) -> None:
        self.line[process] = work
        if len(self.line) == 1:
            self.began = self.kernel.now
            self.limit_turn(math.inf, first)
        elif self.turn > self.slice:
            slices = max(1, math.ceil((self.kernel.now - self.began) / self.slice))
            if slices * self.slice < self.turn:
                self.limit_turn(slices * self.slice)

    def leave(self, process: Process) -> Optional[float]:
        if process not in self.line or process is not self.first:
            return self.line.pop(process, None)
        left = self.line.pop(process) - (self.kernel.now - self.began)
        self.begin_turn()
        return left

    def begin_turn(self) -> None:
        self.began = self.kernel.now
        self.kernel.cancel(self)
        if self.line:
            self.limit_turn(self.slice if len(self.line) > 1 else math.inf)

    def limit_turn(self, longest: float, first: bool = False) -> None:
        self.turn = min(longest, self.line[self.first])
        self.kernel.cancel(self)
        self.kernel.add(self, self.began + self.turn - self.kernel.now, self.end_turn, first)

    def end_turn(self) -> None:
        process = self.first
        if left := self.line.pop(process) - self.turn:
            self.line[process] = left
        self.begin_turn()
        if not left:
            self.kernel.step(process)


class Sharing:
    """Choice: work of length 0 is placed by rule 1. The next to finish is scheduled anew at
    every change, unless it is due now."""

    def __init__(self, kernel: Kernel, inexact: Action) -> None:
        self.kernel = kernel
        self.inexact = inexact  # Called once rounding may decide the order.
        self.left: dict[Process, float] = {}
        self.since = 0.0
        self.next: Optional[Process] = None

    def join(self, process: Process, work: float, first: bool) -> None:
        if work == 0:
            self.kernel.wake(process)
            return
        self.catch_up()
        self.left[process] = work
        self.plan()

    def leave(self, process: Process) -> Optional[float]:
        if process not in self.left:
            return None
        self.catch_up()
        left = self.left.pop(process)
        self.plan()
        return left

    def catch_up(self) -> None:
        if self.left:
            served = (self.kernel.now - self.since) / len(self.left)
            large = self.kernel.now * HEADROOM
            if (Fraction(served) * len(self.left) != self.kernel.now - self.since
                    or large + served - large != served):
                self.inexact()
            self.left = {process: left - served for process, left in self.left.items()}
        self.since = self.kernel.now

    def plan(self) -> None:
        if self.next and self.left.get(self.next) == 0:
            return
        self.kernel.cancel(self)
        self.next = min(self.left, key=self.left.__getitem__) if self.left else None
        if self.next:
            self.kernel.add(self, self.left[self.next] * len(self.left), self.finish)

    def finish(self) -> None:
        process = self.next
        assert process
        self.leave(process)
        self.kernel.step(process)
