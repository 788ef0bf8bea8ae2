"""What a story's events make prominent, so that a question need not name it."""

from typing import Any

from pddlkit.mind.lexicon import PEOPLE, WORDS, holding, is_plural
from pddlkit.mind.world.story import Place, Story, Thing, key


def travelling_things(story: Story) -> list[Thing]:
    """Those that move, alone or in a container, or that a doubt may move. Failing any, all."""
    doubted = {thing for doubt in story.doubts for thing in doubt.things}
    bodies = {place.body for place in story.places}
    carried_off = {e.thing for e in story.events if e.action == "drop" and e.thing in bodies}
    moved = [each for each in story.things if len(_haunts(story, each)) > 1 or each in carried_off]
    if not moved:
        return list(story.things)
    carriers = {key(thing.noun) for thing in moved}
    carried = [
        thing
        for thing in story.things
        if any(
            place.body in moved or key(place.noun) in carriers for place in _haunts(story, thing)
        )
    ]
    return [thing for thing in story.things if thing in {*moved, *carried, *doubted}]


def meant_by_pronoun(story: Story, slot: str, are_several: bool) -> list[Thing] | list[Place]:
    """The travelling things that agree with "it" or "them". "They" may also be mice or sheep."""
    if slot != "thing":
        return containers(story)
    things = travelling_things(story)
    if agreeing := [each for each in things if is_plural(each.noun) == are_several]:
        return agreeing
    return things + [each for each in story.things if are_several and is_plural(each.noun)]


def kind_of_fact(story: Story, slots: dict[str, Any], asks: str, attitude: str) -> str:
    """To see is to see a move. What is in a labelled container is a matter of its contents."""
    kind = slots.get("kind", "move" if attitude == "see" else "place")
    if kind != "place" or attitude == "seek" or asks in ("where", "which"):
        return str(kind)
    place = slots.get("place")
    if "thing" in slots:
        return "contents" if place and place.suggests else "place"
    is_of_contents = place.kind != "state" if place else asks == "what" or labelled_places(story)
    return "contents" if is_of_contents else "place"


def unsaid(story: Story, kind: str) -> dict[str, list[Thing] | list[Place]]:
    """The field that a fact of this kind needs, with what it may be if the question omits it."""
    if kind in ("contents", "label", "open", "empty"):
        return {"place": containers(story)}
    if kind in ("place", "find", "move", "put", "take", "give", "manner", "unmoved", "sighting"):
        return {"thing": travelling_things(story)}
    return {}


def likeliest(
    story: Story, people: list[str], apart: list[str], near: list[str], far: list[str]
) -> list[str]:
    """Those whom a pronoun means: not one `apart` or `far`, but one `near` or called so before."""
    shown = [person for person, each in story.descriptions.items() if each.pronoun]
    for preferred in (set(people) - set(apart), near, set(people) - set(far), shown):
        people = [each for each in people if each in preferred] or people
    return people


def called(story: Story, pronoun: str) -> list[str]:
    """Those whom "he" or "she" may mean. The story's word on that counts for more than a name."""
    shown = {person: each.pronoun for person, each in story.descriptions.items()}
    unusual = WORDS["he_names" if pronoun == "she" else "she_names"]
    possible = [person for person in story.people if shown.get(person) in (None, pronoun)]
    return [each for each in possible if shown.get(each) or each.lower() not in unusual] or possible


def example(story: Story) -> str:
    """A question that the story invites."""
    actors = [event.actor for event in story.events if event.actor]
    person = next(iter(actors or story.people), "PERSON")
    if person.lower().removesuffix("s") in PEOPLE:
        person = f"the {person.lower()}"
    for place in labelled_places(story):
        return f'"What does {person} think is in the {place}?"'
    thing = next(iter(travelling_things(story)), "THING")
    return f'"Where will {person} look for the {thing}?"'


def features(story: Story) -> set[str]:
    """Those on which the frame of a question may depend."""
    return set(holding(labelled=labelled_places(story), stateful=states(story)))


def ever_near(story: Story, thing: Thing) -> set[Place]:
    """Where it, or a container of it, ever is or is said to be, with the rooms of those places."""
    places = _haunts(story, thing) | _origins(story, thing)
    for body in [each.body for each in places if each.body]:
        places |= _haunts(story, body) | _origins(story, body)
    return places | {each.area for each in places}


def last_movers(story: Story) -> list[str]:
    """Those who gave each thing its last place."""
    drops = (event for event in story.events if event.action == "drop")
    return list({event.thing: event.actor for event in drops}.values())


def is_gone_by(story: Story, time: str) -> bool:
    """Whether the story speaks of that time, and then of a later move or telling."""
    ends = [deed.end for deed in story.deeds if time in deed.text.lower()]
    later = story.events[min(ends) :] if ends else []
    return any(each.action in ("drop", "change", "tell") and not each.is_thought for each in later)


def states(story: Story) -> list[Place]:
    return [place for place in story.places if place.kind == "state"]


def labelled_places(story: Story) -> list[Place]:
    return [place for place in story.places if place.suggests]


def containers(story: Story) -> list[Place]:
    """Those with a label or, failing that, those that ever hold something."""
    held = {place for thing in story.things for place in _haunts(story, thing)}
    used = [place for place in story.places if place.kind == "container" and place in held]
    return labelled_places(story) or used


def latest_place(story: Story, person: str, places: list[Place]) -> Place:
    """Of several places, the one that the person last spoke of or else last went to."""
    own = [event for event in reversed(story.events) if event.actor == person]
    recent = [event.claim.place for event in own if event.claim]
    recent += [event.place for event in own if event.place]
    return next((place for place in recent if place in places), places[0])


def is_conversation(story: Story) -> bool:
    speakers = {event.actor for event in story.events if event.text and not event.is_thought}
    return len(speakers) > 1 and not any(thing.start for thing in story.things)


def _haunts(story: Story, thing: Thing) -> set[Place]:
    places = {thing.start} if thing.start and thing.start.kind != "room" else set()
    for event in story.events:
        if event.thing is thing and event.place and event.action != "grab":
            places.add(event.place)
        if event.claim and key(event.claim.noun) == key(thing.noun):
            places.add(event.claim.place)
    return places


def _origins(story: Story, thing: Thing) -> set[Place]:
    taken = (event for event in story.events if event.thing is thing and event.action == "grab")
    return {event.place for event in taken if event.place}
