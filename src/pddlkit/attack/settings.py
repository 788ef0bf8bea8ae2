"""What the user says about a graph: the chances of rules, and what may be fixed at what cost."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from pddlkit.attack.graph import AttackGraph, Rule
from pddlkit.attack.patterns import VULNERABILITY, select, select_some, unknown
from pddlkit.errors import InputError
from pddlkit.language.source import FilePath, read_prose

DEFAULT_CHANCE = 0.8
MAX_COST = 1e9
ACCESS_COMPLEXITY = {"low": 0.9, "medium": 0.6, "high": 0.2}
_SETTING = re.compile(
    r'(.*?[^\s,;=:])\s*[\s,;=:]\s*"?(-?\d*[.,]?\d+(?:e[-+]?\d+)?%?|[a-z]+)"?', re.I
)


def rule_chances(graph: AttackGraph, overrides: Mapping[str, float]) -> dict[int, float]:
    """For each rule application, from the first of these that speaks of it: the user's figures
    for its leaves, the user's for the rule, the graph's metrics, the default."""
    default, chosen = DEFAULT_CHANCE, dict[int, float]()
    for selector, chance in overrides.items():
        if not 0 <= chance <= 1:
            raise InputError(f"{selector}: {chance:g} is not a probability between 0 and 1")
        if selector.strip().lower() in ("default", "*"):
            default = chance
            continue
        vertices = _rules_named(selector, graph.rules) or select(selector, graph.leaves)
        if not vertices:
            known = [*graph.leaves.values(), *(rule.description for rule in graph.rules)]
            raise unknown(selector, known, "rule, vulnerability or leaf")
        for vertex in vertices:
            chosen.setdefault(vertex, chance)

    def chance_of(rule: Rule) -> float:
        stated = (
            [chosen[leaf] for leaf in rule.leaves if leaf in chosen]
            or ([chosen[rule.vertex]] if rule.vertex in chosen else [])
            or [
                graph.metrics[each] for each in (rule.vertex, *rule.leaves) if each in graph.metrics
            ]
        )
        return math.prod(stated) if stated else default

    return {rule.vertex: chance_of(rule) for rule in graph.rules}


def fix_costs(
    graph: AttackGraph, fix: Sequence[str], keep: Sequence[str], costs: Mapping[str, float]
) -> dict[int, float]:
    """The leaves that may be removed, with their costs. The first cost that matches counts."""
    allowed = set(select(VULNERABILITY, graph.leaves))
    allowed.update(leaf for each in fix for leaf in select_some(each, graph.leaves, "leaf"))
    priced: dict[int, float] = {}
    for selector, cost in costs.items():
        if not 0 <= cost <= MAX_COST:
            raise InputError(f"{selector}: a cost is a number from 0 to {MAX_COST:,.0f}")
        leaves = select_some(selector, graph.leaves, "leaf")
        if allowed.isdisjoint(leaves):
            raise InputError(f"'{selector}' has a cost, but may not be fixed; add --fix for it")
        for leaf in leaves:
            priced.setdefault(leaf, cost)
    for each in keep:
        allowed.difference_update(select_some(each, graph.leaves, "leaf"))
    return {leaf: priced.get(leaf, 1) for leaf in sorted(allowed)}


def read_settings(
    texts: Iterable[str], path: FilePath | None, words: Mapping[str, float]
) -> dict[str, float]:
    """Settings such as `CVE-2002-0392=0.9`, and after them the lines of a file."""
    entries = [(f"'{text}'", text) for text in texts]
    if path is not None:
        lines = enumerate(read_prose(path).split("\n"), 1)
        rows = [(f"{path}:{number}", line.strip(" \t,;")) for number, line in lines]
        rows = [row for row in rows if row[1] and not row[1].startswith("#")]
        if rows and re.search(r'\b(probability|cost)"?$', rows[0][1], re.IGNORECASE):
            del rows[0]
        if not rows:
            raise InputError(f"{path} holds no setting; write lines such as 'CVE-2002-0392 0.9'")
        entries += rows
    found: dict[str, float] = {}
    for where, text in entries:
        match = _SETTING.fullmatch(text.strip()[:1000])
        if not match or (match[2].isalpha() and match[2].lower() not in words):
            raise InputError(f"{where}: expected a name and a number, such as CVE-2002-0392=0.9")
        if re.fullmatch(r"[1-9]\d*,\d{3}", match[2]):
            raise InputError(f"{where}: {match[2]} is ambiguous; write it without a comma")
        value = words[match[2].lower()] if match[2].isalpha() else _number(match[2])
        if found.setdefault(match[1].strip('"'), value) != value:
            raise InputError(f"{where}: {match[1]} already has another value")
    return found


def _number(text: str) -> float:
    return float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)


def _rules_named(selector: str, rules: Sequence[Rule]) -> list[int]:
    name = selector.lower().replace(" ", "")
    return [
        rule.vertex
        for rule in rules
        if name in (each.lower().replace(" ", "") for each in (rule.label, rule.description))
        or name == f"rule{rule.number}"
    ]
