"""People come, go and stay, fall asleep and wake."""

from pddlkit.mind.english import destinations
from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.episodes import Episode
from pddlkit.mind.english.moods import any_is
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.world.story import Event, Place


def read(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether the clause is one of coming, going, sleeping or waking."""
    if clause.means("dismiss") and (sent := stage.cast.of(clause.objects)):
        for person in sent:
            leave(stage, person)
        return True
    is_far = any(destinations.is_area(stage, each) for each in clause.after(["to", "into"]))
    is_static = clause.means("be", "idle")
    is_journey = clause.means("go", "leave", "arrive") or (is_far and not is_static)
    is_lasting = clause.progressive or clause.verb == "be" or clause.after(["through", "during"])
    for person in people:
        if clause.means("wake") or (clause.means("lapse") and is_lasting):
            note_absence(stage, person)
        if clause.means("lapse") and not stage.cast.of(clause.objects):
            lapse(stage, person)
        elif clause.means("wake"):
            wake(stage, person)
        elif is_journey and not destinations.has_belonging(stage, clause):
            _go(stage, person, clause)
        elif clause.means("be") or (clause.progressive and not clause.objects):
            _stay(stage, person, clause)
    return is_journey or clause.means("lapse", "wake")


def come_back(stage: Stage, person: str, clause: Clause) -> None:
    """To come home is not yet to be in any room, so it shows nothing."""
    room = stage.scene
    if stage.spots.get(person) is stage.outside:
        room = _room_left(stage, person) or room
    places = [each for each in stage.locations.values() if isinstance(each, Place)]
    if not any(each.area is room and each.kind != "container" for each in places):
        enter(stage, person, room, arrives=True)
    elif stage.history:
        note_absence(stage, person)
        stage.start(person, stage.outside)
        stage.watching[person] = "unsure"
    if clause.has("home") or not clause.means("arrive", "be"):
        stage.attentive.discard(person)


def enter(stage: Stage, person: str, room: Place, arrives: bool = False) -> None:
    if arrives or person not in stage.spots:
        note_absence(stage, person)
    if person not in stage.spots or stage.spots[person].area is not room:
        stage.walk(person, room)
    if arrives or not stage.history:
        stage.scene = room
    stage.spots[person] = room
    stage.attentive.add(person)
    wake(stage, person)


def approach(stage: Stage, person: str, path: list[Adjunct]) -> None:
    here = stage.room_of(person)
    stage.start(person, here)
    place = stage.props.place(path, here, is_local=path[0].phrase.is_a("repeated"))
    if stage.spots[person].area is not place.area:
        note_absence(stage, person)
    stage.walk(person, place)
    if stage.history:
        stage.attentive.discard(person)
    stage.told.setdefault(stage.clause, [])
    if place.kind == "container":
        stage.props.holder = path[0].phrase


def leave(stage: Stage, person: str) -> None:
    stage.start(person)
    told = [each for episodes in stage.told.values() for each in episodes]
    recalled = [each for each in told if each.sentence < stage.sentence]
    if stage.clause.perfect or any(each.is_witnessed_by(person) for each in recalled):
        note_absence(stage, person)  # "she saw it go in, and then left"
    if stage.spots[person] is not stage.outside:
        stage.walk(person, stage.outside)
    stage.watching.pop(person, None)


def lapse(stage: Stage, person: str) -> None:
    stage.start(person)
    if person not in stage.lapsed:
        stage.emit(Event("lapse", person))
    stage.lapsed.add(person)
    stage.watching.pop(person, None)


def wake(stage: Stage, person: str) -> None:
    if person in stage.lapsed:
        stage.emit(Event("attend", person))
    stage.lapsed.discard(person)


def note_absence(stage: Stage, person: str) -> None:
    """To come back, or to be away, suggests that they missed what was lately done."""
    clause = stage.clause
    is_stated = clause.perfect or any(cue in clause.text for cue in WORDS["simultaneous"])
    is_arrival = clause.means("arrive")
    for episode in lately(stage, person):
        if episode.view(person) == "saw" and episode.event.action != "state":
            episode.stated[person] = "missed" if is_stated else "unsure"
        elif is_arrival or not is_first(stage, episode):
            episode.settle(person, "missed")


def is_first(stage: Stage, episode: Episode) -> bool:
    """Whether it brings its thing into the story."""
    thing = episode.event.thing
    return thing is not None and stage.history_of(thing)[0] is episode


def lately(stage: Stage, person: str) -> list[Episode]:
    """What has happened since they last surely had a part in things, or walked off."""
    events = stage.story.events
    own = (number for number in reversed(range(len(events))) if events[number].actor == person)
    walked = next((number for number in own if events[number].action in ("move", "lapse")), -1)
    found = []
    for episode in reversed(stage.history):
        if episode.is_witnessed_by(person) or episode.number < walked:
            break
        found.append(episode)
    return found


def _go(stage: Stage, person: str, clause: Clause) -> None:
    """Whoever goes to anything but furniture, a room, a person or a thing has left the scene."""
    props = stage.props
    goals = destinations.goals_of(stage, clause)
    sites = [each for each in goals if destinations.is_site(stage, each.phrase)]
    arrives = clause.means("arrive") or (clause.has("back") and not clause.progressive)
    is_here = person in stage.spots and not stage.is_away(person)
    if arrives and is_here and destinations.leads_elsewhere(stage, clause):
        leave(stage, person)
        return
    if not arrives:
        _start_at_origin(stage, person, clause)
    is_near = any(destinations.is_near(stage, phrase) for _, phrase in goals)
    if is_near:
        props.notice(goals[0].phrase)
    comes_in = arrives or _comes_in(stage, person, clause, goals)
    if clause.progressive and clause.form == "s" and (arrives or clause.has("back")):
        note_absence(stage, person)  # they are still on their way
    elif sites and props.is_room(sites[0].phrase):
        room = destinations.room_called(stage, sites[0].phrase, is_scene=arrives)
        enter(stage, person, room, arrives)
    elif sites and sites[0] is goals[0] and not clause.has("away"):
        _visit(stage, person, sites)
    elif comes_in and not any_is(clause.after(["to"]), "far"):
        come_back(stage, person, clause)
    elif surface := destinations.surface_under(stage, person, goals):
        stage.walk(person, surface)
    elif _is_departure(clause):
        leave(stage, person)
    elif is_near or not (goals or clause.has("in") or clause.complements):
        stage.attentive.discard(person)
    else:
        leave(stage, person)


def _start_at_origin(stage: Stage, person: str, clause: Clause) -> None:
    """Whoever leaves the kitchen was in it."""
    origins = clause.after(WORDS["source"]) + (clause.objects if clause.means("leave") else [])
    for origin in filter(stage.props.is_room, origins):
        stage.start(person, destinations.room_called(stage, origin, is_scene=True))


def _comes_in(stage: Stage, person: str, clause: Clause, goals: list[Adjunct]) -> bool:
    """A bare "walked in", once a thing has been moved, is an arrival even of one not known gone."""
    if not clause.has("in"):
        return False
    is_out = person not in stage.spots or stage.is_away(person)
    return is_out or (not (goals or clause.complements) and len(stage.placings()) > 1)


def _is_departure(clause: Clause) -> bool:
    """As in "went off", "had gone" and "went shopping"."""
    is_outing = any(each.form == "ing" for each in clause.complements)
    is_activity = any_is(clause.objects, "activities")
    is_bare = clause.verb == "go" and not clause.adjuncts
    is_stated = clause.has("away") or clause.means("leave", "visit")
    return is_outing or is_activity or is_bare or is_stated


def _visit(stage: Stage, person: str, sites: list[Adjunct]) -> None:
    """In turn, each piece of furniture that follows the first preposition."""
    stage.round = []
    for number, site in enumerate(sites):
        if site.preposition == sites[0].preposition:
            narrowing = [each for each in sites[number:] if each.preposition != site.preposition]
            approach(stage, person, [site, *narrowing])
            stage.round.append(stage.spots[person])


def _stay(stage: Stage, person: str, clause: Clause) -> None:
    """The clause says where they are."""
    sites = destinations.whereabouts(clause)
    room = next(filter(stage.props.is_room, sites), None)
    is_contrast = bool(stage.history) or clause.link in WORDS["prior"]
    if room and {room.determiner, room.words.split()[0]} & {"another", "other", "next"}:
        note_absence(stage, person)
        leave(stage, person)
    elif room:
        _stay_in(stage, person, room, is_contrast)
    elif clause.has("back") and not (sites or clause.objects):
        come_back(stage, person, clause)
    elif sites and len(stage.cast.of(clause.subjects)) > 1 and not is_contrast:
        stage.start(person)  # "they are out in a canoe" sets the scene
    elif stage.history and _is_right_here(clause):
        for episode in lately(stage, person):
            if episode.sentence >= stage.sentence - 1:
                episode.settle(person, "saw")
    elif _is_absent(clause) or (is_contrast and destinations.any_far(stage, sites)):
        note_absence(stage, person)
        stage.start(person, None if is_contrast and not stage.history else stage.outside)
        leave(stage, person)
    elif not stage.history:
        stage.start(person)


def _is_right_here(clause: Clause) -> bool:
    return clause.has("here") and ("right" in clause.adverbs or clause.verb == "stand")


def _is_absent(clause: Clause) -> bool:
    """As in "was upstairs" and "was out of sight"."""
    return clause.has("away") or any_is(clause.after(["out of"]), "notice")


def _stay_in(stage: Stage, person: str, phrase: Phrase, is_contrast: bool) -> None:
    is_unnamed = bool(stage.history) and not stage.scene.names
    if is_unnamed and stage.clause.link not in WORDS["prior"] and not stage.is_away(person):
        stage.attentive.discard(person)  # that may be the very room
        return
    room = destinations.room_called(stage, phrase, is_scene=not is_contrast)
    if room is not stage.scene and (stage.scene.names or person not in stage.spots):
        note_absence(stage, person)
    stage.start(person, room)
    if stage.spots[person].area is not room:
        stage.walk(person, room)
    stage.attentive.add(person)


def _room_left(stage: Stage, person: str) -> Place | None:
    visited = [each.place for each in stage.story.events if each.actor == person]
    for place in reversed([stage.story.people[person], *visited]):
        if place and place.kind != "state" and place is not stage.outside:
            return place.area
    return None
