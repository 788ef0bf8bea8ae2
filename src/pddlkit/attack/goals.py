"""Which facts the attacker is after, and how that is known."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pddlkit.attack.derivation import Rules
from pddlkit.attack.graph import AttackGraph
from pddlkit.attack.patterns import covering, matching, unknown
from pddlkit.errors import InputError
from pddlkit.language.source import Source

_COMMENT_OR_ATOM = re.compile(r"('[^'\n]*')|%[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_GOAL = re.compile(r"(?:\A|\.\s+|\)\.)\s*attackGoal\s*\(((?:(?!:-).){1,2000}?)\)\s*(?=\.|\Z)", re.S)
_MULVALS_OWN = ("running_rules.p", "trace_output.p", "environment.p", "run.p")


class Goals(NamedTuple):
    vertices: list[int]
    source: str
    """`given`, `declared` in an input file, or `inferred`."""
    origin: str
    """The same in words."""
    warnings: Sequence[str] = ()


def choose_goals(graph: AttackGraph, patterns: Sequence[str] = ()) -> Goals:
    if patterns:
        found = [vertex for pattern in patterns for vertex in _given(graph, pattern)]
        return Goals(list(dict.fromkeys(found)), "given", "as given")
    if declared := list(_declarations(graph.path.parent)):
        return _declared(graph, declared)
    if graph.roots:
        return Goals(list(graph.roots), "inferred", "inferred from the roots of the tree")
    origin = "inferred from the numbering, which misses a goal that lies beneath another"
    return Goals(_by_numbering(graph), "inferred", origin)


def _given(graph: AttackGraph, pattern: str) -> list[int]:
    if wrapped := re.fullmatch(r"\s*attackGoal\((.*)\)\.?\s*", pattern):
        pattern = wrapped[1]
    if found := matching(pattern, graph.derived) or covering(pattern, graph.derived):
        return found
    if matching(pattern, graph.leaves):
        raise InputError(f"{pattern} holds from the start; a goal is a fact that a rule derives")
    raise unknown(pattern, list(graph.derived.values()), "derived fact")


def _declarations(folder: Path) -> Iterator[tuple[str, str]]:
    files: list[Path] = []
    with suppress(PermissionError):
        files = sorted(folder.iterdir())
    for file in files:
        is_input = file.suffix.lower() in (".p", ".pl") and file.name.lower() not in _MULVALS_OWN
        if is_input and file.is_file():
            text = Source.read(file).text
            if "a\0t\0t\0a\0c\0k\0G" in text:
                raise InputError(f"{file} is UTF-16; save it as UTF-8, or name the goals")
            code = _COMMENT_OR_ATOM.sub(lambda match: match[1] or " ", text)
            yield from ((file.name, " ".join(goal.split())) for goal in _GOAL.findall(code))


def _declared(graph: AttackGraph, declared: Sequence[tuple[str, str]]) -> Goals:
    found, warnings = [], []
    for file, pattern in declared:
        own = matching(pattern, graph.derived, prolog=True) or covering(pattern, graph.derived)
        found += own
        if not own:
            warnings.append(
                f"the goal {pattern} in {file} is not in the graph: either MulVAL found no "
                "attack on it, or the file belongs to another run"
            )
    if not found:
        raise InputError(f"{warnings[0]}; name the goals with --goal")
    files = ", ".join(dict.fromkeys(file for file, _ in declared))
    return Goals(list(dict.fromkeys(found)), "declared", f"declared in {files}", warnings)


def _by_numbering(graph: AttackGraph) -> list[int]:
    """Vertices are numbered depth first from each goal in turn."""
    rules, goals, beneath = Rules(graph.rules), [], set[int]()
    for fact in graph.derived:
        if fact not in beneath:
            goals.append(fact)
            rules.beneath([fact], beneath)
    return goals
