"""Words to chunks: noun phrases, verb groups and the small words between, by rules/phrases.txt."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.rules import Tape
from pddlkit.mind.english.words import Token
from pddlkit.mind.lexicon import DATA, DETERMINERS, ORDINALS, WORDS, classes_of, holding, verb_of

PLACE_NOUNS = ("surfaces", "rooms", "far", "spyholes")
_GROUP_STARTS = ("Verb", "Has", "Participle")


@dataclass
class Chunk:
    kind: str  # `phrase`, `verb`, `preposition`, `adverb`, `link`, `relative`, `joiner` or `quote`
    word: str
    start: int = 0
    end: int = 0
    phrase: Phrase | None = None
    group: Clause | None = None  # a verb, its auxiliaries and the adverbs among them

    def features(self) -> list[str]:
        """Those by which rules/clauses.txt knows it."""
        if self.phrase:
            return ["phrase", *_phrase_features(self.phrase)]
        if self.kind == "quote":
            return ["quote"]
        words = self.word.split() if self.kind == "joiner" else [self.word]
        # The verbs "link" and "quote" must not pass for those kinds of chunk.
        found = [each for word in words for each in classes_of(word) - {"link", "quote", "TIME"}]
        if (group := self.group) and group.form not in ("ing", "to"):
            found.append("PARTICIPLE" if group.passive and group.verb in found else "TENSED")
            found += holding(COMPOUND=group.perfect or group.progressive)
        return [self.kind, *found, *holding(COMMA=self.word == ",")]


EDGE = Chunk("", "")
"""What stands before the first chunk and after the last."""


class _Tagged(NamedTuple):
    role: str
    token: Token


def chunks_of(tokens: list[Token]) -> list[Chunk]:
    runs: list[list[_Tagged]] = []
    for tagged in _uninverted(_tagged(tokens)):
        run = [tagged]
        # A main verb takes in the adverbs between it and its auxiliary.
        while run[0].role == "Part" or (tagged.role == "Main" and run[0].role not in _GROUP_STARTS):
            run = runs.pop() + run
        runs.append(run)
    chunks: list[Chunk] = []
    for run in runs:
        chunks.append(_chunk(run, chunks[-1].word if chunks else ""))
    _share_heads([chunk.phrase for chunk in chunks if chunk.phrase])
    return _merged(chunks)


def _tagged(tokens: list[Token]) -> list[_Tagged]:
    tape = Tape("phrases", (classes_of(token.word) for token in tokens))
    found = []
    owed = 1  # how many subjects lack a verb
    may_open = False  # whether another clause may have begun since the last verb
    forms: set[str] = set()
    for token in tokens:
        classes = classes_of(token.word)
        role = tape.next_rule(holding(OWED=owed, DUE=owed or may_open, ECHO=forms & classes)).role
        found.append(_Tagged(role, token))
        if role in ("Relative", "Link"):
            owed += 1
        elif role in ("Verb", "Has", "Delayed") and classes.isdisjoint({"to", "ING"}):
            owed = max(owed - 1, 0)
        if role in ("Verb", "Has", "Main"):
            forms |= classes & {"S", "BASE", "BARE"}
            may_open = "CLAUSAL" in classes
        elif "OPENER" in classes:
            may_open = True
    return found


def _uninverted(words: list[_Tagged]) -> list[_Tagged]:
    """Puts "nor did Tom see" in the order "nor Tom did see"."""
    found: list[_Tagged] = []
    auxiliary = 0
    for role, token in words:
        if role == "Inverted":
            auxiliary = len(found)
            found.append(_Tagged("Verb", token))
        elif role == "Delayed":
            found += [found.pop(auxiliary), _Tagged("Main", token)]
        else:
            found.append(_Tagged(role, token))
    return found


def _chunk(run: list[_Tagged], before: str) -> Chunk:
    role, first = run[0]
    chunk = Chunk(role.lower(), first.word.strip('"'), first.start, run[-1].token.end)
    if role == "Link":
        chunk.word = DATA["links"].get(first.word, first.word)
    elif role == "Phrase":
        words = [token.word for _, token in run if token.word not in (",", "and")]
        if words[-1] == "'s":  # "at the baker's", but "borrows Bo's"
            words.append("place" if before in WORDS["before_homes"] else "one")
        chunk.phrase = _phrase(words)
        chunk.word = chunk.phrase.words
    elif role in _GROUP_STARTS:
        mains = [token.word for each, token in run if each == "Main"]
        chunk.kind = "verb"
        chunk.group = _verb_group("has" if role == "Has" else first.word, mains)
        chunk.group.passive |= role == "Participle"
        chunk.group.adverbs = [token.word for each, token in run[1:] if each != "Main"]
    return chunk


def _verb_group(first: str, rest: list[str]) -> Clause:
    if first == "'s":
        first = "is"
    elif first == "'d":
        first = "would" if rest and verb_of(rest[0]).form == "base" else "had"
    modal = first if first in WORDS["modals"] else ""
    if (modal or first == "to") and not rest:
        rest = ["do"]
    verbs = [verb_of(word) for word in (first, *rest)]
    *auxiliaries, main = [verb.base for verb in verbs]
    is_participle = verbs[-1].form == "past" and main != "be"
    return Clause(
        verb=main,
        form="to" if first == "to" else verbs[0].form or "s",
        modal=modal,
        passive=is_participle and ("be" in auxiliaries or "get" in auxiliaries),
        perfect="have" in auxiliaries or "been" in rest,
        progressive=any(verb.form == "ing" for verb in verbs),
    )


def _phrase(words: list[str]) -> Phrase:
    if "of" in words[1:-1]:
        at = words.index("of", 1)
        return _part_of(_phrase(words[:at]), _phrase(words[at + 1 :]))
    if "'s" in words[1:]:
        at = max(index for index, word in enumerate(words) if word == "'s")
        owned = words[at + 1 :] or ["one"]
        return replace(_phrase(["the", *owned]), owner=_phrase(words[:at]))
    if words[2:] and words[0] in WORDS["quantifiers"] and words[1] in DETERMINERS:
        return _simple_phrase(words[1], words[2:])
    if words[1:] and words[0] in DETERMINERS:
        return _simple_phrase(words[0], words[1:])
    return _simple_phrase("", words)


def _part_of(part: Phrase, whole: Phrase) -> Phrase:
    """A mere quantity, as in "some of the sweets", gives way to what it measures."""
    if part.words not in WORDS["partitives"]:
        return replace(part, of=whole)
    return replace(whole, determiner="no") if part.is_negative else whole


def _simple_phrase(determiner: str, words: list[str]) -> Phrase:
    owner = Phrase("pronoun", determiner) if determiner in WORDS["possessive"] else None
    if words[-1][0].isupper() and (words[1:] or not determiner):
        role = " ".join(word for word in words[:-1] if "ADJECTIVE" not in classes_of(word))
        return Phrase("name", words[-1], determiner, owner, role)
    is_pronoun = not determiner and (words[0] in WORDS["pronouns"] or words[0] in DETERMINERS)
    text = " ".join(word.strip('" ') or "blank" for word in words).lower()
    return Phrase("pronoun" if is_pronoun else "noun", text, determiner, owner)


def _phrase_features(phrase: Phrase) -> list[str]:
    """An NP may be a subject or an object, unlike a TIME or a QUALITY."""
    if phrase.kind == "noun" and not phrase.of:
        if phrase.is_a("times"):
            return ["TIME"]
        if "ADJECTIVE" in classes_of(phrase.head) and not phrase.determiner:
            return ["QUALITY"]
    is_doer = phrase.words in WORDS["doers"]
    is_person = is_doer or phrase.seems_personal
    return holding(
        NP=True,
        NAME=phrase.kind == "name",
        it=phrase.words == "it",
        PERSON=is_person,
        THING=not is_person,
        DOERS=is_doer,
        PLURAL=phrase.is_plural,
        NEW=phrase.is_new,
        NEGATIVE=phrase.is_negative,
        PLACE=phrase.is_a(*PLACE_NOUNS),
        MESSAGE=phrase.is_a("messages", "signs"),
        SIDE=phrase.is_a("surfaces_of_words"),
        BODY=phrase.owner and phrase.is_a("body"),
    )


def _share_heads(phrases: list[Phrase]) -> None:
    """Completes each phrase of "the first and third cabinets" and of "Mr. and Mrs. Hill"."""
    for later, phrase in pairwise(reversed(phrases)):
        first, _, head = later.words.partition(" ")
        pair = {first.lower().strip("."), phrase.words.lower().strip(".")}
        if head and (pair <= ORDINALS.keys() or pair <= WORDS["titles"]):
            singular = head if first.istitle() else re.sub("ves$", "f", head).removesuffix("s")
            later.words = f"{first} {singular}"
            phrase.words += f" {singular}"


def _merged(chunks: list[Chunk]) -> list[Chunk]:
    """Makes one joiner of ", and", and one name with a role of "her twin, Nate,"."""
    found = [EDGE, EDGE, EDGE]
    for chunk, following in pairwise([*chunks, EDGE]):
        last = found[-1]
        if name := _name_with_role(found[-3:], chunk, following):
            found[-2:] = [replace(found[-2], phrase=name, end=chunk.end)]
        elif name := _name_with_epithet(found[-2:], chunk, following):
            found[-1] = replace(last, phrase=name, end=chunk.end)
        elif chunk.word in WORDS["predicates"] and last.word in ("", ",") and following.word != ",":
            being = Clause(verb="be", form="ing")  # unsaid in "Bo, sure that he is alone, takes it"
            found += [replace(chunk, kind="verb", word="being", group=being), chunk]
        elif chunk.kind == last.kind == "joiner":
            found[-1] = replace(chunk, word=f"{last.word} {chunk.word}")
        else:
            found.append(chunk)
    return found[3:]


def _name_with_role(behind: list[Chunk], second: Chunk, following: Chunk) -> Phrase | None:
    """Of a noun and a name, in either order, that have a comma or "named" between them."""
    before, first, mark = behind
    pair = {phrase.kind: phrase for phrase in (first.phrase, second.phrase) if phrase}
    if pair.keys() != {"noun", "name"}:
        return None
    noun = pair["noun"]
    name = pair["name"]
    is_named = mark.word in ("named", "called") and mark.group and mark.group.passive
    is_set_off = mark.word == "," and following.word in ("", ",")
    is_first = before.kind in ("", "adverb", "link") or before.word in ("until", "till")
    is_subject = is_first and not noun.is_a("times")
    if is_named or (is_set_off and (noun.seems_personal or is_subject)):
        return replace(name, role=name.role or noun.words, owner=noun.owner)
    return None


def _name_with_epithet(behind: list[Chunk], chunk: Chunk, following: Chunk) -> Phrase | None:
    """Of a subject such as "Bo the baker"."""
    before, last = behind
    is_subject = before.kind in ("", "joiner", "link") and following.kind == "verb"
    if not (is_subject and last.phrase and chunk.phrase):
        return None
    if last.phrase.kind == "name" and chunk.phrase.determiner == "the":
        return replace(last.phrase, role=chunk.phrase.words)
    return None
