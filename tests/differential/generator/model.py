"""Whole models, and the text of an executable that holds several."""
import math
import random
from dataclasses import replace
from pathlib import Path

from generator import actions, crowds, statements, values, waits
from generator import claims  # noqa: F401, for the waits that it adds
from generator.code import (Code, Plan, Scope, at_once, braced, code, literal, perform, sequence,
                            when)
from generator.world import Actor, Difference, Frame, Inexact, World
from reference.state import Calendar, Process, Steps
from reference.statistics import Results

# The models of an executable take these themes in turn. Each has its theme's features, and
# some of the rest.
THEMES = [theme.split() for theme in (
    "conditions aggregates peers", "conditions pointers calls guards routines flow",
    "conditions queues resources calendars statistics",
    "conditions queues suspension interrupts",
    "resources joint nested-claims endings kills",
    "resources preemption joint nested-claims statistics",
    "resources preemption interrupts suspension",
    "activation await inboxes suspension pauses", "activation await processors sharing",
    "processors interrupts suspension", "schedulers activation interrupts",
    "endings joins kills starts guards", "resources preemption interrupts destructors statistics",
    "resources calendars joint preemption", "crowds await suspension")]
# Crowds take the reference too long to be mixed into other themes.
FEATURES = sorted({feature for theme in THEMES for feature in theme} - {"crowds"})
PRELUDE = Path(__file__).parent.parent / "Inputs" / "prelude.csim"
ROUNDS = 12
PERIODS = [8, 9]
# A shared processor divides by the number of its members. This many small factors keep the times
# exact for a good while.
DIVISIBLE_UNIT = float(3**8 * 5**3 * 7**2)

ARRAYS = ["int G$[4];", "int G$[100];", "std::vector<int> G$(4);"]
VARIABLES = """\
int A$, B$, C$;
%s
JobData { int Level$; };
JobType Token$ = NewJob();
struct Pair$ { int x, y; } S$;
int& counter$() { static int count; return count; }
int sum$() { return A$ + G$[1]; }
void set_b$(int value) { B$ = value; }
JobType job$(int tag) { JobType job = NewJob(); job->Tag = tag; return job; }"""
GUARD = """\
struct Guard$ {
    int site, process;
    Guard$(int at, int by) : site(at), process(by) {}
    Guard$(const Guard$&) = delete;
    ~Guard$() { note(site, process, 0); C$ = (C$ + 1) & 3; %s}
};"""
FIELDS = """\
int Own$, Row$[2];
P0_$ Link$;
int peek$() { return THIS Own$; }
void poke$(int value) { THIS Own$ = value; }"""


def some_features(dice: random.Random, theme: list[str]) -> frozenset[str]:
    """Leaving features out makes the others meet more often, and lets csimc take short cuts."""
    share = dice.choice([0.1, 0.3, 0.5, 0.9])
    return frozenset(theme + [each for each in FEATURES if dice.random() < share])


def burn_fuel(scope: Scope) -> Code:
    """Begins each phase, so that every model comes to rest."""
    def is_spent(frame: Frame) -> bool:
        frame.world.fuel -= 1
        return frame.world.fuel < 0

    return when(Code("--Fuel < 0", is_spent), statements.TERMINATE if scope.has("endings")
                else waits.wait_until(replace(scope, depth=statements.DEEPEST),
                                      literal(False, "false")))


class ProcessType:
    def __init__(self, outer: Scope, number: int) -> None:
        self.number = number
        self.labels = outer.one_of([["One"], ["One", "Two"], ["1", "2"], ["One", "Two", "Three"]])
        self.guard = outer.site() if outer.has("guards") and outer.chance(0.5) else None
        scope = replace(outer, me=Code("THIS Id", lambda frame: frame.actor.number), in_step=True,
                        labels=self.labels, guarded_fields=bool(self.guard))
        fields = [FIELDS]
        if self.guard:
            fields.append(f"Guard$ Mark{{{self.guard}, THIS Id}};")
        if scope.has("routines") and scope.chance(0.5):
            routine, definition = statements.routine(scope, "Errand")
            scope = replace(scope, routines=[*scope.routines, routine])
            fields.append(definition)
        self.phases = {label: self.phase(scope, following)
                       for label, following in zip(self.labels, self.labels[1:] + self.labels)}
        for label in actions.INTERRUPT_LABELS * scope.has("interrupts"):
            remaining = Code("Remaining", lambda frame: frame.process.remaining)
            self.phases[label] = sequence(actions.note(scope, remaining), statements.next_after(
                statements.label_of(scope), values.duration(scope)))
        parts = fields + [f"Phase {label}\n{body.text}".replace("\n", "\n    ")
                          for label, body in self.phases.items()]
        self.text = "\n".join([f"Process P{number}_$(int Id)", *parts]).replace(
            "\n", "\n    ") + "\nEndProcess"

    @staticmethod
    def phase(scope: Scope, following: str) -> Code:
        def end(inside: Scope) -> Code:
            onward = statements.next_after(literal(following, following), values.duration(inside))
            return sequence(when(values.sometimes(inside), statements.phase_end(inside)), onward)

        opening = [actions.note(scope)] if scope.chance(scope.plan.note_share) else []
        if scope.has("schedulers") and scope.chance(0.7):
            opening.append(actions.schedule(scope))
        if scope.has("processors") and scope.chance(0.4):
            opening.append(actions.set_processor(scope))
        return sequence(burn_fuel(scope), *opening,
                        statements.block(scope, scope.one_of([2, 3, 4]), end))

    def start(self, frame: Frame, delay: float) -> None:
        def phase(label: str) -> Steps:
            actor.phase = label
            return perform(self.phases[label], Frame(world, actor))

        def destroy_fields() -> None:
            if self.guard:
                world.destroy_guard(self.guard, actor.number)

        world = frame.world
        world.processes += 1
        actor = Actor(world.processes)
        actor.process = Process(phase, destroy_fields)
        world.peers.setdefault(self.number, []).append(actor)
        world.kernel.start(actor.process, self.labels[0], delay)


class Model:
    def __init__(self, number: int, dice: random.Random, theme: list[str],
                 hides_references: bool, warm_up: float) -> None:
        chosen = some_features(dice, theme).union(["hidden-references"] * hides_references)
        unit = DIVISIBLE_UNIT if {"processors", "sharing"} <= chosen else dice.choice([1.0, 0.25])
        self.number = number
        self.warm_up = warm_up
        self.plan = Plan(dice, theme, chosen, unit, dice.choice([1, 2, 2]),
                         dice.choice([0.4, 0.9, 1]))
        scope = Scope(self.plan, literal(0))
        self.plan.busy_places = [values.place(scope), values.place(scope)]
        self.periodic = scope.has("calendars") and scope.chance(0.6)
        parts = [self.variables(scope)]
        for name in ["Chore$", "Task$"][:dice.choice([1, 2]) * scope.has("routines")]:
            routine, definition = statements.routine(scope, name)
            scope = replace(scope, routines=[*scope.routines, routine])
            parts.append(definition)
        for type_number in range(self.plan.types):
            process_type = ProcessType(scope, type_number)
            self.plan.start.append(process_type.start)
            parts.append(process_type.text)
        self.main = self.make_main(replace(scope, depth=2))
        parts.append(f"void run$() {braced(self.main).text}")
        self.text = "\n\n".join(parts).replace("$", str(number))

    def variables(self, scope: Scope) -> str:
        lines = [VARIABLES % scope.one_of(ARRAYS)]
        lines += [f"P{n}_$ Peers{n}_$[MostProcesses];\nint Count{n}_$;"
                  for n in range(self.plan.types)]
        optional = {
            "pointers": "int& Alias$ = B$;\nint* Pointer$ = &A$;",
            "guards": GUARD % ("Pointer$ = &A$; " * scope.has("pointers")),
            "queues": "QueueType Line$, Q$[3];" if scope.has("statistics") else
                      'QueueType Line$ = NewQueue(""), Q$[] = {Line$, NewQueue(""), NewQueue("")};',
            "calendars": "CalendarType Shift$[2];",
            "resources": "ResourceType Tool$, R$[3];",
            "processors": "ProcessorType Cpu$[] = {Null, NewProcessor(), NewProcessor(ROUNDROBIN, "
                          f"{2 * self.plan.unit}), NewProcessor(SHARED)}};"}
        lines += [text for feature, text in optional.items() if scope.has(feature)]
        return "\n".join(lines)

    def calendars(self, scope: Scope) -> Code:
        def calendar() -> Code:
            units = sorted(self.plan.dice.sample(range(1, 8 if self.periodic else 24), 4))
            units[0] *= scope.chance(0.3)
            points = [(at * self.plan.unit, scope.one_of(range(4))) for at in units]
            period = scope.one_of(PERIODS) * self.plan.unit if self.periodic else None
            listed = ", ".join(f"{{{time}, {value}}}" for time, value in points)
            if scope.chance(0.3):
                listed = "}, {".join(", ".join(map(str, column)) for column in zip(*points))

            def make(frame: Frame) -> None:
                frame.world.calendars.append(Calendar(points, period))
                frame.kernel.calendars.append(frame.world.calendars[-1])

            return Code(f"NewCalendar({{{listed}}}{f', {period}' if period else ''})", make)

        if not scope.has("calendars"):
            return sequence()
        return code("Shift$[0] = %s;\nShift$[1] = %s;", lambda *_: None, calendar(), calendar())

    def resources(self, scope: Scope) -> Code:
        def resource(name: str, on_calendar: bool = False) -> Code:
            capacity = scope.one_of([1, 1, 2, 3, 4])
            preemptive = scope.has("preemption") and scope.chance(0.7)
            size = "Shift$[0]" if on_calendar else capacity
            return Code(f"NewResource({size}{', PREEMPTIVE' * preemptive}, \"{name}\")",
                        lambda frame: frame.world.resources.make(
                            capacity, preemptive,
                            frame.world.calendars[0] if on_calendar else None))

        if not scope.has("resources"):
            return sequence()
        return code("R$[0] = Tool$ = %s;\nR$[1] = %s;\nR$[2] = %s;", lambda *_: None,
                    resource("R0"), resource("R1"), resource("R2", scope.has("calendars")))

    @staticmethod
    def statistics(scope: Scope) -> Code:
        def report(frame: Frame) -> None:
            world = frame.world
            world.statistics.report_sequence("Sample", world.sample)
            world.statistics.report_level("Stock", lambda: world.globals["Stock"].value)
            for at, resource in enumerate(world.pool):
                world.statistics.report_resource(f"R{at}", resource)
            for at, jobs in enumerate(world.queues * scope.has("queues")):
                world.statistics.report_queue(f"Q{at}", jobs.__len__, world.stays[id(jobs)])

        if not scope.has("statistics"):
            return sequence()
        lines = ["Sample = NewMoment(SEQUENCE);", "Stock = NewMoment(FUNCTION);"]
        if scope.has("queues"):
            lines += [f'Q$[{at}] = NewQueue("Q{at}");' for at in range(3)] + ["Line$ = Q$[0];"]
        return Code("\n".join(lines), report)

    def make_main(self, scope: Scope) -> Code:
        starts = sequence(*(actions.start(scope, number) for number in range(self.plan.types)))
        # An interrupt for each label, so that no phase is unreachable.
        interrupts = [when(values.sometimes(scope, 8), actions.interrupt(scope, number, label))
                      for number in range(self.plan.types) for label in actions.INTERRUPT_LABELS
                      if scope.has("interrupts")]
        one_round = sequence(self.simulate(values.pick(scope, 6)), actions.note(scope),
                             braced(statements.block(scope, 3)), *interrupts)

        def populate(frame: Frame) -> Steps:
            while frame.world.processes < frame.world.population:
                frame.world.fuel += 1
                yield from perform(starts, frame)

        def rounds(frame: Frame) -> Steps:
            for _ in range(ROUNDS):
                yield from perform(one_round, frame)

        def warm_up(frame: Frame) -> None:
            while frame.kernel.now < self.warm_up:
                frame.kernel.simulate(self.warm_up)

        return sequence(
            self.calendars(scope), self.resources(scope), self.statistics(scope),
            Code("while (Processes < Population) "
                 + braced(sequence(literal(None, "++Fuel;"), starts)).text, populate),
            crowds.tides(scope) if scope.has("crowds") else sequence(),
            Code(f"for (int round = 0; round < {ROUNDS}; ++round) {braced(one_round).text}",
                 rounds),
            Code("while (SystemTime < WarmupTime) Simulate(WarmupTime);", warm_up),
            self.finish(scope))

    def finish(self, scope: Scope) -> Code:
        # To give up on a condition that never holds, Simulate() polls it a million times.
        if self.periodic and not self.plan.features & {"conditions", "crowds", "statistics"}:
            return Code("ends_in_deadlock();",
                        lambda frame: frame.kernel.run_out(math.prod(PERIODS) * self.plan.unit))
        if self.periodic or scope.has("calendars statistics"):
            return sequence(self.simulate(literal(64)), actions.note(scope))
        run_out = Code("ends_in_deadlock()", ends_in_deadlock)
        if scope.has("calendars"):  # The clock then depends on which changes count as waited for.
            return code("%s;", lambda *_: None, run_out)
        return sequence(when(run_out, actions.note(scope, literal(-1))), actions.note(scope))

    def simulate(self, units: Code) -> Code:
        unit = self.plan.unit
        return code(f"Simulate(SystemTime + %s * {unit});",
                    lambda f, count: f.kernel.simulate(f.kernel.now + count * unit), units)

    def follow(self, seed: int, found: list[str], results: Results) -> int:
        """Runs the reference along `found`. Returns how many notes agree, or raises Difference."""
        world = World(self.number, seed, self.plan.unit, self.warm_up, found)
        try:
            at_once(self.main, Frame(world, Actor(0)))
            world.expect("end")
            for name, value in world.statistics.results().items():
                if not agree(value, results.get(name, math.inf)):
                    raise Difference(world.notes, f"{name} is {value}, not {results.get(name)}")
        except Inexact:
            pass
        finally:
            world.is_comparing = False  # Guards are still to be collected.
        return world.notes


def agree(a: float, b: float) -> bool:
    return math.isnan(a) and math.isnan(b) or math.isclose(a, b, abs_tol=1e-9)


def ends_in_deadlock(frame: Frame) -> bool:
    frame.kernel.simulate()
    return not frame.kernel.stopped and frame.world.resources.deadlocked()


def program(models: list[Model]) -> str:
    cases = "".join(f"    if (Model == {model.number}) run{model.number}();\n" for model in models)
    main = f'int main() {{\n    begin();\n{cases}    puts("end");\n}}\n'
    switch = "#define HIDDEN_REFERENCES\n" * ("hidden-references" in models[0].plan.features)
    return "\n\n".join([switch + PRELUDE.read_text(), *(model.text for model in models), main])
