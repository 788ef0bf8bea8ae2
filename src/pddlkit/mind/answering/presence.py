"""Whether someone was in a room, or asleep, at some moment."""

from pddlkit.mind.answering.inquiry import NOT_SHOWN, CannotTell, Inquiry
from pddlkit.mind.lexicon import PREPOSITIONS, WORDS, union
from pddlkit.mind.mentions import last_noun, words_of
from pddlkit.mind.question import Fact
from pddlkit.mind.world.encoding import ELSEWHERE, OFFSTAGE

_SETTINGS = union("rooms premises surroundings")


def is_present(inquiry: Inquiry, fact: Fact, at: int) -> bool:
    """With no room named, it is the room of what happens at that moment."""
    person = fact.person
    assert person
    inquiry.trust_people([person])
    inquiry.support.add(at)
    if fact.words:
        return _is_at_unknown_place(inquiry, person, last_noun(" ".join(fact.words)), at)
    entry = inquiry.entries[at]
    actual = entry.rooms[person]
    scene = entry.rooms.get(entry.event.actor) if entry.event.thing else None
    room = fact.place or scene
    if room is None or room.kind != "room" or person in entry.unsure:
        raise CannotTell(NOT_SHOWN)
    if actual is room and actual is not scene:
        return True
    is_said_to_see = person in entry.covert | entry.event.seen_by  # from within or without
    if is_said_to_see or (scene and actual.noun == OFFSTAGE):
        raise CannotTell(NOT_SHOWN)
    is_accounted_for = person in entry.witnesses or _is_unheeding(inquiry, person, at)
    if actual is room and scene and not is_accounted_for:
        raise CannotTell(NOT_SHOWN)
    is_vague = actual.noun in (ELSEWHERE, OFFSTAGE) or not actual.names
    if actual is not room and fact.place and is_vague:
        has_left = any(each.rooms[person] is room for each in inquiry.entries[:at])
        if not has_left or scene not in (None, room):
            raise CannotTell(NOT_SHOWN)
    return actual is room


def is_asleep(inquiry: Inquiry, person: str, at: int) -> bool:
    """Whoever witnesses something is awake. Whoever is elsewhere may be either."""
    inquiry.trust_people([person])
    for number in range(at, 0, -1):
        entry = inquiry.entries[number]
        event = entry.event
        if event.action == "lapse" and event.actor == person:
            if WORDS["sleeping"].isdisjoint(words_of(event.source)):
                break
            inquiry.support.add(number)
            return True
        if person in entry.witnesses:
            if number < at or person in entry.unsure:
                break
            inquiry.support.add(number)
            return False
    raise CannotTell(NOT_SHOWN)


def has_gone_to(inquiry: Inquiry, person: str, noun: str, at: int) -> bool:
    """Whether they are outside every scene, and the clause that takes them there has the noun."""
    moves = (each.event for each in inquiry.entries[: at + 1] if each.event.action == "move")
    clauses = [each.source for each in moves if each.actor == person and each.source]
    words = words_of(clauses[-1]) if clauses else []
    if inquiry.entries[at].rooms[person].noun != ELSEWHERE or noun not in words:
        return False
    prepositions = [word for word in words[: words.index(noun)] if word in PREPOSITIONS]
    return noun in WORDS["away"] or prepositions[-1:] in (["to"], ["at"], ["into"])


def _is_at_unknown_place(inquiry: Inquiry, person: str, noun: str, at: int) -> bool:
    """The noun may say where they went off to, or name the setting that they never left."""
    if has_gone_to(inquiry, person, noun, at):
        return True
    entry = inquiry.entries[at]
    actual = entry.rooms[person]
    is_there = entry.event.thing and actual is entry.rooms.get(entry.event.actor)
    if is_there and _is_unheeding(inquiry, person, at) and noun in _SETTINGS:
        return True
    raise CannotTell(NOT_SHOWN)


def _is_unheeding(inquiry: Inquiry, person: str, at: int) -> bool:
    """To miss an event shows nothing of where they were, unless the story gives the reason."""
    lapses = inquiry.timeline.happened("lapse")
    has_reason = any(each.event.actor == person for each in lapses)
    return has_reason and person not in inquiry.entries[at].witnesses
