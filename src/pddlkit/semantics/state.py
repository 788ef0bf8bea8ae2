"""States and steps as the simulator sees them."""

from collections.abc import Iterable, Iterator, Set
from itertools import chain
from typing import NamedTuple, TypeVar

from pddlkit.language.model import Fact, label
from pddlkit.language.writer import fact_text

_T = TypeVar("_T")


class Step(NamedTuple):
    """An action with an object for each parameter."""

    name: str
    arguments: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return label(self.name, self.arguments)

    def __str__(self) -> str:
        return fact_text((self.name, *self.arguments))


class State(Set[Fact]):
    """The set of true facts, without derived ones. The states of a task share `static`."""

    __slots__ = ("fluent", "static")

    def __init__(self, static: frozenset[Fact], fluent: frozenset[Fact]) -> None:
        self.static = static
        self.fluent = fluent

    def __contains__(self, fact: object) -> bool:
        return fact in self.fluent or fact in self.static

    def __iter__(self) -> Iterator[Fact]:
        return chain(self.static, self.fluent)

    def __len__(self) -> int:
        return len(self.static) + len(self.fluent)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return (self.fluent, self.static) == (other.fluent, other.static)

    def __hash__(self) -> int:
        return hash(self.fluent)

    def changed(self, adds: Set[Fact], deletes: Set[Fact]) -> "State":
        """Deletes come before adds."""
        return State(self.static, self.fluent.difference(deletes).union(adds))

    def __repr__(self) -> str:
        return f"<State {' '.join(map(fact_text, sorted(self.fluent)))}>"

    @classmethod
    def _from_iterable(cls, facts: Iterable[_T]) -> frozenset[_T]:
        return frozenset(facts)
