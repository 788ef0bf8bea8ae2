"""For a condition that holds under no binding: the bindings that come close, and what they lack."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from pddlkit.language.logic import conjuncts, free_variables
from pddlkit.language.model import Atom, Condition, TypedName
from pddlkit.semantics.world import Binding, World

_MOST_BINDINGS = 200


class NearMiss(NamedTuple):
    bindings: list[Binding]
    """They satisfy all parts but the failed ones, and may leave variables open."""
    failed: list[tuple[Condition, list[Binding]]]
    """Each part that could not be satisfied, with the bindings as they were at its turn."""


def near_miss(
    world: World,
    variables: Sequence[TypedName],
    condition: Condition,
    start: Binding,
    postponed: Callable[[Condition], bool] = lambda _: False,
) -> NearMiss:
    """Satisfy the parts one at a time: tests first, then atoms tied to what is already bound."""

    def priority(part: Condition) -> tuple[int, ...]:
        used = free_variables(part)
        count = len(used - bindings[0].keys())
        if not count:
            return (0,)
        return (1, not isinstance(part, Atom), postponed(part), count == len(used), count)

    bindings, pending = [start], conjuncts(condition)
    failed: list[tuple[Condition, list[Binding]]] = []
    while pending:
        part = min(pending, key=priority)
        pending.remove(part)
        open_names = free_variables(part) - bindings[0].keys()
        new = [variable for variable in variables if variable.name in open_names]
        found = (more for each in bindings for more in world.bindings(new, part, each))
        if satisfying := list(islice(found, _MOST_BINDINGS)):
            bindings = satisfying
        else:
            failed.append((part, bindings))
    return NearMiss(bindings, failed)
