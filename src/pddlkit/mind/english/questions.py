"""A question and its choices to the types of mind/question.py, or a refusal that names words."""

import re
from collections.abc import Sequence
from contextlib import suppress

from pddlkit.mind import salience
from pddlkit.mind.english.choices import core_of, read_choices, read_hypothesis
from pddlkit.mind.english.frames import CLASSES, GAP
from pddlkit.mind.english.grammar import parse
from pddlkit.mind.english.patterns import ASKS, HEARSAY, PIECES, first_match, reworded
from pddlkit.mind.english.slots import Reading
from pddlkit.mind.english.words import names_in, plain, tokens
from pddlkit.mind.hypothesis import Comparison
from pddlkit.mind.lexicon import CLOSED, DETERMINERS, PREPOSITIONS, VERBS, WORDS, is_role, union
from pddlkit.mind.mentions import Mentions
from pddlkit.mind.question import Ambiguous, Choice, Hearsay, NotUnderstood, Question, Readings
from pddlkit.mind.world.story import Story, Thing

_MOST_WORDS = 100
_LONGEST = 1000
_PRONOUNS = (WORDS["pronouns"] | {"there"}) - DETERMINERS
_IN_SUBJECTS = DETERMINERS | {"'s", "of", "and"}
_AFTER_SUBJECTS = (CLOSED | union("earliest verdicts complements deliberately")) - _IN_SUBJECTS
Asked = Readings | Comparison | Hearsay


def read_question(story: Story, text: str, choices: list[str]) -> tuple[Asked, list[Choice]]:
    mentions = Mentions(story)
    text = " ".join(plain(text).split()).removeprefix('"')
    if len(text.split()) > _MOST_WORDS or len(text) > _LONGEST:
        raise NotUnderstood(f"a question has at most {_MOST_WORDS} words and {_LONGEST} letters")
    if choices and (match := PIECES["comparison"].fullmatch(text)):
        given = read_hypothesis(match["given"], mentions) if match["given"] else None
        statements = [_statement(each, mentions) for each in choices]
        return Comparison(bool(match["least"]), given), statements
    try:
        readings = _readings(text, mentions, list(map(core_of, choices)))
        return readings, read_choices(choices, readings.questions[0].asks, mentions)
    except NotUnderstood:
        asks, _ = first_match(HEARSAY, text)
        if not (asks and salience.is_conversation(story)):
            raise
    thinkers = [word for word in PIECES["thinker"].findall(text) if word.lower() not in CLOSED]
    chain = tuple(mentions.person(word) for word in thinkers if word[0].isupper())
    return Hearsay(asks, chain, text), read_choices(choices, "who", mentions)


def _statement(text: str, mentions: Mentions) -> Choice:
    """It may be checked against the story, or weighed by behaviour, or both."""
    if len(text) > _LONGEST:
        raise NotUnderstood(f"a statement has at most {_LONGEST} letters")
    question = None
    hypothesis = None
    with suppress(NotUnderstood):
        question = _question(text, Reading(mentions, asks="whether"))
    with suppress(NotUnderstood):
        hypothesis = read_hypothesis(plain(text), mentions)
    if not (question or hypothesis):
        raise mentions.refusal(text)
    return Choice(text, hypothesis=hypothesis, question=question)


def _readings(
    text: str, mentions: Mentions, choices: Sequence[str], picks: tuple[object, ...] = ()
) -> Readings:
    """One for each meaning of up to two ambiguous mentions."""
    try:
        return Readings((_question(text, Reading(mentions, choices, iter(picks))),))
    except Ambiguous as ambiguous:
        if len(picks) == 2 or not ambiguous.candidates:
            raise
        questions: list[Question] = []
        for pick in ambiguous.candidates:
            questions += _readings(text, mentions, choices, (*picks, pick)).questions
        return Readings(tuple(questions), str(ambiguous))


def _question(text: str, reading: Reading) -> Question:
    """Reads it in the order of a statement, with "something" or "someone" for what it asks."""
    mentions = reading.mentions
    if reading.choices:
        text = reworded("offered", text)
    text = mentions.respelt(reworded("question", text))
    if exception := PIECES["exception"].search(text):
        reading.excepted = mentions.person(exception["person"])
        text = text.replace(exception[0], "").strip()
    aside, main = _split(text)
    names = names_in([text])
    words = [each.word for each in tokens(main, names) if each.word not in WORDS["fillers"]]
    asks, opening = first_match(ASKS, " ".join(words))
    has_blank = asks.endswith("_blank")
    if not opening or (has_blank and text.endswith("?")):
        raise mentions.refusal(main)
    if asks == "where_blank" and _things_offered(reading):
        asks = "what"
    may_be_place = salience.states(mentions.story) or PIECES["report"].fullmatch(main)
    if asks == "what" and may_be_place and _offers_places(reading):
        asks = "where"
    if opening.lastgroup:
        asks = _asked_by_sort(opening[opening.lastgroup], reading)
    reading.asks = reading.asks or asks.removesuffix("_blank")
    reading.near = mentions.people_in(aside)
    reading.far = mentions.people_in(main)
    if asks in ("order", "honesty"):
        words = re.sub(r" or (after|.*mistaken|.*wrong)", "", " ".join(words)).split()
    words = _without_state(words, reading)
    if not has_blank:
        words = _as_statement(words[len(opening[0].split()) :], reading)
    if not words:
        raise mentions.refusal(main)
    if asks == "who" and "someone" not in words:
        words.append("someone")
    reading.flags.update({"or", "and"}.intersection(words))
    statement = " ".join([*words, reworded("aside", aside[:1].lower() + aside[1:])])
    clauses = parse(reworded("statement", statement), names)
    if not clauses:
        raise mentions.refusal(main)
    return reading.question(clauses)


def _split(text: str) -> tuple[str, str]:
    """What leads up to the question, such as a clause of time, and the question itself."""
    *asides, main = PIECES["aside"].split(text)
    if not asides and (fronted := PIECES["fronted"].fullmatch(text)):
        return fronted["aside"], fronted["main"]
    return " ".join(asides), main


def _asked_by_sort(noun: str, reading: Reading) -> str:
    """What "which girl", "which tool" or "which jar" asks for. The choices may show it."""
    mentions = reading.mentions
    story = mentions.story
    choices = reading.choices
    if is_role(noun) or noun in union("peers anybody"):
        if not (choices or noun in WORDS["anybody"]):
            reading.among = [*mentions.pair(noun)]
        return "who"
    if noun in WORDS["ones"] and any(map(mentions.people, choices)):
        return "who"
    things = _things_offered(reading)
    if things or noun in WORDS["items"] or (noun in WORDS["ones"] and not choices):
        suggested = {thing for place in story.places for thing in place.suggests}
        is_of_contents = suggested.intersection(things) if choices else suggested
        return "what" if is_of_contents else "which"
    reading.among = [*mentions.of_sort(noun)]
    if not (reading.among or noun in WORDS["sorts"] or _offers_places(reading)):
        raise mentions.refusal(noun)
    reading.flags.add("sorted")
    return "where"


def _things_offered(reading: Reading) -> list[Thing]:
    """Those that the choices name, unless one of them names a place."""
    mentions = reading.mentions
    things = mentions.story.things
    if _offers_places(reading):
        return []
    return [thing for each in reading.choices for thing in mentions.named(each, things)]


def _offers_places(reading: Reading) -> bool:
    mentions = reading.mentions
    return any(mentions.named(each, mentions.story.places) for each in reading.choices)


def _without_state(words: list[str], reading: Reading) -> list[str]:
    """A state, such as "locked" or "off", may be any kind of word, so the grammar never sees it."""
    states = salience.states(reading.mentions.story)
    for index, word in enumerate(words[2:], 2):
        named = reading.mentions.named(word, states)
        if named and words[-2] == "or" and index >= len(words) - 3:
            reading.asks = "where"
            return words[:-3]
        if named and (index == len(words) - 1 or words[index - 1].startswith(("turn", "switch"))):
            reading.slots["place"] = [named[0]]
            return words[:index] + words[index + 1 :]
    return words


def _as_statement(words: list[str], reading: Reading) -> list[str]:
    """Puts the auxiliary after the subject. No words are left if they make no question."""
    if not words:
        return []
    auxiliary = words[0].lower()
    rest = words[1:]
    gap = "someone" if reading.asks == "who" else GAP
    if auxiliary not in WORDS["auxiliaries"]:
        return [] if reading.asks in ("where", "whether") else [gap, *words]
    if auxiliary in ("do", "does", "did"):
        reading.tense = "past" if auxiliary == "did" else "present"
        auxiliary = "would"  # after a modal, the grammar knows any word for a verb
    takes_verb = auxiliary in WORDS["modals"]
    cut = _subject_length(rest, takes_verb)
    if (takes_verb and cut == len(rest)) or (cut == 0 and reading.asks == "where"):
        return []
    if cut == 0 or (reading.asks == "who" and not takes_verb):
        return [gap, auxiliary, *rest]
    if rest[-1] in WORDS["verdicts"] and not takes_verb:  # "Is her belief about it true?"
        rest.insert(cut, rest.pop())
    return [*rest[:cut], auxiliary, *_with_gap(rest[cut:], gap)]


def _with_gap(words: list[str], gap: str) -> list[str]:
    """Supplies the word that "what does she think is inside?" or "... put in it?" asks for."""
    for index in range(1, len(words)):
        verb = VERBS.get(words[index - 1])
        kind = CLASSES.get(verb.base) if verb else None
        is_verb = words[index] in WORDS["auxiliaries"] or words[index : index + 2] == ["to", "be"]
        lacks_subject = kind in ("think", "know", "say") and is_verb
        lacks_object = gap == GAP and words[index - 1 : index + 1] == ["put", "in"]
        if lacks_subject or lacks_object:
            return [*words[:index], gap, *words[index:]]
    return words


def _subject_length(words: list[str], takes_verb: bool) -> int:
    padded = ["", *words, ""]
    for index, word in enumerate(words):
        before = padded[index]
        after = padded[index + 2]
        joins = word == "and" or (takes_verb and word in PREPOSITIONS)
        if before in _IN_SUBJECTS or joins or (index == 0 and word in _PRONOUNS):
            continue
        base, form = VERBS.get(word, ("", ""))
        if takes_verb:  # in "the head cook think", the last word that may be a verb is it
            is_verb = word in CLASSES or (base == word and after not in CLASSES)
            is_verb = is_verb and not (after.islower() and is_role(after))
        else:
            is_verb = form in ("past", "ing")
        if is_verb or word in _AFTER_SUBJECTS or before in _PRONOUNS:
            return index
    return len(words)
