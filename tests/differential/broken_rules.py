"""The ordering rules, each with a change to the reference's source that breaks it."""
import contextlib
import inspect
import textwrap
from dataclasses import dataclass
from typing import Any, Callable, Iterator
from unittest import mock

from reference.kernel import Kernel as K
from reference.processors import Sharing, TakingTurns
from reference.resources import Resource, Resources as R
from reference.state import Calendar
from reference.statistics import Statistics


@dataclass
class Rule:
    name: str
    method: Callable[..., Any]
    right: str
    wrong: str
    needs: str = ""  # The features of the models that are worth trying, if they are few.

    @contextlib.contextmanager
    def broken(self) -> Iterator[None]:
        source = textwrap.dedent(inspect.getsource(self.method))
        if source.count(self.right) != 1:
            raise ValueError(f"{self.method.__qualname__} must hold `{self.right}` once")
        scope = dict(self.method.__globals__)
        exec(source.replace(self.right, self.wrong), scope)
        owner, name = self.method.__qualname__.split(".")
        with mock.patch.object(scope[owner], name, scope[name]):
            yield


LINE = inspect.getattr_static(Resource, "line").fget
VALUE = inspect.getattr_static(Calendar, "value").fget

RULES = [
    Rule("ties run in the order of scheduling", K.add, "-ticket if first else ticket", "-ticket"),
    Rule("a timeout goes behind its ties", K.wait, "next(self.tickets)", "-next(self.tickets)"),
    Rule("a start goes behind its ties", K.start, "delay)", "delay, first=True)"),
    Rule("the last one activated runs first", K.add, "-ticket if", "ticket - 10**9 if"),
    Rule("Activate goes ahead of ties", K.activate, "first=True", "first=False"),
    Rule("a timed Activate goes behind ties", K.activate_after, "delay)", "delay, first=True)"),
    Rule("Activate_all keeps the order of passivation", K.activate_all, "sleepers[::-1]",
         "sleepers"),
    Rule("an Activate without a job keeps the timeout", K.await_job, "if process.deadline",
         "if False"),
    Rule("a bare Insert is not taken at the deadline", K.await_delay, "met and ", "",
         "await inboxes"),
    Rule("a grant goes behind ties", R.grant_if_possible, "wake(claim.process)",
         "wake(claim.process, first=True)"),
    Rule("a joiner goes behind ties", K.end, "wake(joiner)", "wake(joiner, first=True)"),
    Rule("joiners wake in order", K.end, "process.joiners", "process.joiners[::-1]",
         "endings joins"),
    Rule("a Resume goes behind ties", K.resume, "*due)", "*due, first=True)"),
    Rule("a condition that holds first beats its timeout", K.wake_a_condition, "holds()",
         "holds() and not (process.deadline and process.deadline.time == self.now)"),
    Rule("a timeout withdraws the wait", K.wait, "    withdraw()", "    pass"),
    Rule("the longest-waiting condition goes first", K.wake_a_condition, "self.conditions",
         "self.conditions[::-1]"),
    Rule("a condition goes ahead of all else", K.simulate, "if self.wake_a",
         "if due > self.now and self.wake_a"),
    Rule("a condition that holds does not end the step", K.wait_for, "if holds():", "if False:"),
    Rule("a suspended process takes no step", K.wake_a_condition, "not process.suspensions and",
         ""),
    Rule("Simulate(t) runs the steps at t", K.simulate, "> until", ">= until"),
    Rule("Stop returns after the current step", K.stop, "True", "False"),
    Rule("a calendar changes ahead of the steps", K.simulate, "change <= due", "change < due"),
    Rule("requests are served by priority", LINE, "-claim.priority", "0"),
    Rule("equal requests are served by arrival", LINE, "claim.arrival", "-claim.arrival"),
    Rule("a joint request must be first in all lines", R.grant_if_possible,
         "part.resource.line[0] is part and", ""),
    Rule("a withdrawal serves the line", R.withdraw, "self.to_serve.append(claim.resource)",
         "pass"),
    Rule("a change of capacity serves the line", R.set_capacity, "self.serve(resource)", "pass"),
    Rule("an ending process releases its latest claim first", R.latest_first, "::-1", ":"),
    Rule("the lowest holder is evicted first", R.choose_victims, "(each.priority,",
         "(-each.priority,"),
    Rule("the latest grant is evicted first", R.choose_victims, "-each.grant", "each.grant"),
    Rule("any lower holder may be evicted", R.choose_victims, "< claim.priority",
         "< claim.priority - 1"),
    Rule("as few are evicted as needed", R.choose_victims, "victims.remove(spared)", "pass"),
    Rule("a joint request evicts nobody", R.choose_victims, "claim.joint or", ""),
    Rule("a victim queues by its original arrival", R.evict, 'victim.stage = "evicted"',
         'victim.stage, victim.arrival = "evicted", next(self.tickets)'),
    Rule("an interrupt goes ahead of ties", K.interrupt, "first=first", "first=False"),
    Rule("an interrupt gives back an unwoken grant", R.withdraw, "* with_grant", "* 0"),
    Rule("the last interrupt wins", K.interrupt, "process.interrupt_to = label",
         "process.interrupt_to = label\n    if process.state == 'interrupted': return"),
    Rule("an interrupt waits for the Resume", K.interrupt, "process.suspensions or", ""),
    Rule("each Suspend needs its Resume", K.resume, "suspensions.remove(reason)",
         "suspensions.clear()"),
    Rule("Deschedule goes ahead of ties", K.deschedule, "first=True", "first=False"),
    Rule("a member's Activate is work", K.activate, "self.work", "self.wake"),
    Rule("the next in line is scheduled before a member's step", TakingTurns.end_turn,
         "self.begin_turn()\n    if not left:\n        self.kernel.step(process)",
         "if not left:\n        self.kernel.step(process)\n    self.begin_turn()"),
    Rule("a turn lasts at most a slice", TakingTurns.begin_turn, "> 1", "> 2"),
    Rule("sharers that finish together run in order", Sharing.plan, "min(self.left,",
         "min(reversed(self.left),"),
    Rule("a timeout does not wait for the processor", K.keep_timeout, "not process.inbox", "False",
         "processors await activation"),
    Rule("a job that comes first beats that timeout", K.keep_timeout, "not process.inbox", "True",
         "processors await activation"),
    Rule("work moves with its process", K.set_processor, "self.work(", "self.wake(",
         "processors peers"),
    Rule("resumed work goes back to the processor", K.resume, "self.work(", "self.wake(",
         "processors suspension"),
    Rule("an eviction that an interrupt sets off wins", K.interrupt, "process.interrupt_to)",
         "label)", "resources preemption interrupts destructors"),
    Rule("a line is served again behind an interrupt's destructors", R.serve_where_spared,
         "self.serve(spared[0].resource)", "pass", "resources preemption interrupts destructors"),
    Rule("a resource that is named twice gives two units", R.acquire, "times * units", "units",
         "resources joint"),
    Rule("a calendar is 0 before its first time", VALUE, "not self.period", "False", "calendars"),
    Rule("a periodic one has its last value there", VALUE, "not self.period", "True", "calendars"),
    Rule("Simulate() goes on for a shift that someone waits for", K.run_out, "2 * cycle",
         "cycle / 64", "resources calendars"),
    Rule("the warm-up clears the statistics", Statistics.follow_calendars, "self.clear()", "pass",
         "statistics"),
    Rule("a level that lasted no time does not count", K.advance, "time > self", "time >= self",
         "statistics"),
    Rule("a unit in overtime counts as offered", Statistics.report_resource,
         "max(resource.capacity, resource.in_use())", "resource.capacity", "statistics resources"),
    Rule("a grant that took no time counts", R.hold, "claim.resource.waits.append(",
         "self.kernel.now > claim.in_line_since and claim.resource.waits.append(",
         "statistics resources"),
    Rule("a victim's wait begins at its eviction", R.evict, "= self.kernel.now", "+= 0",
         "statistics resources preemption"),
    Rule("a grant that goes back is not abandoned", R.withdraw, 'if claim.stage != "held":',
         "if True:", "statistics resources interrupts"),
]
