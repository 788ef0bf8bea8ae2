"""Whether a clause says that something happened."""

from collections.abc import Iterable
from typing import Literal

from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.lexicon import WORDS

Mood = Literal["fact", "denied", "open", "idle"]
"""`open` is what may or may not have happened, and `idle` what is only wished, said or thought."""

MOVING = ("put", "take", "give", "destroy")
SEEING = ("see", "watch", "hear", "find")
MENTAL = (*SEEING, "know", "think", "learn", "believe", "read", "forget", "lack")
_INDIRECT_QUESTIONS = ("where", "what", "how", "why", "if", "whether", "who", "whose")


def any_is(phrases: Iterable[Phrase], *classes: str) -> bool:
    return any(each.is_a(*classes) for each in phrases)


def any_head(phrases: Iterable[Phrase], *nouns: str) -> bool:
    return any(each.head in nouns for each in phrases)


def any_personal(phrases: Iterable[Phrase]) -> bool:
    return any(each.seems_personal for each in phrases)


def is_under(clause: Clause, *senses: str) -> bool:
    """Whether it is the object, or aim, of a verb with one of the senses."""
    return clause.parent is not None and clause.parent.means(*senses)


def nested(clause: Clause) -> list[Clause]:
    """Its complements, at any depth."""
    return [each for inner in clause.complements for each in (inner, *nested(inner))]


def mood(clause: Clause) -> Mood:
    governor = clause.parent
    if governor and (inherited := _inherited(clause, governor)):
        return inherited
    if not governor and clause.link in WORDS["aims"] and "in time" not in clause.adverbs:
        return "open" if clause.link == "so that" and not is_denied(clause) else "idle"
    if is_denied(clause):
        return "denied"
    return "open" if _is_uncertain(clause) else "fact"


def is_denied(clause: Clause) -> bool:
    """By its own words. "Did not miss a thing" is denied twice, and so not at all."""
    is_prevented = clause.link == "before" and clause.modal in ("can", "could")
    if is_prevented or clause.link in WORDS["denying"] or clause.has("almost"):
        return True
    return (clause.negated or _has_negative_phrase(clause)) != clause.means("lack")


def _has_negative_phrase(clause: Clause) -> bool:
    """As in "nobody saw" and "told no one", but not "nails and no tea" or "nothing but tea"."""
    if clause.after(["but"]):
        return False
    goods = [each for each in clause.objects if not each.seems_personal]
    if any(group and all(each.is_negative for each in group) for group in (clause.subjects, goods)):
        return True
    people = [each for each in clause.objects if each.seems_personal]
    return any(each.is_negative for each in people + clause.after(["about", "to", "of", "from"]))


def _is_uncertain(clause: Clause) -> bool:
    if clause.has("hedges") or clause.link in WORDS["conditions"]:
        return True
    is_ability = clause.modal in ("can", "could") and clause.means(*SEEING)
    is_imagined = any_is((phrase for _, phrase in clause.adjuncts), "fancies")
    is_hearsay = any_personal(clause.after(["according to"]))
    return is_imagined or is_hearsay or (bool(clause.modal) and not is_ability)


def _inherited(clause: Clause, governor: Clause) -> Mood | None:
    """None if the governor leaves the matter to the clause, as "knows that" and "began to" do."""
    outer = mood(governor)
    if outer == "idle":
        return outer
    takes_clause = governor.verb in WORDS["clausal"] or governor.means(*MENTAL)
    if clause.link == "where" and not takes_clause:
        return None
    if clause.link in _INDIRECT_QUESTIONS:
        return "idle"
    is_infinitive = clause.form == "to"
    if is_infinitive and governor.means("omit"):
        return "idle" if outer == "denied" else "denied"
    if is_infinitive and governor.means("bother") and outer == "denied":
        return "denied"
    is_factive = governor.means("know", "learn", "lack", *SEEING) or governor.verb == "check"
    if is_factive and not is_infinitive:
        return "open" if outer == "open" else None
    if _is_entailed(clause, governor):
        return None if outer == "fact" else outer
    return "open" if outer == "fact" and _is_undertaken(clause, governor) else "idle"


def _is_entailed(clause: Clause, governor: Clause) -> bool:
    """As in "managed to", "had to", "rang to say" and "woke to find that"."""
    if governor.means("embark") and clause.form == "to" and clause.means("open", *MOVING):
        return False
    if governor.means("achieve") or (governor.verb == "have" and governor.form == "past"):
        return True
    if governor.means("open") and clause.means("see", "find") and not clause.complements:
        return True
    is_posted = governor.means("put") and any_is(governor.objects, "signs", "messages")
    if is_posted and clause.means("tell"):
        return True
    if governor.means("write", "call") and clause.means("tell", "ask"):
        return True
    if governor.verb in ("suppose", "mean", "schedule") and clause.means("schedule", "be"):
        return governor.passive and not any_personal(governor.objects)
    if clause.means("see") and "in time" in governor.adverbs:
        return True
    is_of_fact = any(each.link in ("", "that") for each in clause.complements[:1])
    is_finding = clause.means("see", "find") and is_of_fact
    return is_finding and governor.means("look", "arrive", "go", "wake", "watch")


def _is_undertaken(clause: Clause, governor: Clause) -> bool:
    """As in "decided to" and "went to", which leave open whether it was done."""
    is_begun = governor.means("resolve", "embark") and not governor.perfect
    if is_begun and clause.form in ("to", "ing"):
        return True
    if governor.means("think") and clause.form == "to" and governor.objects:
        return True  # "thought it wiser to"
    is_errand = governor.means("go", "arrive", "call", *MOVING) and clause.form == "to"
    is_told = governor.form == "past" or clause.means("tell")
    return is_errand and is_told and not governor.progressive
