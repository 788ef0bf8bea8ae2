"""When a condition holds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain, product

from pddlkit.language.logic import conjuncts
from pddlkit.language.model import (
    EQUALITY,
    And,
    Atom,
    Condition,
    Exists,
    Fact,
    Forall,
    Imply,
    Not,
    Or,
    Task,
    TypedName,
)
from pddlkit.language.strata import stratify
from pddlkit.semantics.state import State

Binding = Mapping[str, str]


class Universe:
    """What all states of a task have in common."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.strata = stratify(task.domain.rules)
        changing = task.domain.fluent_predicates
        self.static = frozenset(fact for fact in task.problem.init if fact[0] not in changing)
        self.static_by_predicate = _by_predicate(self.static)
        self.members: Callable[[tuple[str, ...]], frozenset[str]] = cache(
            lambda types: frozenset(task.objects_of(types))
        )


class World:
    """A state together with the facts derived from it."""

    def __init__(self, universe: Universe, state: State) -> None:
        self._universe = universe
        self._state = state
        self.derived: set[Fact] = set()
        self._derive()

    @cached_property
    def _by_predicate(self) -> defaultdict[str, list[Fact]]:
        return _by_predicate(self._state.fluent)

    def _derive(self) -> None:
        for stratum in self._universe.strata:
            while new := {
                (rule.head.name, *(binding[p.name] for p in rule.head.parameters))
                for rule in stratum
                for binding in self.bindings(rule.head.parameters, rule.body, {})
            }.difference(self.derived):
                self.derived |= new
                for fact in new:
                    self._by_predicate[fact[0]].append(fact)

    def holds(self, condition: Condition, binding: Binding) -> bool:
        match condition:
            case Atom():
                fact = condition.ground(binding)
                if fact[0] == EQUALITY:
                    return fact[1] == fact[2]
                return fact in self._state or fact in self.derived
            case Not(part):
                return not self.holds(part, binding)
            case And(parts):
                return all(self.holds(part, binding) for part in parts)
            case Or(parts):
                return any(self.holds(part, binding) for part in parts)
            case Imply(premise, conclusion):
                return not self.holds(premise, binding) or self.holds(conclusion, binding)
            case Exists(variables, body):
                return next(self.bindings(variables, body, binding), None) is not None
            case Forall(variables, body):
                return next(self.counterexamples(variables, body, binding), None) is None

    def unmet(self, condition: Condition, binding: Binding) -> Iterator[tuple[Condition, Binding]]:
        """The smallest parts that must hold for the condition to hold, and do not."""
        if self.holds(condition, binding):
            return
        match condition:
            case And(parts):
                for part in parts:
                    yield from self.unmet(part, binding)
            case Imply(_, conclusion):
                yield from self.unmet(conclusion, binding)
            case Forall(variables, body):
                found = self.counterexamples(variables, body, binding)
                for counterexample in sorted(found, key=lambda each: sorted(each.items())):
                    yield from self.unmet(body, counterexample)
            case Not(Or(parts)):
                yield from self.unmet(And(tuple(map(Not, parts))), binding)
            case Not(Exists(variables, body)):
                yield from self.unmet(Forall(variables, Not(body)), binding)
            case Not(Not(part)):
                yield from self.unmet(part, binding)
            case _:
                yield condition, binding

    def counterexamples(
        self, variables: Sequence[TypedName], condition: Condition, outer: Binding
    ) -> Iterator[Binding]:
        """Every way to bind the variables so that the condition is false."""
        match condition:
            case Not(part):
                return self.bindings(variables, part, outer)
            case Imply(premise, conclusion):
                return self.bindings(variables, And((premise, Not(conclusion))), outer)
            case _:
                return self.bindings(variables, Not(condition), outer)

    def bindings(
        self, variables: Sequence[TypedName], condition: Condition, outer: Binding
    ) -> Iterator[Binding]:
        """Every way to bind the variables so that the condition holds, each once.

        The atoms that the condition requires only narrow the candidates; `holds` decides.
        """
        types = {variable.name: variable.types for variable in variables}
        required = [c for c in conjuncts(condition) if isinstance(c, Atom) and c.name != EQUALITY]
        start = {name: value for name, value in outer.items() if name not in types}
        pending = [(start, required if types else [])]
        while pending:
            binding, atoms = pending.pop()
            unbound = [name for name in types if name not in binding]
            if unbound and atoms:
                atom = min(atoms, key=lambda each: _looseness(each, unbound))
                rest = [other for other in atoms if other is not atom]
                pending += [(match, rest) for match in self._matches(atom, binding, types)]
                continue
            choices = [self._universe.task.objects_of(types[name]) for name in unbound]
            for objects in product(*choices):
                candidate = binding | dict(zip(unbound, objects, strict=True))
                if self.holds(condition, candidate):
                    yield candidate

    def _matches(
        self, atom: Atom, binding: dict[str, str], types: Mapping[str, tuple[str, ...]]
    ) -> Iterator[dict[str, str]]:
        """The extensions of the binding that make the atom a true fact."""
        pattern = atom.ground(binding)
        places = {term: place for place, term in enumerate(pattern) if term in types}
        if not places:
            yield from [binding] if self.holds(atom, binding) else []
            return
        static = self._universe.static_by_predicate.get(atom.name, ())
        for fact in chain(static, self._by_predicate.get(atom.name, ())):
            new = {variable: fact[place] for variable, place in places.items()}
            if atom.ground(binding | new) == fact and all(
                value in self._universe.members(types[variable]) for variable, value in new.items()
            ):
                yield binding | new


def _looseness(atom: Atom, unbound: Sequence[str]) -> tuple[bool, int]:
    """Atoms tied to what is already bound have few matches, so they go first."""
    open_terms = sum(term in unbound for term in atom.terms)
    return 0 < open_terms == len(atom.terms), open_terms


def _by_predicate(facts: Iterable[Fact]) -> defaultdict[str, list[Fact]]:
    index: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        index[fact[0]].append(fact)
    return index
