"""Tables of rules that give each item of a sentence its role, from left to right.

An item is a word or a chunk, and is known by a set of features. It gets the role of the first rule
that fits it. The tables are in rules/, where a rule is a line `Role: pattern` above an example, and
`NAME = pattern` lets later patterns say `{NAME}`.

A pattern is a regular expression over items, with brackets round the item in hand and no group
before it. Each term tests one item: `a/b&!c` fits if it has feature a or b, and not c. An item that
has been passed has its role for a feature, any item has ANY, and END stands at either end.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

# A rule sees only so many items either way, which keeps the time linear.
_REACH = 30
_TERM = re.compile(r"(?<![{\d,])[a-zA-Z!',:][\w!&/',.:]*")


class Rule(NamedTuple):
    role: str
    behind: str  # nearest item first
    item: str
    ahead: str
    example: str


class Tape:
    """The items of one sentence. Each is spelt `<~feature~feature~>`, so that `re` can match it."""

    def __init__(self, table: str, items: Iterable[Iterable[str]]) -> None:
        self._table = table
        self._items = ["<~END~>", *(_spelt(["ANY", *each]) for each in items), "<~END~>"]
        self._position = 0

    def next_rule(self, state: Iterable[str]) -> Rule:
        """The rule for the next item, which has the features of the state for the moment."""
        self._position += 1
        here = self._position
        behind = "".join(reversed(self._items[max(here - _REACH, 0) : here]))
        ahead = "".join(self._items[here + 1 : here + 1 + _REACH])
        rule = next(
            each
            for each in _rules_for(self._table, _extended(self._items[here], state))
            if _regex(each.ahead).match(ahead) and _regex(each.behind).match(behind)
        )
        self._items[here] = _extended(self._items[here], [rule.role])
        return rule


@cache
def rules_of(table: str) -> list[Rule]:
    """The last rule of a table fits any item."""
    text = files("pddlkit.mind").joinpath("rules", f"{table}.txt").read_text(encoding="utf-8")
    for name, pattern in reversed(re.findall(r"(?m)^(\w+) = (.+)", text)):
        text = text.replace(f"{{{name}}}", pattern)
    rules = []
    for role, pattern, example in re.findall(r"(?m)^(\w+): (.+)\n +(.+)", text):
        before, item, after = re.split(r"[\[\]]", pattern)
        rules.append(Rule(role, " ".join(reversed(before.split())), item, after, example))
    return rules


@lru_cache(maxsize=10_000)
def _rules_for(table: str, item: str) -> list[Rule]:
    return [rule for rule in rules_of(table) if _regex(rule.item).match(item)]


def _spelt(features: Iterable[str]) -> str:
    return _extended("<~>", features)


def _extended(item: str, features: Iterable[str]) -> str:
    return item.removesuffix(">") + "".join(f"{each}~" for each in sorted(features)) + ">"


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    return re.compile(_TERM.sub(_term_regex, pattern), re.VERBOSE)


def _term_regex(term: re.Match[str]) -> str:
    lookaheads = ""
    for test in term[0].split("&"):
        sign = "!" if test.startswith("!") else "="
        choices = "|".join(map(re.escape, test.removeprefix("!").split("/")))
        lookaheads += f"(?{sign}[^>]*~(?:{choices})~)"
    return f"(?:<{lookaheads}[^>]*+>)"
