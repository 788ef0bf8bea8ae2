"""The passes in order, and the assembly of ground actions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat

from pddlkit.grounding.clauses import Clause, Schema, action_schema, rule_clause
from pddlkit.grounding.conditions import FALSE, TRUE, ConditionGrounder, conjoin
from pddlkit.grounding.ground_task import (
    ConditionalEffect,
    GroundAction,
    GroundCondition,
    GroundRule,
    GroundTask,
)
from pddlkit.grounding.joins import UNIT, Joiner
from pddlkit.grounding.normal_form import Literal, Normalizer, mentions, negate
from pddlkit.grounding.reachability import reachable_bindings
from pddlkit.grounding.relations import Row, Table
from pddlkit.language.hierarchy import ROOT_TYPE
from pddlkit.language.model import EQUALITY, Condition, Fact, Number, Task
from pddlkit.language.strata import stratify
from pddlkit.memory import MemoryBudget, collector_paused

_BYTES_PER_ACTION = 600


@collector_paused()
def ground(task: Task, budget: MemoryBudget | None = None) -> GroundTask:
    """Keep every action that may apply when deletes are ignored, whatever the goal is."""
    domain, normalizer = task.domain, Normalizer(task)
    schemas = [action_schema(action, normalizer) for action in domain.actions]
    strata = [[rule_clause(rule, normalizer) for rule in rules] for rules in stratify(domain.rules)]
    goal = normalizer.formula(task.problem.goal, {})

    joiner = _joiner(task, normalizer, task.problem.init, budget or MemoryBudget())
    bindings = reachable_bindings(schemas, [rule for rules in strata for rule in rules], joiner)

    static = _never_deleted(task.problem.init, bindings)
    facts = [f for f in _reached(domain.fluent_predicates, joiner) if f not in static]
    derived = _reached(domain.derived_predicates, joiner)
    numbers = {fact: number for number, fact in enumerate(facts + derived)}
    conditions = ConditionGrounder(joiner, numbers, [*static, *_identities(task)])
    assembler = _Assembler(task, numbers, bindings, conditions, joiner)
    actions = tuple(action for schema in schemas for action in assembler.actions(schema))
    ground_strata = [tuple(assembler.rules(stratum)) for stratum in strata]
    joiner.subject = "the goal"
    [ground_goal] = conditions.ground(goal, UNIT)
    return GroundTask(
        facts=tuple(facts),
        derived_facts=tuple(derived),
        static_facts=tuple(sorted(static)),
        initial=tuple(sorted(numbers[fact] for fact in task.problem.init if fact not in static)),
        actions=actions,
        strata=tuple(filter(None, ground_strata)),
        disjunctions=tuple(conditions.disjunctions),
        goal=ground_goal,
        undefined_costs=tuple(sorted(assembler.undefined_costs)),
    )


def with_goals(task: Task, ground_task: GroundTask, goals: Iterable[Condition]) -> list[GroundTask]:
    """The ground task once for each condition, with that as its goal and all numbers unchanged."""
    normalizer, changing = Normalizer(task), ground_task.facts + ground_task.derived_facts
    joiner = _joiner(task, normalizer, changing + ground_task.static_facts, MemoryBudget())
    numbers = {fact: number for number, fact in enumerate(changing)}
    always = [*ground_task.static_facts, *_identities(task)]
    conditions = ConditionGrounder(joiner, numbers, always, ground_task.disjunctions)
    grounded = [conditions.ground(normalizer.formula(goal, {}), UNIT)[0] for goal in goals]
    disjunctions = tuple(conditions.disjunctions)
    return [replace(ground_task, goal=goal, disjunctions=disjunctions) for goal in grounded]


def _joiner(
    task: Task, normalizer: Normalizer, facts: Iterable[Fact], budget: MemoryBudget
) -> Joiner:
    changing = task.domain.fluent_predicates | task.domain.derived_predicates
    joiner = Joiner(normalizer, changing, budget)
    for fact in (*facts, *_identities(task)):
        joiner.database.facts[fact[0]][fact[1:]] = None
    return joiner


def _identities(task: Task) -> list[Fact]:
    return [(EQUALITY, name, name) for name in task.objects_of((ROOT_TYPE,))]


def _reached(predicates: Iterable[str], joiner: Joiner) -> list[Fact]:
    return sorted((name, *row) for name in predicates for row in joiner.database.facts[name])


def _never_deleted(init: Iterable[Fact], bindings: Mapping[Clause, Table]) -> set[Fact]:
    deleted: defaultdict[str, set[Row]] = defaultdict(set)
    for clause, table in bindings.items():
        for literal in clause.deletes:
            deleted[literal.name].update(table.pick(literal.terms))
    return {fact for fact in init if fact[1:] not in deleted[fact[0]]}


class _Assembler:
    def __init__(
        self,
        task: Task,
        numbers: Mapping[Fact, int],
        bindings: Mapping[Clause, Table],
        conditions: ConditionGrounder,
        joiner: Joiner,
    ) -> None:
        self.undefined_costs: set[Fact] = set()
        self._values = dict(task.problem.values)
        self._has_costs = task.problem.minimizes_cost
        self._numbers: defaultdict[str, dict[Row, int]] = defaultdict(dict)
        for fact, number in numbers.items():
            self._numbers[fact[0]][fact[1:]] = number
        self._bindings = bindings
        self._conditions = conditions
        self._joiner = joiner

    def rules(self, stratum: Sequence[Clause]) -> Iterator[GroundRule]:
        heads = {clause.adds[0].name for clause in stratum}
        recursive = any(mentions(clause.condition, heads) for clause in stratum)
        for clause in stratum:
            for _, effect in self._instances(clause):
                if effect:
                    # A new fact then wakes only the alternatives that use it.
                    body = effect.condition
                    bodies = self._conditions.alternatives(body) if recursive else [body]
                    yield from (GroundRule(effect.adds[0], each) for each in bodies)

    def actions(self, schema: Schema) -> Iterator[GroundAction]:
        arity = len(schema.main.variables)
        effects: defaultdict[Row, list[ConditionalEffect]] = defaultdict(list)
        guards: defaultdict[Row, list[GroundCondition]] = defaultdict(list)
        for clause in schema.conditional:
            for row, effect in self._instances(clause):
                if effect:
                    effects[row[:arity]].append(effect)
                else:  # its cost is undefined, so the action applies only where it does not fire
                    table = Table(clause.variables, [row])
                    guards[row[:arity]] += self._conditions.ground(negate(clause.condition), table)
        base_cost = 0 if self._has_costs else 1
        for row, main in self._instances(schema.main):
            if main:
                precondition, adds, deletes, cost = main
                action = GroundAction(
                    schema.name, row, precondition, adds, deletes, base_cost + cost, ()
                )
                if row in effects or row in guards:
                    action = _with_effects(action, effects[row], guards[row])
                if action.precondition is not FALSE:
                    yield action

    def _instances(self, clause: Clause) -> Iterator[tuple[Row, ConditionalEffect | None]]:
        """The clause under each binding that can satisfy it; None where its cost is undefined."""
        table, self._joiner.subject = self._bindings[clause], clause.owner
        self._joiner.make_room(len(table.rows), _BYTES_PER_ACTION)
        for row, condition, adds, deletes in zip(
            table.rows,
            self._conditions.ground(clause.condition, table),
            self._fact_numbers(clause.adds, table),
            self._fact_numbers(clause.deletes, table),
            strict=True,
        ):
            if condition is not FALSE:
                cost = self._cost(clause, row) if clause.costs and self._has_costs else 0
                yield (
                    row,
                    None if cost is None else ConditionalEffect(condition, adds, deletes, cost),
                )

    def _fact_numbers(self, literals: Sequence[Literal], table: Table) -> Iterable[tuple[int, ...]]:
        """For each row, those of the facts that can change."""
        if not literals:
            return repeat((), len(table.rows))
        columns = [
            map(self._numbers[each.name].get, table.pick(each.terms), repeat(-1))
            for each in literals
        ]
        unchanging = {-1}
        return [tuple(sorted(set(row) - unchanging)) for row in zip(*columns, strict=True)]

    def _cost(self, clause: Clause, row: Row) -> Number | None:
        total: Number = 0
        for cost in clause.costs:
            if isinstance(cost, Literal):
                [arguments] = Table(clause.variables, [row]).pick(cost.terms)
                term = (cost.name, *arguments)
                if term not in self._values:
                    self.undefined_costs.add(term)
                    return None
                total += self._values[term]
            else:
                total += cost
        return total


def _with_effects(
    action: GroundAction, effects: Sequence[ConditionalEffect], guards: Sequence[GroundCondition]
) -> GroundAction:
    """Merge effects of equal condition; those that always fire become unconditional."""
    groups = {TRUE: [ConditionalEffect(TRUE, action.adds, action.deletes, action.cost)]}
    for effect in effects:
        if effect.adds or effect.deletes or effect.cost:
            groups.setdefault(effect.condition, []).append(effect)
    always, *conditional = (
        ConditionalEffect(
            condition,
            tuple(sorted({fact for effect in group for fact in effect.adds})),
            tuple(sorted({fact for effect in group for fact in effect.deletes})),
            sum(effect.cost for effect in group),
        )
        for condition, group in groups.items()
    )
    return action._replace(
        precondition=conjoin([action.precondition, *guards]),
        adds=always.adds,
        deletes=always.deletes,
        cost=always.cost,
        conditional=tuple(conditional),
    )
