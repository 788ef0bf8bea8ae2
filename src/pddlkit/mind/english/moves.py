"""The events by which a thing is somewhere, is taken, and is put down."""

from pddlkit.mind.english import motion
from pddlkit.mind.english.clauses import Phrase
from pddlkit.mind.english.episodes import Episode
from pddlkit.mind.english.props import NotUnderstoodError
from pddlkit.mind.english.sites import is_arrangement
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.world.story import Event, Place, Thing


def locate(stage: Stage, thing: Thing, place: Place) -> Episode:
    """The narrator says where a thing is. That may recall an episode, or imply a move."""
    if thing not in stage.locations:
        return _introduce(stage, thing, place)
    clause = stage.clause
    placings = stage.placings(thing)
    same = [each for each in placings if each.event.place is place]
    is_past = clause.perfect or clause.has("earlier") or clause.link == "which"
    is_seen = clause.means("see")
    if same and (is_past or is_seen or clause.parent or stage.locations[thing] is place):
        return stage.recall(same[-1])
    if placings and stage.room_of(stage.locations[thing]) is place:
        return stage.recall(placings[-1])
    may_be_earlier = (is_past and not is_seen) or (same and not clause.has("back"))
    if placings and may_be_earlier and not clause.parent:
        raise NotUnderstoodError
    return move(stage, "", thing, place)


def take(stage: Stage, actor: str, thing: Thing) -> Episode:
    where = _reach(stage, actor, thing)
    if isinstance(where, str):
        raise NotUnderstoodError
    stage.locations[thing] = actor
    return stage.happen(Event("grab", actor, where, thing, compound=True), stage.scene)


def move(stage: Stage, actor: str, thing: Thing, place: Place) -> Episode:
    """An empty actor is someone whom the story does not name."""
    if place.kind == "state":
        stage.locations.setdefault(thing, place)
    _reach(stage, actor, thing)
    origin = stage.scene
    stage.locations[thing] = place
    stage.lift(each for each in stage.loose if thing in each.things)
    if place.kind == "state":
        room = None if is_arrangement(thing.noun) else origin
        episode = stage.happen(Event("change", actor, place, thing), room)
        episode.default = "unsure"
        return episode
    episode = stage.happen(Event("drop", actor, place, thing, compound=True), place.area)
    if actor:
        stage.spots[actor] = place
    stage.scene = place.area
    for person, spot in stage.spots.items():
        is_passed = origin is not place.area and spot.area in (origin, place.area)
        if is_passed and person not in stage.lapsed:
            episode.stated.setdefault(person, "unsure")
    return episode


def discard(stage: Stage, actor: str, thing: Thing) -> None:
    move(stage, actor, thing, stage.props.named("gone", "state"))


def rearrange(stage: Stage, speaker: str, thing: Thing, place: Place) -> None:
    """To say where or when a meeting is makes it so."""
    if place.kind != "state" or not is_arrangement(thing.noun):
        return
    if thing not in stage.locations:
        _introduce(stage, thing, place)
    elif stage.locations[thing] is not place:
        move(stage, speaker, thing, place)


def placings_of(stage: Stage, phrase: Phrase) -> list[Episode]:
    """The episodes that leave what the phrase means at a place."""
    return [each for thing in stage.placed([phrase]) for each in stage.placings(thing)]


def _introduce(stage: Stage, thing: Thing, place: Place) -> Episode:
    """Where a thing starts is known to its owner, and to those of whom the story has spoken."""
    thing.start = place
    stage.locations[thing] = place
    event = Event("state", place=place, thing=thing)
    if any(each.event.thing is thing for each in stage.episodes):
        return stage.happen(event)  # the truth behind a claim
    episode = stage.happen(event, stage.room_of(place))
    clause = stage.clause
    is_private = bool(clause.parent) or clause.means("see", "find", "know", "learn")
    is_disclosed = not {"really", "actually", "in fact"}.isdisjoint(clause.adverbs)
    if not (is_private or is_disclosed or (place.suggests and stage.cast.of(clause.subjects))):
        unsure = [each for each in stage.story.people if episode.view(each) == "unsure"]
        episode.presumed |= dict.fromkeys(unsure, "saw")
    if thing.owner:
        episode.stated[thing.owner] = "saw"
    episode.default = "saw" if place.kind == "state" else "unsure"
    return episode


def _reach(stage: Stage, actor: str, thing: Thing) -> Place | str:
    """Brings the actor to where the thing is. One that is new is where they are."""
    if thing not in stage.locations:
        thing.start = stage.room_of(actor)
        stage.locations[thing] = thing.start
    where = stage.locations[thing]
    is_pronoun = any(each.kind == "pronoun" for each in stage.clause.objects[:1])
    if is_pronoun and isinstance(where, str) and where != actor:
        stage.doubt(things=stage.locations)  # "it" is hardly what someone else holds
    stage.scene = stage.room_of(where)
    if _is_unlikely_mover(stage, actor, thing):
        stage.doubt(stage.story.people)
    if stage.is_away(actor):
        motion.note_absence(stage, actor)
        stage.spots[actor] = stage.scene
    stage.start(actor)
    motion.wake(stage, actor)
    return where


def _is_unlikely_mover(stage: Stage, actor: str, thing: Thing) -> bool:
    """They put it away and then slept or left, so it is more likely someone else who is meant."""
    handlers = [each.event.actor for each in stage.history_of(thing)]
    if handlers[-1:] != [actor] or (actor, stage.sentence - 1) in stage.mentions:
        return False
    is_named = stage.clause.text.lower().startswith(f"{actor.lower()} ")
    return actor in stage.lapsed or (stage.spots.get(actor) is stage.outside and not is_named)
