"""Copy this beside a script that imports `action`. It needs pddlkit installed."""

from pddlkit.compat.action import Action

__all__ = ["Action"]
