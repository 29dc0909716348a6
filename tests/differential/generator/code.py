"""A piece of a model, and what a piece may refer to where it stands."""
import itertools
import random
from dataclasses import dataclass, field, replace
from types import GeneratorType
from typing import Any, Callable, Iterator, Optional, Sequence, TypeVar

from generator.world import Frame
from reference.state import Steps

T = TypeVar("T")
THEME_WEIGHT = 3


@dataclass
class Code:
    """In `text`, $ stands for the model's number. If it waits, `run` returns a generator."""
    text: str
    run: Callable[[Frame], Any]


def code(template: str, meaning: Callable[..., Any], *parts: Code) -> Code:
    """Puts `parts` at each %s. `meaning` gets the frame and the parts' values."""
    text, runs = template % tuple(part.text for part in parts), [part.run for part in parts]
    if len(runs) == 2:  # Most of the reference's time goes to polling comparisons.
        left, right = runs
        return Code(text, lambda frame: meaning(frame, left(frame), right(frame)))
    return Code(text, lambda frame: meaning(frame, *[run(frame) for run in runs]))


def literal(value: Any, text: Optional[str] = None) -> Code:
    return Code(repr(value) if text is None else text, lambda frame: value)


def perform(statement: Code, frame: Frame) -> Steps:
    result = statement.run(frame)
    return (yield from result) if isinstance(result, GeneratorType) else result


def at_once(statement: Code, frame: Frame) -> None:
    for _ in perform(statement, frame):
        raise AssertionError(f"this has waited: {statement.text}")


def sequence(*statements: Code) -> Code:
    def run(frame: Frame) -> Steps:
        for statement in statements:
            yield from perform(statement, frame)

    return Code("\n".join(statement.text for statement in statements if statement.text), run)


def braced(body: Code) -> Code:
    return Code("{\n    " + body.text.replace("\n", "\n    ") + "\n}", body.run)


def when(condition: Code, statement: Code) -> Code:
    return Code(f"if ({condition.text}) {statement.text}",
                lambda frame: statement.run(frame) if condition.run(frame) else None)


@dataclass(eq=False)
class Local:
    name: str
    kind: str  # "int", "counter", "pointer", "peer" or "guard"
    peer_type: int = 0

    @property
    def cell(self) -> Code:
        return Code(self.name, lambda frame: frame.locals[self])

    @property
    def value(self) -> Code:
        return Code(self.name, lambda frame: frame.locals[self].value)


@dataclass
class Routine:
    name: str
    parameters: list[Local]
    body: Code


@dataclass
class Plan:
    """What holds for a whole model."""
    dice: random.Random
    theme: list[str]  # The features that it uses most.
    features: frozenset[str]
    unit: float
    types: int
    note_share: float
    sites: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    busy_places: list[Code] = field(default_factory=list)  # So that reads and writes meet.
    start: list[Callable[[Frame, float], None]] = field(default_factory=list)


@dataclass(frozen=True)
class Scope:
    plan: Plan
    me: Code  # The number of the process, for notes.
    in_step: bool = False
    labels: Sequence[str] = ()  # Empty outside the text of a process.
    guarded_fields: bool = False
    locals: Sequence[Local] = ()
    routines: Sequence[Routine] = ()
    exits: frozenset[str] = frozenset()  # "break", "continue", "return", or a whole statement.
    depth: int = 0

    def has(self, needs: str) -> bool:
        """`needs` lists features, and "step" or "this" for where the code must stand."""
        places = {"step": self.in_step, "this": bool(self.labels)}
        return all(places.get(need, need in self.plan.features) for need in needs.split())

    def chance(self, share: float) -> bool:
        return self.plan.dice.random() < share

    def one_of(self, choices: Sequence[T]) -> T:
        return self.plan.dice.choice(choices)

    def site(self) -> int:
        return next(self.plan.sites)

    def visible(self, *kinds: str) -> list[Local]:
        return [local for local in self.locals if local.kind in kinds]

    def without(self, name: str) -> "Scope":
        return replace(self, locals=[local for local in self.locals if local.name != name])

    def declare(self, local: Local) -> "Scope":
        return replace(self, locals=[*self.without(local.name).locals, local])

    def inner(self, *exits: str) -> "Scope":
        return replace(self, depth=self.depth + 1, exits=self.exits | set(exits))


Maker = Callable[[Scope], Optional[Code]]
M = TypeVar("M", bound=Maker)


class Menu:
    """The ways to make one kind of code. A maker returns None where it does not fit."""

    def __init__(self) -> None:
        self.makers: list[tuple[str, float, Maker]] = []

    def add(self, needs: str = "", weight: float = 1) -> Callable[[M], M]:
        def register(maker: M) -> M:
            self.makers.append((needs, weight, maker))
            return maker

        return register

    def __call__(self, scope: Scope) -> Code:
        offers = [(needs.split(), weight, maker)
                  for needs, weight, maker in self.makers if scope.has(needs)]
        makers = [maker for _, _, maker in offers]
        weights = [weight * (THEME_WEIGHT if set(needs) & set(scope.plan.theme) else 1)
                   for needs, weight, _ in offers]
        while True:
            made: Optional[Code] = scope.plan.dice.choices(makers, weights)[0](scope)
            if made:
                return made
