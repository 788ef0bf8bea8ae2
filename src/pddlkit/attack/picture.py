"""The graph from the attacker's start down to the goals, with the chain and the patches marked."""

import re
import textwrap

from pddlkit.attack.analysis import Report
from pddlkit.attack.derivation import Rules, steps_to
from pddlkit.attack.graph import Rule
from pddlkit.export.dot import quoted
from pddlkit.export.picture import Picture

MAX_RULES = 24
MAX_CHAIN = 40
_WHOLE_UP_TO = 8
_MARK = 'color="#b3261e", penwidth=2.4'
_OPENING = """digraph attack {
graph [fontname=Helvetica, nodesep=0.2, ranksep=0.25, nslimit=3]
node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica, fontsize=10]
edge [color="#8a8a8a", arrowsize=0.6]
"""


def draw(report: Report) -> Picture:
    graph, rules = report.graph, _worth_showing(report)
    step_of = {rule.vertex: number for number, rule in enumerate(report.chain.steps, 1)}
    whole = len(graph.rules) <= _WHOLE_UP_TO
    alike: dict[object, list[Rule]] = {}
    for rule in sorted(rules, key=lambda rule: rule.vertex not in step_of):
        alike.setdefault(rule if whole else (rule.gains, rule.needs, rule.label), []).append(rule)
    boxes, parts = dict[tuple[int, ...], None](), []
    for rule, *others in alike.values():
        step = step_of.get(rule.vertex)
        words = [f"Step {step}"] * bool(step) + _wrapped(rule.description, 22)
        words += [f"({len(others) + 1} ways)"] * bool(others)
        style = f'fillcolor="#fde7e4", {_MARK}' if step else 'color="#8a8a8a"'
        parts.append(f"{rule.vertex} [shape=ellipse, margin=0.02, label={quoted(words)}, {style}]")
        leaves = _leaf_boxes(report, [rule, *others], whole)
        edge = f" [{_MARK}, weight=4]" if step else ""
        parts += [f"{_name(box)} -> {rule.vertex}" for box in leaves]
        parts += [f"{fact} -> {rule.vertex}{edge}" for fact in rule.needs]
        parts.append(f"{rule.vertex} -> {rule.gains}{edge}")
        boxes.update(dict.fromkeys([(rule.gains,), *((fact,) for fact in rule.needs), *leaves]))
    parts += [_box(report, box) for box in boxes]
    omitted = []
    if hidden := len(graph.rules) - len(rules):
        omitted.append(f"{hidden:,} of {len(graph.rules):,} rule applications")
    if not whole:
        omitted.append("the given facts that are not candidates for a fix")
    note = f"Left out: {', and '.join(omitted)}." if omitted else ""
    return Picture(_OPENING + "\n".join(parts) + "\n}\n", note)


def _worth_showing(report: Report) -> list[Rule]:
    """The chain; then, while there is room, the routes that explain each patch; then the rest."""
    rules = Rules(report.graph.rules).toward(report.goals.vertices)
    shown = {rule.vertex: rule for rule in report.chain.steps[:MAX_CHAIN]}
    if len(rules.all) <= MAX_RULES // 2:
        return list(({rule.vertex: rule for rule in rules.all} | shown).values())

    def novelty(rule: Rule) -> float:
        return 0.0 if rule.vertex in shown else 1.0

    blocked = {*report.patches.leaves, *report.without}
    for fact in [*report.without, *report.patches.leaves][:MAX_RULES]:
        supporters = rules.without(blocked - {fact}).derive(novelty)
        for goal in [each for each in report.goals.vertices if each in supporters][:MAX_RULES]:
            route = {rule.vertex: rule for rule in steps_to([goal], supporters)}
            if any(fact in (rule.gains, *rule.leaves) for rule in route.values()):
                if len(route | shown) <= MAX_RULES:
                    shown.update(route)
                break
    return list(shown.values())


def _leaf_boxes(report: Report, rules: list[Rule], whole: bool) -> list[tuple[int, ...]]:
    """In a reduced picture, only what may be fixed is shown, in one box for each look."""
    boxes: dict[object, list[int]] = {}
    for leaf in sorted({leaf for rule in rules for leaf in rule.leaves}):
        if whole or leaf in report.costs or leaf in report.without:
            boxes.setdefault(leaf if whole else _look(report, leaf), []).append(leaf)
    return list(map(tuple, boxes.values()))


def _look(report: Report, fact: int) -> tuple[str, str]:
    if fact in report.without:
        return "REMOVED", 'style="dashed,filled", fillcolor="#eeeeee"'
    if fact in report.goals.vertices:
        title = "GOAL" if fact in report.reached else "GOAL, not reachable"
        return title, 'peripheries=2, fillcolor="#fff3c4"'
    if fact in report.patches.leaves:
        return "PATCH", 'style=filled, fillcolor="#dcefdc", penwidth=2, color="#1d6b2f"'
    return "", 'style=filled, fillcolor="#f3f3f3", color="#8a8a8a"' * (fact in report.graph.leaves)


def _box(report: Report, facts: tuple[int, ...]) -> str:
    title, style = _look(report, facts[0])
    words = [title] * bool(title) + _wrapped(report.graph.fact(facts[0]), 34)
    words += [f"and {len(facts) - 1} more"] * (len(facts) > 1)
    return f"{_name(facts)} [label={quoted(words)} {style}]"


def _name(facts: tuple[int, ...]) -> str:
    return f'"{" ".join(map(str, facts))}"'


def _wrapped(text: str, width: int) -> list[str]:
    spaced = re.sub(r",(?=\S)", ", ", "".join(c if c.isprintable() else " " for c in text))
    return textwrap.wrap(spaced, width, max_lines=5, placeholder=" ...", break_on_hyphens=False)
