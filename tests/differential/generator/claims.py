"""Waits for resources."""
from generator import actions, values
from generator.code import Code, Scope, braced, code, literal, sequence
from generator.statements import DEEPEST, delay, finally_do, terminate, wait, with_timeout


def resource_at(at: int) -> Code:
    return Code(f"R$[{at}]", lambda frame: frame.world.pool[at])


def jointly(scope: Scope, chosen: list[int]) -> Code:
    form = scope.one_of(["{%s}", "{%s}", "std::vector<ResourceType>{%s}"])
    return Code(form % ", ".join(resource_at(at).text for at in chosen),
                lambda frame: [frame.world.pool[at] for at in chosen])


def preempted(scope: Scope) -> Code:
    name = scope.one_of(actions.INTERRUPT_LABELS)
    return literal(name, f" Preempted({name})")


@wait.add("resources", 8)
def acquire(scope: Scope) -> Code:
    first = values.resource(scope)
    wanted, units = code("%s", lambda _, only: [only], first), literal(1, "")
    if scope.has("joint") and scope.chance(0.4):
        chosen = scope.plan.dice.sample([0, 1, 2, scope.one_of(range(3))], scope.one_of([2, 2, 3]))
        first, wanted = resource_at(chosen[0]), jointly(scope, chosen)
    elif scope.chance(0.4):
        units = code(", 1 + %s", lambda _, more: 1 + more, values.small(scope, 3))
    priority, label = literal(0, ""), literal(None, "")
    if scope.chance(0.7):
        priority = code(" Priority(%s - 1)", lambda _, level: level - 1, values.pick(scope, 4))
    if scope.has("preemption interrupts this") and scope.chance(0.4):
        label = preempted(scope)
    request = with_timeout(scope, "Acquire(%s%s)%s%s",
                           lambda f, *terms: f.world.resources.acquire(f.process, *terms),
                           wanted, units, priority, label)
    if not scope.has("nested-claims") or scope.chance(0.6):
        request = sequence(*(actions.release_all(resource_at(at)) for at in range(3)
                             if "{" in wanted.text), actions.release_all(first), request)
    if scope.depth >= DEEPEST or scope.chance(0.2):
        return braced(request)
    ending = [terminate(scope)] if scope.has("endings") else []
    return braced(sequence(request, actions.note(scope), wait(scope.inner()), *ending,
                           actions.release_all(first)))


@wait.add("resources nested-claims endings", 5)
def end_with_two(scope: Scope) -> Code:
    def take(resource: Code) -> Code:
        return with_timeout(scope, "Acquire(%s)", lambda f, r, limit: f.world.resources.acquire(
            f.process, [r], 1, 0, None, limit), resource)

    both = [code(f"R$[(%s + {step}) %% 3]", lambda f, me, step=step: f.world.pool[(me + step) % 3],
                 scope.me) for step in (0, 1)]
    return braced(sequence(*map(actions.release_all, both), take(both[0]), actions.note(scope),
                           take(both[1]), delay(scope), terminate(scope),
                           *map(actions.release_all, both)))


@wait.add("resources preemption interrupts destructors this", 8)
def hold_in_vain(scope: Scope) -> Code:
    """Holds units and then blocks their line, so that an interrupt sets off its own eviction."""
    def ask(wanted: Code, priority: Code, label: Code) -> Code:
        return with_timeout(scope, "Acquire(%s) Priority(%s)%s", lambda f, r, *terms: (
            f.world.resources.acquire(f.process, r, 1, *terms)), wanted, priority, label)

    held, other = scope.one_of([(0, 1), (0, 2), (1, 0), (2, 1)])
    holding = ask(code("%s", lambda _, only: [only], resource_at(held)), values.pick(scope, 3),
                  preempted(scope))
    if scope.chance(0.5):
        wanted = jointly(scope, [held] * 4 + [other])
        return braced(sequence(holding, ask(wanted, literal(9), literal(None, ""))))

    def set_capacity(units: int) -> Code:
        return code(f"SetCapacity(%s, {units});",
                    lambda f, r: f.world.resources.set_capacity(r, units), resource_at(held))

    closed = sequence(set_capacity(0), delay(scope), delay(scope), delay(scope))
    return braced(sequence(holding, finally_do("shift", set_capacity(1), closed)))
