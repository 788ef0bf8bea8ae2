"""Clauses in which something is opened, filled, taken, put down or handed over."""

from pddlkit.mind.english import contents, moves, opening, perception
from pddlkit.mind.english.caveats import is_backdated
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.episodes import Episode
from pddlkit.mind.english.moods import MOVING
from pddlkit.mind.english.props import NotUnderstoodError
from pddlkit.mind.english.sites import DIRECTED, has_site, is_at_hand, path, site, state
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.world.story import Event, Place, Thing

_SWITCHING = ("switch", "alter", "open", "close", "schedule", "give", "keep")
"""The senses that may give a thing a state or a time."""


def read(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether it is such a clause."""
    actor = people[0] if people else ""
    objects = [each for each in clause.objects if _is_thing(stage, clause, each)]
    is_switched = not stage.props.labelled and any(state(stage, clause, each) for each in objects)
    is_part = any(contents.is_part(stage, each) for each in objects)
    is_closing = clause.means("close") and (is_part or not path(stage, clause))
    is_opening = clause.means("open", "look", "repeat") or contents.is_peek(stage, clause)
    if clause.means("swap") and not (has_site(stage, clause) or is_switched or is_part):
        opening.swap(stage, actor, clause)
    elif _is_filling(stage, clause):
        opening.fill(stage, actor, clause)
    elif is_switched and clause.means(*_SWITCHING):
        handle(stage, actor, clause, objects[0])
    elif actor and (is_opening or is_closing):
        if not opening.open_or_close(stage, actor, clause):
            return False
    elif is_switched or is_part or not _carry(stage, people, clause, objects):
        return False
    perception.note_witnesses(stage, people, clause)
    return True


def handle(stage: Stage, actor: str, clause: Clause, phrase: Phrase) -> None:
    """The clause has them take the thing, put it somewhere, or hand it over."""
    if _moves_nothing(stage, actor, clause, phrase):
        return
    place = _goal(stage, actor, clause, phrase)
    poured = stage.things_at(stage.props.places(phrase)) if clause.means("empty") else []
    if place and poured:
        for thing in poured:
            moves.move(stage, actor, thing, place)
        return
    if place and place.kind != "state" and not clause.after(WORDS["source"]):
        _doubt_namesake(stage, actor, phrase)
    thing = stage.props.thing(phrase, is_another=phrase.is_new and bool(stage.placed([phrase])))
    if place and (retold := _retold(stage, clause, actor, thing, place)):
        stage.recall(retold)
        return
    if mistaken := _wrong_source(stage, clause, thing):
        stage.emit(Event("grab", actor, mistaken, thing))  # for the verifier to discard
        return
    if thing not in stage.locations and (origin := _origin(stage, clause, actor, phrase)):
        moves.locate(stage, thing, origin)
    is_sent = clause.after(["to"]) and not clause.means("fasten")
    if place is None:
        _take_away(stage, actor, clause, thing)
    elif actor or thing in stage.locations or (is_sent and place.kind != "state"):
        moves.move(stage, actor, thing, place)
    else:
        moves.locate(stage, thing, place)


def _is_thing(stage: Stage, clause: Clause, phrase: Phrase) -> bool:
    props = stage.props
    is_tangible = props.is_tangible(phrase) and not phrase.is_a("tidings")
    if not (is_tangible or state(stage, clause, phrase)):
        return False
    if props.is_room(phrase) or phrase.words in WORDS["something"]:
        return False
    is_particular = bool(phrase.determiner) or phrase.is_plural or phrase.kind == "pronoun"
    return is_particular or has_site(stage, clause) or bool(props.things(phrase))


def _is_filling(stage: Stage, clause: Clause) -> bool:
    if not clause.means("fill") or path(stage, clause, WORDS["inside"]):
        return False
    is_holder = any(stage.props.is_holder(stage.props.noun(each)) for each in clause.objects)
    return bool(clause.after(["with"])) or (is_holder and not has_site(stage, clause))


def _carry(stage: Stage, people: list[str], clause: Clause, objects: list[Phrase]) -> bool:
    """Whether the clause has the objects kept, taken or put anywhere."""
    props = stage.props
    actor = people[0] if people else ""
    is_labelled = [props.noun(each) for each in objects] == [props.labelled]
    if not objects or (is_labelled and not path(stage, clause)) or clause.means("inert", "intend"):
        return False
    is_put_away = stage.placed(clause.objects) and clause.means("put")
    if clause.means("keep") and has_site(stage, clause) and not is_put_away:
        if place := site(stage, clause, objects[0], actor):
            contents.holds(stage, place, objects, people)
        return True
    if _is_errand(stage, clause, objects) or not _is_moving(stage, actor, clause, objects):
        return False
    carriers = [place for each in objects for place in props.places(each)]
    for phrase in [each for each in objects if set(stage.homes([each])).isdisjoint(carriers)]:
        handle(stage, actor, clause, phrase)
    if any(word.endswith("ly") and word not in WORDS["accounted"] for word in clause.adverbs):
        stage.doubt(things=stage.placed(clause.objects))
    return True


def _is_errand(stage: Stage, clause: Clause, objects: list[Phrase]) -> bool:
    """As in "took the rubbish out", of nothing that the story is about."""
    if not clause.has("away") or has_site(stage, clause) or clause.after(WORDS["source"]):
        return False
    return bool(stage.history) and not (stage.opened or any(map(stage.props.things, objects)))


def _is_moving(stage: Stage, actor: str, clause: Clause, objects: list[Phrase]) -> bool:
    """Of a thing that is known, any verb will do if it has a place."""
    is_handed = clause.means("give") and actor and len(stage.cast.of(clause.phrases())) > 1
    is_definite = all(each.determiner in WORDS["definite"] for each in objects)
    if clause.means("take") or (is_handed and is_definite):
        return True
    if stage.placed(clause.objects):
        return clause.means(*MOVING) or has_site(stage, clause)
    return clause.means("put") and has_site(stage, clause)


def _moves_nothing(stage: Stage, actor: str, clause: Clause, phrase: Phrase) -> bool:
    """As in "the key that she put away", "took one" and "left it alone"."""
    placings = moves.placings_of(stage, phrase)
    own = [each for each in placings if each.event.actor == actor]
    if placings and _refers_back(stage, actor, clause, phrase, is_own=bool(own)):
        stage.recall((own or placings)[-1])
        return True
    if phrase.words == "one" and clause.verb == "take" and not has_site(stage, clause):
        return True  # the rest stay
    if own and "first" in clause.adverbs:
        raise NotUnderstoodError
    is_set_down = clause.parent is not None and clause.adverbs == ["down"]
    is_left = clause.means("leave") or clause.has("earlier") or is_set_down
    has_goal = path(stage, clause) or state(stage, clause, phrase)
    return is_left and not has_goal and bool(stage.homes([phrase]))


def _refers_back(stage: Stage, actor: str, clause: Clause, phrase: Phrase, is_own: bool) -> bool:
    """Whether it only mentions an earlier move, which `is_own` if the actor made it."""
    if actor in map(stage.locations.get, stage.placed([phrase])):
        return False
    is_relative = clause.link == "which" and clause.form == "past" and phrase in stage.props.focus
    is_past = clause.has("earlier") or clause.perfect or not clause.has("pointing")
    if is_own and is_relative and is_past:
        return True
    governor = clause.parent or Clause()
    is_reference = clause.link in ("which", "until", "after") or governor.perfect
    return is_reference and not has_site(stage, clause) and (is_own or governor.means("assist"))


def _goal(stage: Stage, actor: str, clause: Clause, phrase: Phrase) -> Place | None:
    props = stage.props
    noun = props.noun(phrase)
    is_unknown = noun is phrase and not (props.things(phrase) or props.places(phrase))
    is_vague = noun.head == "one" or noun.words in ("thing", "whole thing", "lot")
    if is_vague and not props.things(phrase):
        raise NotUnderstoodError
    if noun.is_a("messages") and noun is not phrase and clause.verb in ("change", "switch"):
        raise NotUnderstoodError  # "changed it" may be of the note, or of what it says
    is_put_back = clause.verb == "put" and clause.has("back") and not path(stage, clause)
    if is_unknown and is_put_back and not props.labelled:
        raise NotUnderstoodError
    if clause.means("take") and not (clause.means("put") or path(stage, clause, DIRECTED)):
        return None
    props.is_moving = bool(clause.after(["to"]))
    try:
        return site(stage, clause, phrase, actor)
    finally:
        props.is_moving = False


def _take_away(stage: Stage, actor: str, clause: Clause, thing: Thing) -> None:
    """They give it to someone, destroy it, or hold it."""
    given = clause.objects if clause.means("give") else []
    receivers = stage.cast.of(clause.after(["to"]) + given)
    is_held = stage.locations.get(thing) == actor
    if receivers and actor:
        room = stage.room_of(actor)
        stage.start(receivers[0], room)
        moves.move(stage, actor, thing, room).stated[receivers[0]] = "saw"
        moves.take(stage, receivers[0], thing).stated[actor] = "saw"
    elif clause.means("destroy") and not is_held:
        moves.discard(stage, actor, thing)
    elif not (clause.means("take") and actor) or clause.after(DIRECTED):
        raise NotUnderstoodError
    elif not is_held:
        moves.take(stage, actor, thing)


def _doubt_namesake(stage: Stage, actor: str, phrase: Phrase) -> None:
    """A new noun with "the" may be another word for what someone else has put away."""
    props = stage.props
    is_mentioned = any(each.head == phrase.head for each in props.focus)
    if phrase.determiner != "the" or is_mentioned or props.things(phrase) or props.places(phrase):
        return
    histories = {thing: stage.history_of(thing) for thing in stage.locations}
    unmoved = [thing for thing, history in histories.items() if len(history) == 1]
    stage.mislay(thing for thing in unmoved if histories[thing][0].event.actor != actor)


def _wrong_source(stage: Stage, clause: Clause, thing: Thing) -> Place | None:
    """The furniture that the clause takes it from, if it is known to be at other furniture."""
    home = stage.locations.get(thing)
    if not isinstance(home, Place) or home.kind in ("room", "state") or home.body:
        return None
    named = [place for each in clause.after(WORDS["source"]) for place in stage.props.places(each)]
    return named[-1] if named and home not in named else None


def _origin(stage: Stage, clause: Clause, actor: str, phrase: Phrase) -> Place | None:
    """Where a thing comes from that the story has not yet placed."""
    if state(stage, clause, phrase):
        sources = clause.after(["from"])
        is_changed = sources and clause.after(["to"])
        return stage.props.named(sources[0].words, "state") if is_changed else None
    if source := path(stage, clause, WORDS["source"]):
        return stage.props.place(source, stage.room_of(actor))
    is_fetched = clause.means("take") and not has_site(stage, clause)
    return stage.spots[actor] if is_fetched and is_at_hand(stage, actor) else None


def _retold(stage: Stage, clause: Clause, actor: str, thing: Thing, place: Place) -> Episode | None:
    """The earlier episode that the clause tells again."""
    placings = stage.placings(thing)
    same = [each for each in placings if each.event.place is place]
    if same and _is_same_move(clause, actor, same[-1], stage.locations[thing] is place):
        return same[-1]
    is_pluperfect = clause.perfect and clause.form == "past"
    if placings and clause.has("earlier"):
        raise NotUnderstoodError
    if placings and is_backdated(clause) and _is_recent(placings[-1].event):
        raise NotUnderstoodError
    if placings and is_pluperfect and _may_be_earlier(clause, placings[-1]):
        raise NotUnderstoodError
    if is_pluperfect:
        _doubt_order(stage, actor, placings[-1].number if placings else -1)
    return None


def _is_recent(event: Event) -> bool:
    """Whether it is someone's deed, and not how things always were."""
    return bool(event.actor) and WORDS["earlier"].isdisjoint(event.source.split())


def _is_same_move(clause: Clause, actor: str, earlier: Episode, is_still_there: bool) -> bool:
    """Whether the clause tells of the earlier move to its place, and not of a second one."""
    is_put_again = actor and not earlier.event.actor and clause.means("put") and not clause.perfect
    if (is_still_there and not is_put_again) or (clause.parent and clause.parent.perfect):
        return True
    is_recalled = clause.has("earlier") or clause.perfect or clause.parent is not None
    is_same_actor = not actor or earlier.event.actor in ("", actor)
    return is_recalled and is_same_actor and not clause.has("back")


def _may_be_earlier(clause: Clause, latest: Episode) -> bool:
    """What "had been left" somewhere may have been there first. What "had been moved" was not."""
    if clause.link == "which":
        return True
    if latest.is_flashback or (clause.means("alter", "take") and clause.verb != "put"):
        return False
    return clause.verb == "leave" or not latest.event.actor


def _doubt_order(stage: Stage, actor: str, since: int) -> None:
    """A move that "had" been made may come before or after what has been told since."""
    for episode in stage.episodes:
        is_cover = episode.event.claim and episode.event.actor == actor
        if episode.number > since and episode.event.action != "grab" and not is_cover:
            stage.doubt(filter(episode.is_witnessed_by, stage.story.people))
