"""Questions and their choices as types: all that an answerer knows of what was asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pddlkit.mind.hypothesis import Hypothesis
from pddlkit.mind.world.story import Place, Thing

Named = Place | Thing | str
"""What a mention may mean. A person is known by name."""
_MOST_CANDIDATES = 5
WHO = "?"
"""Stands for the person whom a "who" question asks for."""


class NotUnderstood(Exception):
    """The question is refused. The message names the words at fault."""


class Ambiguous(NotUnderstood):
    """Some words, or what is left unsaid, fit several candidates or none."""

    def __init__(self, words: str, candidates: Sequence[object], example: str) -> None:
        what = f'"{words}"' if words else "what is meant"
        names = " or ".join(map(str, candidates[:_MOST_CANDIDATES]))
        if candidates:
            problem = f"is ambiguous; name {names}"
        else:
            problem = f"was not found; name it, as in {example}"
        super().__init__(f"in the question, {what} {problem}")
        self.candidates = candidates if len(candidates) <= _MOST_CANDIDATES else ()
        """Those that are worth a reading each."""


class Attitude(NamedTuple):
    person: str
    kind: str
    """`think`, `know`, `see`, `right`, `wrong`, `say`, `report` in words that the story does not
    give, or `seek`, which is to act on a belief."""


@dataclass(frozen=True)
class Fact:
    """What a clause says. The part that is asked for, or left open, is None."""

    kind: str
    """Of a state: `place`, `contents`, `label`, `holding`, `presence`, `absence`, `agreement`,
    `asleep`, `awake`, `truthful`, `lying`, `sincere`, `convinced`, `empty`, the person's last
    `sighting`, `unmoved` since the person put it down, or a `deed` that the story tells of them.

    Of an event: `move`, `put`, `take`, `give`, `find`, `open`, `leave`, `arrive`, `wake`, `tell`,
    `read` for a telling in writing, or `manner` for a verb that says more, as "steal" does."""
    person: str | None = None
    thing: Thing | None = None
    place: Place | None = None
    origin: Place | None = None
    other: str | None = None
    """Who is told, given to, or agreed with."""
    verb: str = ""
    """In its base form, or `first` or `last` for that move of all."""
    denied: bool = False
    particle: str = ""
    """As in "put it back"."""
    words: tuple[str, ...] = ()
    """Of a deed: those that the story's clause must have beside its verb."""


class When(NamedTuple):
    relation: str = "end"
    """`end`, `start`, `previous`, or `past` with no time given; with an anchor `before`,
    `after`, `during`, `while` or on someone's `return`. Of a container: while it stays
    `unopened`, or once it is `opened`, though the story may stop short of that."""
    anchor: Fact | None = None


@dataclass(frozen=True)
class Question:
    asks: str
    """`where`, `what`, `who`, `which` thing, `whether`, whether of `anyone` or `everyone`, the
    `order` of the fact and the anchor, `how` someone learnt it, or the `honesty` of a speaker."""
    chain: tuple[Attitude, ...]
    """The believers, the outermost first. Empty if reality is asked about."""
    fact: Fact
    when: When
    negated: bool = False
    among: tuple[Named, ...] = ()
    """The alternatives that the question itself offers."""
    excepted: str | None = None
    """As in "who besides Anne"."""


class Readings(NamedTuple):
    """All that a question may mean. It has an answer only if they have the same one."""

    questions: tuple[Question, ...]
    ambiguity: str = ""
    """What to say if they do not."""


@dataclass(frozen=True)
class Hearsay:
    """What people make of something that was said in a conversation."""

    asks: str
    """`what` or `whether` they know, or who `heard`, `missed` or `said` it."""
    chain: tuple[str, ...]
    topic: str
    """The words by which it is traced to an utterance."""


@dataclass(frozen=True)
class Choice:
    text: str
    names: tuple[tuple[Named, ...], ...] = ()
    """For each place, thing or person that it lists, all that those words might mean."""
    word: str = ""
    """`yes`, `no`, `before`, `after`, `both`, `neither`, `all`, `none`, a way of learning, a
    verdict on a speaker, or `ignorant` if it says that the believer has no idea."""
    hypothesis: Hypothesis | None = None
    question: Question | None = None
    """Of a statement: the question whether it is true."""
    noun: str = ""
    """Its last word."""
    is_spoken_of: bool = False
    """The story uses its noun, whether or not that was read as a place."""
