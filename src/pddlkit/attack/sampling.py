"""Sampled probabilities. An event is an integer with a bit for each of many attempts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import and_, or_

import numpy as np

from pddlkit.attack.trials import Trials
from pddlkit.proportions import wilson_interval


class Attempts:
    """A block of attempts, in each of which every trial has succeeded or failed."""

    def __init__(
        self, trials: Trials, chances: Mapping[int, float], size: int, random: np.random.Generator
    ) -> None:
        self._trials, self._chances, self._random = trials, chances, random
        self.size = size
        self._successes = [self._draw(trial.chance(chances)) for trial in trials.all]

    def counts(self, goals: Sequence[int], changed: Mapping[int, float] | None = None) -> list[int]:
        """How often any goal is reached, and each, if some trials had a lower chance.

        Successes are thinned and not drawn anew, so that a difference is not lost in noise.
        """
        successes = list(self._successes)
        for number, chance in (changed or {}).items():
            before = self._trials.all[number].chance(self._chances)
            successes[number] &= self._draw(chance / before if before else 0)
        derived = self._trials.propagate(successes, 0, and_, or_)
        each = [derived[goal] for goal in goals]
        return [event.bit_count() for event in (reduce(or_, each, 0), *each)]

    def reliance(self, goals: Sequence[int]) -> list[int]:
        """For each trial, the attempts in which one proof of one goal uses it. Losing the trial
        can stop no other attempt."""
        gains: list[tuple[int, int]] = []
        derived = self._trials.propagate(
            self._successes, 0, and_, or_, lambda trial, old, new: gains.append((trial, old ^ new))
        )
        wanted, covered = defaultdict[int, int](int), 0
        for goal in sorted(goals, key=lambda goal: -derived[goal].bit_count()):
            wanted[goal] = derived[goal] & ~covered
            covered |= derived[goal]
        used = [0] * len(self._successes)
        for number, gained in reversed(gains):
            trial = self._trials.all[number]
            if proving := gained & wanted[trial.gains]:
                used[number] |= proving
                for need in trial.needs:
                    wanted[need] |= proving
        return used

    def _draw(self, chance: float) -> int:
        words = np.asarray(self._random.bit_generator.random_raw((self.size + 1) // 2))
        draws = words.view(np.uint32)[: self.size]
        return int.from_bytes(
            np.packbits(draws < round(chance * 2**32) if chance < 1 else draws >= 0).tobytes()
        )


def interval(hits: int, attempts: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest at 0 and at 1."""
    share = hits / attempts
    low, high = wilson_interval(share, attempts)
    return min(share, low), max(share, high)  # rounding may have moved an end past the share
