"""Which of a story's people, things and places some words name, by the words that they share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from itertools import dropwhile, pairwise, takewhile
from typing import TypeVar

from pddlkit.mind import salience
from pddlkit.mind.lexicon import (
    CLOSED,
    DATA,
    DETERMINERS,
    ORDINALS,
    VERBS,
    WORDS,
    is_noun,
    is_open,
    is_role,
    senses_of,
    union,
)
from pddlkit.mind.question import Named as Named
from pddlkit.mind.question import NotUnderstood
from pddlkit.mind.world.story import Event, Place, Story, Thing, key

_Named = TypeVar("_Named", bound=Named)
_Keys = tuple[str, ...]

_RELATIONS = {word: name for name, words in DATA["prepositions"].items() for word in words.split()}
_SPELLINGS = {f"{number}{word[-2:]}": word for word, number in ORDINALS.items()}
_SPELLINGS |= _RELATIONS | {"mrs": "mrs", "closed": "shut"}
_FIRST_NAMES = union("he_names she_names") - CLOSED - VERBS.keys()
_EXACT = 100
"""The fit of a name that the story itself uses, which no count of shared words reaches."""
# How well a preposition suits a place.
_TOLD = 1.0
_USUAL = 0.75
_POSSIBLE = 0.5
_REMOTE = 0.25


def words_of(text: str) -> list[str]:
    return re.findall(r"'s\b|[^\W_]+", text.lower())


def last_noun(text: str) -> str:
    return next((word for word in reversed(words_of(text)) if word != "'s"), "")


class Mentions:
    def __init__(self, story: Story) -> None:
        self.story = story
        self._names: dict[Named | None, set[_Keys]] = {None: set()}
        self._sources: dict[Named, set[_Keys]] = {}
        """The clauses that tell of each thing and place."""
        for person in story.people:
            described = story.descriptions.get(person)
            self._names[person] = set(map(_keys, {person, *(described.names if described else ())}))
        props: list[Thing | Place] = [*story.things, *story.places]
        for prop in props:
            self._names[prop] = set(map(_keys, {str(prop), *prop.names}))
            self._sources[prop] = set()
        for event in story.events:
            mentioned: list[Named | None] = [event.place, event.thing]
            for told in filter(None, mentioned):
                self._sources.setdefault(told, set()).add(_keys(event.source))
            if event.place in self._names:
                self._names[event.place] |= _with_whole(str(event.place), event.source)

    def people(self, text: str) -> list[str]:
        if text in DATA["pronouns"]:
            return salience.called(self.story, DATA["pronouns"][text])
        role = "i" if text in ("narrator", "writer") else text.rpartition("'s ")[2]
        people = self.story.people
        return self.named(text, people) or self.named(role, people) or self._spouses(text)

    def person(self, text: str) -> str:
        people = self.people(text)
        if len(people) != 1:
            raise self.refusal(text)
        return people[0]

    def people_in(self, text: str) -> list[str]:
        return [p for word in words_of(text) for p in self.named(word, self.story.people)]

    def pair(self, noun: str) -> tuple[str, ...]:
        """Those whom "both children" means: the only two who go by a bare name."""
        untitled = [each for each in self.story.people if " " not in each]
        pair = tuple(each for each in untitled if not is_role(each.lower()))
        if len(pair) != 2:
            raise self.refusal(noun)
        return pair

    def things(self, text: str) -> list[Thing]:
        """A general noun, such as "the item", may mean whatever travels."""
        things = self.named(text, self.story.things)
        is_general = text in WORDS["general"] and not self.named(text, self.story.places, True)
        if things or not is_general or salience.labelled_places(self.story):
            return things
        return salience.travelling_things(self.story)

    def places(self, text: str) -> list[Place]:
        """A general noun, such as "the container", may mean whatever has a label."""
        places = self.named(text, self.story.places)
        is_general = _keys(text)[-1] in WORDS["wrappings"] and len(_keys(text)) <= 2
        return places or (salience.labelled_places(self.story) if is_general else [])

    def named(self, text: str, among: Iterable[_Named], loosely: bool = False) -> list[_Named]:
        """Those that fit best. Unless `loosely`, the story must say all these words of them."""
        fits = {each: self._fit(text, each, loosely) for each in among}
        best = max(fits.values(), default=0)
        return [each for each, fit in fits.items() if fit == best > 0]

    def chosen(self, text: str, rivals: Sequence[str], among: Iterable[_Named]) -> list[_Named]:
        """What a choice names, unless another choice names that better."""
        among = list(among)
        best = self.named(text, among, loosely=True)
        alike = [each for each in among if isinstance(each, Thing) and self._fit(text, each, False)]
        return [
            each
            for each in dict.fromkeys([*best, *alike])
            if all(self._fit(rival, each, True) <= self._fit(text, each, True) for rival in rivals)
        ]

    def is_spoken_of(self, text: str) -> bool:
        """Whether its noun is in a clause that may tell of a move, and not of where someone is."""
        deeds = [d for d in self.story.deeds if senses_of(d.verb).isdisjoint(("go", "arrive"))]
        deeds = [each for each in deeds if each.verb != "be"]
        events = [each for each in self.story.events if each.action != "move"]
        clauses = {each.text for each in deeds} | {each.source for each in events}
        clauses -= {each.source for each in self._of_other_things(events)}
        words = _keys(" ".join(clauses))
        return _head(_keys(text)[1:] or _keys(text)) in words

    def respelt(self, text: str) -> str:
        """Gives names their capitals, and makes "swipe card" one word, lest it seem a verb."""
        text = text.lower() if text.isupper() else text
        for person in self.story.people:
            if person.lower() in _FIRST_NAMES:
                text = re.sub(rf"\b{person.lower()}\b", person, text)
        for noun in map(str, [*self.story.things, *self.story.places]):
            if CLOSED.isdisjoint(noun.split()):
                text = text.replace(f" {noun}", f" {noun.replace(' ', '_')}")
        return text

    def of_sort(self, noun: str) -> list[Place]:
        """The places that "which room", "which jar" or "what time" asks among, if any."""
        states = salience.states(self.story)
        if noun == "room" and not states:
            return [place for place in self.story.places if place.kind == "room"]
        return states or [place for place in self.story.places if self._fit(noun, place, True)]

    def refusal(self, text: str) -> NotUnderstood:
        """Names the words at fault and, if it can, what to write instead."""
        text = text.replace("_", " ")
        known = {word for names in self._names.values() for name in names for word in name}
        words = [word for word in words_of(text) if word not in WORDS["common"]]
        unknown = [w for w in words if key(w) not in known and (is_noun(w) or w not in VERBS)]
        advice = f"try a form such as {salience.example(self.story)}"
        if unknown:
            advice = f'no person, thing or place in the story was read as "{unknown[0]}"'
            spellings = {str(each).lower(): each for each in (*self._names, "think", "believe")}
            del spellings["none"]
            for close in get_close_matches(unknown[0], spellings, 1, 0.8):
                advice = f"did you mean '{spellings[close]}'?"
        return NotUnderstood(f'in the question, "{text}" was not understood; {advice}')

    def _of_other_things(self, events: list[Event]) -> list[Event]:
        """Those that bring in a new thing, or go on with one that shares no other's noun."""
        nouns = Counter(last_noun(each.noun) for each in self.story.things)
        marked = [each for each in events if _brings_in_another(each)]
        new = {each.thing for each in marked if each.thing}.difference(self.story.things[:1])
        distinct = {each for each in new if nouns[last_noun(each.noun)] == 1}
        return marked + [each for each in events if each.thing in distinct]

    def _spouses(self, text: str) -> list[str]:
        """Mrs. Hill may be the one whom the story calls Mr. Hill's wife."""
        title, *surname = _keys(text)
        people = self.story.people
        if title in DATA["spouses"] and surname and self.named(" ".join(surname), people):
            return self.named(DATA["spouses"][title], people)
        return []

    def _fit(self, text: str, each: Named, loosely: bool) -> float:
        """Zero if the words cannot mean it. Otherwise more for each that they share with it."""
        words = _keys(text)
        relation = words[0] if words[0] in _RELATIONS and len(words) > 1 else ""
        while len(words) > 1 and words[0] in _RELATIONS:
            words = words[1:]
        suits = self._suits(relation, each) if isinstance(each, Place) else _TOLD
        if any("of" in name and name[-1] == _head(words) for name in self._names[each]):
            suits = suits or _REMOTE  # what is under the seat of a boat is in the boat
        if suits < (_REMOTE if loosely else _POSSIBLE):
            return 0
        names = {"".join(name) for name in self._names[each]}
        if "".join(words) in names or "".join((relation, *words)) in names:
            return suits + _EXACT
        if isinstance(each, str):
            return float(self._is_called(each, words))
        overlap = self._overlap(words, each, loosely)
        return overlap + suits if overlap else 0

    def _is_called(self, person: str, words: _Keys) -> bool:
        """Part of a name will do, but not a title alone, nor "ball" for the ball boy."""
        if set(words) <= WORDS["titles"] or not set(words) <= set().union(*self._names[person]):
            return False
        return any(map(is_role, words)) or not is_role(last_noun(person))

    def _overlap(self, words: _Keys, prop: Thing | Place, loosely: bool) -> float:
        """Heads must agree, as "box" and "matchbox" do. Loosely, "coat" fits "coat pocket"."""
        names = self._names[prop]
        place = prop if isinstance(prop, Place) else None
        head = _head(words)
        heads = _heads(names)
        is_same = any(_is_compound_of(each, head) for each in heads)
        own = set().union(*names)
        is_room = place is not None and place.kind == "room"
        is_part = head in own or (not is_room and not heads.isdisjoint(words))
        own.update(*self._names.get(prop.owner, ()))
        if is_same:
            own.add(head)
        others = set(words) - own - _RELATIONS.keys()
        room = self._names.get(place.room if place else None, ())
        foreign = others.difference(*room, *self._sources[prop])
        if prop.owner and not loosely:
            foreign |= others.intersection(map(key, self.story.people))
        unsaid = {word for name in names for word in name[: name.index(_head(name))]} - set(words)
        # The red box is not the blue box, nor is any room the staff room.
        is_another = (unsaid or head == "room") and (foreign if is_same else others)
        fits = (is_same or is_part) if loosely else (is_same and not foreign)
        if is_another or not fits:
            return 0
        return is_same + len(own.intersection(words)) - len(foreign) / _EXACT

    def _suits(self, relation: str, place: Place) -> float:
        """Whether "under" or "in" may stand before it. One that the story uses suits best."""
        told = self._relations(place)
        if relation in told or (relation in ("", "at") and not place.preposition):
            return _TOLD
        is_untold = not (self.story.descriptions or told)  # as by a model, which keeps no wording
        if relation in ("", "at") or place.kind in ("room", "state") or is_untold:
            return _USUAL
        if relation == ("on" if place.kind == "surface" else "in") and not place.preposition:
            return _USUAL
        if relation == "on" and told == {"above"}:  # as a coat is hung over a chair
            return _POSSIBLE
        if told == {"at"} and relation in ("in", "on"):  # "to the bookcase" does not say which
            return _POSSIBLE
        return _REMOTE if told <= {"at"} and relation in ("in", "on", "by") else 0

    def _relations(self, place: Place) -> set[str]:
        """The prepositions that the story puts before it."""
        if place.preposition:
            return set(_keys(place.preposition))
        head = _head(_keys(place.noun))
        told = set()
        for words in self._sources[place]:
            before = words[: words.index(head)] if head in words else ()
            told.update([word for word in before if word in _RELATIONS and word != "of"][-1:])
        return told


def _brings_in_another(event: Event) -> bool:
    """Whether its thing is marked as a new one, as "a key" and "the spare key" are."""
    if event.thing is None:
        return False
    marks = "|".join(WORDS["novelty"])
    noun = re.escape(event.thing.noun.rpartition(" ")[2])
    return bool(re.search(rf"\b({marks}) (\w+ )?{noun}\b", event.source))


@lru_cache(maxsize=10_000)
def _keys(text: str) -> _Keys:
    """The words that tell things apart, each in one spelling. In "locker A", "A" is one."""
    *words, last = [word for word in words_of(text) if word != "'s"] or [""]
    words = [word for word in words if word not in WORDS["unmarked"]] + [last]
    return tuple(_SPELLINGS.get(word) or key(word) for word in words)


def _with_whole(part: str, clause: str) -> set[_Keys]:
    """The name "seat of the boat", if the clause speaks so of a seat."""
    _, found, rest = clause.partition(f"{part} of ")
    whole = list(takewhile(is_open, dropwhile(DETERMINERS.__contains__, words_of(rest))))
    return {_keys(f"{part} of {' '.join(whole)}")} if found and whole else set()


def _head(words: _Keys) -> str:
    """It is "hook" in "brass hook by the door"."""
    return next((word for word, after in pairwise(words) if after in _RELATIONS), words[-1])


def _heads(names: set[_Keys]) -> set[str]:
    """A "bag of flour" or a "flour sack" may be called "flour" too."""
    heads = set(map(_head, names))
    heads |= {name[-1] for name in names if "of" in name}
    return heads | {name[-2] for name in names if len(name) > 1 and name[-1] in WORDS["measures"]}


def _is_compound_of(word: str, head: str) -> bool:
    """It is the head itself, or ends in it as "matchbox" does in "box"."""
    return word == head or (word.endswith(head) and len(word) - 3 >= len(head) >= 3)
