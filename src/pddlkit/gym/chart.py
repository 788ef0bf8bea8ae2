"""Runs side by side as an SVG chart: for each domain, a bar per run that is split by level."""

from collections.abc import Iterator, Sequence
from html import escape

from pddlkit.gym.report import LEVELS, Report, Row
from pddlkit.language.diagnostics import printable

_COLOURS = ("#4d4d4d", "#c9c9c9", "#f0a35e", "#2f6fb0")  # distinct in grey too
_BAR_WIDTH = 440
_LINE = 22
_CHARACTER = 7.2


def chart_svg(reports: Sequence[Report]) -> str:
    names = sorted({row.domain for report in reports for row in report.domains})
    groups = [
        [(n, r) for n, each in enumerate(reports) for r in each.domains if r.domain == name]
        for name in names
    ]
    groups.append([(number, report.total) for number, report in enumerate(reports)])
    left = 50 + round(_CHARACTER * max(map(len, names), default=3))
    keys = [f"{number}: {each.label}, in {each.folder}" for number, each in enumerate(reports, 1)]
    parts = [_text(12, 24, "Levels by domain, with the strict rate and its 95% interval", "bold")]
    parts += [_text(12, 48 + 18 * number, key) for number, key in enumerate(keys)]
    y = 48 + 18 * len(keys)
    for place, level in enumerate(reversed(range(4))):
        parts.append(_box(12 + 150 * place, y, 14, _COLOURS[level]))
        parts.append(_text(32 + 150 * place, y + 13, f"L{level} {LEVELS[level]}"))
    y += 34
    for group in groups:
        parts.append(
            _text(12, y + 13, group[0][1].domain, "bold" if group is groups[-1] else "normal")
        )
        for number, row in group:
            parts += [_text(left - 16, y + 13, str(number + 1)), *_bar(row, left, y)]
            y += _LINE
        y += 8
    width = max(left + _BAR_WIDTH + 290, 24 + round(_CHARACTER * max(map(len, keys))))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" '
        f'viewBox="0 0 {width} {y}" font-family="sans-serif" font-size="13">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def _bar(row: Row, left: int, y: int) -> Iterator[str]:
    if row.strict is None or row.strict_low is None or row.strict_high is None:
        yield _text(left, y + 13, "nothing judged")
        return
    x = float(left)
    for level in reversed(range(4)):
        width = _BAR_WIDTH * row.levels[level] / sum(row.levels)
        yield _box(x, y, width, _COLOURS[level])
        x += width
    figures = (
        f"{row.strict:.0%} ({row.strict_low:.0%} to {row.strict_high:.0%}), {row.judged} judged"
    )
    yield _text(x + 8, y + 13, figures)


def _box(x: float, y: int, width: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="17" fill="{colour}"/>'


def _text(x: float, y: int, text: str, weight: str = "normal") -> str:
    return f'<text x="{x:.0f}" y="{y}" font-weight="{weight}">{escape(printable(text))}</text>'
