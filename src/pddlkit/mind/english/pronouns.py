"""Whom "she" and what "it" are likely to mean, going by what happens in the story."""

from collections.abc import Iterable, Sequence

from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import MENTAL, MOVING, SEEING, is_under
from pddlkit.mind.english.nouns import FURNITURE
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS

_REACH = 6
"""A plural among so many latest nouns may be what "they" means."""


def resolve(stage: Stage, clauses: Sequence[Clause]) -> None:
    """Decides who is meant throughout one sentence."""
    has_things = any(each.is_plural for each in stage.props.focus[-_REACH:])
    for clause in clauses:
        stage.cast.resolve(clause, _unlikely_subjects(stage, clause, clauses), has_things)
        if any(each.is_plural and not each.seems_personal for each in clause.objects):
            has_things = True


def doubt_rivals(stage: Stage, clause: Clause) -> None:
    """Its subject may have meant someone else."""
    stage.doubt(rival for each in clause.subjects for rival in stage.cast.rivals.get(each, ()))


def shift_focus(stage: Stage, clause: Clause) -> None:
    """What "it" may mean after this clause."""
    props = stage.props
    mentioned = [each.of or each for _, each in clause.adjuncts if _is_prominent(stage, each)]
    for phrase in mentioned + clause.objects + clause.subjects:
        is_furniture = phrase.is_a(*FURNITURE) and props.places(phrase) and not phrase.is_new
        if props.things(phrase) or not is_furniture:
            props.notice(phrase)
    placings = [each for each in stage.told.get(clause, ()) if each.event.action != "grab"]
    is_revealed = any(each.is_at_label for each in placings)
    definite = [each for each in clause.objects if each.determiner in WORDS["definite"]]
    if not clause.objects or (is_revealed and not any(map(props.things, definite))):
        props.focus_on_label()


def _is_prominent(stage: Stage, phrase: Phrase) -> bool:
    """Whether "it" may mean the phrase although it follows a preposition."""
    if phrase.of or stage.props.is_holder(phrase) or phrase.is_a("premises_with_hours"):
        return True
    return phrase.owner is not None and not phrase.is_a(*FURNITURE)


def _unlikely_subjects(stage: Stage, clause: Clause, clauses: Sequence[Clause]) -> list[str]:
    """Who moves a thing neither watches nor is away, and who comes back was away."""
    is_thought_to_see = is_under(clause, "think") and clause.means(*SEEING, "read", "know")
    if clause.parent and (is_thought_to_see or is_under(clause, *SEEING)):
        return stage.cast.of(clause.parent.subjects)
    away = list(filter(stage.is_heedless, stage.story.people))
    if clause.means(*MOVING) and clause.objects:
        return away + _otherwise_engaged(stage, clause, clauses)
    absences = [each for each in clauses if each.fronted and each.verb == "be" and each.has("away")]
    if absences and clause not in absences and clause.means("tell"):
        return _subjects(stage, absences)
    is_return = clause.means("arrive", "wake") or clause.has("back")
    if away and (is_return or (_is_backdrop(clause) and clause.fronted)):
        return stage.others(*away)
    if _is_witnessing(clause) or (_is_backdrop(clause) and not clause.fronted):
        movers = _subjects(stage, (each for each in clauses if each.means(*MOVING, "write")))
        return movers or [each.event.actor for each in stage.history[-1:]]
    return []


def _otherwise_engaged(stage: Stage, move: Clause, clauses: Sequence[Clause]) -> list[str]:
    """Those whom the rest of the sentence gives another part than to make the move."""
    own = [each.words for each in move.subjects]
    backdrops = [each for each in clauses if _is_backdrop(each) and not each.objects]
    busy = [phrase for each in backdrops for phrase in each.subjects if phrase.words not in own]
    earlier = clauses[: clauses.index(move)]
    return stage.cast.of(busy) + _subjects(stage, (each for each in earlier if _cedes(stage, each)))


def _cedes(stage: Stage, clause: Clause) -> bool:
    """Its subject is hardly the next to act, as in "after she left" and "she gave it to him"."""
    if clause.link in WORDS["prior"] and clause.means("go", "leave") and not clause.objects:
        return True
    if clause.means("look", "watch") and clause.progressive:
        return True
    return clause.means("be", "give") and len(stage.cast.of(clause.phrases())) > 1


def _is_backdrop(clause: Clause) -> bool:
    return clause.link in WORDS["meanwhile"] and not clause.means(*MOVING)


def _is_witnessing(clause: Clause) -> bool:
    is_of_minds = any(each.means(*MENTAL, "tell") for each in clause.complements)
    is_awareness = clause.means("see", "watch", "look", "read", "believe", "lack", "know")
    return is_awareness and not is_of_minds


def _subjects(stage: Stage, clauses: Iterable[Clause]) -> list[str]:
    return stage.cast.of(phrase for each in clauses for phrase in each.subjects)
