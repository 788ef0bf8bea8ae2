"""Clauses of seeing: things where they lie, or else deeds, which are left to `perception`."""

from pddlkit.mind.english import contents, perception
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import MOVING, SEEING, any_head, any_is, nested
from pddlkit.mind.english.nouns import HOLDERS, is_outside, packaged
from pddlkit.mind.english.sites import STATIC, path, site
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.world.story import Place, Thing


def read(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether the clause tells what they see or miss."""
    if any_head([each for each in clause.objects + clause.after(["with"]) if each.owner], "back"):
        return _turn_back(stage, people, clause)
    if clause.means("show") and not stage.props.labelled:
        return _show(stage, people, clause)
    is_sight = clause.means(*SEEING, "lack") or (clause.means("look") and not _looks_inside(clause))
    if not is_sight or contents.is_peek(stage, clause):
        return False
    if perception.catch_spy(stage, people, clause):
        return True
    is_at_label = stage.props.labelled and stage.spots.get(people[0]) in stage.opened
    is_bare = not clause.objects and all(each.link == "what" for each in clause.complements)
    if is_at_label and is_bare:  # they see what they have opened, and not what was done before
        return not clause.means("look")
    _see(stage, people, clause)
    return True


def _turn_back(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether the clause tells no more than that they have their back to things."""
    if clause.means("lapse", *MOVING):
        return False
    for person in people:
        perception.miss(stage, person)
    return True


def _show(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether it is a thing, where it lies, that someone is shown."""
    viewers = stage.cast.of(clause.objects + clause.after(["to"]))
    shown = [each for each in clause.objects if stage.homes([each])]
    if not (viewers and shown):
        return False
    for phrase in shown:
        contents.holds(stage, stage.homes([phrase])[0], [phrase], people + viewers)
    return True


def _looks_inside(clause: Clause) -> bool:
    if clause.has("in") and not clause.after(["from", "through"]):
        return True
    targets = clause.objects + clause.after(STATIC - {"at", "over"})
    is_it = any(each.words == "it" for each in targets)
    return is_it or any_is(targets, *HOLDERS, "surfaces", "lids")


def _see(stage: Stage, people: list[str], clause: Clause) -> None:
    if clause.means("find") and "empty" in clause.adverbs + [each.words for each in clause.objects]:
        return  # their opening it has shown them so
    is_looking_out = clause.means("look") and clause.after(["out of"]) and clause.progressive
    if is_looking_out and not any(map(stage.is_away, people)):
        stage.attentive -= set(people)  # from inside, that is to look away
    elif _sees_only_outside(stage, clause):
        _see_outside(stage, people, clause)
    elif clause.means("look") and "later" in clause.adverbs and not clause.complements:
        stage.hint(people)  # too late to see it done
    elif clause.means("look") and clause.after(["for"]):
        stage.hint(people if clause.form == "past" else [])
    elif (things := _visible_objects(stage, clause)) and not clause.means("watch", "hear"):
        for phrase in clause.after(["full of"]) or things:
            _see_thing(stage, people, clause, phrase)
    else:
        _see_happening(stage, people, clause)


def _sees_only_outside(stage: Stage, clause: Clause) -> bool:
    """Of a labelled container, or of its label."""
    props = stage.props
    is_packet = props.holder and packaged(props.holder) and len(stage.placings()) < 2
    targets = clause.objects + clause.after(["at"])
    is_of_deed = "all" in clause.adverbs or clause.after(["throughout"])  # "saw it all"
    if not (targets and (props.labelled or is_packet)) or is_of_deed or clause.after(["full of"]):
        return False
    if stage.placed(each for each in targets if each.kind == "noun"):
        return False
    return all(props.is_holder(each) or is_outside(each) or each.words == "it" for each in targets)


def _see_outside(stage: Stage, people: list[str], clause: Clause) -> None:
    contents.see_through(stage, people)
    if "only" in clause.adverbs:  # that contradicts their having seen in
        peeks = [each for each in stage.history if each.event.action == "open"]
        stage.doubt(person for person in people for each in peeks if each.is_witnessed_by(person))


def _visible_objects(stage: Stage, clause: Clause) -> list[Phrase]:
    return [each for each in clause.objects if _is_visible(stage, clause, each)]


def _is_visible(stage: Stage, clause: Clause, phrase: Phrase) -> bool:
    """Whether it is a thing, which "it" is in "saw it there" but not in "saw it all"."""
    if not stage.props.is_tangible(phrase) or contents.is_part(stage, phrase):
        return False
    if phrase.words == "it" and "all" not in clause.adverbs:
        return _is_sited(stage, clause) or clause.means("find")
    return not (phrase.of or phrase).is_a("news", "spyholes")


def _is_sited(stage: Stage, clause: Clause) -> bool:
    """Whether it says where the thing is, and not where it is seen from."""
    has_place = bool(path(stage, clause, STATIC)) or clause.has("in") or "there" in clause.adverbs
    others = [each for each in clause.phrases() if not stage.props.places(each)]
    return has_place and not any_is(others, "spyholes")


def _see_thing(stage: Stage, people: list[str], clause: Clause, phrase: Phrase) -> None:
    props = stage.props
    is_placed = bool(stage.placed([phrase]))
    is_open = stage.spots.get(people[0]) in stage.opened
    is_holder = props.is_holder(props.noun(phrase)) and not (is_placed or is_open)
    place = _seen_at(stage, people[0], clause, phrase, is_holder)
    if props.labelled and props.places(phrase) == props.places(props.labelled) and not is_placed:
        return
    if place and not (is_holder and place.kind == "room"):
        contents.holds(stage, place, [phrase], people)
        _note_last_sight(stage, people, clause)
    elif not (is_holder or phrase.is_new):
        stage.hint(people)


def _seen_at(
    stage: Stage, person: str, clause: Clause, phrase: Phrase, is_holder: bool
) -> Place | None:
    """Where the clause says, where it lay, in what they have opened, or else where it is found."""
    props = stage.props
    spot = stage.spots.get(person)
    if _is_sited(stage, clause):
        if place := site(stage, clause, phrase, person):
            return place
    elif things := stage.placed([phrase]):
        if clause.perfect and len(stage.placings(*things)) > 1:
            return None  # it may then have been at an earlier place
        return next(iter(stage.homes([phrase])), None)
    elif spot in stage.opened and not props.places(phrase):
        return spot
    if props.labelled and not is_holder and (clause.means("find") or clause.after(["full of"])):
        is_full = stage.things_at(props.places(props.labelled))
        return None if is_full and phrase.determiner == "the" else contents.container(stage)
    is_expected = phrase.determiner == "the" and " " not in phrase.words
    return stage.room_of(person) if clause.means("find") and is_expected else None


def _note_last_sight(stage: Stage, people: list[str], clause: Clause) -> None:
    """Whoever is said to have seen a thing where it no longer is has missed what came after."""
    for seen in stage.told.get(clause, ()):
        later = [each for each in stage.history_of(seen.event.thing) if each.number > seen.number]
        for episode in later:
            for person in people:
                episode.settle(person, "missed")


def _see_happening(stage: Stage, people: list[str], clause: Clause) -> None:
    """What is seen is a state of things, a deed of the story, or something beside the point."""
    is_by_all = any_is(clause.subjects, "everyone", "collectives")
    if is_by_all and perception.concerns_story(stage, clause):
        for episode in perception.in_question(stage, ""):
            episode.default = "saw"
    finds_thing = clause.means("find") and not clause.complements
    for person in people:
        if states := _states_seen(stage, clause):
            for thing, place in states:
                contents.learn(stage, [person], thing, place)
        elif perception.concerns_story(stage, clause) and not finds_thing:
            perception.witness(stage, person, clause)
        elif not any(map(is_outside, clause.phrases())):
            _see_other(stage, person, clause)


def _states_seen(stage: Stage, clause: Clause) -> list[tuple[Thing, Place]]:
    """As in "saw it lying there", which is not to see who put it there."""
    if not all(each.means("be", "contain") for each in clause.complements):
        return []
    for inner in clause.complements:
        if inner.adverbs == ["there"] and not inner.adjuncts:
            things = stage.placed(inner.subjects)
            return list(zip(things, stage.homes(inner.subjects), strict=False))
    events = [event for each in clause.complements for event in stage.events_of(each)]
    return [(each.thing, each.place) for each in events if each.thing and each.place]


def _see_other(stage: Stage, person: str, clause: Clause) -> None:
    """Something else holds their eye. If the story has spoken of it, it may tell them more."""
    stage.attentive.discard(person)
    if perception.is_shut(stage):
        return
    inner = [phrase for each in nested(clause) for phrase in each.subjects + each.objects]
    seen = [each for each in clause.objects + inner if not each.is_a("intangibles", "far")]
    is_familiar = any(map(_is_definite, seen)) and not clause.means("hear")
    is_unnamed = not (clause.objects or clause.means("find"))
    if is_familiar or is_unnamed or any(map(stage.props.things, seen)):
        stage.hint([person])


def _is_definite(phrase: Phrase) -> bool:
    return phrase.kind == "pronoun" or phrase.determiner in WORDS["definite"]
