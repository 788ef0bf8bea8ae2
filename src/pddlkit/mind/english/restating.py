"""A sentence's clauses in plainer words, and in the order in which they happen."""

from collections.abc import Sequence
from itertools import pairwise

from pddlkit.mind.english.clauses import Clause
from pddlkit.mind.english.moods import (
    MOVING,
    SEEING,
    any_head,
    any_is,
    any_personal,
    is_denied,
    is_under,
)
from pddlkit.mind.lexicon import WORDS


def restate(clause: Clause) -> None:
    """Gives a few constructions the subject and verb that mean the same."""
    deeds = [each for each in clause.subjects if each.head in ("action", "step")]
    owners = [each.owner for each in deeds if each.owner]  # "his last action is walking"
    clause.subjects = (owners or clause.subjects) + clause.after(["including"])
    if not _recast(clause):
        clause.verb = _plainer_verb(clause)


def reattach(clauses: Sequence[Clause]) -> None:
    """Where the sense decides what a verb goes on from, which the grammar cannot know."""
    for number, (before, clause) in enumerate(pairwise(clauses), 1):
        if clause.parent:
            continue
        is_bare = before.means(*SEEING) and not (before.objects or before.complements)
        is_shared = clause.subjects == before.subjects and is_denied(clause)
        if is_bare and is_shared and clause.means(*SEEING):
            before.objects = clause.objects  # "saw and heard nothing"
        _take_subject(before, clause)
        first = clauses[0]
        is_plan = before.form == "to" and is_under(before, "intend")
        is_inherited = clause.subjects and clause.subjects == first.subjects and not clause.link
        if is_plan and clause.link == "by":  # "planned to tease her by moving it"
            clause.parent = before.parent
        elif is_plan and is_inherited and clause.text.startswith(f"{clause.verb} "):
            clause.adverbs.append("perhaps")  # "was about to take it and put it away"
        elif is_inherited and (first.verb == "be" or first.progressive):
            settings = [each for each in clauses[:number] if each.link == "when"]
            if settings and clause.means(*MOVING):  # "was out when Bo came and moved it"
                clause.subjects = settings[-1].subjects


def in_time_order(clauses: Sequence[Clause]) -> list[Clause]:
    """A clause with "while" or "after" comes before its main clause, and one with "before" after.

    What is seen or known of an event comes after it, so that the event is there to be marked.
    """
    ordered: list[Clause] = []
    postponed: list[Clause] = []
    main = 0  # the position of the latest main clause
    for clause in clauses:
        root = _root(clause)
        is_prior = root.link in WORDS["prior"] or (root.link == "which" and root.perfect)
        is_recalled = any(each.perfect for each in ordered[main : main + 1])
        if root.link == "when" and ordered[main:] and ordered[main].verb == "be":
            is_prior = False  # "it was in the fridge when she left"
        elif root.means(*MOVING) and root.objects and (root.link != "after" or is_recalled):
            is_prior = False  # "he looked on as she moved it"
        if root.link in ("before", "by the time") and root.fronted:
            postponed.append(clause)
        elif is_prior and not root.fronted:
            ordered.insert(main, clause)
            main += 1
        else:
            main = main if root.link else len(ordered)
            ordered.append(clause)
    ordered += postponed
    end = max((number for number, each in enumerate(ordered, 1) if _may_move(each)), default=0)
    return sorted(ordered[:end], key=_is_comment) + ordered[end:]


def _take_subject(before: Clause, clause: Clause) -> None:
    """In "left to catch his bus, and the potter then moved it", the potter is no object."""
    if len(before.objects) < 2 or clause.link or clause.subjects != _root(before).subjects:
        return
    first, *_, last = before.objects
    if last.seems_personal and not first.seems_personal and ", and " in before.text:
        clause.subjects = [before.objects.pop()]


def _recast(clause: Clause) -> bool:
    """Whether it is a construction whose parts change their roles."""
    verb = clause.verb
    inner = clause.complements[0] if clause.complements else Clause()
    has_eye = any_head(clause.objects, "eye", "eyes")
    if verb == "let" and inner.verb == "know":
        clause.verb = "tell"
        clause.objects = clause.objects or inner.subjects
        clause.complements = inner.complements
        _set_aside(inner)
    elif verb in ("come", "stumble", "chance") and clause.after(["across", "upon"]):
        _make_transitive(clause, "find", ["across", "upon"])
    elif verb in ("have", "keep") and has_eye and clause.after(["on"]):
        _make_transitive(clause, "watch", ["on"])
    elif verb == "see" and inner.verb == "reflect":  # "saw her reflected in the glass"
        clause.objects = inner.objects
        clause.complements = []
        clause.adverbs.append("unseen")
        _set_aside(inner)
    elif verb == "help" and clause.negated and inner.form == "ing":  # "could not help noticing"
        clause.negated = False
        clause.modal = ""
    elif verb == "turn" and not clause.passive and any_head(clause.objects, "back"):
        clause.verb = "face"
        clause.adverbs.append("away")
    elif verb == "be" and clause.has("covert") and any_personal(clause.after(["by"])):
        clause.verb = "notice"  # "unnoticed by Bo"
        clause.subjects = clause.after(["by"])
        clause.adjuncts = []
        clause.adverbs = []
        clause.negated = True
        clause.link = "while"
    elif _only_locates(clause):
        clause.verb = "be"
        clause.subjects = clause.objects
        clause.objects = []
        clause.modal = ""
        clause.passive = False
    elif verb in ("see", "find", "leave") and clause.objects:  # it is not the subject who sleeps
        clause.adverbs = [each for each in clause.adverbs if each != "asleep"]
    else:
        return False
    return True


def _plainer_verb(clause: Clause) -> str:
    verb = clause.verb
    adverbs = set(clause.adverbs)
    if verb == "fill" and "in" in adverbs and any_personal(clause.objects):
        return "tell"  # "filled her in"
    if (
        verb == "tell"
        and clause.progressive
        and [each.words for each in clause.objects] == ["truth"]
    ):
        return "mean"  # "was telling the truth" tells nobody anything new
    if verb == "take" and any_head(clause.after(["at"]), "word"):
        return "believe"  # "took him at his word"
    if verb == "follow" and any_head(clause.after(["with"]), "eyes"):
        return "watch"
    if verb == "hold" and "open" in adverbs and clause.link in ("while", "as", "which"):
        return "assist"  # "while he held it open"
    if clause.means("be", "idle") and not clause.objects and any_is(clause.after(["for"]), "naps"):
        return "nap"  # "lay down for a nap"
    if verb == "have" and any_head(clause.objects, "eye", "eyes") and adverbs & {"closed", "shut"}:
        return "close"
    has_news = clause.complements or any_is(clause.objects, "news")
    if verb in ("note", "record", "log", "post") and clause.after(["in", "on"]) and has_news:
        return "write"  # "noted the change in the diary"
    if verb == "catch" and clause.complements and clause.complements[0].form == "ing":
        return "see"  # "caught him moving it"
    return verb


def _only_locates(clause: Clause) -> bool:
    """As in "you will find it in the hall" and "she is seated by the door"."""
    if clause.verb in ("situate", "locate", "seat"):
        return clause.passive and any_personal(clause.objects)
    is_generic = all(each.words == "you" for each in clause.subjects)
    return clause.verb == "find" and bool(clause.adjuncts) and is_generic


def _make_transitive(clause: Clause, verb: str, prepositions: list[str]) -> None:
    """What followed the prepositions is the new verb's object."""
    clause.verb = verb
    clause.objects = clause.after(prepositions)
    clause.adjuncts = [each for each in clause.adjuncts if each.preposition not in prepositions]


def _set_aside(clause: Clause) -> None:
    """A loose aim tells of nothing that happened."""
    clause.link = "to"
    clause.parent = None


def _root(clause: Clause) -> Clause:
    while clause.parent:
        clause = clause.parent
    return clause


def _may_move(clause: Clause) -> bool:
    if clause.means(*MOVING, "fill", "swap", "switch"):
        return True
    if is_under(clause, "see", "find") and clause.means("be", "contain"):
        return True
    is_placing = bool(clause.objects and clause.adjuncts) and not clause.means("tell", "write")
    return is_placing and not _is_comment(clause)


def _is_comment(clause: Clause) -> bool:
    """Whether it tells who saw or knew of an event, as "with Bo looking on" does."""
    if clause.link in WORDS["prior"] and not clause.complements:
        return False
    sees_thing = any(each.kind == "noun" and not each.seems_personal for each in clause.objects)
    if clause.means("see", "watch", "know", "lack") and not sees_thing:
        return True
    is_bare = not (clause.objects or clause.adjuncts or clause.parent or clause.has("in"))
    if (clause.means("find") and clause.complements) or (clause.means("look") and is_bare):
        return True
    return clause.link == "with" or (is_denied(clause) and not clause.means(*MOVING))
