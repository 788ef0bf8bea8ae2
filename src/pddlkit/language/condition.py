"""A condition that a user asks about, read against a task's declarations."""

from pddlkit.language.declarations import Declarations
from pddlkit.language.diagnostics import PddlError, Report
from pddlkit.language.formulas import FormulaReader
from pddlkit.language.model import And, Condition, Task
from pddlkit.language.parentheses import read_expressions
from pddlkit.language.source import Source


def parse_condition(task: Task, text: str) -> Condition:
    """Several conditions side by side must all hold."""
    domain, declared, report = task.domain, Declarations(), Report(Source("condition", text))
    declared.hierarchy = domain.hierarchy
    declared.types = {each.name: each for each in domain.types}
    declared.objects = {each.name: each for each in (*domain.constants, *task.problem.objects)}
    declared.predicates = {each.name: each for each in domain.predicates}
    formulas = FormulaReader(declared, report, in_domain=False)
    parts = [formulas.condition(node, {}) for node in read_expressions(report)]
    if report.error_count:
        raise PddlError([each for each in report.diagnostics if each.severity == "error"])
    return parts[0] if len(parts) == 1 else And(tuple(parts))
