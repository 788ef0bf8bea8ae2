"""Who did, knows or saw something: the statement is tried for each person."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from pddlkit.mind.answering import choices as choose
from pddlkit.mind.answering.happenings import HANDLING, happenings
from pddlkit.mind.answering.inquiry import CannotTell, FalsePremise, Inquiry
from pddlkit.mind.answering.truth import is_true
from pddlkit.mind.question import WHO, Attitude, Choice, Question

_STRANGER = re.compile(r"(an?|the|another|his|her) (?!two|three|other|whole)(\w+ )?\w+[^s]")
"""A choice that names one person, though the reader knows of none such."""


def who(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> str:
    unknown = [each.text for each in choices if not (each.names or each.word)]
    if not any(each.word for each in choices):  # a stranger cannot then be the one choice that fits
        unknown = [text for text in unknown if not _STRANGER.fullmatch(text.lower())]
    if unknown and (question.chain or question.negated or question.fact.kind not in HANDLING):
        raise CannotTell(f"this choice was not understood: {unknown[0]}")
    people = _candidates(inquiry, question, choices)
    text = chosen(people, lambda person: is_true(inquiry, _about(question, person)), choices)
    is_nobody = any(each.text == text and each.word == "none" for each in choices)
    if is_nobody and question.fact.kind == "tell" and question.fact.thing is None:
        raise CannotTell("the story does not tell of that")  # news may leave no event
    return text


def anyone(inquiry: Inquiry, question: Question) -> bool:
    return _is_so_for_one(inquiry, question, _candidates(inquiry, question), True)


def everyone(inquiry: Inquiry, question: Question) -> bool:
    return not _is_so_for_one(inquiry, question, _candidates(inquiry, question), False)


def _candidates(inquiry: Inquiry, question: Question, choices: Sequence[Choice] = ()) -> list[str]:
    """To ask who saw a deed is to ask who else did, unless a choice names its doer."""
    if question.among:
        return list(map(str, question.among))
    excepted = {question.excepted}
    if question.chain == (Attitude(WHO, "see"),) and question.fact.kind in HANDLING:
        doers = {each.actor for each in happenings(inquiry, question.fact)}
        named = {person for each in choices for name in each.names for person in name}
        if len(doers) == 1 and not any(each.word in ("both", "all") for each in choices):
            excepted |= doers - named
    return [each for each in inquiry.timeline.story.people if each not in excepted]


def _is_so_for_one(inquiry: Inquiry, question: Question, people: list[str], value: bool) -> bool:
    """One such person settles it, whatever is unknown about the others."""
    reasons: list[CannotTell] = []
    for person in people:
        try:
            if is_true(inquiry, _about(question, person)) == value:
                return True
        except CannotTell as reason:
            reasons.append(reason)
    if not people:
        raise CannotTell("the story has no people")
    is_doer_unnamed = question.fact.person == WHO and len(reasons) < len(people)
    for unsettled in reasons:  # in "knows that someone moved it", the rest did not move it
        if not (is_doer_unnamed and isinstance(unsettled, FalsePremise)):
            raise unsettled
    return False


def chosen(people: Sequence[str], test: Callable[[str], bool], choices: Sequence[Choice]) -> str:
    """Choices narrow the question to those whom they name, except "nobody" and "everyone"."""
    if not choices:
        return ", ".join(filter(test, people)) or "nobody"
    if any(len(name) > 1 for each in choices for name in each.names):
        raise CannotTell("a choice may mean one of several people")
    named = {name[0] for each in choices for name in each.names}
    pair = [person for person in people if person in named]
    if not pair or (len(pair) < 2 and any(each.word in ("both", "neither") for each in choices)):
        pair = list(people)
    true = {person for person in pair if test(person)}

    def fits(choice: Choice) -> bool:
        listed = {name[0] for name in choice.names}
        if choice.word == "none":
            return not true and not any(map(test, people))
        if choice.word == "all":
            return true == set(pair) and all(map(test, people))
        if choice.word == "neither":
            return not true and len(pair) == 2
        if choice.word == "both":
            return len(true) == len(pair) == 2
        return bool(listed) and listed == true

    return choose.only(list(filter(fits, choices)), ", ".join(sorted(true)) or "none of them")


def _about(question: Question, person: str) -> Question:
    chain = tuple(Attitude(person if who == WHO else who, kind) for who, kind in question.chain)
    fact = question.fact
    if fact.person == WHO:
        fact = replace(fact, person=person)
    if fact.other == WHO:
        fact = replace(fact, other=person)
    return replace(question, chain=chain, fact=fact)
