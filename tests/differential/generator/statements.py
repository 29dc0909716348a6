"""Blocks, control flow, routines, delays and the ends of phases."""
from dataclasses import dataclass, replace
from typing import Any, Callable, Optional

from generator import actions, values
from generator.code import (Code, Local, Menu, Routine, Scope, at_once, braced, code, literal,
                            perform, sequence, when)
from generator.world import Cell, Frame
from reference.state import PhaseEnd, Steps

DEEPEST = 3
statement = Menu()
wait = Menu()
phase_end = Menu()


class Break(Exception):
    pass


class Continue(Exception):
    pass


@dataclass
class Leap(Exception):
    """A goto or a throw, by its text."""
    text: str


@dataclass
class Return(Exception):
    value: int


def throw(error: Exception) -> None:
    raise error


TERMINATE = Code("Terminate;", lambda _: throw(PhaseEnd()))


def declaration(text: str, local: Local, value: Code) -> Code:
    return code(f"{text} {local.name} = %s;",
                lambda frame, start: frame.locals.update({local: Cell(start)}), value)


def block(scope: Scope, length: int, last: Optional[Callable[[Scope], Code]] = None,
          names: str = "xyz") -> Code:
    """Statements and declarations, which use up `names` and so hide those of outer blocks."""
    if length == 0:
        return last(scope) if last else sequence()
    if not names or scope.chance(0.8):
        return sequence(statement(scope), block(scope, length - 1, last, names))
    name = scope.one_of(names)
    outer = scope.without(name)

    def rest(local: Local) -> Code:
        return block(scope.declare(local), length, last, names.replace(name, ""))

    kind = scope.one_of(["", "", "pointers", "peers", "guards", "guards", "destructors"])
    if kind == "pointers" and scope.has(kind):
        local = Local(name, "pointer")
        address = code("&%s", lambda _, cell: cell, values.lasting_place(outer))
        return sequence(declaration("int*", local, address), rest(local))
    if kind == "peers" and scope.has(kind):
        local = Local(name, "peer", scope.one_of(range(scope.plan.types)))
        other = values.any_peer(outer, local.peer_type)
        return sequence(declaration(f"P{local.peer_type}_$", local, other), rest(local))
    if kind == "guards" and scope.has(kind):
        return guarded(outer, name, rest(Local(name, "guard")))
    if kind == "destructors" and scope.has("destructors step"):
        return finally_do(name, last_wish(scope), rest(Local(name, "guard")))
    local = Local(name, "int")
    return sequence(declaration("int", local, values.number(outer)), rest(local))


def guarded(scope: Scope, name: str, body: Code) -> Code:
    """A local with a destructor. That resets the global pointer, which may thus aim at a local."""
    site = scope.site()
    if scope.has("pointers") and scope.visible("int"):
        body = sequence(actions.aim(scope.one_of(scope.visible("int")).cell), body)

    def run(frame: Frame) -> Steps:
        try:
            yield from perform(body, frame)
        finally:
            frame.world.destroy_guard(site, scope.me.run(frame))

    return Code(f"Guard$ {name}({site}, {scope.me.text});\n{body.text}", run)


def last_wish(scope: Scope) -> Code:
    """An action that suits a destructor: it sees no local, and halts no process."""
    makers = {"": actions.assign, "resources": actions.release, "activation": actions.activate,
              "resources preemption": actions.set_capacity, "await": actions.enter,
              "queues": actions.change_queue, "starts": actions.start_another}
    maker = scope.one_of([maker for needs, maker in makers.items() if scope.has(needs)])
    return maker(Scope(scope.plan, literal(0), in_step=True))


def finally_do(name: str, action: Code, body: Code) -> Code:
    def run(frame: Frame) -> Steps:
        try:
            yield from perform(body, frame)
        finally:
            if frame.world.is_comparing:
                at_once(action, frame)

    return Code(f"Finally {name}([] {{ {action.text} }});\n{body.text}", run)


def inner_block(scope: Scope, *exits: str) -> Code:
    return braced(block(scope.inner(*exits), scope.one_of([1, 1, 2, 2, 3])))


def noted(scope: Scope, waiting: Code) -> Code:
    """Some steps leave no note, so that the compiler sees steps that write nothing."""
    if scope.chance(scope.plan.note_share):
        return braced(sequence(waiting, actions.note(scope)))
    return waiting


statement.add(weight=10)(actions.action)
statement.add("step", 8)(lambda scope: noted(scope, wait(scope)))


@statement.add(weight=1.5)
def branch(scope: Scope) -> Optional[Code]:
    if scope.depth >= DEEPEST:
        return None
    test, then, otherwise = values.sometimes(scope), inner_block(scope), inner_block(scope)
    if scope.chance(0.5):
        return when(test, then)
    return Code(f"if ({test.text}) {then.text} else {otherwise.text}",
                lambda frame: (then if test.run(frame) else otherwise).run(frame))


@statement.add("flow", 2)
def loop(scope: Scope) -> Optional[Code]:
    if scope.depth >= DEEPEST:
        return None
    counter, rounds = Local("i", "counter"), scope.one_of([2, 2, 3])
    body = inner_block(scope.declare(counter), "break", "continue")
    form, first = scope.one_of([("for (int i = 0; i < %d; ++i) %s", 0),
                                ("{ int i = 0; while (i++ < %d) %s }", 1),
                                ("{ int i = 0; do %s while (++i < %d); }", 0)])

    def run(frame: Frame) -> Steps:
        for value in range(first, first + rounds):
            frame.locals[counter] = Cell(value)
            try:
                yield from perform(body, frame)
            except Continue:
                pass
            except Break:
                return

    return Code(form.replace("%d", str(rounds)) % body.text, run)


@statement.add("flow")
def switch(scope: Scope) -> Optional[Code]:
    if scope.depth >= DEEPEST:
        return None
    selector = values.pick(scope, 4)
    labels = scope.plan.dice.sample(["case 0", "case 1", "case 2", "default"], 3)
    leave = Code("break;", lambda _: throw(Break()))
    cases = [sequence(statement(scope.inner("break")), *[leave] * scope.chance(0.6))
             for _ in labels]

    def run(frame: Frame) -> Steps:
        targets = [each for each in (f"case {selector.run(frame)}", "default") if each in labels]
        try:
            for case in cases[labels.index(targets[0]):] if targets else []:
                yield from perform(case, frame)
        except Break:
            pass

    text = "\n".join(f"{label}: {case.text}" for label, case in zip(labels, cases))
    return Code(f"switch ({selector.text}) {braced(Code(text, run)).text}", run)


@statement.add("flow")
def landing(scope: Scope) -> Optional[Code]:
    """A block that a goto or a throw may leave, from any depth."""
    if scope.depth >= DEEPEST:
        return None
    label = f"out{scope.site()}"
    leap, form = scope.one_of([(f"goto {label};", f"{{ %s {label}: %s }}"),
                               ("throw 1;", "try %s catch (int) { %s }")])
    body, landed = inner_block(scope, leap), actions.note(scope)

    def run(frame: Frame) -> Steps:
        try:
            yield from perform(body, frame)
            if leap.startswith("throw"):
                return
        except Leap as taken:
            if taken.text != leap:
                raise
        landed.run(frame)

    return Code(form % (body.text, landed.text), run)


@statement.add(weight=2)
def jump(scope: Scope) -> Optional[Code]:
    if not scope.exits:
        return None
    way = scope.one_of(sorted(scope.exits))
    return when(values.sometimes(scope, 3), {
        "break": Code("break;", lambda _: throw(Break())),
        "continue": Code("continue;", lambda _: throw(Continue())),
        "return": give_back(scope)}.get(way, Code(way, lambda _: throw(Leap(way)))))


def give_back(scope: Scope) -> Code:
    return code("return %s;", lambda _, value: throw(Return(value)), values.number(scope))


@statement.add("this")
def leave_phase(scope: Scope) -> Code:
    return when(values.sometimes(scope, 3), phase_end(scope))


@statement.add("endings step", 0.4)
def terminate(scope: Scope) -> Code:
    return when(values.sometimes(scope, 5), TERMINATE)


def routine(scope: Scope, name: str) -> tuple[Routine, str]:
    """Returns it with its definition. It takes a process number, a value and a pointer."""
    me, value, pointer = Local("me", "me"), Local("v", "int"), Local("p", "pointer")
    inside = replace(scope, me=me.value, in_step=True, locals=[value, pointer],
                     exits=frozenset(["return"]), depth=1)
    body = braced(block(inside, scope.one_of([2, 3]), give_back))
    return (Routine(name, [me, value, pointer], body),
            f"Routine int {name}(int me, int v, int* p) {body.text}")


@wait.add("routines", 4)
def call(scope: Scope) -> Optional[Code]:
    if not scope.routines:
        return None
    callee = scope.one_of(scope.routines)

    def run(frame: Frame, *arguments: Any) -> Steps:
        inside = Frame(frame.world, frame.actor, dict(zip(callee.parameters, map(Cell, arguments))))
        try:
            yield from perform(callee.body, inside)
        except Return as result:
            return result.value

    calling = code(f"{callee.name}(%s, %s, &%s);", run, scope.me, values.number(scope),
                   (values.lasting_place if scope.has("pointers") else values.plain_global)(scope))
    if scope.chance(0.3):
        return calling
    result = Local("result", "int")
    declared = scope.chance(0.5)
    target = result.cell if declared else values.place(scope)

    def assign(frame: Frame) -> Steps:
        value = yield from perform(calling, frame)
        frame.locals[result] = Cell()
        target.run(frame).value = value

    assignment = Code(f"{'int ' * declared}{target.text} = {calling.text}", assign)
    return braced(sequence(assignment, actions.note(scope, values.value_of(target))))


def with_timeout(scope: Scope, template: str, meaning: Callable[..., Steps], *parts: Code) -> Code:
    """`meaning` takes the timeout last, and returns whether the wait was met."""
    if scope.depth >= DEEPEST or scope.chance(0.4):
        return code(template + "%s;", meaning, *parts, literal(None, ""))
    waiting = code(template + " Timeout(%s)", meaning, *parts, values.duration(scope))
    late = braced(sequence(actions.note(scope), block(scope.inner(), scope.one_of([0, 0, 0, 1]))))

    def run(frame: Frame) -> Steps:
        if not (yield from perform(waiting, frame)):
            yield from perform(late, frame)

    return Code(f"{waiting.text} {late.text}", run)


@wait.add(weight=4)
def delay(scope: Scope) -> Code:
    return code("Delay(%s);", lambda f, d: f.kernel.delay(f.process, d), values.duration(scope))


def label_of(scope: Scope) -> Code:
    first, second = scope.one_of(scope.labels), scope.one_of(scope.labels)
    if scope.chance(0.7):
        return literal(first, first)
    if first.isdigit() and scope.chance(0.5):
        return code("1 + %s", lambda _, more: str(1 + more), values.pick(scope, 2))
    return code(f"%s ? {first} : {second}", lambda _, test: first if test else second,
                values.pick(scope, 2))


def next_after(label: Code, time: Code, form: str = "NextAfter(%s, %s);") -> Code:
    return code(form, lambda f, to, d: throw(PhaseEnd(to, f.kernel.delay(f.process, d))),
                label, time)


THIS_PHASE = Code("", lambda frame: frame.actor.phase)


@phase_end.add(weight=5)
def go_on(scope: Scope) -> Code:
    return scope.one_of([
        next_after(label_of(scope), values.duration(scope)),
        next_after(THIS_PHASE, values.duration(scope), "RepeatAfter(%s%s);"),
        next_after(label_of(scope), literal(0, ""), "Next(%s%s);")])


@phase_end.add("activation", 4)
def passivate(scope: Scope) -> Code:
    return code("Passivate(%s);", lambda f, to: throw(PhaseEnd(to, f.kernel.passivate(f.process))),
                label_of(scope) if scope.chance(0.5) else THIS_PHASE)


@statement.add("schedulers this", 2)
def submit(scope: Scope) -> Code:
    other = values.steady_peer(scope)
    ask = code("ScheduleNextAfter(%s, %s, %s);", lambda f, to, label, work: throw(
        PhaseEnd(label, f.kernel.submit(f.process, to.process, work))),
        other, label_of(scope), values.pick(scope, 5))
    return when(values.alive(other), actions.another(scope, other, ask))
