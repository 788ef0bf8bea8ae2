"""Where something is, and what a place holds."""

from collections.abc import Sequence
from dataclasses import replace

from pddlkit.mind import salience
from pddlkit.mind.answering import choices as choose
from pddlkit.mind.answering.happenings import (
    HANDLING,
    concerns,
    handlings,
    happenings,
)
from pddlkit.mind.answering.inquiry import (
    NOT_ANSWERED,
    NOT_SHOWN,
    CannotTell,
    FalsePremise,
    Inquiry,
    Path,
)
from pddlkit.mind.answering.moments import moments, within
from pddlkit.mind.answering.presence import has_gone_to
from pddlkit.mind.answering.truth import holds, is_true, require_missed
from pddlkit.mind.mentions import last_noun, words_of
from pddlkit.mind.question import Attitude, Choice, Fact, Question, When
from pddlkit.mind.world.beliefs import believed_room
from pddlkit.mind.world.encoding import ELSEWHERE
from pddlkit.mind.world.story import Place, Story, Thing, key

_BELIEVING = {"think", "seek"}


def where(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> str:
    def worded(path: Path) -> str:
        if not path:
            return _no_idea(inquiry, question, choices)
        if question.among and not choices:
            path = tuple(each for each in path if each in question.among)
        if not path:
            raise CannotTell("it is at none of the places that the question offers")
        return choose.for_path(path, choices)

    paths = _paths(inquiry, question, choices)
    if outing := _outing(inquiry, question, choices):
        return outing
    try:
        text = inquiry.agreed(map(worded, paths))
    except CannotTell:
        inquiry.agreed(paths)  # that the story leaves it open is the better reason
        raise
    _require_rivals_read(inquiry, question, [each for each in choices if each.text != text])
    return text


def _require_rivals_read(inquiry: Inquiry, question: Question, rivals: Sequence[Choice]) -> None:
    """If the thing was never at another choice that the story speaks of, a move went unread."""
    thing = question.fact.thing
    if thing:
        story = inquiry.timeline.story
        haunts = salience.ever_near(story, thing)
        is_explained = any(haunts.intersection(name) for each in rivals for name in each.names)
        unread = [each for each in rivals if each.is_spoken_of and not is_explained]
        if question.chain and not is_explained and _has_one_place(story, thing):
            words = set(map(key, words_of(story.text)))  # a false belief needs a second place
            words -= {key(last_noun(str(each.place))) for each in story.events if each.thing}
            unread += [each for each in rivals if key(each.noun) in words]
    else:  # so did a belief about where someone is
        unread = [each for each in rivals if question.chain and not (each.names or each.word)]
    if unread:
        raise CannotTell(f"what the story says of '{unread[0].text}' was not understood")


def _has_one_place(story: Story, thing: Thing) -> bool:
    events = [each for each in story.events if each.thing is thing]
    places = {each.claim.place if each.claim else each.place for each in events}
    return len(places - {None}) < 2 and not any(each and each.suggests for each in places)


def which(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> str:
    """Of which things the statement holds."""
    named = {thing for each in choices for name in each.names for thing in name}
    things = [each for each in inquiry.timeline.story.things if each in named or not choices]
    true = [
        each
        for each in things
        if is_true(inquiry, replace(question, fact=replace(question.fact, thing=each)))
    ]
    are_all_read = all(each.names or each.word for each in choices)
    if not are_all_read and (len(true) != 1 or question.chain):
        raise CannotTell("a choice names nothing in the story")
    if choices and len(true) == len(things) == 2:
        return choose.for_word("both", choices)
    return choose.for_things(true, choices)


def what(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> str:
    question = _as_believed(inquiry, question)
    fact = question.fact
    place = fact.place
    chain = _believers(question)
    if fact.kind not in ("label", "contents") or not place:
        raise CannotTell(NOT_ANSWERED)
    if fact.kind == "label":
        inquiry.trust_label(place)
        if chain or not place.suggests:
            raise CannotTell(NOT_SHOWN)
        return choose.for_things(place.suggests, choices)
    opening = question.when.anchor if question.when.relation == "opened" else None
    if opening and not happenings(inquiry, opening):  # whenever it comes, it shows the truth
        return what(inquiry, replace(question, chain=(), when=When()), choices)

    def worded(things: frozenset[Thing]) -> str:
        if chain and (renamed := _label_renamed(inquiry, place, things, choices)):
            return renamed
        if not things:
            inquiry.trust_all()  # whatever went unread may have put something in
        is_emptied = not things and any(place in e.locations.values() for e in inquiry.entries)
        if is_emptied and not all(each.names or each.word for each in choices):
            raise CannotTell("a choice names nothing in the story")  # it may have been put in
        offered = things.intersection(question.among or things)
        listed = [each for each in inquiry.timeline.story.things if each in offered]
        return choose.for_things(listed, choices)

    times = moments(inquiry, chain, fact, question.when)
    _require_knowledge(inquiry, question, times)
    possible = [each for at in times for each in inquiry.shown_contents(chain, place, at)]
    return inquiry.agreed(map(worded, possible))


def _outing(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> str | None:
    """The one choice that says where someone has gone, if that is outside every scene."""
    person = question.fact.person
    if question.fact.kind != "presence" or question.chain or not person:
        return None
    times = moments(inquiry, [], question.fact, question.when)
    fitting = [c for c in choices if all(has_gone_to(inquiry, person, c.noun, at) for at in times)]
    return fitting[0].text if len(fitting) == 1 else None


def _as_believed(inquiry: Inquiry, question: Question) -> Question:
    """What the story does not have them say already, they report as they believe it."""
    if [each.kind for each in question.chain] != ["report"]:
        return question
    speaker = question.chain[0].person
    if happenings(inquiry, Fact("tell", speaker)):
        raise CannotTell(f"{speaker} may not say what they believe")
    return replace(question, chain=(Attitude(speaker, "think"),))


def _label_renamed(
    inquiry: Inquiry, place: Place, believed: frozenset[Thing], choices: Sequence[Choice]
) -> str | None:
    """If one choice is what a container holds, the only other is what its label suggests."""
    held = {thing for thing, at in inquiry.entries[-1].locations.items() if at is place}
    offered = [each for each in choices if each.word != "none"]
    if believed != set(place.suggests) or believed & held or len(offered) != 2:
        return None
    unnamed = [each.text for each in offered if not (each.names or each.word)]
    offers_truth = any(each.names and held.intersection(each.names[0]) for each in offered)
    return unnamed[0] if unnamed and offers_truth else None


def _paths(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> list[Path]:
    fact = question.fact
    kinds = [each.kind for each in question.chain]
    if kinds == ["say"] and fact.kind == "place":
        return _claimed(inquiry, question)
    chain = _believers(question)
    if fact.kind in HANDLING and not chain:
        return _handled(inquiry, question, choices)
    if fact.kind == "put" and chain == [fact.person]:  # "where does she think she left it"
        believed = replace(question, fact=Fact("place", thing=fact.thing))
        return _handled(inquiry, question, choices) + _paths(inquiry, believed, choices)
    if fact.kind == "sighting" and not chain and question.when.relation in ("end", "past"):
        return [_last_seen(inquiry, fact)]
    times = moments(inquiry, chain, fact, question.when)
    if fact.kind == "presence" and fact.person:
        inquiry.trust_people([*chain, fact.person])
        found = [believed_room(inquiry.timeline, chain, fact.person, at) for at in times]
        return [(room,) if room else () for each in found for room in each.possible]
    if fact.kind != "place" or not fact.thing:
        raise CannotTell(NOT_ANSWERED)
    _require_knowledge(inquiry, question, times)
    paths = [path for at in times for path in inquiry.paths(chain, fact.thing, at)]
    return paths if chain else [_carried(inquiry, fact.thing, path) for path in paths]


def _believers(question: Question) -> list[str]:
    if not all(each.kind in (*_BELIEVING, "know") for each in question.chain):
        raise CannotTell(NOT_ANSWERED)
    return [each.person for each in question.chain]


def _require_knowledge(inquiry: Inquiry, question: Question, times: Sequence[int]) -> None:
    """To ask where she knows it to be takes for granted that she is right."""
    fact = question.fact
    for count, attitude in enumerate(question.chain, 1):
        chain = question.chain[:count]
        if attitude.kind == "know" and not all(holds(inquiry, chain, fact, at) for at in times):
            raise CannotTell(f"{attitude.person} does not know it")


def _handled(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> list[Path]:
    fact = question.fact
    found = within(inquiry, happenings(inquiry, fact), question.when)
    if fact.person or fact.kind != "put":  # "where was it put" may mean any move
        found = [each for each in found if fact.verb in each.verbs] or found
    if not found:
        raise FalsePremise("the story does not tell of that")
    inquiry.support.update(each.last for each in found)
    is_offered = any(h.origin in name for h in found for c in choices for name in c.names)
    if fact.kind == "take" and (is_offered or not choices):
        raise CannotTell("it is not clear whether the place that it came from is meant")
    return [_around(each.origin if fact.kind == "find" else each.target) for each in found]


def _last_seen(inquiry: Inquiry, fact: Fact) -> Path:
    """It is where they believe it to be, unless they have been told of it."""
    assert fact.person
    assert fact.thing
    if any(each.event.claim and fact.person in each.witnesses for each in inquiry.entries):
        raise CannotTell(f"what {fact.person} saw cannot be told apart from what they heard")
    return inquiry.agreed(inquiry.paths([fact.person], fact.thing, inquiry.end))


def _claimed(inquiry: Inquiry, question: Question) -> list[Path]:
    speaker = question.chain[0].person
    told = happenings(inquiry, Fact("tell", speaker, question.fact.thing))
    found = within(inquiry, told, question.when)
    inquiry.support.update(each.last for each in found)
    events = [inquiry.entries[each.last].event for each in found]
    claims = [event.claim for event in events if concerns(event, question.fact.thing)]
    places = [claim.place for claim in claims if claim and claim.positive]
    if not places:
        raise CannotTell(f"the story does not tell what {speaker} said of it")
    return [_around(place) for place in places]


def _around(place: Place | None) -> Path:
    return tuple(each for each in (place, place and place.room) if each)


def _carried(inquiry: Inquiry, thing: Thing, path: Path) -> Path:
    """What someone has carried off to another room is, first of all, in that room."""
    if len(path) != 2 or not isinstance(path[0], str):
        return path
    holder = path[0]
    room = path[1]
    taken = handlings(inquiry, thing)
    left = taken and inquiry.entries[taken[-1].first].rooms[holder] is not room
    return (room, holder) if left and str(room) != ELSEWHERE else path


def _no_idea(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> str:
    thing = question.fact.thing
    if not (question.chain and thing):
        raise CannotTell(NOT_SHOWN)
    chain = _believers(question)
    require_missed(inquiry, chain, thing)
    reason = f"nothing shows {' and '.join(chain)} where the {thing} is"
    return choose.for_ignorance(reason, choices)
