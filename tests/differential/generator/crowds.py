"""Passers-by, who only delay. They take the event list from a few entries to hundreds and back."""
from generator import values
from generator.actions import action
from generator.code import Code, Scope, braced, code, literal, sequence, when
from generator.world import Frame, World
from reference.state import PhaseEnd, Process, Steps, nothing

MOST_PASSERS = 600
FINE = 1 / 4096
# The event list changes its form only after some thousands of steps.
LONG_WALKS = 6000


def start_passer(world: World, after: float, walks: int, tick: float) -> None:
    def walk(label: str) -> Steps:
        for left in range(walks, 0, -1):
            world.note(0, number, left)
            yield from world.kernel.delay(process, world.pick(number, 64) * tick)
        raise PhaseEnd

    world.passers += 1
    number, process = world.passers, Process(walk, nothing)
    world.kernel.start(process, "Walk", after)


def crowd(after: Code, size: int, walks: int, tick: float) -> Code:
    def run(frame: Frame, delay: float) -> None:
        for _ in range(size):
            start_passer(frame.world, delay, walks, tick)

    return code(f"crowd(%s, {size}, {walks}, {tick!r});", run, after)


@action.add("crowds", 2)
def pass_by(scope: Scope) -> Code:
    tick = scope.plan.unit * scope.one_of([FINE, 1 / 32, 1 / 32, 1, 1024])
    return when(Code(f"Passers < {MOST_PASSERS}", lambda f: f.world.passers < MOST_PASSERS),
                crowd(values.duration(scope), scope.one_of([3, 8, 14, 20, 35, 70, 200]),
                      scope.one_of([1, 2, 3]), tick))


def tides(scope: Scope) -> Code:
    """Hundreds come and go, a few walk on for long, and hundreds come again."""
    unit = scope.plan.unit
    few = scope.one_of([3, 4, 6, 8])
    ebb = code(f"Simulate(SystemTime + {16 * unit});",
               lambda frame: frame.kernel.simulate(frame.kernel.now + 16 * unit))
    waves = sequence(crowd(literal(0), 150, 2, unit * FINE),
                     crowd(literal(0), few, LONG_WALKS // few, unit * FINE),
                     ebb, crowd(literal(0), 150, 2, unit / 32))
    # The reference polls every condition after each of these steps.
    return when(Code("Population == 2", lambda frame: frame.world.population == 2), braced(waves))
