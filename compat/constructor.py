"""Run this, or copy it beside a script that imports `constructor`. It needs pddlkit installed."""

from pddlkit.compat.constructor import Constructor, convert, label, script
from pddlkit.compat.PDDL import PDDL_Parser
from pddlkit.compat.script import run

__all__ = ["Constructor", "PDDL_Parser", "convert", "label"]

if __name__ == "__main__":
    raise SystemExit(run(script))
