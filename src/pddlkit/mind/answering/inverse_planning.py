"""How likely a person's behaviour is under a hypothesis about their goal, beliefs and attitude.

One model serves every question. Whatever a hypothesis leaves open is summed over at its prior.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from math import exp
from statistics import fmean

from pddlkit.mind.hypothesis import Hypothesis
from pddlkit.mind.world.story import Claim, Place, key
from pddlkit.mind.world.timeline import Entry, Sight, Timeline

ATTITUDES = ("help", "hinder", "indifferent")

_PULL_OF_BELIEF = 7.0
_COST_OF_ANOTHER_ROOM = 1.0
_OUTSIDE_OPTION = 1.0
_WALKS_AWAY = 0.001  # from the goal in a container that they have opened
_OVERLOOKS = 0.03  # the goal in plain view in the room
_MAY_HAVE_NOTICED = 0.8  # the goal in plain view in a room that they may have passed
_AS_INTENDED = 0.95  # that speech or a deed serves the attitude behind it
_WANTS_IT_ELSEWHERE = 0.9  # that someone puts a thing down where they do not want it
_BESIDE_THE_POINT = 0.25  # how well a move between two unwanted places serves either attitude
_IN_ITS_ROOM = 0.9  # that a thing is at a place in the room where it is said to be
_IN_ANOTHER_ROOM = 0.1


def likelihood(timeline: Timeline, hypothesis: Hypothesis) -> float:
    attitudes = [hypothesis.attitude] if hypothesis.attitude else ATTITUDES
    social = fmean(
        _speech(timeline, hypothesis, each) * _deeds(timeline, hypothesis, each)
        for each in attitudes
    )
    return social * _search(timeline, hypothesis)


def _search(timeline: Timeline, hypothesis: Hypothesis) -> float:
    """Each next place is a softmax choice on belief minus travel. Looking shows the truth."""
    if hypothesis.goal is None:
        return 1.0
    goal = key(hypothesis.goal)
    person = hypothesis.person
    claims = (each for each in hypothesis.beliefs if key(each.noun) == goal)
    stated = {claim.place: float(claim.positive) for claim in claims}
    beliefs = {place: 0.5 for place in timeline.story.places if place.kind != "room"} | stated
    searcher = _Searcher(goal, timeline.entries[0].rooms[person], beliefs)
    searcher.look_around(timeline.entries[0])
    for entry in timeline.happened("move", "open", "close", "grab"):
        event = entry.event
        if event.actor != person or event.place is None:
            continue
        if event.action == "grab" and event.thing and key(event.thing.noun) == goal:
            return searcher.likelihood
        searcher.act(event.action, event.place)
        searcher.see(entry.sights)
    # A hypothesis is about the present, so it cannot contradict what they have seen.
    witnessed = (entry for entry in timeline.entries if person in entry.witnesses)
    seen = {sight.location for entry in witnessed for sight in entry.sights if sight.whole}
    refuted = [p for p in stated if p in seen and _truth(timeline, goal, p) != stated[p]]
    return searcher.likelihood * _WALKS_AWAY ** len(refuted)


@dataclass
class _Searcher:
    """Someone who looks for the goal, and how likely their steps have been so far."""

    goal: str
    room: Place
    beliefs: dict[Place, float]
    found: Place | None = None
    likelihood: float = 1.0

    def look_around(self, start: Entry) -> None:
        homes = [at for thing, at in start.locations.items() if key(thing.noun) == self.goal]
        if any(isinstance(each, Place) and each.kind == "surface" for each in homes):
            self.likelihood *= _MAY_HAVE_NOTICED
        for place in self.beliefs:
            if place.area is self.room and place.kind == "surface":
                self._learn(place, place in homes)

    def act(self, action: str, place: Place) -> None:
        found = self.found
        if found and action != "open" and (place is not found or action == "close"):
            self.likelihood *= _WALKS_AWAY if found.kind == "container" else _OVERLOOKS
            self.beliefs[found] = 0.0
            self.found = None
        if action == "move" and place.kind != "room":
            total = sum(map(self._weight, self.beliefs)) + _OUTSIDE_OPTION
            self.likelihood *= self._weight(place) / total
            self.room = place.area

    def see(self, sights: Iterable[Sight]) -> None:
        for sight in sights:
            place = sight.location
            if sight.whole and isinstance(place, Place) and place in self.beliefs:
                self._learn(place, any(key(each.noun) == self.goal for each in sight.things))

    def _learn(self, place: Place, has_goal: bool) -> None:
        self.beliefs[place] = float(has_goal)
        if has_goal:
            self.found = place

    def _weight(self, place: Place) -> float:
        """Averaged over a belief that is yes or no."""
        belief = self.beliefs[place]
        cost = 0.0 if place.area is self.room else _COST_OF_ANOTHER_ROOM
        return (belief * exp(_PULL_OF_BELIEF) + 1 - belief) * exp(-cost)


def _speech(timeline: Timeline, hypothesis: Hypothesis, attitude: str) -> float:
    """A helper reports what they believe, and a hinderer what they do not."""
    result = 1.0
    for entry in timeline.happened("tell"):
        claim = entry.event.claim
        if claim and entry.event.actor == hypothesis.person and attitude != "indifferent":
            believes = _credence(timeline, hypothesis, claim)
            sincere = believes if claim.positive else 1 - believes
            result *= _support(sincere if attitude == "help" else 1 - sincere)
    return result


def _credence(timeline: Timeline, hypothesis: Hypothesis, claim: Claim) -> float:
    """The chance that the speaker takes the claim's thing to be at its place."""
    chance = 0.5
    if any(_same(place, claim.place) for place in hypothesis.knows):
        chance = _truth(timeline, key(claim.noun), claim.place)
    for held in hypothesis.beliefs:
        if key(held.noun) == key(claim.noun):
            chance = float(held.positive) if _same(held.place, claim.place) else chance / 2
    return chance


def _deeds(timeline: Timeline, hypothesis: Hypothesis, attitude: str) -> float:
    """A helper brings a thing to where they think it is wanted; a hinderer takes it away."""
    moves = relocations(timeline, hypothesis.person, hypothesis.thing)
    if not moves or attitude == "indifferent":
        return 1.0
    supposed = moves[0][0] if hypothesis.other_is_content else hypothesis.other_wants
    chances = []
    for (origin, target), stays in product(moves, (True, False)):
        wanted = supposed or (origin if stays else target)
        if wanted is origin or not _same(wanted, target):
            serves = float(attitude == "hinder") if _same(wanted, origin) else _BESIDE_THE_POINT
        else:
            serves = float(attitude == "help")
        plausible = 1.0 if _same(wanted, origin) else _WANTS_IT_ELSEWHERE
        chances.append(plausible * _support(serves))
    return fmean(chances)


def _support(serves: float) -> float:
    """How much likelier an act is than under indifference, by how well it serves."""
    return 2 * (serves * _AS_INTENDED + (1 - serves) * (1 - _AS_INTENDED))


def relocations(timeline: Timeline, person: str, noun: str | None) -> list[tuple[Place, Place]]:
    """From where to where the person moved what someone else had put down."""
    placed: dict[str, Place] = {}
    moves = []
    for entry in timeline.happened("drop"):
        event = entry.event
        if not (event.thing and event.place):
            continue
        moved = key(event.thing.noun)
        if event.actor != person:
            placed[moved] = event.place
        elif moved in placed and (not noun or key(noun) == moved):
            moves.append((placed[moved], event.place))
    return moves


def _truth(timeline: Timeline, noun: str, place: Place) -> float:
    """The chance that such a thing was at the place, given how much the story tells."""
    things = timeline.story.things
    starts = [thing.start for thing in things if key(thing.noun) == noun and thing.start]
    if any(_same(start, place) for start in starts):
        return 1.0
    if any(entry.event.place is place for entry in timeline.happened("open")):
        return 0.0
    if not starts:
        return 0.5
    return _IN_ITS_ROOM if place.area in starts else _IN_ANOTHER_ROOM


def _same(first: Place, second: Place) -> bool:
    """Readers may be unsure of a room, or of which of several alike is meant."""
    may_share_room = None in (first.room, second.room) or first.room is second.room
    is_alike = key(first.noun) == key(second.noun) and first.ordinal == second.ordinal
    return may_share_room and is_alike
