"""What applies in a state and what follows from it."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from pddlkit.errors import InputError
from pddlkit.language.diagnostics import counted, did_you_mean
from pddlkit.language.hierarchy import ROOT_TYPE
from pddlkit.language.model import Action, Atom, Condition, Effect, Fact, Number, Task
from pddlkit.language.writer import type_text
from pddlkit.semantics.state import State, Step
from pddlkit.semantics.universe import Universe
from pddlkit.semantics.world import Binding, World


class StepError(InputError):
    """A step is no action of the task, or does not apply."""


class Outcome(NamedTuple):
    """What a step does in one state."""

    adds: frozenset[Fact]
    deletes: frozenset[Fact]
    cost: Number
    undefined_costs: tuple[Fact, ...]
    """Cost terms without a value. As PDDL defines, a step that has any does not apply."""


class Simulator:
    """Runs a task straight from its model, with no grounding."""

    def __init__(self, task: Task, watchdog: Callable[[], None] | None = None) -> None:
        self.task = task
        self.universe = Universe(task, watchdog)
        self._actions = {action.name: action for action in task.domain.actions}
        self._values = dict(task.problem.values)
        self.world = lru_cache(maxsize=4)(partial(World, self.universe))
        self.initial_state = self.state(task.problem.init)

    def state(self, facts: Iterable[Fact]) -> State:
        """The state in which these facts and the task's static facts are true."""
        return State(self.universe.static, frozenset(facts) - self.universe.static)

    def holds(self, condition: Condition, state: State) -> bool:
        return self.world(state).holds(condition, {})

    def is_goal(self, state: State) -> bool:
        return self.holds(self.task.problem.goal, state)

    def derived_facts(self, state: State) -> frozenset[Fact]:
        indexes = map(self.world(state).derived, self.universe.derived_predicates)
        return frozenset(fact for index in indexes for fact in index.facts)

    def applicable(self, state: State) -> list[Step]:
        """The steps that apply: actions in the domain's order, then by their arguments."""
        world, steps = self.world(state), []
        for action in self.task.domain.actions:
            steps += sorted(
                Step(action.name, tuple(binding[p.name] for p in action.parameters))
                for binding in world.bindings(action.parameters, action.precondition, {})
            )
        return [step for step in steps if not self.outcome(state, step).undefined_costs]

    def applies(self, state: State, step: Step) -> bool:
        action, binding = self.bind(step)
        enabled = self.world(state).holds(action.precondition, binding)
        costly = enabled and self.task.problem.minimizes_cost
        return enabled and not (costly and self.outcome(state, step).undefined_costs)

    def apply(self, state: State, step: Step) -> State:
        """The next state. Raises `StepError` if the step does not apply."""
        if not self.applies(state, step):
            raise StepError(f"{step} does not apply")
        outcome = self.outcome(state, step)
        return state.changed(outcome.adds, outcome.deletes)

    def outcome(self, state: State, step: Step) -> Outcome:
        """The step's effects, whether or not it applies. All conditions are read in `state`."""
        action, binding = self.bind(step)
        fired = list(_fired(action.effect, binding, self.world(state)))
        adds = frozenset(atom.ground(b) for effect, b in fired for atom in effect.adds)
        deletes = frozenset(atom.ground(b) for effect, b in fired for atom in effect.deletes)
        if not self.task.problem.minimizes_cost:
            return Outcome(adds, deletes, 1, ())
        costs = [c.ground(b) if isinstance(c, Atom) else c for e, b in fired for c in e.costs]
        undefined = tuple(c for c in costs if isinstance(c, tuple) and c not in self._values)
        total = sum(self._values.get(c, 0) if isinstance(c, tuple) else c for c in costs)
        return Outcome(adds, deletes, total, undefined)

    def bind(self, step: Step) -> tuple[Action, Binding]:
        """The step's action and its parameters' objects. Raises `StepError` if there are none."""
        action = self._actions.get(step.name)
        if action is None:
            raise unknown_name("action", step.name, self._actions)
        if len(step.arguments) != len(action.parameters):
            expected = counted(len(action.parameters), "argument")
            raise StepError(f"'{step.name}' takes {expected}, but is given {len(step.arguments)}")
        for parameter, name in zip(action.parameters, step.arguments, strict=True):
            if name not in self.universe.members((ROOT_TYPE,)):
                raise unknown_name("object", name, self.task.objects_of((ROOT_TYPE,)))
            if name not in self.universe.members(parameter.types):
                wanted = type_text(parameter.types)
                raise StepError(f"{parameter.name} needs the type {wanted}, which '{name}' lacks")
        return action, dict(zip((p.name for p in action.parameters), step.arguments, strict=True))


def _fired(effect: Effect, outer: Binding, world: World) -> Iterator[tuple[Effect, Binding]]:
    for binding in world.bindings(effect.variables, effect.condition, outer):
        yield effect, binding
        for nested in effect.nested:
            yield from _fired(nested, binding, world)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> StepError:
    hint = did_you_mean(name, known)
    return StepError(f"there is no {kind} '{name}'" + (f" ({hint})" if hint else ""))
