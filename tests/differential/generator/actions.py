"""Statements that do not wait."""
from typing import Any, Callable, Optional

from generator import values
from generator.code import Code, Menu, Scope, braced, code, literal, sequence, when
from generator.world import MOST_PROCESSES, Actor, Cell, Frame, Job

action = Menu()
INTERRUPT_LABELS = ["Hit", "Struck"]
MODIFICATIONS: list[tuple[str, Callable[[int], int]]] = [
    ("%s ^= 1;", lambda x: x ^ 1), ("(%s) ^= 2;", lambda x: x ^ 2),
    ("++%s &= 3;", lambda x: x + 1 & 3)]


def note(scope: Scope, value: Optional[Code] = None) -> Code:
    return code("note(%s, %s, %s);", lambda frame, *parts: frame.world.note(*parts),
                literal(scope.site()), scope.me, value or values.reading(scope))


def store(_: Frame, cell: Cell, value: Any) -> None:
    cell.value = value


def another(scope: Scope, other: Code, statement: Code) -> Code:
    """Skips `statement` if `other` is the running process."""
    if not scope.in_step:
        return statement
    return when(code("%s != Self", lambda frame, actor: actor is not frame.actor, other), statement)


@action.add(weight=2)
def plain_note(scope: Scope) -> Code:
    return note(scope)


@action.add("conditions", 8)
def assign(scope: Scope) -> Code:
    forms = ["%s = %s;"] * 3
    if scope.has("pointers"):
        forms += ["*&%s = %s;", "{ int& alias = %s; alias = %s; }", "{ auto at = &%s; *at = %s; }"]
    if scope.has("calls"):
        forms += ["set_through_pointer(&%s, %s);", "set_through_reference(%s, %s);",
                  "[&] { %s = %s; }();", "std::fill_n(&%s, 1, %s);", "std::exchange(%s, %s);",
                  "set_through_template(%s, %s);", "std::tie(%s) = std::tuple(%s);"]
    if scope.has("hidden-references"):
        forms += ["set_through_alias(%s, %s);", "set_through_class(%s, %s);"]
    return code(scope.one_of(forms), store, values.place(scope), values.number(scope))


@action.add("conditions", 2)
def modify(scope: Scope) -> Code:
    form, change = scope.one_of(MODIFICATIONS)
    return code(form, lambda frame, cell: store(frame, cell, change(cell.value)),
                values.place(scope))


@action.add("conditions calls")
def swap(scope: Scope) -> Code:
    def run(_: Frame, a: Cell, b: Cell) -> None:
        a.value, b.value = b.value, a.value

    return code("std::swap(%s, %s);", run, values.place(scope), values.place(scope))


@action.add("conditions calls")
def assign_in_function(scope: Scope) -> Code:
    return code("set_b$(%s);", lambda f, value: store(f, f.world.globals["B$"], value),
                values.number(scope))


@action.add("conditions aggregates", 0.5)
def assign_whole_array(scope: Scope) -> Code:
    def run(frame: Frame, value: int) -> None:
        for cell in frame.world.array:
            cell.value = value

    return code("for (int& each : G$) each = %s;", run, values.small(scope, 4))


def aim(target: Code) -> Code:
    return code("Pointer$ = &%s;", lambda f, cell: setattr(f.world, "pointer", cell), target)


@action.add("conditions pointers", 2)
def aim_pointer(scope: Scope) -> Code:
    makers = [values.plain_global, values.element] + [values.own_field] * 2 * scope.guarded_fields
    return aim(scope.one_of(makers)(scope))


@action.add("conditions peers", 3)
def assign_to_peer(scope: Scope) -> Code:
    other = values.peer(scope)
    form = scope.one_of(["%s->Own$ = %s;", "%s->poke$(%s);", "%s->Row$[1] = %s;",
                         "(*%s).Own$ = %s;"])
    return when(values.alive(other), code(
        form, lambda f, to, value: store(f, to.row[1] if "Row$" in form else to.own, value),
        other, values.number(scope)))


@action.add("peers this")
def link(scope: Scope) -> Code:
    return code("THIS Link$ = %s;", lambda frame, other: setattr(frame.actor, "link", other),
                values.any_peer(scope, 0))


def start(scope: Scope, peer_type: int) -> Code:
    form, delay = "Start(P#_$, %s++Processes)", literal(0, "")
    if scope.chance(0.6):
        form, delay = "StartAfter(%s, P#_$, ++Processes)", values.duration(scope)
    return code(f"Peers#_$[Count#_$++] = {form};".replace("#", str(peer_type)),
                lambda frame, after: scope.plan.start[peer_type](frame, after), delay)


@action.add("starts", 2)
def start_another(scope: Scope) -> Code:
    room = Code("Processes < MostProcesses", lambda f: f.world.processes < MOST_PROCESSES)
    return when(room, start(scope, scope.one_of(range(scope.plan.types))))


def activate_now(other: Code) -> Code:
    return code("Activate(%s);", lambda f, actor: f.kernel.activate(actor.process), other)


@action.add("activation", 5)
def activate(scope: Scope) -> Code:
    other = values.peer(scope)
    return scope.one_of([
        *[activate_now(other)] * 3,
        code("Activate(%s, %s);", lambda f, actor, d: f.kernel.activate_after(actor.process, d),
             other, values.duration(scope)),
        code("Activate_all();", lambda frame: frame.kernel.activate_all())])


def new_job(scope: Scope) -> Code:
    return code("job$(%s)", lambda _, tag: Job(Cell(tag)), values.small(scope, 4))


@action.add("await", 5)
def enter(scope: Scope) -> Code:
    other, job = values.peer(scope), new_job(scope)
    if scope.chance(0.7) or not scope.has("inboxes"):
        put = code("Enter(%s, %s);", lambda f, j, to: f.kernel.enter(j, to.process), job, other)
    else:
        put = code("Insert(%s, %s->EnterQueue);", lambda _, j, to: to.process.inbox.append(j),
                   job, other)
    if scope.has("activation") and scope.chance(0.3):
        put = braced(sequence(activate_now(other), put))
    return when(values.alive(other), put)


@action.add("await inboxes")
def enter_and_look(scope: Scope) -> Code:
    """An EnterQueue is made only when it is asked for, perhaps with jobs in it already."""
    def run(frame: Frame, job: Job, to: Actor, site: int, me: int) -> None:
        frame.kernel.enter(job, to.process)
        frame.world.note(site, me, len(to.process.inbox))

    other = values.peer(scope)
    return when(values.alive(other), code(
        "{ const JobType sent = %s; Enter(sent, %s); note(%s, %s, QueueOf(sent)->Number); }",
        run, new_job(scope), other, literal(scope.site()), scope.me))


@action.add("await inboxes", 0.5)
def steal(scope: Scope) -> Code:
    other = values.peer(scope)
    return when(values.alive(other), code(
        "Seize(%s->EnterQueue);", lambda f, actor: f.world.take(actor.process.inbox), other))


@action.add("queues", 5)
def change_queue(scope: Scope) -> Code:
    def by_priority(frame: Frame, job: Job, priority: int) -> None:
        job.priority, jobs = priority, frame.world.queues[2]
        frame.world.put(job, jobs, sum(other.priority >= priority for other in jobs))

    def retag(_: Frame, jobs: list[Job], tag: int) -> None:
        for job in jobs:
            job.tag.value = tag

    job, plain = new_job(scope), values.queue(scope, 2)
    return scope.one_of([
        *[code("Insert(%s, %s);", lambda f, j, jobs: f.world.put(j, jobs), job, plain)] * 2,
        code("InsertFirst(%s, %s);", lambda f, j, jobs: f.world.put(j, jobs, 0), job, plain),
        code("Insert(%s, Q$[2], %s);", by_priority, job, values.small(scope, 3)),
        code("Seize(%s);", lambda f, jobs: f.world.take(jobs), values.queue(scope)),
        code("for (JobType each : %s) each->Tag = %s;", retag, plain, values.small(scope, 4))])


@action.add("queues", 1.5)
def take_from_queue(scope: Scope) -> Code:
    def weed(frame: Frame, jobs: list[Job], tag: int) -> None:
        for job in [each for each in jobs if each.tag.value == tag]:
            frame.world.take(jobs, jobs.index(job))

    def move(frame: Frame, source: list[Job], target: list[Job]) -> None:
        if job := frame.world.take(source, -1):
            frame.world.put(job, target)

    if scope.chance(0.5):
        return code("for (JobType each : %s) if (each->Tag == %s) "
                    "{ Remove(each, QueueOf(each)); Dispose(each); }",
                    weed, values.queue(scope), values.small(scope, 4))
    return code("{ JobType last = Last(%s); "
                "if (last != Null) { Remove(last, QueueOf(last)); Insert(last, %s); } }",
                move, values.queue(scope), values.queue(scope, 2))


@action.add("statistics", 2)
def measure(scope: Scope) -> Code:
    def accumulate(frame: Frame, change: int) -> None:
        frame.world.globals["Stock"].value += change - 1

    value = values.number(scope)
    return scope.one_of([
        code("Moment(Sample, %s);", lambda f, x: f.world.sample.append(x), value),
        code("Moment(Stock, %s);", lambda f, x: store(f, f.world.globals["Stock"], x), value),
        code("Accumulate(Stock, %s - 1);", accumulate, value)])


@action.add("statistics", 0.2)
def clear_statistics(scope: Scope) -> Code:
    return when(values.sometimes(scope, 8),
                code("ClearStatistics();", lambda frame: frame.world.statistics.clear()))


def holds(resource: Code, units: int) -> Code:
    return code(f"Holds(%s) >= {units}", lambda f, r: r.held_by(f.process) >= units, resource)


def release_all(resource: Code) -> Code:
    return when(holds(resource, 1), code("Release(%s);", lambda f, r: f.world.resources.release(
        f.process, r, r.held_by(f.process)), resource))


@action.add("resources step", 2)
def release(scope: Scope) -> Code:
    resource = values.resource(scope)
    if scope.chance(0.6):
        return release_all(resource)
    return when(holds(resource, 1), code(
        "Release(%s, 1);", lambda f, r: f.world.resources.release(f.process, r, 1), resource))


@action.add("resources")
def set_capacity(scope: Scope) -> Code:
    return code("SetCapacity(R$[%s], %s);",
                lambda f, at, units: f.world.resources.set_capacity(f.world.pool[at], units),
                values.index(scope, 3), values.pick(scope, 5))


def act_on(scope: Scope, other: Code, name: str) -> Code:
    return another(scope, other, code(
        f"{name}(%s);", lambda f, actor: getattr(f.kernel, name.lower())(actor.process), other))


@action.add("endings kills", 1.5)
def kill(scope: Scope) -> Code:
    return when(values.sometimes(scope, 3), act_on(scope, values.peer(scope), "Kill"))


@action.add("suspension", 4)
def suspend_or_resume(scope: Scope) -> Code:
    return act_on(scope, values.peer(scope), scope.one_of(["Suspend", "Resume", "Resume"]))


def interrupt(scope: Scope, peer_type: int, label: str) -> Code:
    other = values.any_peer(scope, peer_type)
    return another(scope, other, code(
        f"Interrupt(%s, {label});", lambda f, to: f.kernel.interrupt(to.process, label), other))


@action.add("interrupts", 3)
def interrupt_any(scope: Scope) -> Code:
    return interrupt(scope, scope.one_of(range(scope.plan.types)), scope.one_of(INTERRUPT_LABELS))


@action.add("pauses")
def stop(scope: Scope) -> Code:
    return when(values.sometimes(scope, 3), code("Stop();", lambda frame: frame.kernel.stop()))


def processor(scope: Scope) -> Code:
    return code("Cpu$[%s]", lambda frame, at: frame.world.processors[at],
                values.small(scope, 4 if scope.has("sharing") else 3))


@action.add("processors this", 4)
def set_processor(scope: Scope) -> Code:
    return code("THIS Processor = %s;", lambda f, cpu: f.kernel.set_processor(f.process, cpu),
                processor(scope))


@action.add("processors peers")
def move_to_processor(scope: Scope) -> Code:
    other = values.peer(scope)
    return when(values.alive(other), code(
        "%s->Processor = %s;", lambda f, actor, cpu: f.kernel.set_processor(actor.process, cpu),
        other, processor(scope)))


@action.add("schedulers this", 6)
def schedule(scope: Scope) -> Code:
    def on_clients(text: str, meaning: Callable[[Any], Any]) -> Code:
        return Code(text, lambda frame: meaning(frame.process.clients))

    deschedule = code("Deschedule();", lambda frame: frame.kernel.deschedule(frame.process))
    change = scope.one_of([
        deschedule, deschedule, deschedule,
        on_clients("ScheduleNext();", lambda clients: clients.append(clients.pop(0))),
        on_clients("ScheduleLast->Time = 9;", lambda clients: setattr(clients[-1], "time", 9))])
    seen = scope.one_of([
        on_clients("ScheduleFirst->Time", lambda clients: clients[0].time),
        on_clients("weigh_schedule()",
                   lambda clients: sum(at * each.time for at, each in enumerate(clients, 1)))])
    return when(on_clients("ScheduleFirst != Null", bool),
                braced(sequence(note(scope, seen), change)))
