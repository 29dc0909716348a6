"""The order of steps, as plainly as it can be written.

The agenda is a sorted list, every condition is polled, and a process is a generator that yields
wherever its step ends. What is due for a suspended process is kept with the process instead of in
the agenda, as a delay from its `Resume`. A comment that begins with "Choice" marks a case that the
language's rules leave open, and that the reference settles as the runtime does.
"""
import bisect
import itertools
import math
from typing import Any, Callable, Optional

from reference.state import (Action, Calendar, Client, Entry, PhaseEnd, Process, Processor, Steps,
                             nothing)


class Kernel:
    def __init__(self) -> None:
        self.now = 0.0
        self.agenda: list[Entry] = []
        self.tickets = itertools.count(1)
        self.running: Optional[Process] = None
        self.stopped = False
        self.steps = 0
        self.passive: list[Process] = []
        self.conditions: list[tuple[Process, Callable[[], Any]]] = []
        self.calendars: list[Calendar] = []
        self.at_advance: list[Callable[[float], None]] = []
        self.at_change: list[Callable[[list[Calendar]], None]] = []
        self.at_kill: list[Callable[[Process], None]] = []
        self.at_unwound: list[Callable[[Process], None]] = []
        self.at_end: list[Callable[[Process], None]] = []

    # The agenda

    def insert(self, entry: Entry) -> None:
        bisect.insort(self.agenda, entry, key=lambda each: (each.time, each.order))

    def add(self, owner: object, delay: float, action: Action, first: bool = False) -> None:
        if isinstance(owner, Process) and owner.suspensions:
            owner.frozen = (delay, action)
        else:
            ticket = next(self.tickets)
            self.insert(Entry(self.now + delay, -ticket if first else ticket, owner, action))

    def cancel(self, owner: object) -> Optional[tuple[float, Action]]:
        """Takes back what is due for `owner`, and returns it with the time that was left."""
        if isinstance(owner, Process) and owner.frozen:
            frozen, owner.frozen = owner.frozen, None
            return frozen
        for entry in self.agenda:
            if entry.owner is owner:
                self.agenda.remove(entry)
                return entry.time - self.now, entry.action
        return None

    def wake(self, process: Process, delay: float = 0, first: bool = False) -> None:
        self.cancel(process)
        process.state, process.is_working = "delayed", False
        self.add(process, delay, lambda: self.step(process), first)

    def work(self, process: Process, amount: float, first: bool = False) -> None:
        if process.processor and not process.suspensions:
            self.cancel(process)
            process.state = "delayed"
            if process.needs_job and process.deadline and not process.inbox:
                self.keep_timeout(process, process.deadline)
            process.processor.join(process, amount, first)
        else:
            self.wake(process, amount, first)
        process.is_working = True

    def keep_timeout(self, process: Process, deadline: Entry) -> None:
        """While an Activate without a job waits for the processor, the timeout does not."""
        def time_out() -> None:
            if not process.inbox:
                self.stop_clock(process)
                deadline.action()

        self.insert(Entry(max(deadline.time, self.now), deadline.order, deadline, time_out))

    def set_processor(self, process: Process, processor: Optional[Processor]) -> None:
        if processor is not process.processor:
            left = self.leave_processor(process)
            process.processor = processor
            if left is not None:
                self.work(process, left)

    # Running

    def simulate(self, until: float = math.inf) -> None:
        self.stopped = False
        while not self.stopped:
            change = min((each.next_change for each in self.calendars), default=math.inf)
            due = self.agenda[0].time if self.agenda else math.inf
            if self.wake_a_condition():
                continue
            if min(change, due) > until or min(change, due) == math.inf:
                self.advance(until if until < math.inf else self.now)
                return
            self.advance(min(change, due))
            if change <= due:
                self.change_calendars()
            else:
                self.agenda.pop(0).action()

    def run_out(self, cycle: float) -> None:
        """For calendars that never end. After `cycle`, they all repeat."""
        while True:
            steps = self.steps
            self.simulate(self.now + 2 * cycle)
            if self.stopped or (self.steps == steps
                                and all(each.time == math.inf for each in self.agenda)):
                return

    def advance(self, time: float) -> None:
        if time > self.now:
            for measure in self.at_advance:
                measure(time - self.now)
        self.now = time

    def wake_a_condition(self) -> bool:
        for process, holds in self.conditions:
            if not process.suspensions and holds():
                process.withdraw()
                self.cancel(process)
                self.step(process)
                return True
        return False

    def change_calendars(self) -> None:
        # Choice: all that change at one time do so before anything follows from it.
        changing = [each for each in self.calendars if each.next_change == self.now]
        for calendar in changing:
            calendar.changes += 1
        for follow in self.at_change:
            follow(changing)

    def stop(self) -> None:
        self.stopped = True

    def step(self, process: Process) -> None:
        if process.needs_job:
            self.cancel(process.deadline)
        self.steps += 1
        self.running = process
        process.state = "running"
        process.withdraw = nothing
        try:
            next(process.body)
        except StopIteration:
            self.end(process)
        self.running = None

    def life(self, process: Process, label: Optional[str]) -> Steps:
        while label:
            try:
                yield from process.phase(label)
            except PhaseEnd as end:
                label, wait = end.label, end.wait
            if wait:
                yield from wait

    # What one process does to another

    def start(self, process: Process, label: str, delay: float) -> None:
        process.body = self.life(process, label)
        self.wake(process, delay)

    def end(self, process: Process) -> None:
        process.state = "ended"
        process.destroy_fields()
        for clean_up in self.at_end:
            clean_up(process)
        for joiner in process.joiners:  # Choice: behind those who get its units.
            self.wake(joiner)

    def stop_clock(self, process: Process) -> float:
        """Takes back the next step of a process, and returns what was left of a delay."""
        due = self.cancel(process)
        work = self.leave_processor(process)
        if work is not None:
            return work
        return due[0] if due and process.state == "delayed" else 0

    def withdraw(self, process: Process) -> None:
        withdraw, process.withdraw = process.withdraw, nothing
        withdraw()

    def leave_processor(self, process: Process) -> Optional[float]:
        if process.needs_job:
            self.cancel(process.deadline)
        return process.processor.leave(process) if process.processor else None

    def kill(self, process: Process) -> None:
        if process.alive:
            self.stop_clock(process)
            process.state = "dying"
            for withdraw_more in self.at_kill:
                withdraw_more(process)
            self.withdraw(process)
            process.body.close()
            self.end(process)

    def interrupt(self, process: Process, label: str, first: bool = True) -> None:
        process.interrupt_to = label
        if process.suspensions or process.is_being_interrupted or not process.alive:
            return
        # Choice: a second interrupt leaves Remaining as the first one set it.
        if process.state != "interrupted":
            process.remaining = self.stop_clock(process)
        process.is_being_interrupted = True
        self.withdraw(process)
        process.state = "unwinding"
        process.body.close()
        process.state = "interrupted"
        for follow in self.at_unwound:
            follow(process)
        process.body = self.life(process, process.interrupt_to)
        process.interrupt_to, process.is_being_interrupted = None, False
        self.wake(process, first=first)
        process.state = "interrupted"

    def suspend(self, process: Process, reason: str = "Suspend") -> None:
        if not process.suspensions:
            process.suspended_since = self.now
            process.frozen = self.cancel(process)
            if (left := self.leave_processor(process)) is not None:
                process.frozen = (left, nothing)
        process.suspensions.append(reason)

    def resume(self, process: Process, reason: str = "Suspend") -> None:
        # Choice: a Resume without a Suspend does nothing, and cannot end an eviction.
        if not process.alive or reason not in process.suspensions:
            return
        process.suspensions.remove(reason)
        if process.suspensions or process.is_being_interrupted:
            return
        if process.deadline:
            process.deadline.time += self.now - process.suspended_since
            process.deadline.order = next(self.tickets)
        if process.interrupt_to:
            self.interrupt(process, process.interrupt_to, first=False)
        elif process.frozen and process.state == "delayed" and process.is_working:
            self.work(process, process.frozen[0])
        elif due := self.cancel(process):
            self.add(process, *due)

    def activate(self, process: Process) -> None:
        if process.state in ("passive", "awaiting"):
            self.withdraw(process)
            self.work(process, 0, first=True)

    def activate_after(self, process: Process, delay: float) -> None:
        if process.state == "passive":
            self.withdraw(process)
            self.wake(process, delay)  # Choice: this is no work for a processor.

    def activate_all(self) -> None:
        sleepers = list(self.passive)
        turns = {}
        for process in sleepers:
            if process.processor:
                newest = next(self.tickets)
                self.activate(process)
                turns[process] = [each for each in self.agenda if each.order < -newest]
        for process in sleepers[::-1]:
            if not process.processor:
                self.activate(process)
            # A member that found its processor idle takes its place among the others.
            for entry in turns.get(process, []):
                self.agenda.remove(entry)
                self.add(entry.owner, 0, entry.action, first=True)

    def enter(self, job: Any, process: Process) -> None:
        process.inbox.append(job)
        self.activate(process)

    def deschedule(self, scheduler: Process) -> None:
        if process := scheduler.clients.pop(0).process:
            process.withdraw = nothing
            self.wake(process, first=True)

    # Waits. Those with a timeout return whether the wait was met.

    def wait(self, process: Process, state: str, withdraw: Action,
             timeout: Optional[float] = None) -> Steps:
        def time_out() -> None:
            process.timed_out, self.running = True, process
            withdraw()
            self.step(process)

        process.state, process.withdraw, process.timed_out = state, withdraw, False
        process.deadline = None
        if timeout is not None:
            process.deadline = Entry(self.now + timeout, next(self.tickets), process, time_out)
            self.insert(process.deadline)
        yield
        return not process.timed_out

    def delay(self, process: Process, amount: float) -> Steps:
        self.work(process, amount)
        yield

    def passivate(self, process: Process) -> Steps:
        self.passive.append(process)
        yield from self.wait(process, "passive", lambda: self.passive.remove(process))

    def await_job(self, process: Process, timeout: Optional[float]) -> Steps:
        """Returns the job, or None after the timeout."""
        if not process.inbox:
            process.needs_job = True
            try:
                yield from self.wait(process, "awaiting", nothing, timeout)
                while not process.inbox and not process.timed_out:
                    process.state = "awaiting"
                    if process.deadline:  # It has kept its place.
                        process.deadline.time = max(process.deadline.time, self.now)
                        self.insert(process.deadline)
                    yield
            finally:
                process.needs_job = False
            if process.timed_out:  # Choice: even if a bare Insert has brought a job.
                return None
        return process.inbox.pop(0)

    def await_delay(self, process: Process, delay: float) -> Steps:
        met = process.inbox or (yield from self.wait(process, "awaiting", nothing, delay))
        return process.inbox.pop(0) if met and process.inbox else None

    def wait_for(self, process: Process, holds: Callable[[], Any],
                 timeout: Optional[float]) -> Steps:
        if holds():
            return True
        waiter = (process, holds)
        self.conditions.append(waiter)
        return (yield from self.wait(process, "waiting", lambda: self.conditions.remove(waiter),
                                     timeout))

    def join(self, process: Process, other: Process, timeout: Optional[float]) -> Steps:
        if not other.alive:
            return True
        other.joiners.append(process)
        return (yield from self.wait(process, "joining", lambda: other.joiners.remove(process),
                                     timeout))

    def submit(self, process: Process, scheduler: Process, work: float) -> Steps:
        def withdraw() -> None:
            client.process, client.time = None, 0

        client = Client(process, work)
        scheduler.clients.append(client)
        self.activate(scheduler)
        yield from self.wait(process, "client", withdraw)
