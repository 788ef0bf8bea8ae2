"""What each choice of a question names or says."""

from collections.abc import Sequence
from typing import Any

from pddlkit.mind import salience
from pddlkit.mind.english.patterns import CHOICES, PIECES, STANCES, first_match, reworded
from pddlkit.mind.hypothesis import Hypothesis
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.mentions import Mentions, Named, last_noun, words_of
from pddlkit.mind.question import Choice
from pddlkit.mind.world.story import Claim, Place

_LONGEST_NAME = 200


def core_of(text: str) -> str:
    """The words of a choice that may name something."""
    return reworded("choice", text) if len(text) <= _LONGEST_NAME else ""


def read_choices(texts: Sequence[str], asks: str, mentions: Mentions) -> list[Choice]:
    cores = list(map(core_of, texts))
    choices = []
    for text, core in zip(texts, cores, strict=True):
        word, _ = first_match(CHOICES, text.strip(" .!"))
        names = _names(core, cores, asks, mentions)
        may_be_name = word in ("", "teller") or (word == "read" and asks != "how")
        is_name = all(names) and may_be_name and not PIECES["denial"].search(core)
        is_spoken_of = asks == "where" and mentions.is_spoken_of(core)
        noun = last_noun(core)
        names = names if is_name else ()
        choices.append(Choice(text, names, word, noun=noun, is_spoken_of=is_spoken_of))
    return choices


def _names(
    text: str, rivals: Sequence[str], asks: str, mentions: Mentions
) -> tuple[tuple[Named, ...], ...]:
    """For each item that the choice lists, all that it may mean."""
    story = mentions.story
    parts = [text] if asks == "where" else PIECES["list"].split(text)
    names = []
    for part in parts:
        among = story.places if asks == "where" else story.things
        found: Sequence[Named] = mentions.chosen(part, [] if parts[1:] else rivals, among)
        is_carried = not found and WORDS["carried"].intersection(words_of(part))
        if asks == "who":
            found = mentions.people(part)
        elif asks == "how" or is_carried:
            found = mentions.people_in(part)
        names.append(tuple(found))
    return tuple(names)


def read_hypothesis(text: str, mentions: Mentions) -> Hypothesis:
    """It may suppose a thing or a place that the story lacks."""
    split = PIECES["stance"].fullmatch(text)
    name, match = first_match(STANCES, split["stance"] if split else "")
    if not (split and match):
        raise mentions.refusal(text)
    person = mentions.person(split["person"])
    parts: dict[str, Any] = {slot: words for slot, words in match.groupdict().items() if words}
    for slot, words in parts.items():
        if slot in ("place", "knows", "other_wants"):
            parts[slot] = _supposed_place(words, person, mentions)
        elif slot in ("goal", "noun", "thing"):
            parts[slot] = _supposed_noun(words, mentions)
    if "noun" in parts:
        claim = Claim(parts["noun"], parts["place"], "denied" not in parts)
        return Hypothesis(person, beliefs=(claim,))
    if "knows" in parts:
        return Hypothesis(person, knows=(parts["knows"],))
    parts.setdefault("attitude", None if name == "goal" else name)
    return Hypothesis(person, other_is_content=name == "content", **parts)


def _supposed_place(words: str, person: str, mentions: Mentions) -> Place:
    places = mentions.named(words, mentions.story.places)
    if not places:
        return Place(PIECES["article"].sub("", words), "container")
    return salience.latest_place(mentions.story, person, places)


def _supposed_noun(words: str, mentions: Mentions) -> str:
    things = mentions.story.things
    found = mentions.named(words, things) or mentions.named(words.split(" of ")[-1], things)
    return found[0].noun if found else PIECES["article"].sub("", words)
