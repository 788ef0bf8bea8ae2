"""The interface of leelening/pddl_parser, as a thin face over pddlkit."""

from pddlkit.compat.action import Action
from pddlkit.compat.constructor import Constructor, convert, label
from pddlkit.compat.PDDL import PDDL_Parser

__all__ = ["Action", "Constructor", "PDDL_Parser", "convert", "label"]
