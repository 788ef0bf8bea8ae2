"""A sentence to its clauses. What fits no rule comes out as a clause with no verb."""

from collections.abc import Collection
from itertools import pairwise

from pddlkit.mind.english.assembly import assemble
from pddlkit.mind.english.clauses import Clause
from pddlkit.mind.english.phrases import chunks_of
from pddlkit.mind.english.words import tokens
from pddlkit.mind.lexicon import WORDS, is_adjective

LONGEST_SENTENCE = 1000
"""In characters. Nothing longer is parsed, so the time is linear in the text."""


def parse(sentence: str, names: Collection[str]) -> list[Clause]:
    """All its clauses, complements and relative clauses too, in the order of their verbs."""
    if len(sentence) > LONGEST_SENTENCE:
        return [Clause(sentence)]
    clauses = assemble(sentence, chunks_of(tokens(sentence, names)))
    main_clauses = [each for each in clauses if not (each.link or each.parent)]
    for earlier, clause in pairwise(main_clauses):
        _fill_in_echo(earlier, clause)
    for clause in clauses:
        _count_negations(clause)
        _order_arguments(clause)
    return clauses


def _fill_in_echo(earlier: Clause, clause: Clause) -> None:
    """An auxiliary alone stands for the main clause before: "so did Fay", "but Bo did not"."""
    if clause.adverbs[:1] in (["so"], ["as"], ["neither"], ["nor"]) and not clause.subjects:
        _invert(clause)
    has_content = clause.objects or clause.adjuncts or clause.complements or earlier.quote
    is_bare = not has_content and WORDS["echoes"].issuperset(clause.adverbs)
    # In "asks Bo to hide it, and he does", what is done is not the asking.
    is_plan = any(each.form == "to" or each.modal for each in earlier.complements)
    is_auxiliary = clause.verb in ("do", "be", "have")
    if is_auxiliary and is_bare and not is_plan and clause.subjects != earlier.subjects:
        clause.verb = earlier.verb
        clause.objects += earlier.objects
        clause.adjuncts += earlier.adjuncts
        clause.complements += earlier.complements
        clause.adverbs += [word for word in earlier.adverbs if word not in WORDS["limiting"]]


def _count_negations(clause: Clause) -> None:
    denials = [word for word in clause.adverbs if word in WORDS["negation"] or word == "neither"]
    clause.negated ^= len(denials) % 2 == 1
    clause.adverbs = [word for word in clause.adverbs if word not in denials]


def _order_arguments(clause: Clause) -> None:
    """Turns a passive round, and finds a subject that follows its verb."""
    if clause.passive:
        agents = [each for each in clause.after(["by"]) if each.may_act]
        clause.adjuncts = [each for each in clause.adjuncts if each.phrase not in agents]
        clause.objects = clause.subjects + clause.objects
        clause.subjects = agents
    elif not clause.subjects and (clause.verb in WORDS["locating"] or clause.quote):
        _invert(clause)
    elif clause.verb == "lie" and clause.objects and not is_adjective(clause.objects[0].head):
        clause.verb = "lay"


def _invert(clause: Clause) -> None:
    clause.subjects = clause.objects
    clause.objects = []
