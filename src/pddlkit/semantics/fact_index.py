"""Finding the facts that have given objects at given places."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pddlkit.language.model import Fact


class FactIndex:
    def __init__(self, facts: Iterable[Fact]) -> None:
        self._by_predicate: defaultdict[str, list[Fact]] = defaultdict(list)
        self._tables: dict[tuple[str, tuple[int, ...]], dict[Fact, list[Fact]]] = {}
        self.facts = frozenset(facts)
        for fact in self.facts:
            self._by_predicate[fact[0]].append(fact)

    def like(self, pattern: Fact) -> Sequence[Fact]:
        """The facts that agree with the pattern wherever it has no variable."""
        places = tuple(place for place, term in enumerate(pattern) if term[0] != "?")
        table = self._tables.get((pattern[0], places))
        if table is None:
            table = self._tables[pattern[0], places] = {}
            for fact in sorted(self._by_predicate[pattern[0]]):
                table.setdefault(tuple([fact[place] for place in places]), []).append(fact)
        return table.get(tuple([pattern[place] for place in places]), ())
