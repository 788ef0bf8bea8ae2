"""What a set of rule applications derives. Leaves always hold: a fix removes the rules on them."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from pddlkit.attack.graph import Rule

Supporters = dict[int, Rule]
"""For each derived fact the rule that gives it, in an order in which they can be applied."""


class Rules:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.all = list(rules)
        self.deriving: defaultdict[int, list[Rule]] = defaultdict(list)
        self.needing: defaultdict[int, list[Rule]] = defaultdict(list)
        for rule in self.all:
            self.deriving[rule.gains].append(rule)
            for fact in (*rule.needs, *rule.leaves):
                self.needing[fact].append(rule)

    def without(self, facts: Collection[int]) -> "Rules":
        gone = {r.vertex for fact in facts for r in self.needing[fact] + self.deriving[fact]}
        return Rules(rule for rule in self.all if rule.vertex not in gone)

    def toward(self, goals: Iterable[int]) -> "Rules":
        """The rules that can fire and can help."""
        reached = self.derive()
        live = Rules(
            rule
            for rule in self.all
            if rule.gains not in rule.needs and all(fact in reached for fact in rule.needs)
        )
        useful = live.beneath(goals, set())
        return Rules(rule for rule in live.all if rule.gains in useful)

    def beneath(self, facts: Iterable[int], seen: set[int]) -> set[int]:
        """Add to `seen` the facts and all derived facts that they may rest on."""
        pending = list(facts)
        while pending:
            if (fact := pending.pop()) not in seen:
                seen.add(fact)
                pending += (need for rule in self.deriving[fact] for need in rule.needs)
        return seen

    def derive(self, cost: Callable[[Rule], float | None] = lambda _: 1) -> Supporters:
        """Reach each fact by its cheapest proof tree. A rule without a cost is not used."""
        supporters: Supporters = {}
        values: dict[int, float] = {}
        waiting = {rule.vertex: len(rule.needs) for rule in self.all}
        queue: list[tuple[float, Rule]] = []
        ready = [rule for rule in self.all if not rule.needs]
        while ready or queue:
            for rule in ready:
                if rule.gains not in values and (own := cost(rule)) is not None:
                    heapq.heappush(queue, (own + sum(map(values.__getitem__, rule.needs)), rule))
            ready = []
            if queue and (best := heapq.heappop(queue))[1].gains not in values:
                fact = best[1].gains
                values[fact], supporters[fact] = best
                for rule in self.needing[fact]:
                    waiting[rule.vertex] -= 1
                    if not waiting[rule.vertex]:
                        ready.append(rule)
        return supporters


def steps_to(goals: Iterable[int], supporters: Mapping[int, Rule]) -> list[Rule]:
    """The supporters that the goals rest on, each branch finished before the next begins."""
    steps: dict[int, Rule] = {}
    pending = list(goals)[::-1]
    while pending:
        rule = supporters[pending[-1]]
        if lacking := [fact for fact in rule.needs if fact not in steps]:
            pending += lacking[::-1]
        else:
            steps[pending.pop()] = rule
    return list(steps.values())
