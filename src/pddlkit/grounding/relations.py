"""Growing sets of facts, indexed for joins."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from pddlkit.grounding.normal_form import Literal, Normalizer

Row = tuple[str, ...]
Places = tuple[int, ...]
Index = dict[Row, dict[Row, None]]


class Table(NamedTuple):
    """Bindings: one column per variable, and no row twice."""

    columns: tuple[str, ...]
    rows: list[Row]

    def pick(self, terms: Sequence[str]) -> Iterable[Row]:
        """The terms under each row's binding."""
        constants = tuple(term for term in terms if term not in self.columns)
        getter = picker(tuple(map((self.columns + constants).index, terms)))
        return (
            [getter(row + constants) for row in self.rows] if constants else map(getter, self.rows)
        )

    def project(self, columns: tuple[str, ...]) -> "Table":
        if columns == self.columns:
            return self
        return Table(columns, list(dict.fromkeys(self.pick(columns))))


class View:
    """The bindings under which an atom is a known fact. Rows are only ever appended."""

    def __init__(self, places: Places, repeats: list[Places], allowed: list[set[str]]) -> None:
        self.rows: list[Row] = []
        self._places = places
        self._repeats = repeats
        self._allowed = allowed
        self._indexes: dict[tuple[Places, Places], tuple[Index, int]] = {}

    def offer(self, facts: list[Row]) -> bool:
        """Take those of the new facts that fit the atom, and tell whether there were any."""
        for place, first in self._repeats:
            facts = [fact for fact in facts if fact[place] == fact[first]]
        for place, objects in zip(self._places, self._allowed, strict=True):
            facts = [fact for fact in facts if fact[place] in objects]
        self.rows += map(picker(self._places), facts)
        return bool(facts)

    def index(self, bound: Places, wanted: Places) -> Index:
        """From the values of the bound columns to the distinct values of the wanted ones."""
        index, covered = self._indexes.get((bound, wanted)) or ({}, 0)
        if covered < len(self.rows):
            key, rest = picker(bound), picker(wanted)
            for row in self.rows[covered:]:
                index.setdefault(key(row), {})[rest(row)] = None
            self._indexes[bound, wanted] = index, len(self.rows)
        return index


class _Shelf:
    """The facts of one predicate that have the same objects at some places, and their views."""

    def __init__(self) -> None:
        self.facts: list[Row] = []
        self.views: dict[tuple[object, ...], View] = {}


class Database:
    """Facts reach only the views whose constants they match: pre-grounded domains have many."""

    def __init__(self, normalizer: Normalizer) -> None:
        self.facts: defaultdict[str, dict[Row, None]] = defaultdict(dict)
        self._normalizer = normalizer
        self._shelves: defaultdict[str, dict[Places, defaultdict[Row, _Shelf]]] = defaultdict(dict)
        self._views: dict[Literal, tuple[View, tuple[str, ...]]] = {}
        self._members: dict[tuple[str, ...], set[str]] = {}

    def add(self, predicate: str, facts: Iterable[Row]) -> list[View]:
        """Add facts, and return the views that grew."""
        known = self.facts[predicate]
        new = [fact for fact in dict.fromkeys(facts) if fact not in known]
        known.update(dict.fromkeys(new))
        grown = []
        for places, shelves in self._shelves[predicate].items():
            for constants, matching in _grouped(new, places).items():
                shelf = shelves[constants]
                shelf.facts += matching
                grown += [view for view in shelf.views.values() if view.offer(matching)]
        return grown

    def view(self, literal: Literal) -> tuple[View, tuple[str, ...]]:
        """The view of the literal's atom, and the variable of each of its columns."""
        if literal not in self._views:
            terms = literal.terms
            variables = tuple(dict.fromkeys(term for term in terms if term in literal.free))
            shelf = self._shelf(literal)
            shape = (*map(terms.index, terms), *map(self._normalizer.types.get, variables))
            if shape not in shelf.views:
                repeats: list[Places] = [
                    (place, terms.index(term))
                    for place, term in enumerate(terms)
                    if terms.index(term) != place
                ]
                places = tuple(map(terms.index, variables))
                shelf.views[shape] = View(places, repeats, list(map(self._allowed, variables)))
                shelf.views[shape].offer(shelf.facts)
            self._views[literal] = shelf.views[shape], variables
        return self._views[literal]

    def _shelf(self, literal: Literal) -> _Shelf:
        places = tuple(p for p, term in enumerate(literal.terms) if term not in literal.free)
        by_places = self._shelves[literal.name]
        if places not in by_places:
            by_places[places] = defaultdict(_Shelf)
            for constants, matching in _grouped(self.facts[literal.name], places).items():
                by_places[places][constants].facts += matching
        return by_places[places][picker(places)(literal.terms)]

    def _allowed(self, variable: str) -> set[str]:
        types = self._normalizer.types[variable]
        if types not in self._members:
            self._members[types] = set(self._normalizer.objects(variable))
        return self._members[types]


def picker(places: Places) -> Callable[[Row], Row]:
    """Like `itemgetter`, but it gives a tuple however many places there are."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def _grouped(facts: Iterable[Row], places: Places) -> dict[Row, list[Row]]:
    groups: dict[Row, list[Row]] = {}
    key = picker(places)
    for fact in facts:
        groups.setdefault(key(fact), []).append(fact)
    return groups
