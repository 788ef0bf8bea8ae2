"""What the grammar makes of a sentence: clauses that hold every one of its words."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from pddlkit.mind.lexicon import CLOCK, WORDS, is_plural, is_role, senses_of

_senses_of = lru_cache(maxsize=20_000)(senses_of)


@dataclass(eq=False)
class Phrase:
    kind: Literal["name", "pronoun", "noun"]
    words: str  # without the determiner, and in lower case unless it is a name
    determiner: str = ""
    owner: "Phrase | None" = None
    role: str = ""  # of a name: "sister" in "his sister Ana"
    of: "Phrase | None" = None

    @property
    def head(self) -> str:
        return self.words.rpartition(" ")[2]

    @property
    def is_new(self) -> bool:
        return self.determiner in WORDS["indefinite"]

    @property
    def is_negative(self) -> bool:
        return bool({self.determiner, self.words} & WORDS["negative"])

    @property
    def is_plural(self) -> bool:
        return self.kind == "noun" and is_plural(self.words)

    @property
    def seems_personal(self) -> bool:
        """By its words alone. A story may show that other nouns are people too."""
        is_role_noun = is_role(self.head) or is_role(self.words)
        return self.kind == "name" or self.words in WORDS["personal"] or is_role_noun

    @property
    def may_act(self) -> bool:
        return self.seems_personal or self.is_a("agents", "animals")

    def is_a(self, *classes: str) -> bool:
        return _is_in(self.words, classes)


class Adjunct(NamedTuple):
    preposition: str
    phrase: Phrase


@dataclass(eq=False)
class Clause:
    """A passive is turned round: its subjects are its agents, if it names any."""

    text: str = ""
    verb: str = ""  # in its base form; empty if there is none, or it fits nowhere and is an adverb
    form: str = ""  # of the first verb: `base`, `s`, `past`, `ing`, or `to` for an infinitive
    subjects: list[Phrase] = field(default_factory=list)
    objects: list[Phrase] = field(default_factory=list)
    adjuncts: list[Adjunct] = field(default_factory=list)  # a bare phrase of time has "during"
    setting: list[Adjunct] = field(default_factory=list)  # those before the subject, listed last
    adverbs: list[str] = field(default_factory=list)  # particles, lone prepositions, adjectives too
    quote: str = ""
    link: str = ""  # such as "while", "that", "without", or "which" for any relative clause
    fronted: bool = False  # a subordinate clause that stands before its main clause
    parent: "Clause | None" = None  # the clause whose object, or aim, it is
    complements: "list[Clause]" = field(default_factory=list)
    modal: str = ""
    negated: bool = False
    passive: bool = False
    perfect: bool = False
    progressive: bool = False

    def phrases(self) -> list[Phrase]:
        return [*self.subjects, *self.objects, *(each.phrase for each in self.adjuncts)]

    def after(self, prepositions: Collection[str]) -> list[Phrase]:
        return [phrase for word, phrase in self.adjuncts if word in prepositions]

    def has(self, word_class: str) -> bool:
        return not WORDS[word_class].isdisjoint(self.adverbs)

    def means(self, *senses: str) -> bool:
        """Whether its verb, with its particle or object, has one of the lexicon's senses."""
        words = (*self.adverbs, *(each.head for each in self.objects))
        return not _senses_of(self.verb, words).isdisjoint(senses)


@lru_cache(maxsize=50_000)
def _is_in(words: str, classes: tuple[str, ...]) -> bool:
    head = words.rpartition(" ")[2]
    forms = (words, head, head.removesuffix("s"), head.removesuffix("es"))
    is_clock_time = "times" in classes and bool(CLOCK.fullmatch(words))
    return is_clock_time or any(form in WORDS[name] for name in classes for form in forms)
