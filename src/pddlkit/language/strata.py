"""The order in which derived predicates are evaluated."""

from collections.abc import Iterator, Sequence

from pddlkit.language.components import components
from pddlkit.language.logic import literals
from pddlkit.language.model import Atom, Rule


def stratify(rules: Sequence[Rule]) -> list[list[Rule]]:
    """The rules in groups of mutual recursion, each after the groups that it depends on."""
    by_head: dict[str, list[Rule]] = {}
    for rule in rules:
        by_head.setdefault(rule.head.name, []).append(rule)
    uses = {
        head: [atom.name for rule in own for atom, _ in literals(rule.body)]
        for head, own in by_head.items()
    }
    return [[rule for head in heads for rule in by_head[head]] for heads in components(uses)]


def negative_cycles(rules: Sequence[Rule]) -> Iterator[tuple[Rule, Atom]]:
    """The negated atoms through which a predicate depends on itself."""
    for stratum in stratify(rules):
        heads = {rule.head.name for rule in stratum}
        for rule in stratum:
            for atom, positive in literals(rule.body):
                if not positive and atom.name in heads:
                    yield rule, atom
