"""What a container holds, and who comes to know it."""

from pddlkit.mind.english import moves
from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.moods import any_is
from pddlkit.mind.english.nouns import FURNITURE, is_kind_of, is_outside, noun_of, packaged
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.world.story import Event, Place, Thing, key


def container(
    stage: Stage, phrase: Phrase | None = None, room: Place | None = None
) -> Place | None:
    """The one that the phrase means, if any. "It", "the lid" and no phrase mean the latest."""
    props = stage.props
    if phrase is None or phrase.words in WORDS["the_container"] or is_outside(phrase):
        whole = phrase and (phrase.of or phrase.owner)
        phrase = whole if whole and props.is_holder(whole) else props.holder
    if phrase is None:
        return None
    can_hold = phrase is props.holder or props.is_holder(phrase) or phrase.is_a("surfaces")
    if not (can_hold or props.places(phrase)):
        return None
    props.holder = phrase
    return props.place([Adjunct("to", phrase)], room or stage.scene, phrase.is_a("repeated"))


def is_part(stage: Stage, phrase: Phrase) -> bool:
    """Whether it is the lid or label of the container in question, and no thing of its own."""
    props = stage.props
    if not (props.holder and is_outside(phrase)) or props.things(phrase):
        return False
    is_labelled = bool(props.labelled or packaged(props.holder))
    return phrase.head in ("lid", "label") or (is_labelled and " " not in phrase.words)


def note_holder(stage: Stage, clause: Clause) -> None:
    """Keeps track of the container in question."""
    props = stage.props
    for phrase in reversed(clause.phrases()):
        if not (props.is_holder(phrase) and _becomes_holder(stage, clause, phrase)):
            continue
        props.holder = phrase
        if not WORDS["transparent"].isdisjoint(phrase.words.split()):
            stage.transparent.add(phrase.head)
        is_introduced = phrase.is_new and not stage.placings()
        if is_introduced and phrase.head in props.survey.containers and packaged(phrase):
            props.labelled = phrase


def goods_of(stage: Stage, clause: Clause) -> list[Phrase]:
    """What the clause says that a container holds, as "it is full of nails" does."""
    props = stage.props
    if full := clause.after(["full of"]):
        return full
    if clause.passive:
        if clause.means("contain") or any_is(clause.objects, "surfaces"):
            return clause.after(["with"])
        return clause.after(["for"]) if clause.verb == "use" and props.labelled else []
    if not clause.subjects or props.is_personal(clause.subjects[0]):
        return []
    nouns = [each for each in clause.objects + clause.after(["but"]) if each.kind == "noun"]
    nouns = [each for each in nouns if not (each.is_negative or each in props.survey.depicted)]
    if clause.verb == "be" and _is_of_contents(stage, clause):
        nouns = [each for each in nouns if each.head not in WORDS["qualities"]]
        return [each for each in nouns if not (props.holder and each.head == props.holder.head)]
    owner = props.noun(clause.subjects[0])
    can_hold = props.is_holder(owner) or owner.is_a(*FURNITURE, "rooms")
    is_furnished = clause.verb == "have" and can_hold and not any_is(clause.after(["on"]), "lids")
    return nouns if clause.means("contain") or is_furnished else []


def note_absent(stage: Stage, clause: Clause) -> None:
    """To say what a container lacks is to make a point of what it holds."""
    props = stage.props
    if props.holder is None or len(stage.placings()) > 1:
        return
    arguments = [] if stage.cast.of(clause.subjects) else clause.subjects
    lacking = [each for each in arguments + clause.objects if not props.is_holder(each)]
    words = props.holder.words.replace("-", " ").split()[:-1]
    expected = [thing for place in props.places(props.holder) for thing in place.suggests]
    words += [word for thing in expected for word in thing.noun.split()]
    for phrase in lacking:
        if key(phrase.head) in map(key, words) and (place := container(stage)):
            props.suggest(place, str(place.suggests[0]) if place.suggests else noun_of(phrase))
            props.labelled = props.holder
            stage.revelation = stage.sentence


def note_empty(stage: Stage) -> None:
    if (place := container(stage)) and not stage.things_at([place]):
        stage.empty.add(place)


def holds(stage: Stage, place: Place, phrases: list[Phrase], knowers: list[str]) -> None:
    """The narrator says that they are at the place, and that these people know it."""
    props = stage.props
    stage.told.setdefault(stage.clause, [])
    for phrase in [each for each in phrases if _is_held(stage, place, each)]:
        is_particular = phrase.of or phrase.owner or props.things(phrase)
        if place.kind == "room" and phrase.is_a(*FURNITURE) and not is_particular:
            _furnish(stage, place, phrase)
            continue
        is_elsewhere = any(stage.locations[each] is not place for each in stage.placed([phrase]))
        is_listed = len(phrases) > 1 and not phrase.determiner
        thing = props.thing(phrase, is_another=is_elsewhere and (phrase.is_new or is_listed))
        if thing is not place.body:
            learn(stage, knowers, thing, place)
        is_news = phrase.owner or phrase.determiner not in WORDS["definite"]
        if place.suggests and is_news and _is_holder_central(stage):
            props.labelled = props.labelled or props.holder


def learn(stage: Stage, people: list[str], thing: Thing, place: Place) -> None:
    """They see, or know, that the thing is or was there."""
    episode = moves.locate(stage, thing, place)
    is_discovery = stage.locations[thing] is place and episode.sentence < stage.sentence
    if is_discovery and not (stage.clause.perfect or all(map(episode.is_witnessed_by, people))):
        episode = stage.happen(Event("state", place=place, thing=thing))
        is_close = not any(stage.is_away(each) or stage.spots.get(each) is place for each in people)
        if place.suggests and is_close:
            bystanders = [each for each, spot in stage.spots.items() if spot is place]
            episode.presumed |= dict.fromkeys(bystanders, "unsure")
    for person in people:
        episode.stated[person] = "spied" if stage.is_away(person) and not is_discovery else "saw"
        stage.start(person, stage.room_of(place))


def is_peek(stage: Stage, clause: Clause) -> bool:
    """Of a labelled container, "has checked" and "has seen inside" need not name it."""
    is_bare = all(each.is_a("glances") for each in clause.objects) and not clause.complements
    is_inward = clause.means("pry") or (clause.means("see") and clause.has("in"))
    is_from_outside = bool(clause.after(["at", "through", "from"]))
    return stage.props.labelled is not None and is_bare and is_inward and not is_from_outside


def see_through(stage: Stage, people: list[str]) -> None:
    """To see the outside of a transparent container is to see what it holds."""
    if stage.props.holder and stage.props.holder.head in stage.transparent:
        show_contents(stage, people)


def show_contents(stage: Stage, people: list[str]) -> None:
    if stage.props.holder is None:
        return
    for place in stage.props.places(stage.props.holder):
        for thing in stage.things_at([place]):
            learn(stage, people, thing, place)


def _becomes_holder(stage: Stage, clause: Clause, phrase: Phrase) -> bool:
    """A labelled container stays the one in question, whatever else it lies in."""
    holder = stage.props.holder
    if holder:
        is_goods = not (phrase.determiner or phrase.owner)  # "it is full of bottles"
        is_alike = phrase.words == holder.head or is_kind_of(holder.words, phrase.words)
        if is_goods or (is_alike and not phrase.is_new):
            return False
    if clause.means("open", "label", "fill") and phrase in clause.objects:
        return True
    is_free = phrase in clause.subjects + clause.objects or not (holder and packaged(holder))
    return is_free and not stage.props.labelled


def _is_of_contents(stage: Stage, clause: Clause) -> bool:
    """As in "the contents are", and for a labelled container in "it is" and "inside are"."""
    props = stage.props
    subject = clause.subjects[0]
    is_labelled = props.holder and (props.labelled or (packaged(props.holder) and stage.opened))
    is_pointed = subject.words in ("it", "that", "they", "this")
    is_inside = clause.has("in") and not clause.adjuncts
    return subject.head == "contents" or bool(is_labelled and (is_pointed or is_inside))


def _is_held(stage: Stage, place: Place, phrase: Phrase) -> bool:
    props = stage.props
    if phrase.is_negative or phrase.words in WORDS["something"] or props.is_room(phrase):
        return False
    if phrase.is_new and place in stage.opened and not phrase.is_a("labels"):
        return True
    is_marking = is_outside(phrase) and place.kind == "container" and not stage.clause.adjuncts
    is_furniture = any(each.room is place for each in props.places(phrase)) and not phrase.is_new
    return not (is_marking or is_furniture or is_part(stage, phrase))


def _furnish(stage: Stage, room: Place, phrase: Phrase) -> None:
    if not stage.spots:
        stage.scene = room
    if not phrase.is_plural:
        stage.props.place([Adjunct("to", phrase), Adjunct("in", Phrase("noun", room.noun))], room)


def _is_holder_central(stage: Stage) -> bool:
    """Whether the story is about what the container holds, rather than about a move."""
    holder = stage.props.holder
    survey = stage.props.survey
    return holder is not None and (holder.head in survey.containers or not survey.has_moves)
