"""What some words, spoken or thought, say of where a thing is."""

from collections.abc import Sequence
from dataclasses import replace

from pddlkit.mind.english import contents, moves
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.episodes import claim_of
from pddlkit.mind.english.moods import any_is, is_denied
from pddlkit.mind.english.nouns import FURNITURE
from pddlkit.mind.english.sites import is_arrangement, path, site, state
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import DATA, ORDINALS, WORDS
from pddlkit.mind.world.story import Claim, Event, Place, Thing


def claim(stage: Stage, said: Sequence[Clause]) -> Event | None:
    """What the clauses say last of where a thing is, will be, or has been put."""
    for clause in filter(_is_asserted, reversed(said)):
        goods = contents.goods_of(stage, clause) or _offered(stage, clause)
        phrase = _theme(stage, clause, goods or _candidates(stage, clause))
        if phrase is None:
            continue
        place = contents.container(stage) if goods else _claimed_site(stage, clause, phrase)
        place = place or _just_placed(stage, clause, phrase)
        if place:
            return _telling(stage, clause, stage.props.thing(phrase), place)
    return None


def news(stage: Stage, speaker: str, things: Sequence[Thing] = ()) -> Event | None:
    """To tell someone "about it" is to tell where one knows the thing to be."""
    placings = [each for each in stage.placings(*things) if str(each.event.place) != "gone"]
    placings = [each for each in placings if not _is_note(each.event.thing)] or placings
    labelled = [each for each in placings if each.is_at_label]
    labelled = [each for each in labelled if len(stage.history_of(each.event.thing)) == 1]
    heard = [each for each in stage.episodes if each.event.claim and not things]
    is_newcomer = not any(speaker in each.presumed | each.stated for each in stage.history)
    for episode in sorted(heard + (labelled or placings), key=lambda each: -each.number):
        if episode.view(speaker) == "unsure" and episode.event.actor and not is_newcomer:
            return None
        if is_newcomer or episode.view(speaker) != "missed":
            return Event("tell", thing=episode.event.thing, claim=claim_of(episode.event))
    return None


def tells_news(stage: Stage, clause: Clause, said: list[Clause]) -> bool:
    """As in "told her", "told her where it was", "mentioned this" and "let her know"."""
    about = clause.after(["about", "of", "with"] if clause.means("call") else ["about", "of"])
    is_telling = clause.means("tell", "show", "write", "call") or clause.after(["about"])
    if clause.quote or clause.means("reply") or not is_telling or not all(map(_points_back, said)):
        return False
    topics = [each for each in clause.objects + about if not stage.cast.of([each])]
    for topic in topics:
        is_of_thing = topic in about and stage.props.things(topic)
        if " " in topic.words and topic.words.split()[0] in ORDINALS:
            return False
        if not (is_of_thing or topic.is_a("news", "messages", "inboxes")):
            return False
    if clause.means("write"):  # "wrote a note" does not say what about
        topics = [each for each in topics if each in about or not each.is_a("messages")]
    says_so = "so" in clause.adverbs or clause.text.endswith(" so")
    return bool(said or topics) or says_so or clause.means("inform") or clause.form == "to"


def doubt_words(
    stage: Stage, listeners: list[str], clause: Clause, said: list[Clause], is_reply: bool
) -> None:
    """Words that gave no claim may still be one, if they touch on a thing or a place."""
    phrases = [each for inner in (clause, *said) for each in inner.phrases()]
    names_thing = any(map(stage.props.things, phrases))
    names_place = _names_place(stage, phrases, said)
    is_asserted = not (said and said[0].link in WORDS["unasserted"])
    is_tentative = said and all(each.modal in ("might", "would", "could") for each in said)
    is_wordless = clause.link == "with" and not (said or clause.objects)
    if clause.form == "to" or is_tentative or is_wordless:
        stage.hint(listeners)
    elif is_reply or (names_thing and names_place and is_asserted):
        stage.doubt(listeners)
    elif not said:
        stage.hint(listeners)
    elif names_thing or names_place or any(each.has("pointing") for each in said):
        stage.hint(listeners + stage.cast.of(clause.subjects))


def _candidates(stage: Stage, clause: Clause) -> list[Phrase]:
    """What it may place. "We will use the hall instead" and "we meet there" place a meeting."""
    is_amended = "instead" in clause.adverbs and not clause.objects
    if is_amended and all(map(stage.props.is_personal, clause.subjects)):
        nouns = [each.noun for each in stage.locations if is_arrangement(each.noun)]
        return [Phrase("noun", noun, "the") for noun in nouns]
    if noun := DATA["gatherings"].get(clause.verb):
        occasions = [each for each in stage.props.focus if each.is_a("occasions")]
        return occasions[-1:] or [Phrase("noun", noun, "the")]
    return clause.subjects if clause.verb == "be" else clause.objects or clause.subjects


def _theme(stage: Stage, clause: Clause, candidates: list[Phrase]) -> Phrase | None:
    """The first that is a thing. A note that says "it" is not about itself."""
    props = stage.props
    phrase = next((each for each in candidates if _is_thing(stage, clause, each)), None)
    if phrase is None or props.noun(phrase).kind == "pronoun":
        return None
    if phrase.kind == "pronoun" and props.noun(phrase).is_a("messages"):
        known = [each for each in props.focus if stage.placed([each]) and not each.is_a("messages")]
        return known[-1] if known else phrase
    return phrase


def _claimed_site(stage: Stage, clause: Clause, phrase: Phrase) -> Place | None:
    is_placing = clause.means("be", "put", "find", "see", "schedule")
    if stage.props.things(phrase) or is_placing or clause.verb in DATA["gatherings"]:
        return site(stage, clause, phrase)
    return None


def _just_placed(stage: Stage, clause: Clause, phrase: Phrase) -> Place | None:
    """As in "put it in the shed and told him that it was there"."""
    if clause.verb != "be" or clause.adverbs != ["there"]:
        return None
    placings = moves.placings_of(stage, phrase)
    is_fresh = placings and placings[-1].sentence == stage.sentence
    return placings[-1].event.place if is_fresh else None


def _telling(stage: Stage, clause: Clause, thing: Thing, place: Place) -> Event:
    """Of a promise, it is left open who takes it as news."""
    said = Claim(thing.noun, place, positive=not is_denied(clause))
    event = Event("tell", thing=thing, claim=said, text=clause.text)
    if clause.modal and place.kind != "state" and stage.story.people:
        return replace(event, unsure=frozenset(stage.story.people), convinces=True)
    return event


def _is_note(thing: Thing | None) -> bool:
    return Phrase("noun", str(thing)).is_a("messages", "signs")


def _names_place(stage: Stage, phrases: list[Phrase], said: list[Clause]) -> bool:
    if any_is(phrases, "rooms", "far", *FURNITURE) or any(map(stage.props.places, phrases)):
        return True
    return any(each.has("away") or path(stage, each) for each in said)


def _offered(stage: Stage, clause: Clause) -> list[Phrase]:
    """Of a labelled container, "there's a ladybird" says what it holds."""
    is_bare = clause.verb == "be" and clause.has("here") and not path(stage, clause)
    return clause.subjects if stage.props.labelled and is_bare and not is_denied(clause) else []


def _points_back(said: Clause) -> bool:
    is_placeless = said.means("put") and not said.adjuncts
    return is_placeless or said.link in ("where", "what") or said.verb == "know"


def _is_asserted(clause: Clause) -> bool:
    governor = clause.parent
    is_gerund = clause.form == "ing" and clause.link != "which"
    if clause.link in WORDS["unasserted"] or (is_gerund and governor and not governor.parent):
        return False
    return clause.means("put", "schedule") or not clause.means("go", "look")


def _is_thing(stage: Stage, clause: Clause, phrase: Phrase) -> bool:
    is_thing = stage.props.is_tangible(phrase) or bool(state(stage, clause, phrase))
    return is_thing and not (phrase.seems_personal or phrase.words in WORDS["speakers"])
