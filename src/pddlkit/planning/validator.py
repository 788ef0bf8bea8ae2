"""Run a plan on the lifted simulator and say where and why it fails."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import fsum
from typing import Any, NamedTuple

from pddlkit.errors import InputError
from pddlkit.language.diagnostics import counted
from pddlkit.language.logic import substitute
from pddlkit.language.model import Condition, Fact, Number, Task
from pddlkit.language.writer import condition_text, fact_text
from pddlkit.planning.limits import DEFAULT_MEMORY, Limits
from pddlkit.planning.plan_text import parse_plan
from pddlkit.semantics.simulator import Simulator, StepError
from pddlkit.semantics.state import State, Step
from pddlkit.semantics.world import Binding

MAX_UNMET = 1000
_MOST_UNMET_IN_TEXT = 20


class Change(NamedTuple):
    """What one step really changed."""

    step: Step
    added: frozenset[Fact]
    deleted: frozenset[Fact]
    cost: Number

    def as_dict(self) -> dict[str, Any]:
        added, deleted = (sorted(map(fact_text, facts)) for facts in (self.added, self.deleted))
        return {"step": str(self.step), "added": added, "deleted": deleted, "cost": self.cost}


class Unmet(NamedTuple):
    condition: str
    made_false_by: int | None
    """The number of the last step that turned it false; None if it never held."""


@dataclass(frozen=True)
class Validation:
    valid: bool
    failed_step: int | None
    """Counted from 1. None if every step applies, also when the goal is then unmet."""
    reason: str | None
    causes: tuple[Unmet, ...]
    trace: tuple[Change, ...] = field(repr=False)
    """The steps that applied."""

    @property
    def unmet(self) -> list[str]:
        return [cause.condition for cause in self.causes]

    @property
    def cost(self) -> Number:
        """Of the steps that applied."""
        total = float(f"{fsum(change.cost for change in self.trace):.15g}")
        return int(total) if total.is_integer() else total

    def as_dict(self) -> dict[str, Any]:
        return {
            "valid": self.valid,
            "failed_step": self.failed_step,
            "reason": self.reason,
            "unmet": self.unmet,
            "causes": [cause._asdict() for cause in self.causes],
            "steps": len(self.trace),
            "cost": self.cost,
        }

    def __str__(self) -> str:
        if self.valid:
            return f"The plan is valid: {counted(len(self.trace), 'step')}, cost {self.cost}."
        lines = [f"The plan is invalid: {self.reason}."]
        for condition, number in self.causes[:_MOST_UNMET_IN_TEXT]:
            why = "it has been false from the start"
            if number:
                why = f"step {number}, {self.trace[number - 1].step}, made it false"
            lines.append(f"  needs {condition}: {why}")
        if rest := self.causes[_MOST_UNMET_IN_TEXT:]:
            lines.append(f"  and {len(rest)} more")
        return "\n".join(lines)


def validate(task: Task, plan: Iterable[Step | str], time_limit: float | None = None) -> Validation:
    """Check that each step applies in turn and that the goal holds after the last.

    A step is a `Step`, or a text such as "(move a b)" or "move(a,b)". Past `time_limit`
    seconds, `LimitError` is raised.
    """
    simulator = Simulator(
        task, Limits(time_limit, DEFAULT_MEMORY).check_time if time_limit else None
    )
    state = simulator.initial_state
    trace: list[Change] = []

    def failure(
        number: int | None, reason: str, condition: Condition, binding: Binding
    ) -> Validation:
        causes = _causes(condition, binding, state, trace, simulator)
        return Validation(False, number, reason, causes, tuple(trace))

    for number, step in enumerate(as_steps(plan), 1):
        where = f"step {number}, {step},"
        try:
            action, binding = simulator.bind(step)
        except StepError as error:
            return Validation(False, number, f"{where} is not possible: {error}", (), tuple(trace))
        if not simulator.world(state).holds(action.precondition, binding):
            return failure(number, f"{where} does not apply", action.precondition, binding)
        outcome = simulator.outcome(state, step)
        if outcome.undefined_costs:
            reason = f"{where} does not apply: {fact_text(outcome.undefined_costs[0])} has no value"
            return Validation(False, number, reason, (), tuple(trace))
        deleted = (outcome.deletes - outcome.adds) & state.fluent
        trace.append(Change(step, outcome.adds - state.fluent, deleted, outcome.cost))
        state = state.changed(outcome.adds, outcome.deletes)
    if simulator.is_goal(state):
        return Validation(True, None, None, (), tuple(trace))
    reason = f"the goal does not hold after {counted(len(trace), 'step')}"
    return failure(None, reason, task.problem.goal, {})


def as_steps(plan: Iterable[Step | str]) -> Iterator[Step]:
    if not isinstance(plan, Iterable) or isinstance(plan, str):
        raise InputError("a plan is a list of steps; parse_plan reads a text and load_plan a file")
    for step in plan:
        yield from parse_plan(step) if isinstance(step, str) else [step]


def _causes(
    condition: Condition,
    binding: Binding,
    state: State,
    trace: Sequence[Change],
    simulator: Simulator,
) -> tuple[Unmet, ...]:
    """Undo the steps one by one until each unmet part holds again."""
    parts = islice(simulator.world(state).unmet(condition, binding), MAX_UNMET)
    open_parts = {condition_text(substitute(part, bound)): (part, bound) for part, bound in parts}
    blame: dict[str, int | None] = dict.fromkeys(open_parts)
    for number in range(len(trace), 0, -1):
        if not open_parts:
            break
        state = state.changed(trace[number - 1].deleted, trace[number - 1].added)
        world = simulator.world(state)
        for text in [text for text, part in open_parts.items() if world.holds(*part)]:
            blame[text] = number
            del open_parts[text]
    return tuple(Unmet(*item) for item in blame.items())
