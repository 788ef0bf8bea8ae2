"""Finding the facts that a user means. Spaces and quotes do not count, and `_` is any argument."""

import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache

from pddlkit.errors import InputError

VULNERABILITY = "vulExists"

_TOKEN = re.compile(r"""\s*(?:(['"])(.*?)\1(?=\s*(?:[(),\]]|$))|([(),\[\]])|([^(),\[\]]+))""")
_ATOM, _VARIABLE = "'", "?"
_DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}


def matching(pattern: str, facts: Mapping[int, str], *, prolog: bool = False) -> list[int]:
    """In `prolog`, an unquoted name with a capital is a variable too. Letter case counts only
    where it tells facts apart."""
    pattern = pattern.strip().removesuffix(".")
    wanted = _tokens(pattern, prolog)
    if found := [vertex for vertex, fact in facts.items() if _fits(wanted, _tokens(fact))]:
        return found
    folded = [token.lower() for token in wanted]
    return [v for v, fact in facts.items() if not prolog and _fits(folded, _tokens(fact.lower()))]


def goal_facts(pattern: str, facts: Mapping[int, str], *, prolog: bool = False) -> list[int]:
    """Also the facts that MulVAL left open: `execCode(web,_)` includes `execCode(web,root)`."""
    pattern = pattern.strip().removesuffix(".")
    wanted, found = _tokens(pattern, prolog), matching(pattern, facts, prolog=prolog)
    if found and not any(token.startswith(_VARIABLE) for token in wanted):
        return [vertex for vertex in found if facts[vertex] == pattern] or found
    return sorted({*found, *(v for v, fact in facts.items() if _fits(wanted, _tokens(fact), True))})


def select(selector: str, facts: Mapping[int, str]) -> list[int]:
    """The facts that fit a pattern, have a predicate, or state a vulnerability with that name."""
    if "(" in selector:
        # A fact as the report prints it means itself alone, even if MulVAL left a `_` in it.
        same = [vertex for vertex, fact in facts.items() if fact == selector.strip()]
        as_in_input = re.sub(r"\)\.?\s*$", ",_,_)", selector) * is_vulnerability(selector)
        return same or matching(selector, facts) or matching(as_in_input, facts)
    name = _ATOM + selector.strip().strip("'\"").lower()
    return [
        vertex
        for vertex, fact in facts.items()
        if name in _tokens(fact.lower())[: 5 if is_vulnerability(fact) else 1 : 4]
    ]


def select_some(selector: str, facts: Mapping[int, str], what: str) -> list[int]:
    if found := select(selector, facts):
        return found
    raise unknown(selector, list(facts.values()), what)


def unknown(text: str, known: Sequence[str], what: str) -> InputError:
    if "(" not in text:
        names = [predicate(each) for each in known]
        names += [name[1:] for k in known if is_vulnerability(k) for name in _tokens(k)[4:5]]
        known = [*names, *known]
    near = get_close_matches(text[:200], list(dict.fromkeys(known)), cutoff=0.3) or known[:3]
    hint = f"; the nearest are {', '.join(near)}" if near else ""
    return InputError(f"'{text[:200]}' matches no {what} in the graph{hint}")


def predicate(fact: str) -> str:
    return fact.partition("(")[0].strip()


def is_vulnerability(fact: str) -> bool:
    return predicate(fact).lower() == VULNERABILITY.lower()


@lru_cache(maxsize=1 << 16)
def _tokens(text: str, prolog: bool = False) -> tuple[str, ...]:
    tokens = []
    for quote, quoted, mark, bare in _TOKEN.findall(text):
        word = bare.strip()
        if word.startswith("_") or (prolog and word[:1].isupper()):
            tokens.append(_VARIABLE + word)
        elif mark or quote or word:
            tokens.append(mark or _ATOM + (quoted or word))
    return tuple(tokens)


def _fits(pattern: Sequence[str], fact: Sequence[str], both_ways: bool = False) -> bool:
    bound: dict[str, Sequence[str]] = {}
    at = 0
    for token in pattern:
        if not token.startswith(_VARIABLE):
            is_open = both_ways and at < len(fact) and fact[at][0] + token[0] == _VARIABLE + _ATOM
            if not is_open and (at == len(fact) or fact[at] != token):
                return False
            at += 1
            continue
        start, depth = at, 0
        while at < len(fact) and (depth or fact[at] not in (",", ")", "]")):
            depth += _DEPTH.get(fact[at], 0)
            at += 1
        if token != "?_" and bound.setdefault(token, fact[start:at]) != fact[start:at]:
            return False
    return at == len(fact)
