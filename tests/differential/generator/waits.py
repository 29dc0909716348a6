"""Waits for jobs, conditions and other processes."""
from typing import Optional

from generator import actions, values
from generator.code import Code, Local, Scope, braced, code, sequence
from generator.statements import DEEPEST, declaration, statement, wait, with_timeout
from generator.world import Cell, Frame, Job
from reference.state import Steps


def receiving(scope: Scope, job: Local, waiting: Code) -> Code:
    tag = code("%s == Null ? -1 : job->Tag", lambda _, j: j.tag.value if j else -1, job.value)
    return braced(sequence(declaration("JobType", job, actions.new_job(scope)), waiting,
                           actions.note(scope, tag)))


@wait.add("await", 4)
def await_own(scope: Scope) -> Code:
    job = Local("job", "job")

    def plain(frame: Frame, cell: Cell, timeout: Optional[float]) -> Steps:
        cell.value = yield from frame.kernel.await_job(frame.process, timeout)
        return cell.value is not None

    def within(frame: Frame, cell: Cell, time: float) -> Steps:
        cell.value = yield from frame.kernel.await_delay(frame.process, time)

    def until(frame: Frame, cell: Cell, time: float) -> Steps:
        return within(frame, cell, max(0, 4 * time - frame.kernel.now))

    if scope.chance(0.5):
        return receiving(scope, job, with_timeout(scope, "Await(%s)", plain, job.cell))
    form, meaning = scope.one_of([("AwaitDelay(%s, %s);", within),
                                  ("AwaitUntil(%s, 4 * %s);", until)])
    return receiving(scope, job, code(form, meaning, job.cell, values.duration(scope)))


@wait.add("queues", 3)
def await_shared(scope: Scope) -> Code:
    job = Local("job", "job")

    def run(frame: Frame, cell: Cell, jobs: list[Job], timeout: Optional[float]) -> Steps:
        met = yield from frame.kernel.wait_for(frame.process, lambda: jobs, timeout)
        cell.value = frame.world.take(jobs) if met else None
        return bool(met)

    source = values.queue(scope)
    if scope.has("await inboxes this") and scope.chance(0.2):
        source = Code("THIS EnterQueue", lambda frame: frame.process.inbox)
    return receiving(scope, job, with_timeout(scope, "Await(%s, %s)", run, job.cell, source))


@wait.add("conditions", 8)
def wait_for(scope: Scope) -> Code:
    test = values.condition(scope)
    if scope.chance(0.4):
        watched, before = values.reading(scope), Local("before", "int")
        test = code("%s != %s", lambda _, now, then: now != then, watched, before.value)
        return braced(sequence(declaration("int", before, watched), wait_until(scope, test)))
    return wait_until(scope, test)


@wait.add("conditions", 3)
def wait_for_turn(scope: Scope) -> Code:
    """The runtime sorts waiters that compare a value of their own with a shared one."""
    ticket = Local("ticket", "int")
    own = values.own_field(scope) if scope.has("this") and scope.chance(0.6) else ticket.cell
    sides = [own, scope.one_of([*scope.plan.busy_places, values.plain_global(scope)])]
    test = values.comparison(scope, *map(values.value_of, scope.plan.dice.sample(sides, 2)))
    if scope.chance(0.3):
        test = code("%s && %s", lambda _, a, b: a and b, test, values.condition(scope))
    return braced(sequence(declaration("int", ticket, values.pick(scope, 4)),
                           code("%s = %s;", actions.store, own, ticket.value),
                           wait_until(scope, test)))


def wait_until(scope: Scope, test: Code) -> Code:
    return with_timeout(scope, "WaitFor(%s)",
                        lambda f, holds, timeout: f.kernel.wait_for(f.process, holds, timeout),
                        Code(test.text, lambda frame: lambda: test.run(frame)))


@wait.add("endings joins", 4)
def join(scope: Scope) -> Code:
    other = values.peer(scope)
    return actions.another(scope, other, with_timeout(
        scope, "Join(%s)", lambda f, to, limit: f.kernel.join(f.process, to.process, limit), other))


@wait.add("suspension", 2)
def hold_up(scope: Scope) -> Optional[Code]:
    """Suspends a process for the length of a wait."""
    if scope.depth >= DEEPEST:
        return None
    other = Local("held", "peer", scope.one_of(range(scope.plan.types)))
    inside = scope.without(other.name).inner()
    return braced(sequence(
        declaration(f"P{other.peer_type}_$", other, values.any_peer(scope, other.peer_type)),
        actions.act_on(scope, other.value, "Suspend"), statement(inside.declare(other)),
        wait(inside), actions.act_on(scope, other.value, "Resume")))
