"""Which unread clauses happened out of someone's sight, and so cannot change their beliefs."""

from itertools import pairwise

from pddlkit.mind.lexicon import DATA, DETERMINERS, WORDS
from pddlkit.mind.mentions import words_of
from pddlkit.mind.world.story import Doubt, Place, Story
from pddlkit.mind.world.timeline import Timeline


def was_away_for(timeline: Timeline, person: str, doubt: Doubt, place: Place) -> bool:
    """They had left the place's room, and have since perceived nothing but their own walking."""
    story = timeline.story
    is_flashback = not WORDS["flashback"].isdisjoint(words_of(doubt.clause))
    if is_flashback or may_speak_of(story, doubt.clause, person):
        return False
    earlier = [entry for entry in timeline.entries if entry.position < doubt.position]
    present = [n for n, entry in enumerate(earlier) if entry.rooms[person] is place.area]
    if not present or present[-1] == len(earlier) - 1:
        return False
    departure, *since = timeline.entries[present[-1] + 1 :]
    if departure.status != "kept" or departure.event.implied:
        return False
    for entry in since:
        event = entry.event
        walks = event.action == "move" and (event.actor == person or not entry.sights)
        if person in entry.witnesses and not walks:
            return False
        if entry.rooms[person] is place.area and place.kind != "container":
            return False  # they may see that it has gone
    return earlier[-1].event.actor != person or _has_subject(story, doubt)


def _has_subject(story: Story, doubt: Doubt) -> bool:
    """A clause without one continues with whoever acted last."""
    openers = DETERMINERS | {"he", "she", "it"}
    openers |= {word for person in story.people for word in words_of(person)}
    return not openers.isdisjoint(words_of(doubt.clause)[:1])


def may_speak_of(story: Story, clause: str, person: str) -> bool:
    description = story.descriptions.get(person)
    if description is None:
        return True
    pronouns = {word for word, of in DATA["pronouns"].items() if description.pronoun in (of, None)}
    names = {word for name in description.names for word in words_of(name)}
    words = words_of(clause)
    owners = {word for word, following in pairwise(words) if following == "'s"}
    spoken = set(words) - owners - {"his"}
    return not spoken.isdisjoint(names | pronouns | WORDS["grouping"])
