"""What a clause has written or pictured on a container, and on which."""

import re

from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import any_is, nested
from pddlkit.mind.english.nouns import FURNITURE, HOLDERS, is_outside
from pddlkit.mind.english.stage import Stage

_QUOTED_OR_CAPITALS = re.compile(r'"([^"]{1,40})"|\b([A-Z]{3,}(?: [A-Z]+)*)\b')
_STATEMENT = re.compile(r" is | are |'s in")
_MOST_WORDS_ON_A_LABEL = 4
_ON = ("on", "across", "all over", "round")


def read(stage: Stage, clause: Clause) -> tuple[Phrase | None, list[Phrase]]:
    """The container, if the clause names one, and the goods that its outside suggests."""
    things = [each for each in clause.phrases() if not stage.cast.of([each])]
    bearers = _named_bearers(stage, clause, things) or _pointers(stage, clause)
    texts = _depicted(stage, things)
    if _may_quote_label(stage, clause, things, bearers):
        texts += _quoted(clause)
    texts += _said(stage, clause, things, bearers)
    goods = [each for each in texts if each not in bearers and _may_be_goods(stage, each)]
    return next(iter(bearers), None), goods


def _named_bearers(stage: Stage, clause: Clause, things: list[Phrase]) -> list[Phrase]:
    """The phrases that may be the container, the likeliest first."""
    props = stage.props
    wholes = [each.of for each in things if each.of and is_outside(each)]
    bearers = [each for each in things + wholes if props.is_holder(each) or props.places(each)]
    particular = [each for each in bearers if each.determiner or each.owner]
    if particular or props.labelled or any(each.words == "it" for each in clause.subjects):
        bearers = particular
    return sorted(bearers, key=lambda each: not each.is_a(*HOLDERS))


def _pointers(stage: Stage, clause: Clause) -> list[Phrase]:
    """As in "written on it". What "it" means becomes the container in question, if none is."""
    pointers = [each for each in clause.after(_ON) if each.words == "it"]
    if pointers:
        meant = stage.props.noun(pointers[0])
        if meant.kind == "noun" and not stage.props.holder:
            stage.props.holder = meant
    return pointers


def _depicted(stage: Stage, things: list[Phrase]) -> list[Phrase]:
    """As in "a picture of sweets" and "the word salt"."""
    pictured = [each.of for each in things if each.of and is_outside(each) and each.is_a("signs")]
    pictured = [each for each in pictured if not stage.placed([each])]
    spelt = [each.words for each in things if each.words.startswith(("word ", "words "))]
    return pictured + [Phrase("noun", words.partition(" ")[2]) for words in spelt]


def _may_quote_label(
    stage: Stage, clause: Clause, things: list[Phrase], bearers: list[Phrase]
) -> bool:
    """Whether its quotation marks or capitals are not those of speech, a note or "a USB drive"."""
    props = stage.props
    is_read = clause.means("see", "read", "label", "find") and not clause.means("tell")
    is_stuck_on = clause.means("put") and any_is(clause.objects, "labels") and not props.labelled
    is_message = any_is(things, "messages") and not (bearers or props.holder)
    compounds = [each.words for each in things if each.is_new and " " in each.words]
    has_acronym = any(words.upper()[:3] in clause.text for words in compounds)
    if is_message or has_acronym or (props.labelled and not clause.verb):
        return False
    return is_read or is_stuck_on or _is_impersonal(stage, clause)


def _quoted(clause: Clause) -> list[Phrase]:
    matches = _QUOTED_OR_CAPITALS.findall(f'{clause.text} "{clause.quote}"')
    texts = [quoted or capitals for quoted, capitals in matches]
    short = [text.strip(" .,!") for text in texts if len(text.split()) <= _MOST_WORDS_ON_A_LABEL]
    return [Phrase("noun", text) for text in short if not _STATEMENT.search(text)]


def _said(
    stage: Stage, clause: Clause, things: list[Phrase], bearers: list[Phrase]
) -> list[Phrase]:
    """What a label says or shows, or what is written on a container."""
    if any(map(is_outside, clause.after(["according to"]))):
        return clause.objects
    is_inscribed = _inscribes(stage, clause) and (bearers or any(map(is_outside, things)))
    if not (clause.means("label") or is_inscribed or _is_sign_speaking(stage, clause, bearers)):
        return []
    texts = []
    for inner in nested(clause):
        texts += inner.after(["full of"]) + inner.objects + inner.subjects
    return texts + clause.objects + clause.after(["with", "as", "for", "of"])


def _inscribes(stage: Stage, clause: Clause) -> bool:
    """As in "is printed on it" and "the tin has a cow on it", but not "the shelf has"."""
    if clause.means("inscribe"):
        return True
    if clause.verb != "have" or not clause.after(_ON):
        return False
    is_furniture = any_is(map(stage.props.noun, clause.subjects), *FURNITURE)
    return not is_furniture or any_is(clause.subjects, "vessels", "packaging")


def _is_sign_speaking(stage: Stage, clause: Clause, bearers: list[Phrase]) -> bool:
    """As in "the label says", "the tin reads" and "the picture is"."""
    is_of_holder = (bearers or stage.props.holder) and len(stage.placings()) <= 1
    is_note = is_of_holder and any_is(clause.subjects, "messages") and not clause.complements
    is_sign = is_note or any_is(clause.subjects, "signs")
    says = (is_sign or bearers) and clause.means("tell", "read", "show", "signify")
    return bool(says or (is_sign and clause.verb == "be")) and _is_impersonal(stage, clause)


def _is_impersonal(stage: Stage, clause: Clause) -> bool:
    return not stage.cast.of(clause.subjects + clause.objects)


def _may_be_goods(stage: Stage, phrase: Phrase) -> bool:
    if len(phrase.words) <= 1 or phrase.kind == "pronoun" or stage.cast.of([phrase]):
        return False
    return not (is_outside(phrase) or (phrase.is_a("messages") and phrase.determiner))
