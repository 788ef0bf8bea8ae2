"""The one mapping from clauses to events, by the sense of the verb."""

from collections.abc import Collection, Sequence

from pddlkit.mind.english import (
    arrangements,
    asides,
    contents,
    handling,
    labels,
    minds,
    motion,
    perception,
    pronouns,
    scenery,
    sights,
)
from pddlkit.mind.english.audit import audit
from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.moods import MENTAL, MOVING, SEEING, any_is, is_under, mood
from pddlkit.mind.english.nouns import FURNITURE
from pddlkit.mind.english.props import NotUnderstoodError
from pddlkit.mind.english.restating import in_time_order
from pddlkit.mind.english.sites import DIRECTED, path, site
from pddlkit.mind.english.speech import Speech
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.world.story import Deed


class Narrator:
    def __init__(self, stage: Stage, names: Collection[str]) -> None:
        self._stage = stage
        self.speech = Speech(stage, names)

    def read(self, clauses: Sequence[Clause]) -> None:
        """Reads one sentence."""
        stage = self._stage
        stage.sentence += 1
        stage.told = {}
        stage.informed = []
        self.speech.writer = ""
        self.speech.addressees = []
        pronouns.resolve(stage, clauses)
        stage.subjects = stage.cast.of(each for clause in clauses for each in clause.subjects)
        opening = len(stage.story.events)
        for clause in in_time_order(clauses):
            stage.clause = clause
            start = len(stage.story.events)
            try:
                self._clause(clause)
            except NotUnderstoodError:
                asides.give_up(stage, clause)
            _record_deeds(stage, clause, opening if clause.link == "with" else start)
        if any(stage.told.values()):  # who watched this need not watch what comes next
            watchers = [person for person, view in stage.watching.items() if view != "missed"]
            stage.watching = dict.fromkeys(watchers, "unsure")

    def _clause(self, clause: Clause) -> None:
        stage = self._stage
        if clause.form and not clause.verb:
            asides.doubt_stray(stage, clause)
            return
        people = stage.cast.of(clause.subjects)
        _note_time(stage, clause)
        _note_mentions(stage, people, clause)
        stage.props.note_sites(clause)
        actuality = mood(clause)
        if actuality in ("open", "idle") and clause.means("put") and path(stage, clause):
            stage.proposal = clause
        if actuality != "denied" and arrangements.read(stage, clause):
            return
        if actuality == "idle":
            asides.intend(stage, self.speech, people, clause)
        else:
            self._assertion(people, clause)

    def _assertion(self, people: list[str], clause: Clause) -> None:
        """A clause that says what did, did not or may have come about."""
        stage = self._stage
        contents.note_holder(stage, clause)
        start = len(stage.story.events)
        actuality = mood(clause)
        if actuality == "denied":
            asides.deny(stage, self.speech, people, clause)
        elif actuality == "open":
            asides.suppose(stage, self.speech, people, clause)
        elif _read_label(stage, people, clause):
            stage.props.focus_on_label()
            return
        elif people:
            self._deed(people, clause)
        else:
            scenery.read(stage, self.speech, clause)
        if actuality == "fact":
            audit(stage, clause)
        labels.note_insiders(stage, clause)
        if len(stage.story.events) > start or clause.means(*MENTAL):
            pronouns.doubt_rivals(stage, clause)
        pronouns.shift_focus(stage, clause)

    def _deed(self, people: list[str], clause: Clause) -> None:
        stage = self._stage
        if _do_as_proposed(stage, people, clause) or _retell(stage, people, clause):
            return
        party = people + stage.cast.of(clause.after(["with"]))
        if not stage.history:
            _set_scene(stage, people, party, clause)
        is_read = (
            _go_on_outing(stage, people, clause)
            or self.speech.read(people, clause)
            or sights.read(stage, people, clause)
            or minds.read(stage, self.speech, people, clause)
            or handling.read(stage, people, clause)
            or motion.read(stage, party, clause)
        )
        if not is_read:
            asides.pass_over(stage, people, clause)
        if _is_diversion(stage, clause):
            stage.watching |= {each: "missed" for each in party if each not in stage.watching}
        if len(party) > 1 and not (stage.history or clause.means("leave", "go")):
            stage.attentive.update(party)


def _record_deeds(stage: Stage, clause: Clause, start: int) -> None:
    if mood(clause) == "fact":
        end = len(stage.story.events)
        for person in stage.cast.of(clause.subjects):
            stage.story.deeds.append(Deed(person, clause.verb, clause.text, start, end))


def _note_time(stage: Stage, clause: Clause) -> None:
    """After "on Monday" or "at the airport", nobody is surely still looking."""
    if not stage.history:
        return
    dates = clause.after(["during", "on", "at", "in", "by", "after", "for"]) + clause.subjects
    if clause.has("later") or any_is(dates, "days"):
        stage.attentive.clear()
        stage.time_passed = stage.sentence
    if any(each.phrase.is_a("far", "departures") for each in clause.setting):
        stage.attentive.clear()


def _note_mentions(stage: Stage, people: list[str], clause: Clause) -> None:
    mentioned = stage.cast.of(phrase.of for _, phrase in clause.adjuncts)
    if not clause.means("arrive", "go", "intend"):
        mentioned += people
    stage.mentions.update((person, stage.sentence) for person in mentioned)


def _read_label(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether it tells what a container seems to hold, or what it does hold."""
    if labels.read(stage, clause) or labels.reveal(stage, people, clause):
        return True
    return labels.shows_outside(stage, clause)


def _do_as_proposed(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether they make the move that was spoken of, as in "and did so"."""
    is_bare = all(each.words in ("so", "it", "that") for each in clause.objects)
    is_done = clause.verb == "do" and (not clause.parent or _is_observed(clause))
    if not (stage.proposal and is_bare and is_done):
        return False
    nouns = [each for each in stage.proposal.objects if each.words != "this"]
    moved = nouns[0] if nouns else Phrase("pronoun", "it")
    handling.handle(stage, people[0], stage.proposal, moved)
    perception.note_witnesses(stage, people, clause)
    return True


def _retell(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether it tells a recent deed again, as in "saw him do it" and "helped to move it"."""
    is_same = clause.verb == "do" or stage.placed(clause.objects)
    is_helped = is_under(clause, "assist")
    deeds = [each for each in stage.history if is_helped or each.event.actor in ("", *people)]
    latest = perception.last_told(perception.recent(stage, deeds))
    if not (is_same and latest and (is_helped or _is_observed(clause))) or path(stage, clause):
        return False
    stage.told[clause] = latest
    return True


def _is_observed(clause: Clause) -> bool:
    return clause.link == "as" or is_under(clause, *SEEING)


def _set_scene(stage: Stage, people: list[str], party: list[str], clause: Clause) -> None:
    """Those named together are together, and "with her scarf on the seat" places the scarf."""
    if len(party) > 1 and not clause.means("arrive"):
        for person in party:
            stage.start(person)
    owned = [each for each in clause.after(["with"]) if each.owner]
    belongings = list(filter(stage.props.is_tangible, owned))
    if belongings and not clause.means(*MOVING):
        rest = clause.adjuncts[clause.adjuncts.index(Adjunct("with", belongings[0])) + 1 :]
        if place := site(stage, Clause(clause.text, "be", adjuncts=rest), belongings[0]):
            contents.holds(stage, place, belongings, people)


def _go_on_outing(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether they go out, as in "took the dog for a walk"."""
    is_outing = clause.means("take") and any_is(clause.after(["for"]), "activities")
    if not is_outing or path(stage, clause, DIRECTED) or stage.placed(clause.objects):
        return False
    for person in people:
        motion.leave(stage, person)
    return True


def _is_diversion(stage: Stage, clause: Clause) -> bool:
    """A story says "while she was cooking" of someone who misses what follows."""
    if clause.link not in ("while", "whilst") or not stage.history or clause in stage.told:
        return False
    is_attending = clause.means("see", "watch", "look", "assist", "tell", "converse", "still")
    if is_attending or stage.placed(clause.objects):
        return False
    if "busy" in clause.adverbs:
        return True
    has_company = len(stage.cast.of(clause.phrases())) > len(stage.cast.of(clause.subjects))
    sites = clause.after(["at", "in", "on"])
    is_in_room = clause.has("here") or any(map(stage.props.is_room, sites))
    if has_company or is_in_room or any_is(sites, *FURNITURE, "spyholes", "flanks"):
        return False
    if clause.means("be"):
        return clause.verb == "be" and bool(sites)
    return clause.progressive
