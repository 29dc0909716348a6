"""Expressions. A `place` yields a cell; a `reading` is a number that a condition may use."""
import math
import operator
from typing import Optional

from generator.code import Code, Menu, Scope, code, literal
from generator.world import Actor, Frame

place = Menu()
reading = Menu()
FIRST_PEER = Code("Peers0_$[0]", lambda frame: frame.world.peers[0][0])


def pick(scope: Scope, count: int) -> Code:
    site = scope.site()
    return Code(f"pick({site}, {count})", lambda frame: frame.world.pick(site, count))


def small(scope: Scope, count: int) -> Code:
    return pick(scope, count) if scope.chance(0.6) else literal(scope.one_of(range(count)))


def index(scope: Scope, count: int) -> Code:
    """An index that stays the same from one statement to the next, unless a variable changes."""
    if scope.chance(0.6):
        return literal(scope.one_of(range(count)))
    source = scope.one_of([scope.me, value_of(plain_global(scope)),
                           *(local.value for local in scope.visible("int", "counter"))])
    return code(f"%s %% {count}", lambda _, value: value % count, source)


def duration(scope: Scope) -> Code:
    """Mostly a few units, so that ties are the rule."""
    if scope.chance(0.01) and not scope.has("processors"):  # It would take turns for ever.
        return literal(math.inf, "INFINITY")
    count, scale = scope.one_of([(2, 1), (3, 1), (4, 1), (4, 1), (7, 1), (7, 1), (200, 1 / 32)])
    unit = scope.plan.unit * scale
    return code(f"%s * {unit!r}", lambda _, units: units * unit, small(scope, count))


def value_of(cell: Code) -> Code:
    return Code(cell.text, lambda frame: cell.run(frame).value)


def number(scope: Scope) -> Code:
    """From 0 to 3."""
    if scope.chance(0.6):
        return small(scope, 4)
    return code("((%s + 1) & 3)", lambda _, value: (value + 1) & 3, reading(scope))


def condition(scope: Scope, depth: int = 0) -> Code:
    if depth < 2 and scope.chance(0.3):
        left, right = condition(scope, depth + 1), condition(scope, depth + 1)
        if scope.chance(0.6):
            return code("(%s || %s)", lambda _, a, b: a or b, left, right)
        return code("(%s && %s)", lambda _, a, b: a and b, left, right)
    other = reading(scope) if scope.chance(0.3) else literal(scope.one_of([1, 1, 2]))
    return comparison(scope, reading(scope), other)


def comparison(scope: Scope, left: Code, right: Code) -> Code:
    if left.text == right.text:  # C++ compilers warn of that.
        right = literal(1)
    sign, compare = scope.one_of([("==", operator.eq), ("!=", operator.ne), (">=", operator.ge),
                                  ("<=", operator.le), (">", operator.gt), ("<", operator.lt)])
    return code(f"%s {sign} %s", lambda _, a, b: compare(a, b), left, right)


def sometimes(scope: Scope, one_in: int = 2) -> Code:
    if scope.chance(0.3):
        return condition(scope)
    return code("%s == 0", lambda _, value: value == 0, pick(scope, one_in))


def any_peer(scope: Scope, peer_type: int) -> Code:
    site = scope.site()

    def choose(frame: Frame) -> Actor:
        peers = frame.world.peers[peer_type]
        return peers[frame.world.pick(site, len(peers))]

    return Code(f"Peers{peer_type}_$[pick({site}, Count{peer_type}_$)]", choose)


def peer(scope: Scope) -> Code:
    """A process that may have ended, and may be the running one."""
    if scope.visible("peer") and scope.chance(0.5):
        return scope.one_of(scope.visible("peer")).value
    if scope.chance(0.2):
        return FIRST_PEER
    return any_peer(scope, scope.one_of(range(scope.plan.types)))


def steady_peer(scope: Scope) -> Code:
    """As `peer`, but without a pick, and it may be Null."""
    choices = [FIRST_PEER, *(local.value for local in scope.visible("peer") * 3)]
    if scope.has("this"):
        choices.append(Code("THIS Link$", lambda frame: frame.actor.link))
    return scope.one_of(choices)


def alive(actor: Code) -> Code:
    return code("Alive(%s)", lambda _, other: bool(other and other.process.alive), actor)


def readable(scope: Scope, actor: Code) -> Code:
    """csimc polls a condition that calls Alive, so models in which no process ends do without."""
    if scope.has("endings"):
        return alive(actor)
    return code("%s != Null", lambda _, other: bool(other), actor)


def queue(scope: Scope, count: int = 3) -> Code:
    if scope.chance(0.4):
        return Code("Line$", lambda frame: frame.world.queues[0])
    return code("Q$[%s]", lambda frame, at: frame.world.queues[at], index(scope, count))


def resource(scope: Scope) -> Code:
    if scope.chance(0.4):
        return Code("Tool$", lambda frame: frame.world.pool[0])
    return code("R$[%s]", lambda frame, at: frame.world.pool[at], index(scope, 3))


@place.add("conditions", 5)
def busy_place(scope: Scope) -> Optional[Code]:
    return scope.one_of(scope.plan.busy_places) if scope.plan.busy_places else None


@place.add(weight=3)
def plain_global(scope: Scope) -> Code:
    name = scope.one_of(["A$", "A$", "B$", "B$", "C$"])
    return Code(name, lambda frame: frame.world.globals[name])


@place.add("aggregates")
def member(scope: Scope) -> Code:
    name = scope.one_of(["S$.x", "S$.y", "Token$->Level$", "Token$->Level$", "counter$()"])
    return Code(name, lambda frame: frame.world.globals[name])


@place.add("aggregates", 2)
def element(scope: Scope) -> Code:
    return code("G$[%s]", lambda frame, at: frame.world.array[at], index(scope, 4))


@place.add("this", 2)
@place.add("this peers", 2)
def own_field(scope: Scope) -> Code:
    if scope.chance(0.7):
        return Code(scope.one_of(["THIS Own$", "THIS Own$", "Self->Own$"]), lambda f: f.actor.own)
    return code("THIS Row$[%s]", lambda frame, at: frame.actor.row[at], index(scope, 2))


@place.add(weight=2)
def local_variable(scope: Scope) -> Optional[Code]:
    return scope.one_of(scope.visible("int")).cell if scope.visible("int") else None


@place.add("pointers", 3)
def indirect(scope: Scope) -> Code:
    return scope.one_of([
        Code("Alias$", lambda frame: frame.world.globals["B$"]),
        Code("(*Pointer$)", lambda frame: frame.world.pointer),
        *(Code(f"(*{local.name})", local.value.run) for local in scope.visible("pointer") * 2)])


def lasting_place(scope: Scope) -> Code:
    """A place that outlives the current block."""
    while "Pointer" in (chosen := place(scope)).text:
        pass
    return chosen


@reading.add(weight=4)
@reading.add("conditions", 4)
def variable(scope: Scope) -> Code:
    return value_of(place(scope))


@reading.add(weight=0.5)
def counter(scope: Scope) -> Optional[Code]:
    return scope.one_of(scope.visible("counter")).value if scope.visible("counter") else None


@reading.add("calls")
def through_function(scope: Scope) -> Code:
    if scope.chance(0.5):
        return Code("sum$()", lambda f: f.world.globals["A$"].value + f.world.array[1].value)
    return code("read_through_pointer(&%s)", lambda _, cell: cell.value, place(scope))


@reading.add("peers", 3)
def field_of_peer(scope: Scope) -> Code:
    other = steady_peer(scope)
    name = scope.one_of(["Own$", "Own$", "Row$[1]", "peek$()"])
    return code(f"(%s ? %s->{name} : 2)", lambda _, living, actor: 2 if not living else (
        actor.row[1] if name == "Row$[1]" else actor.own).value, readable(scope, other), other)


@reading.add("peers await inboxes")
def inbox_of_peer(scope: Scope) -> Code:
    other = steady_peer(scope)
    return code("(%s ? (int) %s->EnterQueue->Number : 0)",
                lambda _, living, actor: len(actor.process.inbox) if living else 0,
                readable(scope, other), other)


@reading.add("queues", 3)
def of_queue(scope: Scope) -> Code:
    line = queue(scope)
    if scope.chance(0.7):
        return code("(int) %s->Number", lambda _, jobs: len(jobs), line)
    end, at = scope.one_of([("First", 0), ("Last", -1)])
    return code(f"({end}(%s) == Null ? 0 : {end}(%s)->Tag)",
                lambda _, jobs, __: jobs[at].tag.value if jobs else 0, line, line)


@reading.add("resources", 3)
def of_resource(scope: Scope) -> Code:
    meanings = {"Available": lambda _, r: r.available(), "InUse": lambda _, r: r.in_use(),
                "QueueLength": lambda _, r: r.waiting()}
    if scope.in_step:
        meanings["Holds"] = lambda frame, r: r.held_by(frame.process)
    name = scope.one_of(list(meanings))
    return code(f"(int) {name}(%s)", meanings[name], resource(scope))


@reading.add("calendars", 2)
def of_calendar(scope: Scope) -> Code:
    return code("(int) Value(Shift$[%s])", lambda frame, at: frame.world.calendars[at].value,
                index(scope, 2))
