"""How someone came to know where a thing is, or what a place holds."""

from collections.abc import Sequence
from dataclasses import replace

from pddlkit.mind.answering import choices as choose
from pddlkit.mind.answering.happenings import is_written
from pddlkit.mind.answering.inquiry import (
    NOT_ANSWERED,
    CannotTell,
    FalsePremise,
    Inquiry,
)
from pddlkit.mind.answering.truth import is_true
from pddlkit.mind.question import Choice, Fact, Question
from pddlkit.mind.world.beliefs import believed_location
from pddlkit.mind.world.story import Event, Thing

_WORDING = {
    "read": "by reading a message",
    "told": "by being told",
    "saw": "by seeing it put there",
    "looked": "by looking",
}


def how(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> str:
    if question.fact.kind == "move":
        question = replace(question, fact=Fact("place", thing=question.fact.thing))
    fact = question.fact
    if [each.kind for each in question.chain] != ["know"] or fact.kind not in ("place", "contents"):
        raise CannotTell(NOT_ANSWERED)
    person = question.chain[0].person
    if not is_true(inquiry, question):
        raise FalsePremise(f"{person} does not know it")
    things = [fact.thing] if fact.thing else []
    if fact.place and not things:
        locations = inquiry.entries[-1].locations
        things = [each for each in locations if locations[each] is fact.place]
    event = inquiry.agreed(_first_news(inquiry, person, each) for each in things)
    way = _way(event, person)
    if not choices:
        return _WORDING[way]
    fitting = [each for each in choices if each.word == way]
    if way == "told":
        named = (each for each in choices if each.word == "teller" and each.names)
        fitting += [each for each in named if event.actor in each.names[0]]
    unknown = [each.text for each in choices if not each.word]
    if unknown and not any(each.names for each in fitting):  # naming the teller makes it exact
        raise CannotTell(f"this choice was not understood: {unknown[0]}")
    return choose.only(fitting, _WORDING[way])


def _first_news(inquiry: Inquiry, person: str, thing: Thing) -> Event:
    """The event since which they have surely held their present belief."""
    timeline = inquiry.timeline
    actual = inquiry.entries[-1].locations[thing]
    for number in range(inquiry.end, 0, -1):
        earlier = believed_location(timeline, [person], thing, inquiry.trust, number - 1)
        is_right = (each.location == actual and not each.gone for each in earlier.possible)
        if not inquiry.agreed(is_right):
            inquiry.support.add(number)
            return inquiry.entries[number].event
    raise CannotTell(f"the story does not show how {person} learnt it")


def _way(event: Event, person: str) -> str:
    is_own = event.actor == person
    if event.action == "tell" and not is_own:
        return "read" if is_written(event) else "told"
    if event.action == "drop" and is_own:
        raise FalsePremise(f"it was {person} who put it there")
    if event.action == "drop":
        return "saw"
    if event.action in ("open", "look") and is_own:
        return "looked"
    raise CannotTell(f"the story does not show how {person} learnt it")
