"""Whether what someone said of a thing was true, was meant, and was believed."""

from collections.abc import Sequence
from dataclasses import replace

from pddlkit.mind.answering.happenings import Happening, concerns, happenings
from pddlkit.mind.answering.inquiry import NOT_ANSWERED, CannotTell, FalsePremise, Inquiry, is_at
from pddlkit.mind.mentions import words_of
from pddlkit.mind.question import Fact

HONESTY = ("lying", "sincere", "truthful")


def verdict(inquiry: Inquiry, fact: Fact) -> str:
    """`lying` is to speak against one's own belief. Otherwise `truthful` or `mistaken`."""
    verdicts = []
    for told in _spoken(inquiry, fact):
        before = told.last - 1
        words = words_of(inquiry.entries[told.last].event.source)
        is_said_to_lie = "lied" in words or "fibbed" in words
        if is_said_to_lie or not _seems_true(inquiry, told, [told.actor], before):
            verdicts.append("lying")
        else:
            verdicts.append("truthful" if _seems_true(inquiry, told, [], before) else "mistaken")
    return inquiry.agreed(verdicts)


def is_honest(inquiry: Inquiry, fact: Fact) -> bool:
    """Whether the speaker is what the fact's kind says, which is one of `HONESTY`."""
    said = happenings(inquiry, Fact("tell", fact.person))
    if fact.kind == "lying" and not said and happenings(inquiry, Fact("tell")):
        return False  # it was others who spoke
    found = verdict(inquiry, fact)
    if fact.kind == "sincere":
        return found != "lying"
    if fact.kind == "truthful" and found == "mistaken":
        raise CannotTell(f"{fact.person} said what they believed, but it was not so")
    return found == fact.kind


def is_believed(inquiry: Inquiry, fact: Fact) -> bool:
    """Whether, having heard it, the one who was told takes it to be so. It may be the speaker."""
    if not fact.other:
        raise CannotTell(NOT_ANSWERED)
    if fact.other == fact.person:
        return verdict(inquiry, replace(fact, other=None)) != "lying"
    spoken = _spoken(inquiry, fact)
    return inquiry.agreed(_seems_true(inquiry, told, [fact.other], told.last) for told in spoken)


def require_news(inquiry: Inquiry, fact: Fact, found: Sequence[Happening]) -> None:
    """A lie, or a word that is out of date, does not tell anyone where the thing is."""
    if any(fact.other in inquiry.entries[told.last].unsure for told in found):
        raise CannotTell(f"the story leaves open whether it reached {fact.other}")
    if (
        fact.thing
        and found
        and not any(_seems_true(inquiry, told, [], inquiry.end) for told in found)
    ):
        raise CannotTell(f"something was said of the {fact.thing}, but not where it now is")


def _spoken(inquiry: Inquiry, fact: Fact) -> list[Happening]:
    found = happenings(inquiry, replace(fact, kind="tell"))
    if not found:
        raise FalsePremise(f"the story does not tell what {fact.person} said")
    return found


def _seems_true(inquiry: Inquiry, told: Happening, viewers: Sequence[str], at: int) -> bool:
    event = inquiry.entries[told.last].event
    claim = event.claim
    things = [each for each in inquiry.timeline.story.things if concerns(event, each)]
    if not claim or len(things) != 1 or not all(viewers):
        raise CannotTell("what was said cannot be checked")
    inquiry.support.add(told.last)
    paths = inquiry.paths(viewers, things[0], at)
    if () in paths:
        raise CannotTell("what was said cannot be checked")
    return inquiry.agreed(is_at(path, claim.place) for path in paths) == claim.positive
