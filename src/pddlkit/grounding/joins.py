"""The bindings under which a formula may hold, found by joining one part at a time.

"May hold" errs on the side of yes: universal parts, and negated atoms that can change, count
as true. A disjunction is a union of joins, so nothing is brought into disjunctive normal form.
"""

from collections.abc import Collection, Sequence
from itertools import repeat
from math import prod

from pddlkit.grounding.normal_form import Formula, Junction, Literal, Normalizer, Quantifier, join
from pddlkit.grounding.relations import Database, Row, Table
from pddlkit.memory import MemoryBudget

UNIT = Table((), [()])
"""The one binding of no variables."""

_ROWS_BETWEEN_MEMORY_CHECKS = 10_000


class Joiner:
    def __init__(
        self, normalizer: Normalizer, changing_predicates: Collection[str], budget: MemoryBudget
    ) -> None:
        self.database = Database(normalizer)
        self.changing_predicates = changing_predicates
        self._objects = normalizer.objects
        self._budget = budget
        self._unchecked_rows = 0

    def relax(self, formula: Formula) -> Formula:
        """The formula without quantifiers and without the parts that count as true."""
        if isinstance(formula, Literal):
            kept = formula.positive or formula.name not in self.changing_predicates
            return formula if kept else Junction(True, ())
        if isinstance(formula, Quantifier):
            return Junction(True, ()) if formula.universal else self.relax(formula.body)
        relaxed = join(formula.conjunctive, [self.relax(part) for part in formula.parts])
        if not formula.conjunctive:
            relaxed.free &= formula.free  # what an alternative quantifies stays inside it
        return relaxed

    def solve(self, relaxed: Formula, table: Table, wanted: tuple[str, ...]) -> Table:
        """The bindings of `wanted` that agree with a row of the table and satisfy the formula."""
        pending = _conjuncts(relaxed)
        while pending and table.rows:
            bound = set(table.columns)
            tests = [part for part in pending if isinstance(part, Literal) and part.free <= bound]
            for test in tests:
                table = self._test(table, test) if table.rows else table
            pending = [p for p in pending if not (isinstance(p, Literal) and p.free <= bound)]
            if pending and table.rows:
                part = min(pending, key=lambda each: self._growth(each, bound))
                pending.remove(part)
                needed = set(wanted).union(*[other.free for other in pending])
                table = self._extend(table, part, needed)
                table = table.project(tuple(c for c in table.columns if c in needed))
        if not table.rows:
            return Table(wanted, [])
        table = table.project(tuple(column for column in table.columns if column in wanted))
        return self._enumerate(table, wanted).project(wanted)

    def make_room(self, rows: int, bytes_each: int) -> None:
        """Stop before building a table that would pass the memory limit."""
        self._unchecked_rows += rows
        if self._unchecked_rows >= _ROWS_BETWEEN_MEMORY_CHECKS:
            self._unchecked_rows = 0
            self._budget.require(rows * bytes_each, "grounding the task")

    def _growth(self, part: Formula, bound: set[str]) -> float:
        """About how many rows each row of the table becomes by joining this part."""
        if isinstance(part, Junction) and part.conjunctive:
            growth, bound = 1.0, set(bound)
            for each in sorted(part.parts, key=lambda each: len(each.free - bound)):
                growth *= self._growth(each, bound) if each.free - bound else 1
                bound |= each.free
            return growth
        if isinstance(part, Junction):
            # An alternative leaves open the variables that only the others mention.
            return sum(
                self._growth(each, bound) * self._combinations(part.free - each.free - bound)
                for each in part.parts
            )
        if not (isinstance(part, Literal) and part.positive):
            return self._combinations(part.free - bound) + 1
        view, variables = self.database.view(part)
        known = tuple(column for column, variable in enumerate(variables) if variable in bound)
        return len(view.rows) / (len(view.index(known)) or 1) if known else len(view.rows)

    def _combinations(self, variables: Collection[str]) -> float:
        return prod(float(len(self._objects(variable))) for variable in variables)

    def _extend(self, table: Table, part: Formula, needed: set[str]) -> Table:
        if isinstance(part, Literal):
            if part.positive:
                return self._join(table, part)
            return self._test(self._enumerate(table, part.terms), part)
        assert isinstance(part, Junction)
        columns = tuple(
            c for c in dict.fromkeys((*table.columns, *sorted(part.free))) if c in needed
        )
        rows: dict[Row, None] = {}
        for alternative in part.parts:
            rows.update(dict.fromkeys(self.solve(alternative, table, columns).rows))
        return Table(columns, list(rows))

    def _join(self, table: Table, literal: Literal) -> Table:
        view, variables = self.database.view(literal)
        known = tuple(c for c, variable in enumerate(variables) if variable in table.columns)
        keys = table.pick([variables[column] for column in known])
        matches = list(map(view.index(known).get, keys, repeat([])))
        columns = (*table.columns, *(v for v in variables if v not in table.columns))
        self.make_room(sum(map(len, matches)), _row_bytes(columns))
        pairs = zip(table.rows, matches, strict=True)
        return Table(columns, [row + rest for row, rests in pairs for rest in rests])

    def _test(self, table: Table, literal: Literal) -> Table:
        facts, wanted = self.database.facts[literal.name], literal.positive
        pairs = zip(table.rows, table.pick(literal.terms), strict=True)
        return Table(table.columns, [row for row, fact in pairs if (fact in facts) is wanted])

    def _enumerate(self, table: Table, terms: Sequence[str]) -> Table:
        """Let the variables that nothing constrains range over their types."""
        missing = [t for t in dict.fromkeys(terms) if t[0] == "?" and t not in table.columns]
        if not missing:
            return table
        columns, rows = (*table.columns, *missing), table.rows
        choices = [self._objects(variable) for variable in missing]
        if not all(choices):
            return Table(columns, [])
        self.make_room(len(rows) * prod(map(len, choices)), _row_bytes(columns))
        for objects in choices:
            rows = [(*row, name) for row in rows for name in objects]
        return Table(columns, rows)


def _conjuncts(formula: Formula) -> list[Formula]:
    if isinstance(formula, Junction) and formula.conjunctive:
        return list(formula.parts)
    return [formula]


def _row_bytes(columns: Sequence[str]) -> int:
    """A tuple, its reordered copy, and their places in a list and a dictionary."""
    return 200 + 16 * len(columns)
