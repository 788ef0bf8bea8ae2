"""Meetings, whose place and time are set and changed by words alone."""

from pddlkit.mind.english import moves
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import mood
from pddlkit.mind.english.sites import is_arrangement, site
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import DATA
from pddlkit.mind.world.story import Thing


def read(stage: Stage, clause: Clause) -> bool:
    """Whether the clause says where or when a meeting is."""
    occasions = [each for each in stage.locations if is_arrangement(each.noun)]
    if occasions and clause.means("alter") and not clause.objects and mood(clause) == "fact":
        return _rearrange(stage, clause, occasions[-1])
    return not stage.locations and _arrange(stage, clause)


def _arrange(stage: Stage, clause: Clause) -> bool:
    """As in "they meet in the annex"."""
    noun = DATA["gatherings"].get(clause.verb, "")
    named = [each for each in clause.subjects if each.is_a("occasions") and clause.form == "to"]
    if not (noun or named):
        return False
    occasion = named[0] if named else Phrase("noun", noun, "the")
    if place := site(stage, clause, occasion):
        moves.locate(stage, stage.props.thing(occasion), place)
    return place is not None


def _rearrange(stage: Stage, clause: Clause, occasion: Thing) -> bool:
    """As in "they switched to the library"."""
    if not clause.after(["to"]):
        return False
    if place := site(stage, clause, Phrase("noun", occasion.noun, "the")):
        moves.move(stage, "", occasion, place)
    return place is not None
