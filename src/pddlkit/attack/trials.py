"""The random model: each rule application succeeds once and for all, independently."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple, TypeVar

from pddlkit.attack.derivation import Rules

_Event = TypeVar("_Event")


class Trial(NamedTuple):
    """All rule applications with the same derived premises and conclusion, as one."""

    gains: int
    needs: tuple[int, ...]
    rules: list[int]

    def chance(self, chances: Mapping[int, float]) -> float:
        return 1 - prod(1 - chances[rule] for rule in self.rules)


class Trials:
    """Numbered depth first from the goals, which keeps a decision diagram small."""

    def __init__(self, rules: Rules, goals: Sequence[int]) -> None:
        self.all = list(_depth_first(rules, goals))
        self.of_rule = {rule: n for n, trial in enumerate(self.all) for rule in trial.rules}
        self._needing: defaultdict[int, list[int]] = defaultdict(list)
        for number, trial in enumerate(self.all):
            for fact in trial.needs:
                self._needing[fact].append(number)

    def propagate(
        self,
        successes: Sequence[_Event],
        never: _Event,
        both: Callable[[_Event, _Event], _Event],
        either: Callable[[_Event, _Event], _Event],
        on_gain: Callable[[int, _Event, _Event], None] | None = None,
    ) -> defaultdict[int, _Event]:
        """For each fact the event that it is derived, given the event that each trial succeeds.

        It is the least fixed point, so a circle never supports itself.
        """
        derived: defaultdict[int, _Event] = defaultdict(lambda: never)
        queue = deque(number for number, trial in enumerate(self.all) if not trial.needs)
        queued = set(queue)
        while queue:
            number = queue.popleft()
            queued.remove(number)
            (fact, needs, _), event = self.all[number], successes[number]
            for need in needs:
                event = both(event, derived[need])
            before = derived[fact]
            if (after := either(before, event)) != before:
                derived[fact] = after
                if on_gain:
                    on_gain(number, before, after)
                woken = [each for each in self._needing[fact] if each not in queued]
                queued.update(woken)
                queue += woken
        return derived


def _depth_first(rules: Rules, goals: Sequence[int]) -> Iterator[Trial]:
    seen: set[int] = set()
    pending: list[int | Trial] = list(reversed(goals))
    while pending:
        item = pending.pop()
        if isinstance(item, Trial):
            yield item
            pending += reversed(item.needs)
        elif item not in seen:
            seen.add(item)
            alike: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
            for rule in rules.deriving[item]:
                alike[rule.needs].append(rule.vertex)
            pending += (Trial(item, needs, alike[needs]) for needs in sorted(alike, reverse=True))
