"""The frames of words/frames.toml, and the parts and features of a clause that they test."""

from dataclasses import dataclass, field

from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.lexicon import DATA, ORDINALS, WORDS, holding, senses_of, union

GAP = "something"
"""Stands where the statement that answers a question would have the answer."""
CLASSES = {verb: name for name, verbs in DATA["asking"].items() for verb in verbs.split()}
PLACINGS = dict.fromkeys(union("inside on relations toward") | {"at"}, "at")
PLACINGS |= dict.fromkeys(WORDS["source"], "from")
"""The prepositions of place, each with the key that stands for it in a frame."""
_VERB_LISTS = ("receiving", "obtaining", "fetching", "sampling", "detached")


@dataclass(frozen=True)
class Frame:
    needs: str
    parts: dict[str, str] = field(default_factory=dict)
    fact: str = ""
    attitude: str = ""
    flags: str = ""
    negates: bool = False

    def applies(self, features: set[str]) -> bool:
        def has(term: str) -> bool:
            return term[1:] not in features if term.startswith("!") else term in features

        return all(any(map(has, each.split("/"))) for each in self.needs.split())

    def roles(self, part: str) -> list[str]:
        """What that part of a clause may be, in order of preference."""
        keys = (part.replace(" ", "_"), PLACINGS.get(part, ""), "any")
        return next((self.parts[key].split() for key in keys if key in self.parts), [])


FRAMES = [Frame(**table) for table in DATA["frames"].values()]


def parts_of(clause: Clause) -> tuple[str, list[Adjunct]]:
    """The class of its verb, and all else that it holds but for the second word of an idiom."""
    is_handling = senses_of(clause.verb) & {"put", "take"}
    kind = CLASSES.get(clause.verb, "manner" if is_handling else "deed")
    parts = [Adjunct("object", each) for each in clause.objects] + clause.adjuncts
    words = {*clause.adverbs, clause.modal, clause.quote} - {"", "will", "would"}
    parts += [Adjunct("adverb", Phrase("noun", word)) for word in sorted(words)]
    for part in parts:
        if idiom := _idiom(clause.verb, part.phrase):
            kind = idiom
            parts.remove(part)
            break
    parts = [Adjunct("subject", each) for each in clause.subjects] + parts
    for _, phrase in list(parts):
        whose = phrase.of or phrase.owner
        if whose and phrase.is_a("abstract", "beliefs"):  # "her belief", "the lid of the box"
            parts.append(Adjunct("of", whose))
    return kind, [part for part in parts if part.phrase.words != GAP]


def features_of(clause: Clause, parts: list[Adjunct]) -> set[str]:
    features = {f"verb.{clause.verb}", f"link.{clause.link or 'none'}", f"form.{clause.form}"}
    features |= {f"sense.{each}" for each in senses_of(clause.verb)}
    features |= {f"takes.{inner.link or 'none'}" for inner in clause.complements}
    features |= {name for name in _VERB_LISTS if clause.verb in WORDS[name]}
    for name, phrase in parts:
        features.add((phrase.words if name == "adverb" else name).replace(" ", "_"))
    aspects = holding(perfect=clause.perfect, progressive=clause.progressive)
    moods = holding(passive=clause.passive, modal=clause.modal or clause.form == "to")
    return features.union(aspects, moods)


def text_of(phrase: Phrase) -> str:
    text = phrase.words
    if phrase.owner and phrase.owner.kind != "pronoun":
        text = f"{text_of(phrase.owner)}'s {text}"
    return f"{text} of {text_of(phrase.of)}" if phrase.of else text


def is_ranked(phrase: Phrase) -> bool:
    return phrase.words.partition(" ")[0] in (*ORDINALS, "last")


def rank_of(phrase: Phrase) -> str:
    """`first` or `last`, if the phrase picks out that move."""
    ranks = ("first", "last") if phrase.is_a("moves", "lastly") else ()
    return next((word for word in ranks if word in phrase.words), "")


def _idiom(verb: str, phrase: Phrase) -> str:
    """The class that the verb has together with a word of the phrase, if any."""
    if verb in WORDS["unfastening"] and phrase.is_a("closures"):
        return "open"
    pairs = [] if phrase.is_negative else [f"{verb}+{word}" for word in phrase.words.split()]
    return next((CLASSES[pair] for pair in pairs if pair in CLASSES), "")
