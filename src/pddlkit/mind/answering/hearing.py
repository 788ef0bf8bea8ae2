"""Who knows what was said: a statement is traced to the utterances that share its words."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from pddlkit.mind.answering import choices as choose
from pddlkit.mind.answering.inquiry import CannotTell, Inquiry
from pddlkit.mind.answering.people import chosen
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.question import Choice, Hearsay
from pddlkit.mind.world.timeline import Timeline

_SOURCE_MISSED = 0.2
"""What it adds if they missed the utterance that fits it best."""
_MISSED_ENOUGH = 0.4
"""The share of a statement that must have gone unheard for someone not to know it."""


def answer(inquiry: Inquiry, hearsay: Hearsay, choices: Sequence[Choice]) -> str:
    transcript = Transcript(inquiry.timeline)
    people = list(inquiry.timeline.story.people)
    inquiry.trust_people(hearsay.chain or people)
    if hearsay.asks == "what" and choices:
        return _best_heard(inquiry, transcript, hearsay, choices)
    source = transcript.exposure(hearsay.topic, hearsay.chain).source
    if source is None:
        raise CannotTell("the conversation does not speak of it")
    inquiry.support.add(source)
    entry = inquiry.entries[source]
    if hearsay.asks == "said":
        return chosen(people, lambda person: person == entry.event.actor, choices)

    def heard(*chain: str) -> bool:
        if entry.unsure.intersection(chain):
            raise CannotTell(f"the story leaves open who heard this: {entry.event.text}")
        return transcript.exposure(hearsay.topic, chain).source_heard

    if hearsay.asks == "whether":
        return choose.for_word("yes" if heard(*hearsay.chain) else "no", choices)
    if hearsay.asks != "what":
        return chosen(people, lambda person: heard(person) == (hearsay.asks == "heard"), choices)
    if not heard(*hearsay.chain):
        raise CannotTell(f"not all of {', '.join(hearsay.chain)} heard it")
    return entry.event.text


def _best_heard(
    inquiry: Inquiry, transcript: "Transcript", hearsay: Hearsay, choices: Sequence[Choice]
) -> str:
    """The statement that they heard most of, or the one that says that they have no idea."""
    ignorant = [each.text for each in choices if each.word == "ignorant"]
    exposures = {
        each.text: transcript.exposure(each.text, hearsay.chain)
        for each in choices
        if each.text not in ignorant
    }
    traced = [text for text, exposure in exposures.items() if exposure.source is not None]
    if len(exposures) == 1 and ignorant:  # the question's own words may trace it
        traced = list(exposures)
    if not traced:
        raise CannotTell("the conversation does not speak of these choices")
    best = max(traced, key=lambda text: exposures[text].heard - exposures[text].missed)
    whole = transcript.exposure(f"{hearsay.topic} {best}", hearsay.chain)
    if whole.source is None:
        raise CannotTell("the conversation does not speak of it")
    inquiry.support.add(whole.source)
    missed = whole.missed if whole.source_heard else whole.missed + _SOURCE_MISSED
    return ignorant[0] if ignorant and missed >= _MISSED_ENOUGH else best


class Exposure(NamedTuple):
    """Shares of a statement's weight, from 0 to 1."""

    heard: float
    """In utterances that the whole chain heard."""
    missed: float
    """Only in other utterances."""
    source: int | None
    """The entry that matches best."""
    source_heard: bool


class Transcript:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._ignored = WORDS["common"] | {_stem(name.lower()) for name in timeline.story.people}
        self._words = {
            number: self._stems(entry.event.text)
            for number, entry in enumerate(timeline.entries)
            if entry.event.text and entry.status != "discarded"
        }
        self._counts = Counter(word for words in self._words.values() for word in words)

    def exposure(self, statement: str, chain: Sequence[str]) -> Exposure:
        said = self._stems(statement) & self._counts.keys()
        weights = {word: self._rarity(word) for word in sorted(said)}
        if not weights:
            return Exposure(0, 0, None, False)
        entries = self._timeline.entries
        matches = {number: _weight(words, weights) for number, words in self._words.items()}
        shared = {number for number in self._words if entries[number].witnesses.issuperset(chain)}
        heard = set().union(*(self._words[number] for number in shared))
        source = max(matches, key=lambda number: (matches[number], number in shared))
        share = _weight(heard, weights) / sum(weights.values())
        return Exposure(share, 1 - share, source, source in shared)

    def _rarity(self, word: str) -> float:
        return log(1 + len(self._words) / self._counts[word]) ** 2

    def _stems(self, text: str) -> set[str]:
        words = re.findall(r"[^\W_]+", text.lower())
        return {_stem(word) for word in words if word not in self._ignored} - self._ignored


def _weight(words: set[str], weights: dict[str, float]) -> float:
    return sum(weight for word, weight in weights.items() if word in words)


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ing|ed|es|ly|s|e|y)$", "", word)[:6]
