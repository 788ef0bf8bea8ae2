"""The regular expressions of words/patterns.toml, by which questions and choices are sorted."""

import re
from collections.abc import Mapping

from pddlkit.mind.lexicon import DATA


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("\n", ""), re.IGNORECASE)


def _table(title: str) -> dict[str, re.Pattern[str]]:
    return {name: _compiled(pattern) for name, pattern in DATA[title].items()}


ASKS = _table("asks")
CHOICES = _table("choices")
HEARSAY = _table("hearsay")
STANCES = _table("stances")
PIECES = _table("pieces")
_REWORDINGS = {
    stage: [(_compiled(turn), plainer) for turn, plainer in pairs]
    for stage, pairs in DATA["rewordings"].items()
}


def first_match(
    patterns: Mapping[str, re.Pattern[str]], text: str
) -> tuple[str, re.Match[str] | None]:
    """The name of the first pattern that the text opens with, or else an empty one."""
    for name, pattern in patterns.items():
        if match := pattern.match(text):
            return name, match
    return "", None


def reworded(stage: str, text: str) -> str:
    for turn, plainer in _REWORDINGS[stage]:
        text = turn.sub(plainer, text)
    return text
