"""What a clause gives as someone's goal or whereabouts, and whether that is in the scene."""

from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.nouns import FURNITURE
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import ORDINALS, WORDS, union
from pddlkit.mind.world.story import Place

_GOALS = union("toward inside on") | {"for", "at"}


def goals_of(stage: Stage, clause: Clause) -> list[Adjunct]:
    reached = [] if clause.means("leave") else clause.objects
    goals = [Adjunct("to", each) for each in reached if is_site(stage, each)]
    goals += [each for each in clause.adjuncts if each.preposition in _GOALS]
    return [each for each in goals if not each.phrase.is_a("times")]


def whereabouts(clause: Clause) -> list[Phrase]:
    return [each for each in clause.after(_GOALS - {"for"}) if not each.is_a("times")]


def surface_under(stage: Stage, person: str, goals: list[Adjunct]) -> Place | None:
    """Where the thing lies in view that they walk up to."""
    homes = stage.homes(phrase for _, phrase in goals[:1]) if person in stage.spots else []
    room = stage.room_of(person)
    return next((each for each in homes if each.kind == "surface" and each.area is room), None)


def leads_elsewhere(stage: Stage, clause: Clause) -> bool:
    """As "went back to her office" does, once the story has a scene."""
    goals = clause.objects + clause.after(["to"])
    return bool(stage.history) and any(_is_elsewhere(stage, each) for each in goals)


def is_area(stage: Stage, phrase: Phrase) -> bool:
    return stage.props.is_room(phrase) or phrase.is_a("far")


def is_site(stage: Stage, phrase: Phrase) -> bool:
    if phrase.head in ("place", "house") and phrase.owner:  # "went to her sister's"
        return False
    is_furniture = phrase.is_a(*FURNITURE) or stage.props.places(phrase)
    is_particular = phrase.determiner or phrase.words.partition(" ")[0] in ORDINALS
    return stage.props.is_room(phrase) or bool(is_furniture and is_particular)


def is_near(stage: Stage, goal: Phrase) -> bool:
    if goal.head in ("place", "house", "one") and goal.owner:
        return False
    if stage.cast.of([goal]) or stage.props.things(goal) or goal.is_a("vessels", "doors"):
        return True
    return goal.is_new and not goal.is_a("far", "activities", "occasions")


def any_far(stage: Stage, sites: list[Phrase]) -> bool:
    return any(_is_far(stage, each) for each in sites)


def has_belonging(stage: Stage, clause: Clause) -> bool:
    """To leave "it" or "her bag" is not to go away."""
    return any(_is_belonging(stage, each) for each in clause.objects)


def room_called(stage: Stage, phrase: Phrase, is_scene: bool) -> Place:
    """If `is_scene`, the phrase gives a name to a scene that has none."""
    scene = stage.scene
    is_known = any(phrase.words in place.names for place in stage.story.places)
    is_vague = phrase.words in WORDS["premises"] and phrase.determiner == "the"
    if not (is_vague or (is_scene and not (scene.names or is_known))):
        return stage.props.named(phrase.words, "room")
    if not scene.names:
        scene.noun = phrase.words
    scene.names.add(phrase.words)
    return scene


def _is_elsewhere(stage: Stage, goal: Phrase) -> bool:
    is_other_room = stage.props.is_room(goal) and goal.owner and goal.words not in stage.scene.names
    return bool(is_other_room) or goal.is_a("activities", "occasions", "far")


def _is_far(stage: Stage, site: Phrase) -> bool:
    is_activity = site.is_a("activities") and not stage.props.is_tangible(site)
    return is_activity or site.is_a("far") or site.kind == "name"


def _is_belonging(stage: Stage, phrase: Phrase) -> bool:
    if phrase.kind == "pronoun" or stage.props.things(phrase):
        return True
    is_way = phrase.is_a("departures", "body", "ideas", "manners", "activities")
    return phrase.owner is not None and not (is_way or is_area(stage, phrase))
