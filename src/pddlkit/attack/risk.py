"""How likely the goals are reached, and which single fix lowers that most."""

import time
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from pddlkit.attack.derivation import Rules
from pddlkit.attack.diagram import Diagram, TooLarge
from pddlkit.attack.sampling import Attempts, interval
from pddlkit.attack.trials import Trials

_BLOCK = 1 << 15
_MOST_SAMPLES = 1 << 20
_MOST_DRAWS = 1 << 30
_MOST_CELLS = 1 << 23


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None
    """95%; None if the value is exact."""


class Fix(NamedTuple):
    reduction: float
    """By how much the probability of reaching any goal falls."""
    goals_saved: float
    """By how much the expected number of goals reached falls."""
    leaf: int


class Risk:
    """Exact if the diagram stays small and no number of `samples` is asked for."""

    def __init__(
        self,
        rules: Rules,
        goals: Sequence[int],
        chances: Mapping[int, float],
        samples: int | None = None,
        seed: int = 0,
    ) -> None:
        self._rules, self._goals, self._chances = rules, goals, dict(chances)
        self._trials = Trials(rules, goals)
        self._random = np.random.default_rng(seed)
        self._base = np.array([trial.chance(chances) for trial in self._trials.all]).reshape(-1, 1)
        self._diagram = None if samples else self._try_diagram()
        self.samples: int | None = None
        if self._diagram:
            found = [Estimate(p) for p in self._diagram.probabilities(self._base)[:, 0].tolist()]
        else:
            affordable = max(1, _MOST_DRAWS // (len(self._base) + 1) // _BLOCK) * _BLOCK
            self.samples = samples or min(_MOST_SAMPLES, affordable)
            found = self._sample(self.samples)
        self.any_goal, *self.each_goal = found

    def best_fixes(
        self, leaves: Sequence[int], most: int, seconds: float
    ) -> tuple[list[Fix], bool]:
        """The fixes that help most, and whether every leaf that could be among them was tried."""
        deadline = time.monotonic() + seconds
        changes = {leaf: change for leaf in leaves if (change := self._changes(leaf))}
        fixes: list[Fix] = []
        tried = (
            self._exact_fixes(self._diagram, changes)
            if self._diagram
            else self._sampled_fixes(changes)
        )
        for fix, ceiling in tried:
            if fix.reduction > 0 or fix.goals_saved > 0:
                fixes = sorted([*fixes, fix], key=_rank)[:most]
            if ceiling is None or (len(fixes) == most and ceiling < fixes[-1].reduction):
                break
            if time.monotonic() > deadline:
                return fixes, False
        return fixes, True

    def _try_diagram(self) -> Diagram | None:
        try:
            return Diagram(self._trials, self._goals)
        except TooLarge:
            return None

    def _sample(self, samples: int) -> list[Estimate]:
        hits = np.zeros(len(self._goals) + 1, dtype=np.int64)
        for done in range(0, samples, _BLOCK):
            hits += self._attempts(min(_BLOCK, samples - done)).counts(self._goals)
        return [Estimate(count / samples, interval(count, samples)) for count in hits.tolist()]

    def _attempts(self, size: int) -> Attempts:
        return Attempts(self._trials, self._chances, size, self._random)

    def _changes(self, leaf: int) -> dict[int, float]:
        """The trials whose chance falls without the leaf, with their new chance."""
        lost = {rule.vertex: 0.0 for rule in self._rules.needing[leaf]}
        chances = ChainMap(lost, self._chances)
        numbers = {self._trials.of_rule[rule] for rule in lost}
        return {number: self._trials.all[number].chance(chances) for number in sorted(numbers)}

    def _exact_fixes(
        self, diagram: Diagram, changes: Mapping[int, Mapping[int, float]]
    ) -> Iterator[tuple[Fix, float | None]]:
        """Each fix, with a ceiling on the reductions that are still to come."""
        leaves, width = list(changes), max(1, _MOST_CELLS // (len(diagram) + len(self._base)))
        for start in range(0, len(leaves), width):
            batch = leaves[start : start + width]
            scenarios = np.repeat(self._base, len(batch) + 1, axis=1)
            for column, leaf in enumerate(batch, 1):
                scenarios[list(changes[leaf]), column] = list(changes[leaf].values())
            before, *afters = diagram.probabilities(scenarios).T
            for leaf, after in zip(batch, afters, strict=True):
                fall = before - after
                fall[fall < 1e-12 * before] = 0  # rounding, not an effect
                fix = Fix(float(fall[0]), float(fall[1:].sum()), leaf)
                yield fix, None if leaf == leaves[-1] else 1.0

    def _sampled_fixes(
        self, changes: Mapping[int, Mapping[int, float]]
    ) -> Iterator[tuple[Fix, float | None]]:
        """As above, the most promising first, all on the same attempts."""
        attempts = self._attempts(_BLOCK // 2)
        before, used = np.array(attempts.counts(self._goals)), attempts.reliance(self._goals)
        ceilings = {
            leaf: reduce(or_, (used[trial] for trial in change)).bit_count() / attempts.size
            for leaf, change in changes.items()
        }
        order = sorted(changes, key=lambda leaf: -ceilings[leaf])
        for leaf, following in zip(order, [*order[1:], -1], strict=False):
            fall = (before - attempts.counts(self._goals, changes[leaf])) / attempts.size
            yield Fix(float(fall[0]), float(fall[1:].sum()), leaf), ceilings.get(following)


def _rank(fix: Fix) -> tuple[float, float, int]:
    """Equal reductions, reached by different sums, must tie."""
    return -float(f"{fix.reduction:.9g}"), -float(f"{fix.goals_saved:.9g}"), fix.leaf
