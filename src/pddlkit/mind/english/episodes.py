"""Who saw an event, as far as the story has said.

Who perceives an event follows from the rooms, on the simulator. An episode overrides that only
where the story says otherwise, or leaves it open.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Literal

from pddlkit.mind.world.story import Claim, Event

View = Literal["saw", "spied", "missed", "unsure"]


@dataclass(eq=False)
class Episode:
    """An event that someone may perceive or miss."""

    event: Event
    number: int
    """Its index in the story's events."""
    sentence: int
    presumed: dict[str, View] = field(default_factory=dict)
    """Going by where each person was."""
    stated: dict[str, View] = field(default_factory=dict)
    default: View = "unsure"
    """For those of whom the story had not yet spoken."""
    is_later: bool = False
    """Time has passed since the episode before."""
    is_seen_later: bool = False
    """A later sentence gives it a witness."""
    is_flashback: bool = False
    """It "had" happened."""

    @property
    def is_at_label(self) -> bool:
        """It concerns a container whose label or look suggests what it holds."""
        return bool(self.event.place and self.event.place.suggests)

    def view(self, person: str) -> View:
        if person == self.event.actor:
            return "saw"
        return self.stated.get(person) or self.presumed.get(person) or self.default

    def is_known_to(self, person: str) -> bool:
        return self.view(person) in ("saw", "spied")

    def is_witnessed_by(self, person: str) -> bool:
        """The story says so in words, and not merely by where they were."""
        return person == self.event.actor or self.stated.get(person) in ("saw", "spied")

    def settle(self, person: str, view: View) -> None:
        """A hint decides only what was open."""
        if self.view(person) == "unsure":
            self.stated[person] = view

    def finished(self, people: Collection[str]) -> Event:
        views = {person: self.view(person) for person in people if person != self.event.actor}
        is_narrated = self.event.action == "state"
        by_room = set() if is_narrated else self.presumed.keys() - self.stated.keys()

        def having(view: View) -> frozenset[str]:
            return frozenset(person for person in views if views[person] == view)

        return replace(
            self.event,
            seen_by=having("saw") - by_room,
            spied_by=having("spied"),
            missed_by=frozenset() if is_narrated else having("missed") - by_room,
            unsure=having("unsure"),
        )


def claim_of(event: Event) -> Claim | None:
    """Where the event shows, or says, that its thing is."""
    if event.claim or not (event.thing and event.place):
        return event.claim
    return Claim(event.thing.noun, event.place)


def expectation(person: str, other: str, shown: Event) -> Event:
    """The thought that the other takes the thing to be where the event has it."""
    claim = claim_of(shown)
    return Event("tell", person, thing=shown.thing, claim=claim, audience=(person,), about=(other,))
