"""Whether a claim changes what a chain of people believes."""

from collections.abc import Sequence
from typing import Literal

from pddlkit.mind.world.story import Place, Thing
from pddlkit.mind.world.timeline import Entry, Timeline

Trust = Literal["default", "last-to-leave", "hitom"]
"""By default a listener believes a claim unless they know better. With `last-to-leave` they believe
a speaker who left the thing's room later than they did. The third is an older name for that."""


def convinces(
    timeline: Timeline, number: int, chain: Sequence[str], thing: Thing, trust: Trust
) -> bool | None:
    """Of the entry with this number, which the chain heard. None if the story leaves it open."""
    event = timeline.entries[number].event
    speaker = event.actor
    if all(person == speaker for person in chain):
        return False
    if event.convinces is not None:
        # A speaker need not notice that they were not believed.
        return None if chain[0] == speaker and not event.convinces else event.convinces
    past = timeline.entries[:number]
    if trust != "default":
        return _left_later(past, chain, speaker, thing)
    if event.claim and event.claim.positive and event.claim.place is past[-1].locations[thing]:
        return True  # nobody knows better than the truth
    believer = next(person for person in reversed(chain) if person != speaker)
    viewers = chain[: list(chain).index(believer) + 1]
    knows_better = _knows_better(past, viewers, speaker, thing)
    if chain[-1] == speaker and knows_better is not False:
        return None  # they may take the speaker to be lying, or to be mistaken
    return None if knows_better is None else not knows_better


def _left_later(past: Sequence[Entry], chain: Sequence[str], speaker: str, thing: Thing) -> bool:
    if chain[2:] or (chain[1:] and speaker not in chain):
        return False
    if chain[0] == speaker:
        return True  # a speaker takes it that they are believed
    place = past[-1].locations[thing]
    room = place.area if isinstance(place, Place) else past[-1].rooms.get(place)
    return _last_in(past, chain[0], room) < max(0, _last_in(past, speaker, room))


def _knows_better(
    past: Sequence[Entry], chain: Sequence[str], speaker: str, thing: Thing
) -> bool | None:
    """The last of the chain has kept the thing in view, or saw it after the speaker had left."""
    listener = chain[-1]
    seen = [
        (number, sight.location)
        for number, entry in enumerate(past)
        for sight in entry.sights
        if thing in sight.things and entry.shared_by(chain) and not sight.glance
    ]
    if not seen:
        return False
    when, location = seen[-1]
    if not isinstance(location, Place):
        return location == listener
    since = past[when:]
    unmoved = all(entry.locations[thing] is location for entry in since)
    stayed = all(entry.rooms[listener] is location.area for entry in since)
    lapsed = any(e.event.action == "lapse" and e.event.actor == listener for e in since)
    if stayed and unmoved and not lapsed:
        return None if listener in past[when].unsure else True
    if 0 <= _last_in(past, speaker, location.area) < when:
        return True if unmoved else None
    if unmoved and past[when].event.actor == speaker and listener in past[when].covert:
        return None  # they spied on the speaker, and so have reason for suspicion
    return False


def _last_in(past: Sequence[Entry], person: str, room: Place | None) -> int:
    return max((n for n, entry in enumerate(past) if entry.rooms.get(person) is room), default=-1)
