"""A small door to HiGHS: minimise a cost over variables from 0 to 1, by a deadline."""

import time
from collections.abc import Mapping
from importlib.util import find_spec
from typing import NamedTuple


def has_solver() -> bool:
    return find_spec("highspy") is not None


class Solution(NamedTuple):
    chosen: set[int] | None
    """The whole variables at 1 in the best solution found, if any was."""
    bound: float
    """No solution costs less."""


class IntegerProgram:
    """Variables are named by numbers. Those with a cost are whole; the others come on first use."""

    def __init__(self, costs: Mapping[int, float]) -> None:
        import highspy

        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.silent()
        self._highs.setOptionValue("mip_rel_gap", 0.0)
        self._whole = list(costs)
        self._columns: dict[int, int] = {}
        for name, cost in costs.items():
            column = self._column(name)
            self._highs.changeColCost(column, cost)
            self._highs.changeColIntegrality(column, highspy.HighsVarType.kInteger)

    def at_least(self, bound: float, terms: Mapping[int, float]) -> None:
        columns = [self._column(name) for name in terms]
        self._highs.addRow(bound, float("inf"), len(terms), columns, list(terms.values()))

    def solve(self, deadline: float) -> Solution:
        self._highs.setOptionValue("time_limit", max(deadline - time.monotonic(), 0.0))
        self._highs.run()
        found, bound = self._highs.getSolution(), max(0.0, self._highs.getInfo().mip_dual_bound)
        if not found.value_valid:
            return Solution(None, bound)
        values = zip(self._whole, found.col_value, strict=False)
        return Solution({name for name, value in values if value > 0.5}, bound)

    def _column(self, name: int) -> int:
        if name not in self._columns:
            self._columns[name] = len(self._columns)
            self._highs.addVar(0, 1)
        return self._columns[name]
