"""Whether a statement is true. "No" needs evidence, as "yes" does."""

from collections.abc import Sequence
from dataclasses import replace

from pddlkit.mind import salience
from pddlkit.mind.answering import claims
from pddlkit.mind.answering.absence import may_speak_of
from pddlkit.mind.answering.happenings import (
    EVENTS,
    HANDLING,
    TELLING,
    Happening,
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
    is_at,
)
from pddlkit.mind.answering.moments import anchor_of, moments, within
from pddlkit.mind.answering.presence import is_asleep, is_present
from pddlkit.mind.lexicon import senses_of
from pddlkit.mind.question import Attitude, Fact, Question, When
from pddlkit.mind.world.beliefs import knows_of
from pddlkit.mind.world.story import Place, Thing, key
from pddlkit.mind.world.timeline import Location

_UNFOUNDED = "the question takes for granted what the story does not bear out"


def is_true(inquiry: Inquiry, question: Question) -> bool:
    chain = question.chain
    fact = question.fact
    when = question.when
    if fact.kind == "deed":
        return _did(inquiry, question) != question.negated
    if question.asks == "who" and when.relation == "start" and fact.kind in HANDLING:
        fact = replace(fact, verb="first")
    if fact.kind in EVENTS:
        return _happened(inquiry, chain, fact, when) != question.negated
    believers = [each.person for each in chain]
    times = moments(inquiry, believers, fact, when)
    found = inquiry.agreed(holds(inquiry, chain, fact, at) for at in times)
    if when.relation == "past" and not found and not chain:  # it may mean any earlier time
        every = range(len(inquiry.entries))
        inquiry.agreed(holds(inquiry, chain, fact, at) for at in every)
    return found != question.negated


def order(inquiry: Inquiry, question: Question) -> str:
    if question.chain or question.fact.kind not in EVENTS:
        raise CannotTell(NOT_ANSWERED)
    anchor = anchor_of(inquiry, question.when)
    found = anchor_of(inquiry, When("during", question.fact))
    inquiry.support.update((anchor.last, found.last))
    ends = (found.first, found.last)
    return inquiry.agreed("before" if each < anchor.first else "after" for each in ends)


def holds(
    inquiry: Inquiry, chain: Sequence[Attitude], fact: Fact, at: int, viewers: Sequence[str] = ()
) -> bool:
    """Whether, as the viewers see it, the chain has its attitudes to a state."""
    if not chain:
        return _state(inquiry, viewers, fact, at)
    person, kind = chain[0]
    rest = chain[1:]
    inner = [*viewers, person]
    if kind in ("think", "seek"):
        return holds(inquiry, rest, fact, at, inner)
    if kind == "see" and fact.kind == "contents" and not rest:
        return _has_seen(inquiry, person, fact, at, viewers)
    if kind in ("know", "right", "wrong") and not rest and _is_open(fact):
        correct = _is_correct(inquiry, inner, fact, at)
        if correct is None and kind != "know":
            raise CannotTell(f"{person} has no belief about it")
        if kind != "know" and not correct and _is_entrusted(inquiry, inner, fact, at):
            raise CannotTell(f"the story does not show where {person} expects it to be put")
        return not correct if kind == "wrong" else bool(correct)
    if kind != "know":
        raise CannotTell(NOT_ANSWERED)
    if not holds(inquiry, rest, fact, at, viewers):
        raise FalsePremise(_UNFOUNDED)
    return holds(inquiry, rest, fact, at, inner)


def require_missed(inquiry: Inquiry, chain: Sequence[str], thing: Thing) -> None:
    """Silence does not show ignorance: the thing must have been put away without them."""
    placings = [each.last for each in handlings(inquiry, thing)]
    if not placings or inquiry.entries[placings[-1]].shared_by(chain):
        raise CannotTell(f"nothing shows {' and '.join(chain)} where the {thing} is")
    inquiry.support.add(placings[-1])


def _has_seen(inquiry: Inquiry, person: str, fact: Fact, at: int, viewers: Sequence[str]) -> bool:
    """Whoever knows what is inside, and was told nothing, has seen it."""
    knows = holds(inquiry, [Attitude(person, "know")], fact, at, viewers)
    if knows and happenings(inquiry, Fact("tell", other=person)):
        raise CannotTell(f"what {person} saw cannot be told apart from what they heard")
    return knows


def _is_entrusted(inquiry: Inquiry, chain: Sequence[str], fact: Fact, at: int) -> bool:
    """Whether they last knew the thing to be in someone's hands."""
    paths = inquiry.paths(chain, fact.thing, at) if fact.thing else ()
    return any(path and isinstance(path[0], str) for path in paths)


def _is_open(fact: Fact) -> bool:
    """As in "knows where it is" and "knows what is inside"."""
    return fact.kind in ("place", "contents") and not (fact.thing and fact.place)


def _is_correct(inquiry: Inquiry, chain: Sequence[str], fact: Fact, at: int) -> bool | None:
    """Whether the last of the chain agrees with those before. None if they have no idea."""
    if fact.place:
        actual = inquiry.agreed(inquiry.contents(chain[:-1], fact.place, at))
        if not actual:
            raise CannotTell(NOT_SHOWN)
        believed = inquiry.contents(chain, fact.place, at)
        if None in believed:
            for thing in actual:
                require_missed(inquiry, chain, thing)
        return inquiry.agreed(None if each is None else each == actual for each in believed)
    assert fact.thing
    truth = inquiry.agreed(inquiry.paths(chain[:-1], fact.thing, at))
    if not truth:
        raise CannotTell(NOT_SHOWN)
    paths = inquiry.paths(chain, fact.thing, at)
    if () in paths:
        require_missed(inquiry, chain, fact.thing)
    return inquiry.agreed(_same(path, truth) if path else None for path in paths)


def _same(first: Path, second: Path) -> bool:
    if _lies_within(first, second[0]) or _lies_within(second, first[0]):
        raise CannotTell("one of the two places lies within the other")
    return all(one == other for one, other in zip(first, second, strict=False))


def _lies_within(path: Path, outer: Location) -> bool:
    """The room of a piece of furniture is only a guess, unless its name has that room in it."""
    inner = path[0]
    if isinstance(inner, Place) and inner.room is outer and inner.names:
        return any(str(outer) in name for name in inner.names) and outer in path[1:]
    return outer in path[1:]


def _state(inquiry: Inquiry, viewers: Sequence[str], fact: Fact, at: int) -> bool:
    thing = fact.thing
    if fact.kind in ("presence", "absence") and not viewers:
        return is_present(inquiry, fact, at) == (fact.kind == "presence")
    if fact.kind in ("asleep", "awake") and fact.person and not viewers:
        return is_asleep(inquiry, fact.person, at) == (fact.kind == "asleep")
    if fact.kind in claims.HONESTY and not viewers:
        return claims.is_honest(inquiry, fact)
    if fact.kind == "convinced" and not viewers:
        return claims.is_believed(inquiry, fact)
    if fact.kind == "empty" and fact.place:
        return inquiry.agreed(not each for each in inquiry.shown_contents(viewers, fact.place, at))
    if fact.kind == "agreement":
        return _agree(inquiry, viewers, fact, at)
    if fact.kind == "label" and not (viewers and thing):
        return _label_fits(inquiry, viewers, fact, at) != fact.denied
    if thing is None or _is_open(fact) or fact.kind == "label":
        raise CannotTell(NOT_ANSWERED)
    if fact.kind == "unmoved":
        return _is_unmoved(inquiry, viewers, fact, thing, at)
    if fact.kind == "contents" and fact.place:
        possible = inquiry.contents(viewers, fact.place, at)
        if all(possible):
            return inquiry.agreed(thing in (each or ()) for each in possible) != fact.denied
    return _is_there(inquiry, viewers, fact, thing, at)


def _is_unmoved(
    inquiry: Inquiry, viewers: Sequence[str], fact: Fact, thing: Thing, at: int
) -> bool:
    put = anchor_of(inquiry, When("during", replace(fact, kind="put")))
    then = inquiry.agreed(inquiry.paths([], thing, put.last))
    now = inquiry.agreed(inquiry.paths(viewers, thing, at))
    if not (then and now):
        raise CannotTell(NOT_SHOWN)
    return then[0] == now[0] and _same(then, now)


def _is_there(inquiry: Inquiry, viewers: Sequence[str], fact: Fact, thing: Thing, at: int) -> bool:
    """Whether it is at the fact's place, or with its person."""
    paths = inquiry.paths(viewers, thing, at)
    if () in paths:
        if fact.denied or not viewers or fact.place is thing.start:  # they may have known that
            raise CannotTell(NOT_SHOWN)
        require_missed(inquiry, viewers, thing)
    if fact.kind == "holding":
        return inquiry.agreed(fact.person in path for path in paths)
    if not fact.place:
        raise CannotTell(NOT_ANSWERED)
    last = [each for each in handlings(inquiry, thing) if each.last <= at][-1:]
    came_from_there = any(each.origin is fact.place and each.displaces for each in last)
    if came_from_there and any(fact.place in path[1:] for path in paths):
        raise CannotTell(NOT_SHOWN)  # where it went was wrongly taken to lie within that place
    return inquiry.agreed(is_at(path, fact.place) for path in paths) != fact.denied


def _agree(inquiry: Inquiry, viewers: Sequence[str], fact: Fact, at: int) -> bool:
    chains = [[*viewers, str(person)] for person in (fact.person, fact.other)]
    if fact.place:
        contents = [inquiry.agreed(inquiry.contents(each, fact.place, at)) for each in chains]
        if all(contents):
            return contents[0] == contents[1]
    elif fact.thing:
        paths = [inquiry.agreed(inquiry.paths(each, fact.thing, at)) for each in chains]
        if all(paths):
            return _same(*paths)
    raise CannotTell(NOT_SHOWN)


def _label_fits(inquiry: Inquiry, viewers: Sequence[str], fact: Fact, at: int) -> bool:
    """Whether it names the fact's thing or, with none, what the viewers take to be inside."""
    assert fact.place
    inquiry.trust_label(fact.place)
    suggested = {key(each.noun) for each in fact.place.suggests}
    named = [fact.thing] if fact.thing else None
    things = named or inquiry.agreed(inquiry.contents(viewers, fact.place, at))
    if not (suggested and things):
        raise CannotTell(NOT_SHOWN)
    return inquiry.agreed(key(each.noun) in suggested for each in things)


def _did(inquiry: Inquiry, question: Question) -> bool:
    """The story's silence shows that someone did not only if it says who did."""
    done = happenings(inquiry, replace(question.fact, person=None))
    doers = {each.actor for each in within(inquiry, done, question.when)}
    is_theirs = question.fact.person in doers
    if not (is_theirs or (len(doers) == 1 and question.asks == "who")):
        raise CannotTell("the story does not tell of that")
    return is_theirs


def _happened(inquiry: Inquiry, chain: Sequence[Attitude], fact: Fact, when: When) -> bool:
    found = happenings(inquiry, fact)
    if not chain:
        if not found:
            _require_record(inquiry, fact)
        if when.relation == "start" and fact.kind in HANDLING:
            first = happenings(inquiry, replace(fact, place=None))[:1]
            found = [each for each in found if each in first]
        found = within(inquiry, found, when)
        inquiry.support.update(each.last for each in found)
        if fact.kind in TELLING:
            claims.require_news(inquiry, fact, found)
        return bool(found)
    people = [each.person for each in chain]
    if chain[-1].kind == "see" and people == [fact.person] and len(inquiry.entries[0].rooms) > 1:
        raise FalsePremise("the question has someone see their own deed")
    is_any_deed = fact.kind == "manner" or (fact.kind == "move" and not fact.verb)
    if not found and fact.person and is_any_deed:  # "saw him", or "saw him hide it"
        deeds = happenings(inquiry, replace(fact, kind="put"))
        found = deeds if len(deeds) == 1 else []
    found = [each for each in found if each.actor != people[-1]] or found
    if not found:
        raise FalsePremise("the question takes for granted what the story does not tell")
    if when.relation in ("during", "while") and chain[-1].kind == "see":
        found = within(inquiry, found, when)
    elif when.relation not in ("end", "past"):
        raise CannotTell(NOT_ANSWERED)
    inquiry.trust_people(people)
    for count, attitude in enumerate(chain[:-1], 1):
        if attitude.kind not in ("know", "think"):
            raise CannotTell(NOT_ANSWERED)
        if attitude.kind == "know" and not _happened(inquiry, chain[count:], fact, when):
            raise FalsePremise(_UNFOUNDED)
    kind = chain[-1].kind
    return inquiry.agreed(v for each in found for v in _aware(inquiry, people, kind, fact, each))


def _aware(
    inquiry: Inquiry, people: Sequence[str], kind: str, fact: Fact, happening: Happening
) -> list[bool]:
    """Each way in which the people may have seen, or know of, the parts of a happening."""
    numbers = {happening.first, happening.last}
    if fact.kind == "take":
        numbers = {happening.first}
    elif fact.kind == "put" or fact.place:
        numbers = {happening.last}
    inquiry.support.update(numbers)
    possible: list[bool] = []
    for number in numbers:
        entry = inquiry.entries[number]
        if kind in ("know", "think") and fact.kind not in ("leave", "arrive", "wake"):
            possible += knows_of(inquiry.timeline, people, number, inquiry.trust).possible
        elif kind == "see" and fact.kind in (*HANDLING, "open", "tell"):
            possible.append(entry.shared_by(people))
            if entry.unsure.intersection(people):
                possible.append(False)
        else:
            raise CannotTell(NOT_ANSWERED)
    return possible


def _require_uninformed(inquiry: Inquiry, fact: Fact) -> None:
    """News leaves no event unless it says where something is. So they must still be in error."""
    things = [fact.thing] if fact.thing else salience.travelling_things(inquiry.timeline.story)
    beliefs = (Fact("place", thing=each) for each in things)
    if not things or any(
        _is_correct(inquiry, [str(fact.other)], each, inquiry.end) for each in beliefs
    ):
        raise CannotTell("the story does not tell of that")


def _has_spoken_to(inquiry: Inquiry, speaker: str | None, hearer: str | None) -> bool:
    """Whether a clause tells that they did, though it left no event."""
    story = inquiry.timeline.story
    deeds = [each for each in story.deeds if "inform" in senses_of(each.verb)]
    texts = [d.text for d in deeds if speaker in (None, d.person) and d.position == d.end]
    return any(hearer is None or may_speak_of(story, text, hearer) for text in texts)


def _require_record(inquiry: Inquiry, fact: Fact) -> None:
    """To deny an event, the story must account for what the event would have done."""
    if fact.kind in TELLING:
        is_said = happenings(inquiry, replace(fact, kind="tell", thing=None))
        if is_said or (fact.kind == "tell" and _has_spoken_to(inquiry, fact.person, fact.other)):
            raise CannotTell("something was said, which may have been that")
        if fact.kind == "read" or not fact.person:
            _require_uninformed(inquiry, fact)
        return
    if fact.kind == "open" and fact.person and fact.place and fact.place.suggests:
        contents = Fact("contents", place=fact.place)
        if _is_correct(inquiry, [fact.person], contents, inquiry.end) is False:
            return
    if fact.kind not in HANDLING or not fact.thing:
        raise CannotTell("the story does not tell of that")
    others = happenings(inquiry, replace(fact, person=None, other=None))
    if not all(each.actor for each in handlings(inquiry, fact.thing)):
        raise CannotTell("the story does not say who did it")
    if others:
        return
    visited = {entry.locations[fact.thing] for entry in inquiry.entries}
    carried = any(isinstance(each, Place) and each.body for each in visited)
    never_there = fact.place and fact.place.kind != "room" and fact.place not in visited
    never_moved = fact.kind == "move" and not fact.place and not fact.origin
    if carried or not (never_there or never_moved):
        raise CannotTell("the story does not tell of that")
