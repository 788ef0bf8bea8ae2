"""Finds in the timeline the events that a question speaks of."""

from bisect import bisect_left
from typing import NamedTuple

from pddlkit.mind.answering.inquiry import CannotTell, Inquiry
from pddlkit.mind.lexicon import WORDS, union
from pddlkit.mind.mentions import words_of
from pddlkit.mind.question import Fact
from pddlkit.mind.world.encoding import ELSEWHERE, OFFSTAGE
from pddlkit.mind.world.story import Event, Place, Thing, key

HANDLING = ("move", "put", "take", "give", "find", "manner")
TELLING = ("tell", "read")
EVENTS = (*HANDLING, *TELLING, "open", "leave", "arrive", "wake")
_FUNCTION = union("definite pronouns inside on toward") | {"a", "an", "of", "at", "for", "'s"}
_ACTIONS = {"open": ("open", "look"), "wake": ("attend",)}


class Happening(NamedTuple):
    first: int
    last: int
    """The numbers of its first and last entries."""
    actor: str
    origin: Place | None = None
    target: Place | None = None
    verbs: frozenset[str] = frozenset()
    displaces: bool = False
    """The thing had a place of its own before."""
    receiver: str = ""


def happenings(inquiry: Inquiry, fact: Fact) -> list[Happening]:
    """Those that fit the fact, in order."""
    found = _by_anyone(inquiry, fact)
    if fact.verb == "last":
        found = found[-1:]
    elif fact.verb == "first":
        found = found[:1]
    return [each for each in found if fact.person in (None, each.actor)]


def _by_anyone(inquiry: Inquiry, fact: Fact) -> list[Happening]:
    if fact.kind in HANDLING:
        assert fact.thing
        inquiry.trust_thing(fact.thing)
        found = [each for each in handlings(inquiry, fact.thing) if _fits(each, fact)]
        return _with_particle(inquiry, found, fact) if fact.particle else found
    if fact.kind in TELLING:
        inquiry.trust_people([fact.person, fact.other])
        return _tellings(inquiry, fact)
    if fact.kind == "deed":
        return _deeds(inquiry, fact)
    if fact.kind in _ACTIONS:
        inquiry.trust_people([fact.person])
        return [
            Happening(number, number, entry.event.actor)
            for number, entry in enumerate(inquiry.entries)
            if entry.event.action in _ACTIONS[fact.kind]
            and entry.event.place is fact.place
            and entry.status != "discarded"
        ]
    if fact.kind in ("leave", "arrive", "absence", "presence") and fact.person:
        return _journeys(inquiry, fact)
    raise CannotTell("the story does not show the moment that the question means")


def handlings(inquiry: Inquiry, thing: Thing) -> list[Happening]:
    """Each taking of the thing, together with the putting down that follows it."""
    found: list[Happening] = []
    placed = False
    for number, entry in enumerate(inquiry.entries):
        event = entry.event
        if event.thing is not thing or entry.status == "discarded":
            continue
        verbs = frozenset([event.verb])
        if event.action == "grab":
            if found and _is_handover(inquiry.entries[found[-1].last].event, event):
                found[-1] = found[-1]._replace(target=None, receiver=event.actor)
                verbs = frozenset()
            placed = placed or _has_source(event)
            found.append(Happening(number, number, event.actor, event.place, None, verbs, placed))
        elif event.action in ("drop", "change"):
            if not found or found[-1].target or found[-1].actor != event.actor:
                found.append(Happening(number, number, event.actor, displaces=placed))
            verbs |= found[-1].verbs
            found[-1] = found[-1]._replace(last=number, target=event.place, verbs=verbs)
        placed = placed or event.action in ("drop", "change", "state")
    return found


def concerns(event: Event, thing: Thing | None) -> bool:
    if thing and event.claim and not event.thing:
        return key(event.claim.noun) == key(thing.noun)
    return thing is not None and event.thing is thing


def is_written(event: Event) -> bool:
    return event.verb == "read" or not WORDS["writing"].isdisjoint(words_of(event.source))


def _has_source(grab: Event) -> bool:
    """A room counts only if the story says that the thing came from it."""
    if grab.place is None:
        return False
    words = words_of(grab.source)
    is_named = set(words_of(grab.place.noun)) <= set(words)
    return grab.place.kind != "room" or (is_named and not {"from", "out"}.isdisjoint(words))


def _is_handover(drop: Event, grab: Event) -> bool:
    """The domain has no giving: one clause has the giver put it down and the other take it."""
    is_one_deed = drop.action == "drop" and (drop.source, drop.verb) == (grab.source, grab.verb)
    return is_one_deed and drop.actor != grab.actor and grab.verb in WORDS["giving"]


def _with_particle(inquiry: Inquiry, found: list[Happening], fact: Fact) -> list[Happening]:
    """Not everyone who put it somewhere put it back, or away."""
    said = [h for h in found if fact.particle in words_of(inquiry.entries[h.last].event.source)]
    is_vague = len(found) > 1 or (fact.particle == "back" and not fact.place)
    if found and not said and is_vague:
        raise CannotTell(f'the story does not show what "{fact.particle}" refers to')
    return said or found


def _fits(happening: Happening, fact: Fact) -> bool:
    if fact.origin not in (None, happening.origin) or fact.other not in (None, happening.receiver):
        return False
    if fact.place and fact.place not in (happening.target, _room(happening.target)):
        return False
    if fact.kind == "manner":
        return fact.verb in happening.verbs
    if fact.kind == "give":
        return bool(happening.receiver)
    if fact.kind == "put":
        return happening.target is not None
    return happening.displaces or fact.place is not None


def _room(place: Place | None) -> Place | None:
    return place.room if place else None


def _tellings(inquiry: Inquiry, fact: Fact) -> list[Happening]:
    return [
        Happening(number, number, entry.event.actor)
        for number, entry in enumerate(inquiry.entries)
        if entry.event.action == "tell"
        and not entry.event.is_thought
        and (fact.kind == "tell" or is_written(entry.event))
        and (fact.other is None or fact.other in entry.witnesses - {entry.event.actor})
        and (fact.thing is None or concerns(entry.event, fact.thing))
    ]


def _deeds(inquiry: Inquiry, fact: Fact) -> list[Happening]:
    """Each lasts until its doer's next. A noun, as in "before the call", may name one too."""
    wanted = {key(word) for each in fact.words for word in words_of(each) if word not in _FUNCTION}
    deeds = inquiry.timeline.story.deeds
    positions = [entry.position for entry in inquiry.entries]
    found = []
    for number, deed in enumerate(deeds):
        words = {deed.verb, *map(key, words_of(deed.text))}
        if fact.verb:
            has_pronoun = len(fact.words) == 1 and words & {"it", "them"}
            fits = deed.verb == fact.verb and (wanted <= words or has_pronoun)
        else:
            fits = wanted <= words and words.isdisjoint(("before", "after"))
        if fits:
            later = (each.position for each in deeds[number + 1 :] if each.person == deed.person)
            end = max(deed.end, next(later, positions[-1] + 1))
            first = bisect_left(positions, deed.position)
            found.append(Happening(first, bisect_left(positions, end) - 1, deed.person))
    return found


def _journeys(inquiry: Inquiry, fact: Fact) -> list[Happening]:
    """Someone's leavings or arrivals or, for `absence` and `presence`, the stays after them."""
    person = fact.person
    assert person
    inquiry.trust_people([person])
    rooms = [entry.rooms[person] for entry in inquiry.entries]
    changes = [n for n in range(1, len(rooms)) if rooms[n] is not rooms[n - 1]]
    found = []
    for number, following in zip(changes, [*changes[1:], len(rooms)], strict=False):
        origin = rooms[number - 1]
        target = rooms[number]
        from_outside = origin.noun in (ELSEWHERE, OFFSTAGE)
        arrives = target.noun != ELSEWHERE and (from_outside or target in rooms[:number])
        fits = {
            "leave": fact.place is origin if fact.place else not arrives,
            "arrive": arrives,
            "absence": not arrives,
            "presence": fact.place is target,
        }
        if fits[fact.kind]:
            last = number if fact.kind in EVENTS else following - 1
            found.append(Happening(number, last, person, origin, target))
    return found
