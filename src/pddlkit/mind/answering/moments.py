"""Finds in the timeline the moments that a question speaks of."""

from collections.abc import Sequence

from pddlkit.mind.answering.happenings import EVENTS, Happening, concerns, handlings, happenings
from pddlkit.mind.answering.inquiry import CannotTell, FalsePremise, Inquiry
from pddlkit.mind.lexicon import WORDS, senses_of, union
from pddlkit.mind.mentions import last_noun, words_of
from pddlkit.mind.question import Fact, When
from pddlkit.mind.world.beliefs import believed_contents, history
from pddlkit.mind.world.story import Place, Thing

_NEWS = union("moves messages") | {"call", "conversation", "talk", "chat"}
_NOT_ONE = "the story does not show one moment that the question means"


def moments(inquiry: Inquiry, chain: Sequence[str], fact: Fact, when: When) -> Sequence[int]:
    """The entries after which a state is asked about. An answer must hold after each."""
    anchor = when.anchor
    if when.relation == "end" or (when.relation == "past" and not chain):
        return [inquiry.end]
    if when.relation == "past":
        first = _last_meddling(inquiry, chain[0], fact)
        return _changes(inquiry, first, _before_missing(inquiry, chain, fact, first))
    if anchor is None:
        return [_first_stay(inquiry, chain, fact, when.relation)]
    if when.relation == "unopened":
        return _while_unopened(inquiry, anchor, fact)
    if anchor.kind == "open" and when.relation == "before" and chain:
        return [_before_opening(inquiry, anchor)]
    try:
        return [at for each in _anchors(inquiry, when) for at in _around(inquiry, each, when)]
    except FalsePremise:
        if not chain or _may_follow_news(when):
            raise
    # Whenever it was, a belief that never changes was held then.
    return _changes(inquiry, _first_stay(inquiry, chain, fact, "start"), inquiry.end)


def within(inquiry: Inquiry, found: list[Happening], when: When) -> list[Happening]:
    """Those of the happenings that fall in that time."""
    if when.relation in ("end", "past"):
        return found
    if when.relation == "start":
        return found[:1]
    anchors = _anchors(inquiry, when)
    selections = {tuple(_selected(found, each, when)) for each in anchors}
    if len(selections) != 1:
        raise CannotTell(_NOT_ONE)
    return list(selections.pop())


def anchor_of(inquiry: Inquiry, when: When) -> Happening:
    found = _anchors(inquiry, when)
    if len(found) != 1:
        raise CannotTell(_NOT_ONE)
    return found[0]


def _anchors(inquiry: Inquiry, when: When) -> list[Happening]:
    """All that the clause of time may mean."""
    anchor = when.anchor
    found = happenings(inquiry, anchor) if anchor else []
    if anchor and anchor.kind == "deed" and not found:
        found = _outings(inquiry, anchor, when.relation)
    if not found:
        words = f": {' '.join(anchor.words)}" if anchor and anchor.words else ""
        raise FalsePremise(f"the story does not show the moment that the question means{words}")
    return found[:1] if anchor and anchor.kind == "open" and when.relation == "before" else found


def _outings(inquiry: Inquiry, deed: Fact, relation: str) -> list[Happening]:
    """What someone goes off to do, or does at length and out of the story, is their absence."""
    is_going = _is_going(deed)
    if not deed.person or not (is_going or relation == "while"):
        return []
    return happenings(inquiry, Fact("leave" if is_going else "absence", deed.person))


def _may_follow_news(when: When) -> bool:
    """If it does, the story tells of something that the timeline lacks."""
    anchor = when.anchor
    if anchor is None or when.relation == "before":
        return False
    if when.relation == "after" or _NEWS.intersection(map(last_noun, anchor.words)):
        return True
    if anchor.kind == "deed":
        is_pastime = when.relation == "while" or not anchor.verb or _is_going(anchor)
        return not (is_pastime and senses_of(anchor.verb).isdisjoint(WORDS["informing"]))
    return anchor.kind not in ("arrive", "wake", "leave", "absence", "presence")


def _is_going(deed: Fact) -> bool:
    return not senses_of(deed.verb).isdisjoint(("go", "leave"))


def _around(inquiry: Inquiry, anchor: Happening, when: When) -> list[int]:
    if when.relation == "before":
        return [anchor.first - 1]
    if when.relation not in ("during", "while"):
        return _changes(inquiry, anchor.last, inquiry.end)
    if when.anchor and when.anchor.kind in EVENTS:
        return [anchor.first, anchor.last]
    if when.anchor and when.relation == "during" and _is_going(when.anchor):
        return [anchor.first]
    return _changes(inquiry, min(anchor.first, anchor.last), anchor.last)


def _selected(found: list[Happening], anchor: Happening, when: When) -> list[Happening]:
    if when.relation == "before":
        return [each for each in found if each.last < anchor.first]
    if when.relation == "after":
        return [each for each in found if each.first > anchor.last]
    if anchor in found:
        return [anchor]
    if when.anchor and when.anchor.kind in EVENTS:
        raise CannotTell("the story does not show what happened at the same time")
    return [each for each in found if anchor.first <= each.last <= anchor.last]


def _before_opening(inquiry: Inquiry, opening: Fact) -> int:
    """It is the story's end if the opening is still to come."""
    found = happenings(inquiry, opening)
    if found:
        return found[0].first - 1
    for entry in inquiry.entries:
        is_shown = any(sight.location is opening.place for sight in entry.sights)
        is_witness = opening.person in entry.witnesses - entry.unsure
        if is_shown and is_witness and entry.event.action != "open":
            raise FalsePremise(f"the story does not tell when {opening.person} opens it")
    return inquiry.end


def _while_unopened(inquiry: Inquiry, meeting: Fact, fact: Fact) -> list[int]:
    """From the deed by which someone meets a container, or else the start, until they open it."""
    last = _before_opening(inquiry, Fact("open", meeting.person, place=fact.place))
    if meeting.verb == "open":
        return [last]
    met = [each.first for each in happenings(inquiry, meeting)]
    return _changes(inquiry, min(met[0], last) if met else 0, last)


def _changes(inquiry: Inquiry, first: int, last: int) -> list[int]:
    later = range(first + 1, last + 1)
    return [first, *(n for n in later if inquiry.entries[n].step or inquiry.entries[n].sights)]


def _last_meddling(inquiry: Inquiry, believer: str, fact: Fact) -> int:
    """After it, a believer who is spoken of in the past tense may have found out, or not yet."""
    events = (entry.event for entry in inquiry.entries)
    found = [n for n, event in enumerate(events) if concerns(event, fact.thing)]
    by_others = [n for n in found if inquiry.entries[n].event.actor != believer]
    return (by_others or found or [0])[-1]


def _before_missing(inquiry: Inquiry, chain: Sequence[str], fact: Fact, first: int) -> int:
    """The last entry before they look for the thing in vain, after which they have no belief."""
    beliefs = history(inquiry.timeline, chain, fact.thing, inquiry.trust) if fact.thing else ()
    for number, belief in enumerate(beliefs):
        if number > first and belief.gone and inquiry.entries[number].event.actor == chain[-1]:
            return number - 1
    return inquiry.end


def _first_stay(inquiry: Inquiry, chain: Sequence[str], fact: Fact, relation: str) -> int:
    """The first entry at which the thing has a place, or the place has contents."""
    values: Sequence[object] = []
    if fact.kind == "contents" and fact.place:
        values = [
            believed_contents(inquiry.timeline, chain, fact.place, inquiry.trust, at).possible[0]
            for at in range(len(inquiry.entries))
        ]
    elif fact.kind == "place" and fact.thing:
        values = _resting_places(inquiry, chain, fact.thing)
    stays: list[int] = []
    for number, value in enumerate(values):
        if value and not (stays and values[stays[-1]] == value):
            stays.append(number)
    if not stays or (relation == "previous" and len(stays) != 2):
        raise CannotTell(_NOT_ONE)
    is_refilled = fact.place and fact.place.suggests and inquiry.entries[stays[0]].event.actor
    if is_refilled and fact.kind == "contents" and not chain and relation == "start":
        raise CannotTell(f"the story does not show what the {fact.place} held before it was filled")
    return stays[0]


def _resting_places(inquiry: Inquiry, chain: Sequence[str], thing: Thing) -> list[Place | None]:
    """Where it lies after each entry."""
    if chain:
        believed = history(inquiry.timeline, chain, thing, inquiry.trust)
        return [_resting(each.location, told=False) for each in believed]
    places = [_resting(e.locations[thing], told=e.event.thing is thing) for e in inquiry.entries]
    taken = handlings(inquiry, thing)
    if taken and not taken[0].displaces and _implies_origin(inquiry, taken[0]):
        raise CannotTell(f"the story does not show where the {thing} came from")
    if taken and taken[0].displaces and not any(places[: taken[0].first]):
        places[taken[0].first - 1] = taken[0].origin  # the room that it is said to come from
    return places


def _implies_origin(inquiry: Inquiry, handling: Happening) -> bool:
    """To move a thing, or take it out, it must have had a place before."""
    words = words_of(inquiry.entries[handling.first].event.source)
    is_taken_out = handling.verbs & {"take", "get", "pull"} and {"out", "off"}.intersection(words)
    return bool(is_taken_out or handling.verbs & WORDS["displacing"])


def _resting(location: object, told: bool) -> Place | None:
    """A thing that is merely in some room, with no word of it, is nowhere in particular."""
    if isinstance(location, Place) and (told or location.kind != "room"):
        return location
    return None
