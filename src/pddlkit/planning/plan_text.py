"""Plans in the forms that planners print and people type."""

import json
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from pddlkit.language.diagnostics import PddlError, Report
from pddlkit.language.source import FilePath, Source, Span
from pddlkit.language.tokens import is_text
from pddlkit.semantics.state import Step

_NAME = r"[^\s(),;]+"
_COMMENT = re.compile(r";|(?:^|\s)(?:#|//)")
_NUMBERING = re.compile(
    r"(?:step\s*)?(?:(?P<time>\d+(?:\.\d+)?)\s*:|\d+(?:[.)]|\s+-(?=\s)|(?=\s)))\s*|[-*•]\s+"
)
_COST_OR_DURATION = re.compile(r"(?<=.)\[[^][]*\]$|(?<=\s)\(\d+(?:\.\d+)?\)$")
_LISP_FORM = re.compile(rf"\(\s*({_NAME})((?:[\s,][^()]*)?)\)[\s,.]*")
_CALL_FORM = re.compile(rf"({_NAME})\s*\(([^()]*)\)[\s,.]*")
_BARE_FORM = re.compile(r"(\w[\w.-]*)((?:\s[\w\s,.-]*)?)")
_ENCLOSED = re.compile(r"\[\s*(.+?)\s*\]|\(\s*(\(.+\))\s*\)")


class _Line(NamedTuple):
    span: Span
    time: float | None
    steps: list[Step]
    form: re.Pattern[str]


def load_plan(path: FilePath) -> list[Step]:
    return read_plan(Source.read(path))


def parse_plan(text: str) -> list[Step]:
    """Read steps written as `(move a b)`, `move(a,b)` or `move a b`.

    Lines may be numbered, time-stamped or commented. The JSON of `pddlkit plan` is read too.
    """
    return read_plan(Source("plan", text))


def read_plan(source: Source) -> list[Step]:
    report = Report(Source(source.name, _unwrapped(source.text)))
    lines = list(_lines(report)) if is_text(report) else []
    # Among steps in parentheses, loose words are prose. Only beside `move(a,b)` is `rest` a step.
    forms = {line.form for line in lines}
    for line in lines:
        if line.form is _BARE_FORM and (
            _LISP_FORM in forms or (forms - {_BARE_FORM} and line.steps[0].arguments)
        ):
            _refuse(line.span, report)
    times = [line.time for line in lines if line.time is not None]
    if len(times) == len(lines) and times != sorted(times):
        if len(set(times)) < len(times):
            back = next(b for a, b in pairwise(lines) if (b.time or 0) < (a.time or 0))
            report.error(
                "unreadable-step", back.span, "the numbering starts again here", "give one plan"
            )
        lines.sort(key=lambda line: line.time or 0)
    if report.error_count:
        raise PddlError(report.diagnostics)
    return [step for line in lines for step in line.steps]


def plan_text(steps: Iterable[Step | str]) -> str:
    return "".join(f"{step}\n" for step in steps)


def _unwrapped(text: str) -> str:
    """The steps of a JSON list of strings, or of an object's `plan`; any other text as it is."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    steps = value.get("plan") if isinstance(value, dict) else value
    if isinstance(steps, list) and all(isinstance(step, str) for step in steps):
        return plan_text(steps)
    return text


def _lines(report: Report) -> Iterable[_Line]:
    for number, raw in enumerate(report.source.lines, 1):
        text, *comment = _COMMENT.split(raw.replace("\x1a", "").lower(), maxsplit=1)
        text, time = text.strip(), None
        if not text or text.startswith("```"):
            continue
        span = Span(report.source.name, number, len(raw) - len(raw.lstrip()) + 1, len(text))
        if numbering := _NUMBERING.match(text):
            text = text[numbering.end() :]
            time = float(numbering["time"]) if numbering["time"] else None
        text = _COST_OR_DURATION.sub("", text).strip().strip("`*")
        if enclosed := _ENCLOSED.fullmatch(text):
            text = enclosed[1] or enclosed[2]
        form = next((each for each in (_LISP_FORM, _CALL_FORM) if _all_of(each, text)), None)
        if bare := _BARE_FORM.fullmatch(text):
            yield _Line(span, time, [_step(bare)], _BARE_FORM)
        elif form is _CALL_FORM and comment and re.match(r"\s*[\w-]+\(", comment[0]):
            hint = "put each step on its own line"
            report.error("unreadable-step", span, "is the step after ';' meant as a comment?", hint)
        elif form:
            yield _Line(span, time, _all_of(form, text), form)
        else:
            _refuse(span, report)


def _all_of(form: re.Pattern[str], text: str) -> list[Step]:
    """The steps of a text that consists of nothing but this form."""
    steps, position = [], 0
    while match := form.match(text, position):
        steps.append(_step(match))
        position = match.end()
    return steps if position == len(text) else []


def _step(match: re.Match[str]) -> Step:
    return Step(
        match[1],
        tuple(re.sub(r"^(['\"])(.+)\1$", r"\2", each) for each in re.findall(_NAME, match[2])),
    )


def _refuse(span: Span, report: Report) -> None:
    hint = "write '(move a b)' or 'move(a,b)', and start a comment with ';'"
    report.error("unreadable-step", span, "this line is not a step of a plan", hint)
