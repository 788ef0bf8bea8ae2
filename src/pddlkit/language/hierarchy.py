"""The subtype relation."""

from collections.abc import Collection, Iterable, Mapping

ROOT_TYPE = "object"


class Hierarchy:
    """A type may have several parents. Every type descends from `object`."""

    def __init__(self, parents: Mapping[str, Iterable[str]]) -> None:
        self._parents = parents
        self._ancestors: dict[str, frozenset[str]] = {}
        self._overlaps: dict[tuple[tuple[str, ...], tuple[str, ...]], bool] = {}

    def __contains__(self, name: str) -> bool:
        return name == ROOT_TYPE or name in self._parents

    def ancestors(self, name: str) -> frozenset[str]:
        """The type itself and all above it."""
        if name not in self._ancestors:
            found, pending = {name, ROOT_TYPE}, [name]
            while pending:
                new = set(self._parents.get(pending.pop(), ())) - found
                found |= new
                pending += new
            self._ancestors[name] = frozenset(found)
        return self._ancestors[name]

    def belongs(self, object_types: Iterable[str], wanted: Collection[str]) -> bool:
        """Whether an object that has all of `object_types` has one of the `wanted`."""
        return any(not self.ancestors(name).isdisjoint(wanted) for name in object_types)

    def overlap(self, first: tuple[str, ...], second: tuple[str, ...]) -> bool:
        """Whether some type lies under one of the `first` and under one of the `second`."""
        if (first, second) not in self._overlaps:
            self._overlaps[first, second] = any(
                self.belongs([name], first) and self.belongs([name], second)
                for name in (*first, *second, *self._parents)
            )
        return self._overlaps[first, second]
