"""The word classes of the files in words/, with each verb's inflections worked out."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple


class Verb(NamedTuple):
    base: str
    form: str
    """`base`, `s`, `ing` or `past`."""


def _tables() -> dict[str, dict[str, Any]]:
    """A table may be spread over the files, each of which has its own keys."""
    tables: dict[str, dict[str, Any]] = {}
    for file in sorted(files(__package__).joinpath("words").iterdir(), key=str):
        if file.name.endswith(".toml"):
            for title, table in tomllib.loads(file.read_text(encoding="utf-8")).items():
                tables.setdefault(title, {}).update(table)
    return tables


def _entries(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


@cache
def union(names: str) -> frozenset[str]:
    """The words of all these classes."""
    return frozenset().union(*(WORDS[name] for name in names.split()))


def _idioms() -> dict[str, frozenset[str]]:
    idioms: dict[str, frozenset[str]] = {}
    for sense, text in DATA["senses"].items():
        for entry in _entries(text):
            idioms[entry] = idioms.get(entry, frozenset()) | {sense}
    return idioms


def _inflected() -> dict[str, Verb]:
    listed = WORDS["verbs"]
    bases = sorted((listed | {each.partition("+")[0] for each in IDIOMS}) - {"*"})
    verbs: dict[str, Verb] = {}
    # Longer bases come later, so that "hoped" is of "hope" and not of "hop".
    for base in bases:
        verbs |= _regular_forms(base)
    verbs |= {base: Verb(base, "base") for base in bases if base in listed or base not in verbs}
    for base, *forms in _PRINCIPAL_PARTS:
        verbs |= dict.fromkeys(forms, Verb(base, "past"))
    verbs |= {word: Verb(*verb.split()) for word, verb in DATA["odd_forms"].items()}
    return {word: verb for word, verb in verbs.items() if word not in WORDS["never_verbs"]}


def _regular_forms(base: str) -> dict[str, Verb]:
    """Every way of spelling the stem is allowed. Those that are wrong are never met."""
    forms = {}
    for stem in (base, base.removesuffix("e"), base + base[-1], re.sub("y$", "i", base)):
        forms[f"{stem}ing"] = Verb(base, "ing")
        forms[f"{stem}ed"] = Verb(base, "past")
    ending = "es" if re.search("(s|sh|ch|x|z|o|[^aeiou]y)$", base) else "s"
    forms[re.sub("(?<![aeiou])y$", "i", base) + ending] = Verb(base, "s")
    return forms


DATA = _tables()
WORDS = {name: _entries(text) for name, text in DATA["words"].items()}
DETERMINERS = union("definite indefinite quantifiers")
PREPOSITIONS = union("inside on relations toward source other_prepositions")
CLOSED = DETERMINERS | PREPOSITIONS | union("pronouns negation modals links relatives joiners")
CLOSED |= union("particles adverbs predicates")
PEOPLE = union("roles she_nouns he_nouns")
NOUNS = PEOPLE | union("times activities rooms far containers surfaces vessels signs messages")
NOUNS |= union("spyholes animals like_adverbs ing_nouns")
PLACES = union("rooms far") - PEOPLE
# Beside one of these, a capital shows no name of a person.
BEFORE_NOUNS = (union("articles adjectives") | {"A", "An", "The"}) - union("epithets results")
AFTER_NOUNS = NOUNS | {"are", "were", "of"}
FIRST_NAMES = union("he_names she_names")
ORDINALS = {word: number for number, word in enumerate(DATA["words"]["ordinals"].split(), 1)}
COMMON_WORDS = WORDS["common"]
SYNONYMS: dict[str, str] = DATA["same"]
SPELLINGS: dict[str, str] = DATA["spellings"]
CUES = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in DATA["cues"].items()}
_ADVERBS = union("adverbs predicates particles negation")
_NEVER_INNER = union("particles predicates") | {"there", "here"}
_PRINCIPAL_PARTS = [each.split("/") for each in sorted(WORDS["irregular"])]
# Past forms that are no participles, such as "took", and participles that are no past tense.
_PRETERITES = {parts[1] for parts in _PRINCIPAL_PARTS if parts[2:]} - {"got"} | WORDS["preterites"]
_TENSELESS = {parts[2] for parts in _PRINCIPAL_PARTS if parts[2:]} - _PRETERITES
_WORD_CLASSES: list[str] = DATA["named_by_rules"]["words"].split()
_VERB_CLASSES: list[str] = DATA["named_by_rules"]["verbs"].split()
_ADJECTIVE_ENDING = re.compile(r"\w{3}(ous|ful|less)$|-\w+(ed|ing)$|^un\w{3,}ed$|-old$")
_ROLE_ENDING = re.compile(r"\w{3}((?<!l)ist|ician|(?<!tto)man|keeper|[^i]mate|worker|-in-law)$")
_HOUR = rf"(?:\d\d?|{'|'.join(sorted(WORDS['hours']))})"
CLOCK = re.compile(
    rf"(?:(?:half|(?:a )?quarter|five|ten|twenty) past|(?:a )?quarter to) {_HOUR}\b"
    rf"|{_HOUR}(?:[:.]\d\d)? ?(?:[ap]\.?m|o'clock)\b|\d\d?:\d\d\b"
    rf"|{_HOUR}[- ](?:fifteen|thirty|forty-five)\b"
)

IDIOMS = _idioms()
"""The senses of a verb, or of a verb with one more word of its clause, as in "doze+off"."""
VERBS = _inflected()
PLAIN_NAMES = FIRST_NAMES - WORDS["namesakes"] - VERBS.keys()
"""These are names even in a sentence that has no capitals, or nothing else."""


def senses_of(verb: str, words: Iterable[str] = ()) -> frozenset[str]:
    """Those of its idioms with any of the words or, failing that, its own."""
    idioms = (f"{head}+{word}" for word in words for head in (verb, "*"))
    found = frozenset().union(*(IDIOMS.get(each, ()) for each in idioms))
    return found or IDIOMS.get(verb, frozenset())


def spelt(word: str) -> list[str]:
    """The usual words for it, such as "can" and "not" for "cannot"."""
    if word not in SPELLINGS:
        return [word]
    return [each.replace("_", " ") for each in SPELLINGS[word].split()]


def is_noun(word: str) -> bool:
    """Whether it is listed as one. Most nouns are not."""
    return word in NOUNS or word.removesuffix("s") in NOUNS


def is_adverb(word: str) -> bool:
    is_other = is_noun(word) or word in VERBS or word in union("adjectives calendar")
    return word in _ADVERBS or (word.endswith("ly") and word.islower() and not is_other)


def is_adjective(word: str) -> bool:
    by_ending = word not in VERBS and bool(_ADJECTIVE_ENDING.search(word))
    return word in WORDS["adjectives"] or word in ORDINALS or by_ending


def is_open(word: str) -> bool:
    """Whether it may be a name, a noun, an adjective or a main verb."""
    return word[:1].isalnum() and word not in CLOSED and not is_adverb(word)


def is_mostly_noun(word: str) -> bool:
    """Whether a word that may be a verb is more often a noun, as "boxes" is."""
    base = VERBS[word].base if word in VERBS and VERBS[word].form == "s" else word
    return base in WORDS["mostly_nouns"] or (is_noun(word) and base not in WORDS["mostly_verbs"])


def verb_of(word: str) -> Verb:
    """An unlisted word counts if it ends like a verb. The form is empty if it is no verb."""
    if listed := VERBS.get(word) or VERBS.get(word.removeprefix("re-")):
        return listed
    ending = re.fullmatch(r"[a-z]{3,}(?:(?<!e)ed|ing)", word)
    is_other = is_noun(word) or is_adjective(word) or word in WORDS["never_verbs"]
    if not ending or is_other or not is_open(word):
        return Verb(word, "")
    return Verb(word, "ing" if word.endswith("ing") else "past")


def is_role(word: str) -> bool:
    """Whether it is a noun for a person, by the lists or by its ending."""
    singular = word.removesuffix("s")
    by_ending = bool(_ROLE_ENDING.search(singular)) and singular not in WORDS["not_people"]
    return word in PEOPLE or singular in PEOPLE or (by_ending and word not in VERBS)


def is_plural(noun: str) -> bool:
    """By the ending of its head, which in "box of nails" is "box"."""
    head = noun.partition(" of ")[0].rpartition(" ")[2]
    by_ending = head.endswith("s") and not head.endswith(("ss", "us"))
    return head in WORDS["plurals"] or (by_ending and head not in WORDS["singulars"])


def holding(**features: object) -> list[str]:
    """The names of those that hold."""
    return [name for name, holds in features.items() if holds]


@lru_cache(maxsize=20_000)
def classes_of(word: str) -> frozenset[str]:
    """Its classes in upper case, and itself and its base form unless it is only a noun."""
    base, form = verb_of(word)
    classes = {*_general_classes(word), *_verb_classes(word)}
    classes |= {name.upper() for name in _WORD_CLASSES if word in WORDS[name]}
    is_known = form or is_adjective(word) or not is_open(word)
    if is_known and re.fullmatch(r"[a-z',;: ]+", word):
        classes |= {each.replace(" ", "_") for each in (word, base)}
    return frozenset(classes)


def _general_classes(word: str) -> list[str]:
    """An INNER word may stand inside a verb group, and a GOVERNED one after a preposition."""
    base, form = verb_of(word)
    is_quote = word.startswith('"')
    is_surely_verb = form == "past" or (form in ("base", "s") and base in WORDS["never_nouns"])
    may_be_noun = is_open(word) and (is_adjective(word) or not is_surely_verb)
    return holding(
        WORD=word[:1].isalnum(),
        QUOTE=is_quote,
        NAME=word[:1].isupper(),
        OPEN=is_open(word),
        OPENER=word in union("joiners links"),
        GOVERNED=may_be_noun or is_quote or word in DETERMINERS or word in WORDS["pronouns"],
        ADVERB=is_adverb(word),
        INNER=(is_adverb(word) and word not in _NEVER_INNER) or word in WORDS["floating"],
        ADJECTIVE=is_adjective(word),
        DETERMINER=word in DETERMINERS,
        PREPOSITION=word in PREPOSITIONS,
        PERSON=(word.islower() and is_role(word)) or word in WORDS["personal"],
        TIME=word.removesuffix("s") in WORDS["times"] or CLOCK.fullmatch(word),
        NOUN=is_noun(word),
        NOUNY=is_mostly_noun(word),
        PLURAL=is_plural(word),
    )


def _verb_classes(word: str) -> list[str]:
    """Its form is one. It is BARE too if it is spelt as its base, as "put" always is."""
    base, form = verb_of(word)
    is_finite = form == "past" or (form == "s" and not is_mostly_noun(word))
    listed = [name.upper() for name in _VERB_CLASSES if form and base in WORDS[name]]
    return listed + holding(
        VERB=form,
        BARE=form and (word == base or word in WORDS["verbs"]),
        FINITE=is_finite or word in WORDS["modals"] or word == "have",
        PRETERITE=word in _PRETERITES,
        TENSELESS=word in _TENSELESS,
        S=form == "s" or word == "'s",
        BASE=form == "base",
        PAST=form == "past",
        ING=form == "ing",
    )
