"""Clauses that have no person for their subject."""

from pddlkit.mind.english import asides, contents, handling, motion, perception
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import SEEING, any_is
from pddlkit.mind.english.sites import DIRECTED, path, site, state
from pddlkit.mind.english.speech import Speech
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.world.story import Place


def read(stage: Stage, speech: Speech, clause: Clause) -> None:
    if any_is(clause.subjects, "inboxes") and not WORDS["dead"].isdisjoint(clause.text.split()):
        speech.keep_from(stage.cast.of(each.owner for each in clause.subjects), was_sent=True)
        return
    if any_is(clause.subjects + clause.objects, "changes") and clause.after(["to"]):
        occasion = stage.props.noun(Phrase("noun", "time", "the"))
        if stage.props.things(occasion):  # "a change to gate 8 was announced"
            handling.handle(stage, "", clause, occasion)
    if clause.passive and clause.means("open"):
        stage.revelation = stage.sentence
        stage.let_in(person for person in stage.story.people if not stage.is_heedless(person))
    affected = stage.cast.of(clause.objects)
    backs = [each for each in clause.objects + clause.subjects if each.head == "back"]
    turned = stage.cast.of(each.owner for each in backs)
    if turned and clause.verb in ("turn", "be"):
        for person in turned:
            perception.miss(stage, person)
    elif _is_announcement(clause, affected):
        speech.tell(speech.writer, clause)
    elif affected:
        _befall(stage, affected, clause)
    else:
        _describe(stage, clause)


def _befall(stage: Stage, people: list[str], clause: Clause) -> None:
    """Something is done to them, as in "was called to the office"."""
    is_fetched = clause.passive and not clause.perfect and clause.means("call", "take", "put")
    if is_fetched and (clause.has("away") or clause.after(["to"])):
        for person in people:
            motion.leave(stage, person)
    elif clause.means("dismiss", "wake"):
        motion.read(stage, people, clause)
    else:
        asides.pass_over(stage, [], clause)


def _describe(stage: Stage, clause: Clause) -> None:
    """The clause is of things alone: what they hold, or where they are or go."""
    themes = clause.objects if clause.passive else clause.subjects
    is_empty = "empty" in clause.adverbs or any(each.words == "empty" for each in clause.objects)
    if is_empty and clause.verb == "be" and stage.props.labelled:
        contents.note_empty(stage)
    elif goods := contents.goods_of(stage, clause):
        for holder in themes:
            if place := _holder(stage, holder):
                contents.holds(stage, place, goods, [])
    elif not (_has_unnamed_doer(stage, clause) and handling.read(stage, [], clause)):
        if not clause.verb and path(stage, clause, DIRECTED):
            stage.doubt(things=stage.locations)
        for phrase in themes:
            if _is_locatable(stage, clause, phrase):
                _whereabouts(stage, clause, phrase)


def _is_announcement(clause: Clause, affected: list[str]) -> bool:
    if clause.quote and (clause.means("read") or not clause.verb):
        return True
    says_so = any(each.words == "so" for each in clause.objects)
    has_content = affected or clause.quote or clause.complements or clause.passive or says_so
    return clause.means("tell", "show") and bool(has_content)


def _holder(stage: Stage, phrase: Phrase) -> Place | None:
    noun = stage.props.noun(phrase)
    if stage.props.is_room(noun):
        return stage.props.named(noun.words, "room")
    return contents.container(stage, None if phrase.head == "contents" else phrase)


def _has_unnamed_doer(stage: Stage, clause: Clause) -> bool:
    if clause.means("be", "find"):
        return False
    is_agency = any_is(clause.subjects, "anyone", "collectives", "premises", "far", "rooms")
    is_kept = clause.means("keep") and (clause.parent is not None or clause.verb == "keep")
    return clause.passive or is_agency or bool(stage.placed(clause.objects)) or is_kept


def _is_locatable(stage: Stage, clause: Clause, phrase: Phrase) -> bool:
    """Whether it is a thing whose place the clause may give."""
    if stage.props.noun(phrase).kind != "noun" or contents.is_part(stage, phrase):
        return False
    if phrase.words == "it" and clause.verb == "be" and clause.objects and not clause.passive:
        return False  # "it was a present"
    if state(stage, clause, phrase) or stage.placed([phrase]):
        return True
    return stage.props.is_tangible(phrase) and _is_stative(clause, phrase)


def _whereabouts(stage: Stage, clause: Clause, phrase: Phrase) -> None:
    """The thing lies somewhere, or gets there by itself."""
    known = stage.placed([phrase])
    governor = clause.parent or Clause()
    if known and governor.means(*SEEING) and not (path(stage, clause) or clause.means("be")):
        recent = [each for each in stage.placings(*known) if stage.sentence - each.sentence <= 1]
        if recent:
            stage.recall(recent[-1])  # "they saw it go"
            return
    if any_is(clause.after(WORDS["source"]), "body", "ideas"):
        return  # "it went out of his head"
    if phrase.words == "they" and clause.verb == "go" and not clause.after(["into", "in"]):
        return  # that is more likely people
    if place := site(stage, clause, phrase):
        contents.holds(stage, place, [phrase], [])
    elif clause.verb == "be" and governor.means("see", "find"):
        stage.hint(stage.cast.of(governor.subjects))  # "saw that it was gone"
    elif clause.has("away") or clause.means("go", "leave", "drift"):
        stage.mislay(known)


def _is_stative(clause: Clause, phrase: Phrase) -> bool:
    """Whether it may bring a thing into the story."""
    if clause.passive or clause.means("be", "schedule", "leave") or phrase.is_a("animals"):
        return True
    if clause.means("go", "drift"):
        return clause.parent is not None  # it is seen to go there
    return bool(phrase.determiner) and clause.progressive and not clause.objects
