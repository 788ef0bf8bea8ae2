"""Words that keep a clause from being a plain report of what happens next."""

import re
from collections.abc import Sequence

from pddlkit.mind.english.clauses import Clause
from pddlkit.mind.english.moods import MOVING, any_head, any_is
from pddlkit.mind.lexicon import WORDS

_ALTERNATIVE = re.compile(r"\b(?:or(?! so\b)|[Oo]ne of (?:them|us))\b")
_RETURN_TRIP = re.compile(r"\band (?:then |straight |right )?back(?: again)?$")
_HEARSAY = re.compile(r"\bor so\b")


def mark(sentence: str, clauses: Sequence[Clause]) -> None:
    """Gives each such clause the adverb that says as much: "perhaps" or "earlier"."""
    main = [each for each in clauses if not each.parent]
    is_conditional = any(each.link in WORDS["provisos"] and not each.modal for each in main)
    is_hearsay = _HEARSAY.search(sentence) and any(each.means("tell") for each in main)
    is_qualified = is_conditional or is_hearsay or ", no, " in sentence
    for clause in clauses:
        is_deed = clause.means(*MOVING, "swap", "go", "leave", "arrive")
        is_open = is_qualified or _is_unsettled(clause)
        if sentence.endswith("?") or (is_deed and is_open and not clause.parent):
            clause.adverbs.append("perhaps")
        if is_deed and _is_flashback(clause):
            clause.adverbs.append("earlier")


def _is_unsettled(clause: Clause) -> bool:
    """It names alternatives, is still to come, or is undone in the same breath."""
    prepositions = [each.preposition for each in clause.adjuncts]
    has_list = len(clause.subjects) > 1 or len(clause.objects) > 1
    has_list = has_list or len(set(prepositions)) < len(prepositions) or "of them" in clause.text
    is_choice = has_list and _ALTERNATIVE.search(clause.text)
    is_to_come = "tomorrow" in clause.adverbs and clause.form in ("s", "base")
    is_to_come = is_to_come and not (clause.passive or clause.progressive)
    is_undone = clause.means(*MOVING, "swap") and _RETURN_TRIP.search(clause.text.rstrip(".!"))
    is_repeated = clause.means("swap") and not {"twice", "back"}.isdisjoint(clause.adverbs)
    return bool(is_choice or is_to_come or is_undone or is_repeated)


def is_backdated(clause: Clause) -> bool:
    """As in "yesterday", "last week" and "the day before"."""
    times = clause.after(["during", "on"])
    is_day_before = "before" in clause.adverbs and any_is(times, "days")
    is_last = any(each.words.startswith("last ") for each in times)
    return is_day_before or is_last or "yesterday" in clause.adverbs


def _is_flashback(clause: Clause) -> bool:
    """As in "before that", "used to" and "on Sundays"."""
    is_habit = any(each.is_plural and each.is_a("days") for each in clause.after(["on"]))
    is_old_habit = clause.parent is not None and clause.parent.text.endswith("used")
    return is_habit or is_old_habit or any_head(clause.after(["before"]), "that", "this", "then")
