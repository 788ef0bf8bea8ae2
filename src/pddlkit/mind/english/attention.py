"""What may keep someone in the room from seeing, or put someone who was away back in it."""

from pddlkit.mind.english.clauses import Clause
from pddlkit.mind.english.moods import MENTAL, MOVING, any_head, any_is
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS

_UNDISTRACTING = (
    *MENTAL, "still", "intend", "ask", "arrive", "go", "open", "close", "wake", "achieve",
)  # fmt: skip


def review(stage: Stage, clause: Clause, involved: list[str]) -> None:
    _distraction(stage, clause, involved)
    _darkness(stage, clause)
    _solitude(stage, clause)
    _summons(stage, clause)
    if any(each.words == "video call" for each in clause.phrases()):
        stage.callers.update(involved)


def _distraction(stage: Stage, clause: Clause, involved: list[str]) -> None:
    """Being in the room shows who saw a move only until something else is told of them."""
    if not (stage.history or clause.link in WORDS["meanwhile"]) or not _may_distract(stage, clause):
        return
    stage.attentive -= set(involved)
    if stage.cast.of(clause.subjects) and not (clause.progressive or clause.perfect):
        return
    for episode in [each for each in stage.history if each.sentence >= stage.sentence - 1]:
        for person in involved:
            if episode.presumed.get(person) == "saw" and episode.event.actor:
                episode.presumed[person] = "unsure"
            was_only_near = stage.bystanders.get(person) not in (None, clause)
            if was_only_near and episode.stated.get(person) == "saw":
                episode.stated[person] = "unsure"


def _may_distract(stage: Stage, clause: Clause) -> bool:
    if any(each.action in ("drop", "state", "open") for each in stage.events_of(clause)):
        return False
    if clause.means(*MOVING) and clause in stage.told and not clause.has("away"):
        return False
    is_habit = clause.means("inert") and clause.form == "s" and not clause.progressive
    if is_habit or clause.means("tell"):
        return False
    is_at_rest = clause.means("be") and not (clause.link or clause.after(["with"]))
    is_plain = clause.means(*_UNDISTRACTING) and not clause.means("read")
    return not (stage.cast.of(clause.subjects) and (is_at_rest or is_plain))


def _darkness(stage: Stage, clause: Clause) -> None:
    """Being in the room shows nothing to the blind, or in the dark."""
    words = {*clause.adverbs, *(each.head for each in clause.objects)}
    is_put_out = not words.isdisjoint({"out", "off"}) and any_is(clause.phrases(), "lights")
    if is_put_out or (clause.verb == "be" and not WORDS["sightless"].isdisjoint(words)):
        afflicted = [] if is_put_out else stage.cast.of(clause.subjects)
        stage.attentive -= set(afflicted or stage.story.people)


def _summons(stage: Stage, clause: Clause) -> None:
    """Someone may be there after all, if called back or said to have come back earlier."""
    if not (stage.history and clause.has("back")):
        return
    if clause.means("call"):
        stage.watching |= dict.fromkeys(stage.cast.of(clause.objects), "unsure")
    elif clause.has("earlier") and not clause.objects:
        stage.doubt(stage.cast.of(clause.subjects))


def _solitude(stage: Stage, clause: Clause) -> None:
    """Someone is said to be alone or away, though it is not clear who is then missing."""
    is_out = clause.means("be") and (clause.has("away") or clause.after(["out of"]))
    is_other_out = is_out and any_head(clause.subjects, "other")
    if is_other_out or clause.has("covert") or any_head(clause.after(["on"]), "own"):
        stage.attentive.clear()
