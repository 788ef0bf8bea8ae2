"""Actions and rules as flat clauses over normalized formulas."""

from collections.abc import Iterator
from typing import NamedTuple

from pddlkit.grounding.normal_form import Formula, Junction, Literal, Normalizer, Renaming, join
from pddlkit.language.model import Action, Atom, Effect, Number, Rule


class Clause:
    """For each binding of `variables` under which `condition` holds: delete, add and pay."""

    def __init__(self, owner: str, variables: tuple[str, ...], condition: Formula) -> None:
        self.owner = owner
        self.variables = variables
        self.condition = condition
        self.adds: list[Literal] = []
        self.deletes: list[Literal] = []
        self.costs: list[Number | Literal] = []


class Schema(NamedTuple):
    """An action. The variables of each conditional effect begin with its parameters."""

    name: str
    main: Clause
    conditional: list[Clause]


def action_schema(action: Action, normalizer: Normalizer) -> Schema:
    renaming = normalizer.rename(action.parameters)
    always = Clause(f"action '{action.name}'", tuple(renaming.values()), Junction(True, ()))
    main, *conditional = _effect_clauses(action.effect, always, renaming, normalizer)
    main.condition = normalizer.formula(action.precondition, renaming)
    effective = [clause for clause in conditional if clause.adds or clause.deletes or clause.costs]
    return Schema(action.name, main, effective)


def rule_clause(rule: Rule, normalizer: Normalizer) -> Clause:
    renaming = normalizer.rename(rule.head.parameters)
    clause = Clause(
        f"the rule for '{rule.head.name}'",
        tuple(renaming.values()),
        normalizer.formula(rule.body, renaming),
    )
    clause.adds.append(Literal(rule.head.name, clause.variables))
    return clause


def _effect_clauses(
    effect: Effect, outer: Clause, renaming: Renaming, normalizer: Normalizer
) -> Iterator[Clause]:
    own = normalizer.rename(effect.variables)
    renaming = {**renaming, **own}
    condition = join(True, [outer.condition, normalizer.formula(effect.condition, renaming)])
    clause = Clause(outer.owner, (*outer.variables, *own.values()), condition)
    clause.adds += [normalizer.literal(atom, renaming) for atom in effect.adds]
    overridden = set(effect.adds)
    clause.deletes += [
        normalizer.literal(a, renaming) for a in effect.deletes if a not in overridden
    ]
    clause.costs += [
        normalizer.literal(cost, renaming) if isinstance(cost, Atom) else cost
        for cost in effect.costs
    ]
    yield clause
    for nested in effect.nested:
        yield from _effect_clauses(nested, clause, renaming, normalizer)
