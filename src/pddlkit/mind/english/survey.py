"""What a story shows of its nouns by the way it uses them, anywhere from first to last."""

from collections.abc import Sequence

from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import any_is
from pddlkit.mind.lexicon import WORDS, union

_NO_CONTAINERS = (
    "signs", "lids", "doors", "messages", "inboxes", "body", "rooms", "far", "glances", "ideas",
)  # fmt: skip
_NO_THINGS = ("occasions", "body", "spyholes", "glances", "news", "manners")
_RESTING = union("inside on relations")


class Survey:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        doorways = [each for each in clauses if each.verb in ("enter", "exit")]
        self._entered = {phrase.words for each in doorways for phrase in each.objects}
        phrases = [phrase for each in clauses for phrase in each.phrases()]
        self.rooms = {phrase.words for phrase in phrases if self.is_room(phrase)}
        self.containers = {phrase.head for each in clauses for phrase in _containers(each)}
        """Whatever is opened, filled or labelled is one, whether or not it is listed as one."""
        self.things = {phrase.head for each in clauses for phrase in _things(each)}
        """Whatever is put somewhere is one, be it a football or the plans."""
        drawings = [each for each in clauses if each.passive and each.means("inscribe", "label")]
        self.depicted = {phrase for each in drawings for phrase in each.objects}
        self.has_moves = any(map(_is_relocation, clauses))
        self.homes = self._homes(clauses)
        """The rooms in which furniture is said to be, perhaps only after its first use."""

    def is_room(self, phrase: Phrase) -> bool:
        return phrase.kind == "noun" and (phrase.is_a("rooms") or phrase.words in self._entered)

    def _homes(self, clauses: Sequence[Clause]) -> dict[str, str]:
        furniture = {phrase.words for each in clauses for phrase in each.after(["in", "to"])}
        homes: dict[str, str] = {}
        for clause in [each for each in clauses if each.verb == "be" and not each.parent]:
            for room in filter(self.is_room, clause.after(["in"])[:1]):
                homes |= {each.words: room.words for each in clause.subjects}
        return {noun: room for noun, room in homes.items() if noun in furniture}


def _containers(clause: Clause) -> list[Phrase]:
    found = [each.of for each in clause.subjects if each.of and each.is_a("signs")]
    if clause.means("open", "label") or (clause.means("fill") and clause.after(["with"])):
        found += clause.objects[:1]
    if clause.verb == "contain" or clause.after(["full of"]):
        found += clause.subjects
    if any_is(clause.subjects, "signs"):
        found += clause.after(["on"])
    found = [each for each in found if each.kind == "noun" and each.determiner]
    return [each for each in found if not (each.is_a(*_NO_CONTAINERS) or each.seems_personal)]


def _things(clause: Clause) -> list[Phrase]:
    found = []
    if clause.means("put", "keep") and clause.after(_RESTING):
        found = clause.objects
    elif clause.means("put", "take") and not clause.means("schedule", "leave"):
        route = WORDS["source"] | {"to"} if clause.means("put") else WORDS["source"]
        if clause.after(route) or (clause.verb != "take" and "out" in clause.adverbs):
            found = [each for each in clause.objects if not each.is_a("times")]
    elif clause.verb == "be" and clause.after(_RESTING):
        found = [each for each in clause.subjects if each.is_a("activities")]
    return [each for each in found if each.determiner and not each.is_a(*_NO_THINGS)]


def _is_relocation(clause: Clause) -> bool:
    if clause.means("alter") and clause.after(["to", "into"]):
        return True
    return clause.means("take") and clause.has("away")
