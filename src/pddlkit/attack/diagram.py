"""Exact probabilities, from a binary decision diagram over the trials."""

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from pddlkit.attack.trials import Trials

MAX_STEPS = 600_000
_NEVER, _ALWAYS = 0, 1


class TooLarge(Exception):
    """The diagram outgrew its budget."""


class Diagram:
    """The events that any goal is reached, and that each is."""

    def __init__(self, trials: Trials, goals: Sequence[int]) -> None:
        last = len(trials.all)
        self._nodes = [(last, _NEVER, _NEVER), (last, _ALWAYS, _ALWAYS)]
        self._known: dict[tuple[int, int, int], int] = {}
        self._combined: dict[tuple[int, int, int], int] = {}
        both, either = partial(self._combine, _NEVER), partial(self._combine, _ALWAYS)
        successes = [self._node(trial, _NEVER, _ALWAYS) for trial in range(last)]
        try:
            derived = trials.propagate(successes, _NEVER, both, either)
            each = [derived[goal] for goal in goals]
            self._roots = [reduce(either, reversed(each), _NEVER), *each]
        except RecursionError:
            raise TooLarge from None
        live = set(self._roots)
        for node in range(len(self._nodes) - 1, _ALWAYS, -1):
            if node in live:
                live.update(self._nodes[node][1:])
        self._live = sorted(live - {_NEVER, _ALWAYS})

    def __len__(self) -> int:
        return len(self._live) + 1

    def probabilities(self, chances: NDArray[np.float64]) -> NDArray[np.float64]:
        """From a row per trial to a row for any goal and one for each. Columns are scenarios."""
        values = {_NEVER: np.zeros(chances.shape[1]), _ALWAYS: np.ones(chances.shape[1])}
        for node in self._live:
            trial, failed, succeeded = self._nodes[node]
            values[node] = values[failed] + chances[trial] * (values[succeeded] - values[failed])
        return np.array([values[root] for root in self._roots])

    def _node(self, trial: int, failed: int, succeeded: int) -> int:
        if failed == succeeded:
            return failed
        key = trial, failed, succeeded
        if key not in self._known:
            self._known[key] = len(self._nodes)
            self._nodes.append(key)
        return self._known[key]

    def _combine(self, deciding: int, first: int, second: int) -> int:
        """AND if a side that never holds decides the result, OR if one that always holds does."""
        first, second = sorted((first, second))
        if first == second or first <= _ALWAYS:
            return deciding if deciding in (first, second) else second
        key = deciding, first, second
        if key not in self._combined:
            if len(self._combined) > MAX_STEPS:
                raise TooLarge
            trial = min(self._nodes[first][0], self._nodes[second][0])
            left = self._nodes[first][1:] if self._nodes[first][0] == trial else (first, first)
            right = self._nodes[second][1:] if self._nodes[second][0] == trial else (second, second)
            self._combined[key] = self._node(
                trial,
                self._combine(deciding, left[0], right[0]),
                self._combine(deciding, left[1], right[1]),
            )
        return self._combined[key]
