"""The moment that a phrase or clause of a question means."""

from pddlkit.mind import salience
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.frames import is_ranked, parts_of, rank_of, text_of
from pddlkit.mind.lexicon import DATA, WORDS
from pddlkit.mind.mentions import Mentions
from pddlkit.mind.question import Fact, Named, When

RELATIONS: dict[str, str] = DATA["relations_in_time"]


def time_of(preposition: str, phrase: Phrase, tense: str, mentions: Mentions) -> When | None:
    """None if it means no moment. In the present or future, most times are the story's end."""
    if phrase.is_a("earliest") and preposition in ("adverb", "at", "in"):
        return When("start")
    if preposition == "adverb":
        return When("previous") if phrase.words in WORDS["formerly"] else None
    if preposition in ("at", "in", "by") and text_of(phrase) == "end":
        return When()
    story = mentions.story
    is_over = tense == "present" and salience.is_gone_by(story, phrase.words)
    if _is_still_to_come(preposition, phrase, tense) and not is_over:
        return None if is_ranked(phrase) else When()
    if preposition in ("at", "on") and phrase.is_a("times"):
        preposition = "during"
    if preposition not in RELATIONS:
        return None
    relation = RELATIONS[preposition]
    things = salience.travelling_things(story)
    if phrase.is_a("moves") and len(things) == 1:
        return When(relation, Fact("move", thing=things[0], verb=rank_of(phrase)))
    props: list[Named] = [*story.places, *story.things]
    if mentions.named(phrase.words, props):
        return None
    return When(relation, Fact("deed", words=(phrase.words,)))


def is_idle(clauses: list[Clause], tense: str, believers: list[str], mentions: Mentions) -> bool:
    """Whether they tell of what is still to come, and would move nothing and inform nobody."""
    first = clauses[0]
    if tense == "past" or any(each.negated or each.verb in WORDS["misleading"] for each in clauses):
        return False
    is_errand = first.passive and first.verb in ("ask", "send")
    if is_errand or first.verb in WORDS["needing"]:  # what follows is only wished for
        return all(each.parent for each in clauses[1:])
    if any(_matters(each, believers, mentions) for each in clauses):
        return False
    is_done = first.link in ("after", "once") and not first.means("arrive")
    if is_done and salience.labelled_places(mentions.story):
        return False  # whatever is done with a container may show what it holds
    is_awaited = first.link in WORDS["waiting"] and first.form != "past"
    return is_awaited and (tense == "future" or not first.means("leave", "go"))


def is_from_outside(clause: Clause, mentions: Mentions) -> bool:
    """Whether it tells of meeting a labelled container, or its label, with no look inside."""
    kind, parts = parts_of(clause)
    story = mentions.story
    if clause.link == "without" or clause.negated:
        is_meeting = kind == "open" or clause.verb == "look"
    else:
        is_meeting = kind != "open" and clause.verb in WORDS["meeting"]
        is_meeting = is_meeting and clause.link != "before" and not clause.after(WORDS["inside"])
    known: list[Named] = [*story.people, *salience.labelled_places(story)]
    return is_meeting and all(
        phrase.kind == "pronoun"
        or phrase.words == "only"
        or phrase.is_a("signs", "markings", "rooms", "earliest", "stranded")
        or mentions.named(text_of(phrase), known)
        for _, phrase in parts
    )


def _is_still_to_come(preposition: str, phrase: Phrase, tense: str) -> bool:
    if tense == "past" or (preposition == "before" and tense != "future"):
        return False
    is_time = phrase.is_a("times") or phrase.words in WORDS["hours"]
    is_occasion = preposition != "during" and phrase.is_a("activities", "occasions", "moves")
    return (is_time or is_occasion) and preposition in WORDS["timing"]


def _matters(clause: Clause, believers: list[str], mentions: Mentions) -> bool:
    """Anything but a journey may, if it is another's deed or is done at a place of the story."""
    is_handling = bool(clause.objects) and clause.means("put")
    if is_handling or clause.means(*WORDS["informing"]):
        return True
    if clause.means("arrive", "leave", "go", "wake") or clause.verb == "reach":
        return False
    doers = [mentions.people(text_of(each)) for each in clause.subjects]
    places = [place for each in clause.phrases() for place in mentions.places(text_of(each))]
    is_anothers = any(each and set(each).isdisjoint(believers) for each in doers)
    return is_anothers or any(place.kind != "room" and not place.suggests for place in places)
