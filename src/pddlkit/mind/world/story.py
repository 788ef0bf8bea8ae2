"""A story as a reader understood it, not yet verified."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from pddlkit.mind.lexicon import ORDINALS, SYNONYMS

_ORDINAL_WORDS = {number: word for word, number in ORDINALS.items()}

PlaceKind = Literal["room", "container", "surface", "state"]
"""A state is a value that something takes without being carried there, such as "locked" or, for
a meeting, "room 4". It is in no room."""


@dataclass(eq=False)
class Place:
    noun: str
    kind: PlaceKind
    room: "Place | None" = None
    """Of furniture. It may be unknown until the story first uses the place."""
    ordinal: int | None = None
    overlooks: "Place | None" = None
    """Who is here perceives that room without being noticed."""
    preposition: str = ""
    """Such as "under" or "behind", where that sets it apart from the inside or top of the noun."""
    owner: str | None = None
    names: set[str] = field(default_factory=set)
    """Every noun phrase by which the story calls it, in lower case and without determiner."""
    body: "Thing | None" = None
    """Of a container that the story also moves: the same object as a thing. What it holds goes
    along with it."""
    suggests: tuple["Thing", ...] = ()
    """What its label or look leads anyone to expect in it who has not learnt better."""
    insiders: set[str] = field(default_factory=set)
    """Those who have had to do with it, and so may know better than its label."""
    note: "Claim | None" = None
    """What an unsigned note on it tells whoever reads that."""
    is_clear: bool = False
    """Its contents show from outside, so nobody can be assumed to go by its label."""

    @property
    def area(self) -> "Place":
        return self.room or self

    def __str__(self) -> str:
        return (
            f"{_ORDINAL_WORDS.get(self.ordinal, f'{self.ordinal}th')} {self.noun}"
            if self.ordinal
            else self.noun
        )


@dataclass(eq=False)
class Thing:
    noun: str
    start: Place | None = None
    """None if it is nowhere, like the sweets that a label only suggests."""
    owner: str | None = None
    names: set[str] = field(default_factory=set)
    """As for a place."""

    def __str__(self) -> str:
        return self.noun


class Claim(NamedTuple):
    """That a thing of some kind is, or is not, at a place."""

    noun: str
    place: Place
    positive: bool = True


@dataclass(frozen=True)
class Event:
    action: str
    """One of the domain's: `move`, `open`, `close`, `grab`, `drop`, `ask`, `tell`; `look` into a
    place; `lapse`, after which the actor perceives nothing though present, and `attend`, which
    ends that. Or `state`, where the narrator says that the audience knows where a thing is. An
    empty actor of `grab` or `drop` is someone whom the story does not name. `change` gives a
    thing the state that is `place`, in view of the actor's room. Of a `state` event's audience
    only those who perceive the room learn of it; `seen_by` reaches the rest."""
    actor: str = ""
    place: Place | None = None
    thing: Thing | None = None
    text: str = ""
    """What is said."""
    claim: Claim | None = None
    audience: tuple[str, ...] = ()
    private: bool = False
    compound: bool = False
    """The verb itself implies the walking and opening, as "moves it to the box" does."""
    arguments: tuple[str, ...] = ()
    """Of an action that a user's domain adds."""
    seen_by: frozenset[str] = frozenset()
    """They perceive it wherever they are, and the other witnesses know that."""
    spied_by: frozenset[str] = frozenset()
    """They perceive it, and the other witnesses do not know that."""
    missed_by: frozenset[str] = frozenset()
    """They do not perceive it though they may be present, and the witnesses know that."""
    unsure: frozenset[str] = frozenset()
    """The story leaves open whether they perceive it or, for a claim, believe it."""
    furtive: bool = False
    """The actor takes it that nobody sees, so whoever turns out to have seen did so unnoticed."""
    convinces: bool | None = None
    """Whether the audience believes the claim, if the story says so."""
    about: tuple[str, ...] = ()
    """Of a thought: the claim is what the actor thinks that these, in turn, think."""
    source: str = ""
    """The words of the story that tell it."""
    verb: str = ""
    """The story's own verb, in its base form."""
    implied: bool = False
    """The reader added it, and the story does not tell it."""
    quoted: bool = False
    """`text` is the speaker's own words, and not a report of them."""

    @property
    def is_thought(self) -> bool:
        """A belief that the narrator reports is kept as something told to oneself."""
        return self.audience == (self.actor,)

    def __str__(self) -> str:
        if self.action in ("ask", "tell") and not self.arguments:
            return self._speech()
        actor = self.actor or "Someone"
        place = f"the {self.place}" if self.place else "where it is"
        texts = {
            "state": f"The {self.thing} is {_at(self.place)}",
            "move": f"{actor} goes to {place}",
            "open": f"{actor} opens {place}",
            "close": f"{actor} closes {place}",
            "grab": f"{actor} takes the {self.thing} from {place}",
            "drop": f"{actor} puts the {self.thing} {_at(self.place)}",
            "change": f"{actor} changes the {self.thing} to {self.place}",
            "look": f"{actor} looks {_at(self.place)}",
            "lapse": f"{actor} stops noticing what happens",
            "attend": f"{actor} notices what happens again",
        }
        if self.arguments or self.action not in texts:
            return " ".join((self.action, *self.arguments))
        return texts[self.action]

    def _speech(self) -> str:
        actor = self.actor or "Someone"
        words = self.text
        if self.claim and not words:
            verb = "is" if self.claim.positive else "is not"
            words = f"the {self.claim.noun} {verb} {_at(self.claim.place)}"
        if self.is_thought:
            others = "".join(f" that {person} believes" for person in self.about)
            return f"{actor} is {'taken' if self.implied else 'said'} to believe{others}: {words}"
        parts = [actor, "asks" if self.action == "ask" else "says"]
        if self.audience and self.private:
            parts.append("privately")
        if self.audience and self.action == "tell":
            parts.append("to")
        if self.audience:
            parts.append(", ".join(self.audience))
        if self.quoted and self.text:
            return f'{" ".join(parts)}: "{words}"'
        return f"{' '.join(parts)} (reported): {words}"


def _at(place: Place | None) -> str:
    if place is None:
        return "where it is"
    if place.kind == "state" or (place.preposition and place.noun.startswith(place.preposition)):
        return str(place)
    return f"{place.preposition or ('on' if place.kind == 'surface' else 'in')} the {place}"


@dataclass(frozen=True)
class Doubt:
    """A clause that was not understood, with all that it might bear on."""

    clause: str
    position: int
    """The number of events before it. It may also qualify earlier ones."""
    people: frozenset[str] = frozenset()
    """Whose whereabouts, attention or knowledge it might change."""
    things: frozenset[Thing] = frozenset()
    """What it might move."""
    places: frozenset[Place] = frozenset()
    """Whose contents or label it might change."""


class Deed(NamedTuple):
    """A clause that says for a fact that someone did, or was, something."""

    person: str
    verb: str
    text: str
    position: int = 0
    """The number of events before the clause."""
    end: int = 0
    """The number of events up to its end."""


@dataclass
class Description:
    """How the story speaks of a person."""

    names: set[str] = field(default_factory=set)
    """In lower case and without determiner, such as "dr. sato", "doctor" and "sister"."""
    pronoun: str | None = None
    """One of "he", "she" and "they", if the story shows it."""


@dataclass
class Story:
    people: dict[str, Place | None] = field(default_factory=dict)
    """Where each starts; None for outside every scene."""
    places: list[Place] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    doubtful: list[str] = field(default_factory=list)
    """The unread sentences that may have moved or informed someone or something."""
    facts: list[tuple[str, ...]] = field(default_factory=list)
    """Further initial facts, for a user's domain."""
    doubts: list[Doubt] = field(default_factory=list)
    descriptions: dict[str, Description] = field(default_factory=dict)
    """By person."""
    deeds: list[Deed] = field(default_factory=list)
    text: str = ""
    """As the built-in reader was given it."""


@lru_cache(maxsize=20_000)
def key(noun: str) -> str:
    """Equal for "wine glasses", "Wine_glass" and "wineglass"."""
    word = re.sub(r"[\W_]", "", noun.lower())
    word = SYNONYMS.get(word, word)
    word = re.sub("ies$", "y", word)
    word = re.sub("(?<=ss|sh|ch)es$|(?<=[xo])es$|(?<=[^s])s$", "", word)
    # "Cookies" and "shoes" have lost more than their "s", so their singulars must too.
    return re.sub("(?<=o)e$", "", re.sub("ie$", "y", word))
