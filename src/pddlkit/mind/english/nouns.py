"""What a noun phrase shows by its words alone."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache

from pddlkit.mind.english.clauses import Adjunct, Phrase
from pddlkit.mind.lexicon import DATA, WORDS, is_noun, union
from pddlkit.mind.world.story import Place, key

HOLDERS = ("containers", "vessels", "packaging")
FURNITURE = ("containers", "surfaces", "fixtures")
_QUALITIES = union("adjectives uses passing")
_LIKENESS_OF_A_SLIP = 0.82


def noun_of(phrase: Phrase) -> str:
    """As the story keeps it: "bag of chips" is one noun, but "lid of the box" is not."""
    if phrase.of and phrase.head in ("piece", "pieces") and not phrase.of.determiner:
        return noun_of(phrase.of)
    *qualities, head = phrase.words.lower().split() or [""]
    words = [each for each in qualities if each not in ("same", "second", "whole")] + [head]
    if phrase.of and phrase.of.kind == "noun" and not phrase.of.determiner:
        words += ["of", phrase.of.words.lower()]
    return " ".join(words)


def qualified(phrase: Phrase, path: Sequence[Adjunct]) -> str:
    """With all that narrows it, as in "drawer of the desk in the study"."""
    parts = [Adjunct("of", phrase.of), *path] if phrase.of else path
    return " ".join([phrase.words.lower(), *(f"{word} the {each.words}" for word, each in parts)])


def packaged(phrase: Phrase) -> str:
    """What a container's name suggests: cereal for "cereal box" and for "box of cereal"."""
    goods = " ".join(word for word in phrase.words.lower().split()[:-1] if word not in _QUALITIES)
    if phrase.of and not phrase.of.determiner:
        goods = phrase.of.words.lower()
    holds_goods = phrase.is_a(*HOLDERS) and Phrase("noun", goods).is_a("goods")
    is_packed = holds_goods or phrase.is_a("packaging")
    return str(DATA["usual_contents"].get(phrase.head, goods if is_packed else ""))


def is_outside(phrase: Phrase) -> bool:
    """Whether it is a container's label or lid."""
    is_bare = not (phrase.determiner or phrase.of or phrase.owner)
    is_goods = is_bare and phrase.head not in ("label", "lid", "outside")  # "stamps", "corks"
    return phrase.is_a("signs", "lids") and not (is_goods or phrase.is_a(*HOLDERS))


def is_part_of(place: Place, noun: str) -> bool:
    """As the pocket is in "coat pocket" and "pocket of the coat"."""
    is_part = Phrase("noun", place.noun).is_a("parts") and not place.preposition
    return is_part and any(noun in name.split() for name in place.names)


@lru_cache(maxsize=20_000)
def plain_keys(noun: str) -> tuple[str, str]:
    """Of itself and of what it holds: a bag of chips may be "the salty chips"."""
    return key(noun), key(noun.partition(" of ")[2])


def is_short_for(wanted: set[str], noun: str, is_thing: bool) -> bool:
    """The car keys and a bunch of keys are "the keys", but neither is "the car"."""
    words, heads = _keys(noun, is_thing)
    return wanted <= words and not wanted.isdisjoint(heads)


@lru_cache(maxsize=50_000)
def is_kind_of(noun: str, general: str) -> bool:
    """A shoebox is a box, and a novel is a book."""
    head = noun.rpartition(" ")[2]
    is_compound = key(general) in WORDS["compounding"] and key(head).endswith(key(general))
    return is_compound or head in WORDS.get(f"{general}_kinds", ())


def may_be_misspelt(phrase: Phrase, nouns: Iterable[str]) -> bool:
    """A new noun that is nearly a known one may be a slip of the hand."""
    word = phrase.head
    if phrase.is_new or is_noun(word):
        return False
    heads = {noun.rpartition(" ")[2] for noun in nouns}
    heads = {each for each in heads if key(each) != key(word) and each.isalpha()}
    is_jumbled = any(sorted(each) == sorted(word) or word == f"the{each}" for each in heads)
    return is_jumbled or bool(get_close_matches(word, heads, cutoff=_LIKENESS_OF_A_SLIP))


@lru_cache(maxsize=20_000)
def _keys(noun: str, is_thing: bool) -> tuple[frozenset[str], frozenset[str]]:
    """Of all its words, and of those that can stand for it, as "water" can for "water bottle"."""
    words = noun.split()
    heads = {words[-1], noun.partition(" of ")[0].rpartition(" ")[2]}
    if is_thing and words[1:] and key(words[-1]) in WORDS["measures"]:
        heads.add(words[-2])
    return frozenset(map(key, words)), frozenset(map(key, heads))
