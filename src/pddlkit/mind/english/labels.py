"""A labelled container: what it seems to hold, what it does hold, and who may know better."""

from pddlkit.mind.english import contents, wording
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import MENTAL, any_is, mood
from pddlkit.mind.english.nouns import is_outside, noun_of
from pddlkit.mind.english.sites import path
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.world.story import Place, key

# These senses need no more than a container's outside.
_OUTWARD = (
    "outward", "superficial", "go", "arrive", "leave", "still", "intend", "read", "think", "ask",
    "tell", "lapse", "wake", "dismiss",
)  # fmt: skip
_NO_GOODS = (
    "labels", "ideas", "times", "body", "glances", "rooms", "news", "manners", "qualities",
    "intangibles",
)  # fmt: skip


def read(stage: Stage, clause: Clause) -> bool:
    """Whether the clause tells what is on a container, and nothing else."""
    bearer, suggested = wording.read(stage, clause)
    place = contents.container(stage, bearer) if suggested else None
    if place is None:
        return False
    _label(stage, clause, place, suggested[0])
    writers = stage.cast.of(clause.subjects)
    if not writers:
        goods = contents.goods_of(stage, clause)
        return all(each in suggested or is_outside(each) for each in goods)
    is_written = clause.means("label", "inscribe", "put")
    if is_written:
        place.insiders.update(writers)
    return is_written


def reveal(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether it tells what a labelled container holds, in words that have no sense of that."""
    labelled = stage.props.labelled
    if labelled is None or stage.things_at(stage.props.places(labelled)):
        return False
    phrases = _uncovered(stage, people, clause) or _stowed(stage, clause)
    goods = [each for each in phrases if _is_novel(stage, each, labelled)]
    place = contents.container(stage, labelled) if goods else None
    if place:
        contents.holds(stage, place, goods, people)
    return place is not None


def shows_outside(stage: Stage, clause: Clause) -> bool:
    """Whether someone is shown, or handed, the labelled container and no more."""
    is_shown = clause.means("show") and stage.props.labelled is not None and not clause.complements
    return is_shown and not stage.opened and not _inner_objects(stage, clause)


def note_insiders(stage: Stage, clause: Clause) -> None:
    """Only those who keep to a container's outside can be taken to go by its label."""
    props = stage.props
    if props.holder is None:
        return
    phrases = clause.phrases()
    people = stage.cast.of([*phrases, *(each.of for each in phrases)])
    insiders = stage.insiders.setdefault(props.holder.head, set())
    touches = _concerns_container(stage, phrases)
    if clause in stage.told:
        insiders.update(stage.cast.of(clause.after(["thanks to", "because of", "by"])))
    elif mood(clause) == "denied":
        if clause.means("read", "believe", "deceive") and (touches or not clause.objects):
            insiders.update(people)
        elif clause.means("open", "look", "see", "know", "tell") and len(people) == 1:
            insiders.difference_update(people)
    elif people and props.labelled and _tampers_with_label(clause):
        stage.doubt(places=props.places(props.holder))
    elif touches and (_mentions(clause, "clear") or _mentions(clause, "illegible")):
        stage.revealing.add(props.holder.head)
        if _mentions(clause, "transparent") and not people:
            stage.transparent.add(props.holder.head)
    elif clause.means("read") and touches:
        contents.see_through(stage, people)
        if any_is(phrases, "messages"):
            insiders.update(people)
    elif clause.means("show") and props.labelled and _shows_contents(stage, clause):
        contents.show_contents(stage, stage.cast.of(clause.objects + clause.after(["to"])))
    elif _is_inward(stage, clause, touches) or _attends_filling(stage, clause):
        insiders.update(people)


def _label(stage: Stage, clause: Clause, place: Place, text: Phrase) -> None:
    props = stage.props
    earlier = {key(word) for thing in place.suggests for word in thing.noun.split()}
    is_different = earlier.isdisjoint(map(key, text.words.split()))
    if place in stage.marked and is_different and not clause.parent:
        stage.doubt(places=[place])  # it is labelled twice
    named = props.holder.of if props.holder else None
    if named and not named.determiner and key(named.head) != key(text.head):
        contents.holds(stage, place, [named], [])  # a tin of pins, whatever its label says
    props.suggest(place, noun_of(text))
    props.labelled = props.holder
    stage.marked.add(place)


def _uncovered(stage: Stage, people: list[str], clause: Clause) -> list[Phrase]:
    """Just after it is opened the verb hardly matters, as in "Out falls a key"."""
    if stage.sentence - stage.revelation > 1 or clause.link in WORDS["prior"]:
        return []
    is_at_container = all(_is_of_container(stage, each) for _, each in path(stage, clause))
    if not is_at_container or (people and not clause.means("see", "find", "uncover")):
        return []
    return clause.objects + clause.after(["with", "full of", "but"]) + clause.subjects


def _stowed(stage: Stage, clause: Clause) -> list[Phrase]:
    """As in "reused it for seeds" and "had mixed paint in it"."""
    if clause.means("put", "fill", "swap", "keep", "intend", *MENTAL):
        return []
    if clause.verb in ("use", "reuse") and _concerns_container(stage, clause.objects):
        return clause.after(["for"])
    is_within = _concerns_container(stage, clause.after(["in", "inside"]))
    return clause.objects if is_within and not clause.means("be", "contain") else []


def _is_novel(stage: Stage, phrase: Phrase, labelled: Phrase) -> bool:
    is_container = phrase.head == labelled.head and not phrase.is_new
    if is_container or phrase.determiner in ("the", "this", "its") or phrase.is_negative:
        return False
    is_thing = phrase.kind == "noun" and not stage.props.is_personal(phrase)
    return is_thing and not phrase.is_a(*_NO_GOODS)


def _concerns_container(stage: Stage, phrases: list[Phrase]) -> bool:
    return any(_is_of_container(stage, each) for each in phrases)


def _is_of_container(stage: Stage, phrase: Phrase) -> bool:
    is_named = stage.props.is_holder(phrase) or is_outside(phrase) or stage.props.things(phrase)
    return bool(is_named) or phrase.words in WORDS["pointers"]


def _mentions(clause: Clause, word_class: str) -> bool:
    words = [word for each in clause.phrases() for word in each.words.lower().split()]
    return clause.has(word_class) or not WORDS[word_class].isdisjoint(words)


def _tampers_with_label(clause: Clause) -> bool:
    is_handled = clause.means("put", "take", "write", "swap", "alter", "inscribe")
    return is_handled and any_is(clause.objects, "signs") and not clause.means("leave")


def _inner_objects(stage: Stage, clause: Clause) -> list[Phrase]:
    """Those that are neither the container, nor its outside, nor people."""
    props = stage.props
    nouns = {each: props.noun(each) for each in clause.objects if not props.is_personal(each)}
    return [each for each, noun in nouns.items() if not (props.is_holder(noun) or is_outside(noun))]


def _shows_contents(stage: Stage, clause: Clause) -> bool:
    shown = _inner_objects(stage, clause)
    is_named = any(each.head in ("contents", "inside") for each in shown) or stage.placed(shown)
    return bool(is_named) or any(each.link in ("what", "that") for each in clause.complements)


def _is_inward(stage: Stage, clause: Clause, touches: bool) -> bool:
    """Whether it may show them more than the outside."""
    phrases = clause.phrases()
    nouns = [each for each in map(stage.props.noun, phrases) if not is_outside(each)]
    goods = stage.placed(each for each in nouns if not stage.props.is_holder(each))
    if clause.means("believe"):
        return False
    if goods or clause.means("distrust") or _mentions(clause, "illegible"):
        return True
    is_owner = any(each.role == "owner" for each in phrases)
    if is_owner or (touches and clause.verb == "prepare"):
        return True
    if clause.means("show") and _inner_objects(stage, clause):
        return True
    if clause.means("assist", "know", "learn") or any_is(phrases, "messages", "secrets"):
        return not _knows_something_else(clause)
    if clause.means("see", "find", "look", "show", "watch", "be", "hear") or clause.verb == "reach":
        is_within = clause.has("in") and not clause.means("arrive")
        return is_within or clause.means("hear") or _mentions(clause, "revealing")
    return touches and not clause.means(*_OUTWARD)


def _knows_something_else(clause: Clause) -> bool:
    """As in "knows that it is late", but not "knows that the label is wrong"."""
    topics = [each for inner in clause.complements for each in inner.subjects]
    return clause.means("know") and bool(clause.complements) and not any(map(is_outside, topics))


def _attends_filling(stage: Stage, clause: Clause) -> bool:
    """Whoever does anything straight after the filling may have been there for it."""
    is_idle = clause.means("arrive", "go", "leave", "intend", "tell", "read", *MENTAL)
    if is_idle or clause.verb == "be" or clause.perfect or clause.link == "which":
        return False
    fillings = [each for each in stage.placings()[-1:] if each.event.actor and each.is_at_label]
    recent = [each for each in fillings if stage.sentence - each.sentence <= 1]
    return any(each.sentence > stage.time_passed for each in recent)
