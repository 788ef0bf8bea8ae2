"""Where a clause has a thing go or be."""

from itertools import takewhile

from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.moods import any_is
from pddlkit.mind.english.nouns import FURNITURE
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import DATA, WORDS, union
from pddlkit.mind.world.story import Place

STATIC = union("inside on relations") | {"at"}
DIRECTED = WORDS["toward"] | {"into", "onto", "on to"}


def path(
    stage: Stage, clause: Clause, prepositions: frozenset[str] = STATIC | DIRECTED
) -> list[Adjunct]:
    """The first phrase of place after such a preposition, with those that narrow it."""
    places = [each for each in clause.adjuncts if _is_place(stage, each.phrase)]
    starts = [each for each in places if each.preposition in prepositions]
    if not starts and clause.means("put", "be") and prepositions >= DIRECTED | STATIC:
        starts = [each for each in places if each.preposition in ("up", "down")]
    inner = [each for each in starts if each not in clause.setting]
    if clause.means("put") and not clause.passive:  # "At the fair, she hid it" is no goal
        starts = [each for each in starts if each.phrase.is_a(*FURNITURE)]
    starts = inner or starts
    if not starts:
        return []
    first = next((each for each in starts if each.preposition in DIRECTED), starts[0])
    rest = clause.adjuncts[clause.adjuncts.index(first) + 1 :]
    return [first, *takewhile(lambda each: each in places and each.preposition in STATIC, rest)]


def has_site(stage: Stage, clause: Clause) -> bool:
    is_pointed = clause.has("pointing") or clause.link == "where"
    return is_pointed or _is_use(clause) or bool(path(stage, clause))


def site(stage: Stage, clause: Clause, phrase: Phrase, actor: str = "") -> Place | None:
    """Where the clause has that thing go or be. It may be a time, or a state such as "locked"."""
    props = stage.props
    if value := state(stage, clause, phrase):
        return props.named(value, "state")
    things = [] if _is_another(clause, phrase) else props.things(phrase)
    placings = [each for thing in things for each in stage.placings(thing)]
    earlier = [each.event.place for each in placings if each.event.place]
    here = stage.room_of(earlier[-1] if earlier and not actor else actor)
    found = path(stage, clause)
    if found and _is_named(found[0].phrase):
        goal = found[0].phrase
        is_repeated = goal.is_a("repeated") or "_" in goal.words
        return props.place(found, here, is_local=is_repeated and not clause.has("back"))
    if found and not things and found[0].phrase.words in WORDS["same_place"]:  # "in its place"
        grabs = [each.event for each in stage.history if each.event.action == "grab"]
        return grabs[-1].place if grabs else None
    is_in_it = bool(found) and found[0].phrase.words in WORDS["it"]
    if clause.has("back") and not is_in_it and len(set(earlier)) in (1, 2):
        return earlier[0]
    if (found or clause.has("in")) and is_at_hand(stage, actor):
        return stage.spots[actor]
    areas = [each for each in clause.adverbs if each in WORDS["areas"]]
    if areas and clause.means("put") and not found:
        return props.named(areas[0], "room")
    pointed = _pointed_at(stage, clause, phrase, found)
    return props.place([pointed], here) if pointed else None


def is_at_hand(stage: Stage, actor: str) -> bool:
    """Whether they have just walked up to the furniture where they are, or opened it."""
    spot = stage.spots.get(actor)
    if spot is None or spot.kind == "room" or spot.suggests:
        return False
    own = (each for each in reversed(stage.story.events) if each.actor == actor)
    latest = next((each.action for each in own if each.place), "")
    return spot in stage.opened or latest == "move"


def state(stage: Stage, clause: Clause, phrase: Phrase) -> str | None:
    """The venue or time that the clause gives to an occasion, or the state that it gives a door."""
    noun = stage.props.noun(phrase)
    if _is_occasion(stage, clause, noun):
        values = clause.after(["to"]) or clause.after(STATIC | {"for", "from", "until"})
        values = [each for each in values if not stage.cast.of([each])]
        values = [each for each in values if not each.is_a("days")] or values
        return values[0].words.lower() if values else None
    if noun.is_a("settings"):
        others = [each for each in clause.objects if each is not phrase]
        if values := clause.after(["to", "for"]) + others:
            return values[0].words.lower()
        if clause.quote:
            return clause.quote.strip(" .,").lower()
    words = [*clause.adverbs, *(each.head for each in clause.objects), clause.verb]
    for kind, states in DATA["states"].items():
        if noun.is_a(kind) and (clause.means("open", "close") or not path(stage, clause, DIRECTED)):
            return next((states[word] for word in words if word in states), None)
    return None


def is_arrangement(noun: str) -> bool:
    """Its place and time are changed by words alone."""
    return Phrase("noun", noun).is_a("occasions", "departures", "settings")


def _is_place(stage: Stage, phrase: Phrase) -> bool:
    if phrase.of and phrase.is_a("sides"):
        return stage.props.is_tangible(phrase.of)
    return stage.props.is_tangible(phrase) and not phrase.is_a("manners", "notice")


def _is_another(clause: Clause, phrase: Phrase) -> bool:
    """Whether it is new to the story, as "a cup" is, and "plates" in "the cups and plates"."""
    is_bare = phrase.kind == "noun" and not phrase.determiner
    return phrase.is_new or (is_bare and phrase in (clause.subjects + clause.objects)[1:])


def _is_named(goal: Phrase) -> bool:
    """Unlike "it" and "its place"."""
    has_owner = goal.owner is not None and goal.owner.kind != "pronoun"
    return has_owner or goal.words not in WORDS["same_place"] | WORDS["it"] | {"that"}


def _is_use(clause: Clause) -> bool:
    """As in "uses the tin to keep his nails"."""
    return bool(clause.parent and clause.parent.verb == "use" and clause.parent.objects)


def _pointed_at(
    stage: Stage, clause: Clause, phrase: Phrase, found: list[Adjunct]
) -> Adjunct | None:
    """The earlier phrase that "in it", "inside" or "there" stands for."""
    props = stage.props
    head = props.noun(phrase).head
    preposition = "in" if clause.has("in") or _is_use(clause) else ""
    if found:
        preposition = found[0].preposition
    if preposition in WORDS["inside"] and props.holder and props.holder.head != head:
        return Adjunct("in", props.holder)
    is_existential = clause.means("be") and not clause.objects  # "there is a key"
    is_there = (clause.link == "where" or "there" in clause.adverbs) and not is_existential
    latest = next((each for each in reversed(props.sites) if each.phrase.head != head), None)
    if latest and (found or is_there):
        return Adjunct(preposition or latest.preposition, latest.phrase)
    return None


def _is_occasion(stage: Stage, clause: Clause, noun: Phrase) -> bool:
    """A train may be one, and "her lunch" is none."""
    if noun.is_a("departures") and noun.head not in stage.props.survey.things:
        is_scheduled = any(each.kind == "state" for each in stage.homes([noun]))
        is_timed = clause.means("schedule") and any_is(clause.after(["at"]), "times", "hours")
        return is_scheduled or is_timed or bool(clause.after(["from"]))
    is_food = noun.owner is not None and noun.is_a("meals")
    return noun.is_a("occasions") and not (noun.is_plural or is_food)
