"""What one answer rests on, and which doubts about the story forbid it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from pddlkit.mind.answering.absence import was_away_for
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.mentions import words_of
from pddlkit.mind.world.beliefs import Trust, believed_contents, believed_location, whereabouts
from pddlkit.mind.world.story import Doubt, Place, Thing
from pddlkit.mind.world.timeline import Entry, Location, Timeline

_Value = TypeVar("_Value")

NOT_ANSWERED = "this kind of question is not answered"
NOT_SHOWN = "the story does not show it"

Path = tuple[Location, ...]
"""A location and all that encloses it, innermost first. Empty if it is not known."""


@dataclass(frozen=True)
class Answer:
    text: str | None
    """None if it cannot be told."""
    support: tuple[int, ...] = ()
    """The numbers of the timeline's entries that the answer rests on."""
    probabilities: dict[str, float] = field(default_factory=dict)
    remark: str = ""


class CannotTell(Exception):
    """The story does not settle the question. The message says why."""


class FalsePremise(CannotTell):
    """The question speaks of something that did not happen."""


class Inquiry:
    """Answerers learn beliefs only here, so none can overlook a doubt."""

    def __init__(self, timeline: Timeline, trust: Trust) -> None:
        self.timeline = timeline
        self.entries = timeline.entries
        self.end = len(self.entries) - 1
        self.trust = trust
        self.support: set[int] = set()
        self._doubts = timeline.doubts

    def paths(self, chain: Sequence[str], thing: Thing, at: int) -> tuple[Path, ...]:
        """Everywhere that the chain may believe the thing to be. No chain gives the truth."""
        found = whereabouts(self.timeline, chain, thing, self.trust, at)
        self.support.update(found.support)
        self._follow(chain, thing, at)
        for location in {each for path in found.possible for each in path}:
            if isinstance(location, str):
                self.trust_people([location])
            elif location.body:
                self._follow(chain, location.body, at)
        return found.possible

    def contents(
        self, chain: Sequence[str], place: Place, at: int
    ) -> tuple[frozenset[Thing] | None, ...]:
        found = believed_contents(self.timeline, chain, place, self.trust, at)
        self.support.update(found.support)
        self.trust_place(place)
        self.trust_people(chain)
        for thing in self.timeline.story.things:
            if any(entry.locations[thing] is place for entry in self.entries):
                self.trust_thing(thing)
        return found.possible

    def shown_contents(self, chain: Sequence[str], place: Place, at: int) -> list[frozenset[Thing]]:
        """As `contents`, but they must have an idea, and silence does not show it to be empty."""
        is_shown = any(entry.event.place is place for entry in self.entries if entry.sights)
        possible = []
        for things in self.contents(chain, place, at):
            if things is None:
                raise CannotTell(f"the story does not show what they take the {place} to hold")
            if not (things or is_shown):
                raise CannotTell(f"the story does not show what the {place} holds")
            possible.append(things)
        return possible

    def trust_all(self) -> None:
        _refuse(self._doubts)

    def trust_people(self, people: Iterable[str | None]) -> None:
        wanted = set(people)
        _refuse(doubt for doubt in self._doubts if doubt.people & wanted)

    def trust_place(self, place: Place, since: int = 0) -> None:
        _refuse(d for d in self._doubts if place in d.places and d.position >= since)

    def trust_label(self, place: Place) -> None:
        self.trust_place(place)
        _refuse(d for d in self._doubts if not WORDS["signs"].isdisjoint(words_of(d.clause)))

    def trust_thing(self, thing: Thing, since: int = 0) -> None:
        _refuse(d for d in self._doubts if thing in d.things and d.position >= since)

    def agreed(self, values: Iterable[_Value]) -> _Value:
        """The one value that holds however the story is taken."""
        distinct = list(dict.fromkeys(values))
        if len(distinct) == 1:
            return distinct[0]
        events = (self.entries[number].event for number in sorted(self.support, reverse=True))
        clause = next((event.source for event in events if event.source), None)
        raise CannotTell("the story leaves it open" + (f": {clause}" if clause else ""))

    def _follow(self, chain: Sequence[str], thing: Thing, at: int) -> None:
        """Whatever became of a thing earlier, it is where it was last put down."""
        found = believed_location(self.timeline, chain, thing, self.trust, at)
        places = [held.location for held in found.possible if isinstance(held.location, Place)]
        doubts = [d for d in self._doubts if thing in d.things or d.places.intersection(places)]
        basis = self.entries[found.support[0]] if found.support and found.settled else None
        if basis and places:
            doubts = [each for each in doubts if not self._is_missed(each, chain, places[0])]
        if basis is None or at != self.end or not _is_later_placing(basis, thing):
            _refuse(doubts)
            self.trust_people(chain)
            return
        _refuse(each for each in doubts if not _is_overtaken(each, basis))
        is_still_there = self.entries[-1].locations[thing] is basis.event.place
        if is_still_there and list(chain) == [basis.event.actor]:
            own = (doubt for doubt in self._doubts if chain[0] in doubt.people)
            _refuse(each for each in own if each.position > basis.position and _may_mislead(each))
        else:
            self.trust_people(chain)

    def _is_missed(self, doubt: Doubt, chain: Sequence[str], place: Place) -> bool:
        return any(was_away_for(self.timeline, person, doubt, place) for person in chain)


def is_at(path: Path, place: Place) -> bool:
    if not path:
        return False
    if place in path:
        return True
    outermost = path[-1]
    has_room = isinstance(outermost, Place) and outermost.kind == "room" and outermost.names
    if path[0] is place.room or (place.kind == "room" and len(path) > 1 and not has_room):
        raise CannotTell("the story does not place it so exactly")
    if isinstance(path[0], Place) and (path[0].kind == "state") != (place.kind == "state"):
        raise CannotTell(NOT_SHOWN)
    return False


def _is_later_placing(entry: Entry, thing: Thing) -> bool:
    """It puts the thing down, and is not among the events with which the story opens."""
    return entry.event.action == "drop" and entry.event.thing is thing and entry.position > 1


def _is_overtaken(doubt: Doubt, placing: Entry) -> bool:
    """It comes before the clause that puts the thing down, and is no part of that."""
    source = placing.event.source
    is_same = source in doubt.clause or doubt.clause in source
    # A doubt just before the taking that the putting implies may be part of the same deed.
    earliest = placing.position - 1 if is_same else placing.position
    return doubt.position < earliest


def _may_mislead(doubt: Doubt) -> bool:
    """Who put a thing where it still is knows so, unless they forget or are told of a place."""
    return not WORDS["unsettling"].isdisjoint(words_of(doubt.clause))


def _refuse(doubts: Iterable[Doubt]) -> None:
    for doubt in doubts:
        raise CannotTell(f"this was not understood: {doubt.clause}")
