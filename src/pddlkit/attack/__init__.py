"""MulVAL attack graphs: read one, convert it to PDDL, and report the chain, fixes and risk."""

from pddlkit.attack.analysis import Report, report
from pddlkit.attack.conversion import Conversion, convert
from pddlkit.attack.graph import AttackGraph
from pddlkit.attack.page import write_page
from pddlkit.attack.reader import load_graph
from pddlkit.attack.wording import as_text

__all__ = [
    "AttackGraph",
    "Conversion",
    "Report",
    "as_text",
    "convert",
    "load_graph",
    "report",
    "write_page",
]
