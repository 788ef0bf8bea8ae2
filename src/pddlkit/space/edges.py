"""All transitions with their costs, in bounded memory and without numpy."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pddlkit.space.expander import Expander

if TYPE_CHECKING:
    from pddlkit.space.system import TransitionSystem


def outgoing(space: "TransitionSystem") -> Iterator[tuple[int, list[tuple[int, int, float]]]]:
    """Each state with its edges as action, target and cost."""
    task, graph = space.ground_task, space.graph
    costs = [float(action.cost) for action in task.actions]
    varying = {n for n, each in enumerate(task.actions) if any(e.cost for e in each.conditional)}
    expander = Expander(task) if varying else None
    offsets, actions, targets = graph.offsets, graph.actions, graph.targets
    for state in range(space.num_states):
        own = slice(offsets[state], offsets[state + 1])
        if expander:
            for action in varying.intersection(actions[own]):
                costs[action] = float(expander.cost(action, graph.packed(state)))
        yield state, [(a, t, costs[a]) for a, t in zip(actions[own], targets[own], strict=True)]
