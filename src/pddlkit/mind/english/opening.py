"""Someone opens a container, closes it, or changes what it holds."""

from pddlkit.mind.english import motion, moves
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.contents import container
from pddlkit.mind.english.moods import any_is
from pddlkit.mind.english.nouns import is_outside
from pddlkit.mind.english.props import NotUnderstoodError
from pddlkit.mind.english.sites import STATIC
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.world.story import Event, Place


def open_or_close(stage: Stage, actor: str, clause: Clause) -> bool:
    """Whether it is a container that they open, look into or close."""
    stage.let_in(stage.cast.of(clause.after(["for"])))
    places = _targets(stage, clause, stage.room_of(actor))
    for place in places:
        if not clause.means("close"):
            _look_into(stage, actor, place)
        is_closed = clause.means("close", "repeat") and place.kind == "container"
        if is_closed and place in stage.opened:
            stage.opened.remove(place)
            stage.emit(Event("close", actor, place))
    return bool(places)


def fill(stage: Stage, actor: str, clause: Clause) -> None:
    """As in "filled it with salt", "replaced the sugar with salt" and "Ann had filled it"."""
    props = stage.props
    is_swap = clause.means("swap")
    homes = stage.homes(clause.objects) if is_swap else []
    named = next(filter(props.is_holder, clause.objects), None)
    place = homes[0] if homes else container(stage, named)
    if place is None:
        raise NotUnderstoodError
    for expected in place.suggests:
        props.labelled = props.labelled or props.holder
        if is_swap and expected not in stage.locations and not stage.things_at([place]):
            moves.locate(stage, expected, place)
    added = clause.after(["with", "for"] if is_swap else ["with"])
    added = [each for each in added if props.is_tangible(each) and not is_outside(each)]
    _replace_contents(stage, actor, place, added)
    if actor:
        place.insiders.add(actor)


def swap(stage: Stage, actor: str, clause: Clause) -> None:
    """Of two things, of what two places hold, or of a thing for a new one."""
    props = stage.props
    substitutes = clause.after(["with", "for"])
    tangible = filter(props.is_tangible, substitutes)
    if not all(props.things(each) or each.is_a("manners") for each in tangible):
        fill(stage, actor, clause)
        return
    things = stage.placed(each.of or each for each in clause.objects + substitutes)
    is_vague = all(each.is_a("vague") or each.words == "them" for each in clause.objects)
    if len(things) != 2 and is_vague:
        bodies = {place.body for place in stage.story.places}
        things = [thing for thing in stage.locations if thing not in bodies]
    homes = [where for where in map(stage.locations.get, things) if isinstance(where, Place)]
    if len(things) != 2 or len(set(homes)) != 2:
        stage.doubt(things=stage.locations)
        return
    moves.move(stage, actor, things[0], homes[1])
    moves.move(stage, actor, things[1], homes[0])


def _targets(stage: Stage, clause: Clause, room: Place) -> list[Place]:
    """The containers that it names or, as in "had a look", the one in question."""
    named = [each for each in clause.objects if not each.is_a("ideas", "glances")]
    named = named or clause.after(["with"] if clause.means("repeat") else STATIC)
    places = [container(stage, each, room) for each in named]
    may_be_labelled = stage.props.labelled and not any_is(named, "doors", "body", "messages")
    if not named or (may_be_labelled and not any(places)):
        places = [container(stage, None, room)]
    if len(stage.round) > 1 and any("each" in (each.words, each.determiner) for each in named):
        return list(stage.round)
    return [place for place in places if place]


def _look_into(stage: Stage, person: str, place: Place) -> None:
    """To stand by is not to see in."""
    stage.start(person, place.area)
    if stage.spots[person].area is not place.area:
        motion.note_absence(stage, person)
    stage.spots[person] = place
    stage.scene = place.area
    action = "look" if place in stage.opened or place.kind != "container" else "open"
    stage.opened.add(place)
    stage.revelation = stage.sentence
    if place.suggests and len(stage.placings()) < 2 and not stage.things_at([place]):
        stage.props.labelled = stage.props.holder
    event = Event(action, person, place, compound=not stage.clause.means("open"))
    episode = stage.happen(event, place.area)
    episode.default = "missed"
    bystanders = [other for other, view in episode.presumed.items() if view == "saw"]
    episode.presumed |= dict.fromkeys(bystanders, "unsure")


def _replace_contents(stage: Stage, actor: str, place: Place, added: list[Phrase]) -> None:
    held = stage.things_at([place])
    for thing in held:
        if added and thing not in stage.placed(added):
            moves.discard(stage, actor, thing)
        elif actor:
            stage.recall(stage.placings(thing)[-1]).stated[actor] = "saw"
    for thing in [each for each in map(stage.props.thing, added) if each not in held]:
        if actor:
            moves.move(stage, actor, thing, place)
        else:
            moves.locate(stage, thing, place)
