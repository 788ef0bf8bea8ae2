"""`[transitions, initial_state]` in plain builtins, which loads without pddlkit."""

import pickle
from typing import BinaryIO

from pddlkit.errors import LimitError
from pddlkit.export.common import Options
from pddlkit.files import atomic_file
from pddlkit.language.source import FilePath
from pddlkit.memory import MemoryBudget, collector_paused, format_size
from pddlkit.space.system import StateFacts, TransitionSystem

Transitions = dict[StateFacts, dict[str, StateFacts]]

_PROTOCOL = 4


def write(space: TransitionSystem, path: FilePath, options: Options) -> None:
    transitions = as_dictionaries(space, options.budget)
    with atomic_file(path) as file:
        pickle.dump([transitions, space.initial_state], _Interruptible(file), _PROTOCOL)


@collector_paused()
def as_dictionaries(space: TransitionSystem, budget: MemoryBudget) -> Transitions:
    """Each state, fact and label exists once, however often it is referred to."""
    needed = _estimated_bytes(space)
    if needed >= budget.remaining():
        raise LimitError(
            f"a pickle of this space needs about {format_size(needed)} of memory, which is more "
            "than the limit allows; write a store instead, as NAME.space"
        )
    graph = space.graph
    states = [space.state(number) for number in range(space.num_states)]
    labels = [action.label for action in space.ground_task.actions]
    return {
        state: {
            labels[graph.actions[edge]]: states[graph.targets[edge]]
            for edge in range(graph.offsets[number], graph.offsets[number + 1])
        }
        for number, state in enumerate(states)
    }


def _estimated_bytes(space: TransitionSystem) -> int:
    sample = range(0, space.num_states, max(1, space.num_states // 20))
    facts = max(len(space.state(number)) for number in sample)
    return space.num_states * (500 + 8 * facts) + space.num_transitions * 45


class _Interruptible:
    """The pickler is C code and would not notice Ctrl-C unless it calls Python now and then."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, data: bytes) -> int:
        return self._file.write(data)
