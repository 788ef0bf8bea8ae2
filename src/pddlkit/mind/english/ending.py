"""What can be settled only once the whole story has been read."""

from collections import Counter
from dataclasses import replace

from pddlkit.mind.english.clauses import Phrase
from pddlkit.mind.english.episodes import Episode, expectation
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.world.story import Doubt, Event, Story, Thing, key

_LATEST_MOVES = 3
"""An open expectation may be of the place of any of so many."""


def finish(stage: Stage) -> Story:
    story = stage.story
    _drop_idle_labels(stage)
    stage.lift(each for each in stage.requests if _is_answered(stage, each))
    _presume_labels(stage)
    _presume_absences(stage)
    _presume_presences(stage)
    for thing in stage.locations:
        _presume_start(stage, thing)
    for episode in stage.episodes:
        story.events[episode.number] = episode.finished(story.people)
    story.events += _open_expectations(stage)
    for place in story.places:
        head = place.noun.rpartition(" ")[2]
        place.insiders |= stage.insiders.get(head, set())
        place.is_clear |= head in stage.revealing
    doubts = dict.fromkeys([*story.doubts, *_late_doubts(stage)])
    story.doubts = [each for each in doubts if each.people or each.things or each.places]
    return story


def _drop_idle_labels(stage: Stage) -> None:
    """A toy box that is only one of a thing's places suggests nothing."""
    if stage.props.labelled:
        return
    moved = {each.event.thing for each in stage.placings() if each.event.action == "drop"}
    for place in [each for each in stage.story.places if each.suggests]:
        things = [each.event.thing for each in stage.placings() if each.event.place is place]
        is_stopover = any(thing and len(stage.placings(thing)) > 1 for thing in things)
        is_only_carried = not things and place.body in moved
        if is_stopover or is_only_carried:
            ghosts = set(place.suggests) - {each.event.thing for each in stage.episodes}
            stage.story.things = [each for each in stage.story.things if each not in ghosts]
            place.suggests = ()


def _presume_labels(stage: Stage) -> None:
    """A packet that is emptied and refilled still suggests what it first held."""
    for place in stage.story.places:
        if place.suggests or not Phrase("noun", place.noun).is_a("packaging"):
            continue
        events = [each.event for each in stage.placings() if each.event.place is place]
        first = events[0].thing if events[1:] and events[0].action == "state" else None
        if first and stage.locations[first] is not place and stage.things_at([place]):
            place.suggests = (first,)


def _is_answered(stage: Stage, request: Doubt) -> bool:
    later = [each for each in stage.episodes if each.number >= request.position]
    return any(each.is_known_to(person) for each in later[-1:] for person in request.people)


def _presume_absences(stage: Stage) -> None:
    """When time has passed, those who go unmentioned around a move are not there for it."""
    for episode in [each for each in stage.history[1:] if each.is_later]:
        for person in stage.story.people:
            near = [(person, episode.sentence), (person, episode.sentence + 1)]
            if stage.mentions.isdisjoint(near):
                episode.settle(person, "missed")


def _presume_presences(stage: Stage) -> None:
    """Whoever remarks on a move at once is there. Latecomers never saw into a labelled box."""
    for episode in [each for each in stage.placings()[1:] if each.event.actor]:
        for person, sentence in stage.remarks:
            if sentence - episode.sentence in (0, 1) and episode.presumed.get(person) == "unsure":
                episode.settle(person, "saw")
    for episode in stage.history:
        if stage.props.labelled and episode.is_at_label:
            episode.default = "missed"


def _presume_start(stage: Stage, thing: Thing) -> None:
    """Whoever is said to miss a move knew the earlier place."""
    first, *later = [each for each in stage.episodes if each.event.thing is thing]
    if first.event.action in ("grab", "tell"):
        return
    later = [each for each in later if each.event.action != "state"]
    is_moved = any(each.event.action in ("drop", "change") for each in later)
    if first.is_at_label and not is_moved:
        first.default = "missed"
        if not first.event.actor:
            first.presumed = {}
    elif later:
        for person in stage.story.people:
            if all(each.view(person) == "missed" for each in later):
                first.settle(person, "saw")
        _presume_expectations(stage.story, first, later)


def _presume_expectations(story: Story, first: Episode, later: list[Episode]) -> None:
    """Whoever finds a thing where it was left expects the one who left it to look there."""
    thinkers = {each.actor for each in story.events if each.about}
    finders = [each for each in story.people if later[0].is_witnessed_by(each)]
    finders = [each for each in finders if not (first.is_known_to(each) or each in thinkers)]
    for seeker in filter(first.is_witnessed_by, story.people):
        for finder in finders:
            views = {each.view(seeker) for each in later if each.is_known_to(finder)}
            if views.isdisjoint(["saw", "unsure"]):
                story.events.append(replace(expectation(finder, seeker, first.event), implied=True))


def _open_expectations(stage: Stage) -> list[Event]:
    """What someone takes others to believe is open if they may feel unobserved, or be mistaken.

    Whoever hides a thing feels so, unless the same sentence gives them a witness.
    """
    placings = stage.placings()
    watched = [each.event for each in placings[1:] if each.is_seen_later]
    hiders = {each.actor for each in watched if each.verb in WORDS["furtive"]}
    shown = [each.event for each in placings[-_LATEST_MOVES:]]
    for place in stage.story.places:
        shown += [Event("state", place=place, thing=each) for each in place.suggests]
    events = []
    for person in [each for each in stage.story.people if each in stage.musers | hiders]:
        known = [each for each in placings if each.is_known_to(person)]
        for other in stage.others(person):
            view = known[-1].view(other) if known else "unsure"
            if view == "spied" or (view == "missed" and person not in stage.musers):
                continue
            thoughts = [expectation(person, other, each) for each in shown]
            events += [replace(each, unsure=frozenset([person]), implied=True) for each in thoughts]
    return events


def _late_doubts(stage: Stage) -> list[Doubt]:
    doubts = []
    for noun, clause in stage.unplaced:
        things = [each for each in stage.locations if key(noun) == key(each.noun.split()[-1])]
        doubts.append(Doubt(clause.text, 0, things=frozenset(things)))
    known = {each.event.place for each in stage.placings()} | stage.empty
    for place in stage.story.places:
        if place.suggests and place not in known:
            doubts.append(Doubt(f"what the {place} holds", 0, places=frozenset([place])))
    central = _central_things(stage)
    return doubts + [each for each in stage.hints if _is_news(stage, each, central)]


def _central_things(stage: Stage) -> set[Thing]:
    """Those that the story comes back to, or any if it places only one."""
    events = [each.event for each in stage.episodes if each.event.action != "grab"]
    counts = Counter(each.thing for each in events if each.thing)
    if len(counts) == 1:
        return set(stage.story.things)
    return {thing for thing, count in counts.items() if count > 1}


def _is_news(stage: Stage, hint: Doubt, central: set[Thing]) -> bool:
    """Whether its person had missed news of some thing by then, and never caught up."""
    (person,) = hint.people
    is_behind: dict[Thing, bool] = {}
    for episode in stage.episodes:
        event = episode.event
        is_earlier = episode.number < hint.position
        if event.thing is None or (event.claim and event.actor == person):
            continue
        if episode.is_known_to(person):
            truth = stage.locations.get(event.thing)
            is_misled = event.claim is not None and event.claim.place is not truth
            is_behind[event.thing] = is_earlier and is_misled
        elif is_earlier and not event.claim:
            is_central_move = event.thing in central and event.action != "state"
            if episode.is_at_label or is_central_move:
                is_behind[event.thing] = True
    return any(is_behind.values())
