"""Text to sentences, and a sentence to words. Only names keep their capitals."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

from pddlkit.mind import lexicon
from pddlkit.mind.lexicon import CLOCK, CLOSED, DATA, FIRST_NAMES, PEOPLE, SPELLINGS, VERBS, WORDS


def _either(words: Iterable[str]) -> str:
    """A pattern for any of them, in any case, that prefers the longest."""
    return f"(?i:{'|'.join(sorted(words, key=lambda word: (-len(word), word)))})"


_TITLE = r"\b(?:Mrs?|Ms|Dr|Prof|St)\."
_QUOTATION = r'"[^"]*"'
_BEFORE_LABEL = (
    *(f"(?<={word} )" for word in sorted(WORDS["labelling"])),  # marked Best Tea
    r"(?<=sa(?:ys|id) )(?=[A-Z]{3})",  # says TEA
    r"(?:(?<=with )|(?<=ha[sd] ))(?=[A-Z]{3}[A-Z ]{0,40} (?:[a-z]+ed|written|on|across)\b)",
)
_NUMBER = rf"(?:[A-HJ-Z]|[A-Z]?\d+[A-Z]?|{_either(WORDS['hours'])})"
_TOKENS = (
    rf"(?P<label>(?:{'|'.join(_BEFORE_LABEL)})[A-Z][\w'-]+(?: [A-Z\d][\w'-]*)*)",
    _QUOTATION,
    _TITLE,
    rf"\b(?i:{CLOCK.pattern})",
    rf"\b{_either(each for each in (*CLOSED, *SPELLINGS) if ' ' in each)}\b(?!-)",  # in front of
    r"\d+[,.]\d+",
    rf"(?<!he )(?<!his )(?<!her )\b{_either(WORDS['numbered'])} {_NUMBER}\b",  # gate 4
    r"[a-zA-Z]{2,6}(?=n't\b)|n't\b|'(?:s|ll|ve|re|d|m)\b|(?<=s)'",  # the parts of a contraction
    r"[^\W_]+(?:(?:[-_]|(?<=\bO)')[^\W_]+)*",
    r"[,;:()\u2013\u2014]|(?<= )-(?= )",
)
_TOKEN = re.compile("|".join(_TOKENS))

_SPEAKER = r" [\w. ]{1,20} (?:\w+ed|\w+s|said)[.,]"
_LAST_QUOTATIONS = (r'(?<=[\w,:] )"[^"]*[!?]"', r'"[^"]*\."', rf'"[^"]*[!?]"(?!{_SPEAKER})')
_INNER_STOPS = (
    _QUOTATION,
    _TITLE,
    r"\b[ap]\.m(?:\.(?! (?:The|He|She|They|It|Then)\b))?",
    r"\d\.\d",
)
_STOP = re.compile(
    rf"(?:{'|'.join(_LAST_QUOTATIONS)})(?!,|\s[a-z])"
    rf"|(?P<inner>{'|'.join(_INNER_STOPS)})"
    r"|[.!?]+|\n\s*\n|(?<!\.)\n(?=[A-Z])"
)
_BULLET = re.compile(r"(?m)^(\d+[.)]?|[-*]) ")
_SIGN_OF_WRAPPING = re.compile(r"[\w,]\n[a-z]|[.!?] [A-Z][^.!?\n]*\w\n\w")
_SINGLE_QUOTES = re.compile(r"(?<![\w.,!?])'(\w(?:[^'\n]|'(?=\w)){0,300})'(?!\w)")
_NO_NAMES = CLOSED.union(lexicon.union("calendar epithets capitalized"), SPELLINGS) - FIRST_NAMES


class Token(NamedTuple):
    word: str
    start: int
    end: int


def plain(text: str) -> str:
    """Straight quotes, one kind of line end and of space, and no invisible characters."""
    text = unicodedata.normalize("NFKC", text.translate(str.maketrans(DATA["marks"])))
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def sentences(text: str) -> list[str]:
    """A line without a full stop is a sentence, unless the text was wrapped to a width."""
    text = _BULLET.sub("\n", plain(text))
    if _SIGN_OF_WRAPPING.search(text):
        text = re.sub(r"(?<=\S)\n(?=\S)", " ", text)
    text = _SINGLE_QUOTES.sub(r'"\1"', text)
    ends = [match.end() for match in _STOP.finditer(text) if not match["inner"]]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [" ".join(piece.split()) for piece in pieces if re.search(r"\w", piece)]


def names_in(texts: Iterable[str]) -> set[str]:
    names: set[str] = set()
    for text in texts:
        is_caseless = text.islower() or text.isupper()
        words = ["", *(match[0] for match in _TOKEN.finditer(text) if not match["label"]), ""]
        for before, word, after in zip(words, words[1:], words[2:], strict=False):
            has_capital = word[0].isupper() and not word.isupper()
            is_plain_name = is_caseless and word.lower() in lexicon.PLAIN_NAMES
            if is_plain_name or (has_capital and _is_name(before, word.lower(), after, names)):
                names.add(word)
    return names


def _is_name(before: str, word: str, after: str, names: Collection[str]) -> bool:
    """Of a word that had a capital. The first of a sentence must also be no other known word."""
    if " " in word or (word in _NO_NAMES and not before.endswith(".")):
        return False
    if word in FIRST_NAMES or word in WORDS["titles"]:
        return True
    if before and before[0] not in '":':
        is_place = word in lexicon.PLACES and before not in names  # "the Oak Room"
        return not is_place and before not in lexicon.BEFORE_NOUNS
    is_subject = lexicon.verb_of(after).form in ("s", "past")
    is_common = lexicon.is_noun(word) or lexicon.is_adjective(word)
    is_surname = after.istitle() and word in lexicon.PLACES  # "Park Jiwoo"
    if is_surname or not after:
        return is_surname
    if word in VERBS or re.search(r"(ly|ing|\w{4}ed)$", word):
        return is_subject and not is_common
    return (word in PEOPLE and not lexicon.is_plural(word)) or not (
        is_common or after in lexicon.AFTER_NOUNS
    )


def tokens(sentence: str, names: Collection[str]) -> list[Token]:
    """The words of one name are one token, and so are a quotation and a label's words."""
    found: list[Token] = []
    for match in _TOKEN.finditer(sentence):
        word = _word(match, names)
        before = found[-1].word if found else ""
        if word[0].isupper() and before[:1].isupper():
            found[-1] = Token(f"{before} {word}", found[-1].start, match.end())
            continue
        # Only a question begins with "who's". Later it may be "who has".
        if word == "'s" and (before in WORDS["before_is"] or (before == "who" and not found[1:])):
            word = "is"
        found += [Token(part, *match.span()) for part in lexicon.spelt(word)]
    has_verb = any("FINITE" in lexicon.classes_of(token.word) for token in found)
    if found and found[0].word == "its" and not has_verb:  # "its celery", typed in haste
        found[:1] = [found[0]._replace(word="it"), found[0]._replace(word="is")]
    return found


def _word(match: re.Match[str], names: Collection[str]) -> str:
    word = match[0]
    if word in names:
        return word.title() if word.lower() in FIRST_NAMES else word
    if match["label"]:
        return f'"{word}"'
    is_surname = word == "He" and match.string[match.end() + 1 : match.end() + 2].isupper()
    if word[0] == '"' or is_surname:
        return word
    contractions: dict[str, str] = DATA["contractions"]
    return contractions.get(word.lower(), word.lower())
