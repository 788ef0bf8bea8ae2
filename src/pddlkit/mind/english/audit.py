"""What a clause may have done beyond the events that were read from it.

The tests ask what it mentions, and not how it was parsed, so they hold for any wording.
"""

from pddlkit.mind.english import attention
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import MENTAL, MOVING, any_is
from pddlkit.mind.english.sites import STATIC, path
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS

_UNMOVING = (*MENTAL, "tell", "ask", "intend", "inert", "open", "look", "label", "write")
_UNINFORMING = (
    *MENTAL, "assist", "inert", "intend", "achieve", "resolve", "lapse", "wake", "dismiss", "tell",
    "ask",
)  # fmt: skip


def audit(stage: Stage, clause: Clause) -> None:
    """Of a clause that is told as fact."""
    involved = stage.cast.of(part for each in clause.phrases() for part in (each, each.owner))
    _lost_change(stage, clause)
    _lost_move(stage, clause)
    attention.review(stage, clause, involved)
    _tip_off(stage, clause, involved)
    _betrayal(stage, clause, involved)
    _coincidence(stage, clause)
    _hindrance(stage, clause, involved)
    _connivance(stage, clause)
    _correction(stage, clause)


def _lost_change(stage: Stage, clause: Clause) -> None:
    """Things may be swapped, poured, used up or taken along with no event to show it."""
    is_reshuffle = clause.means("swap") or (clause.means("empty") and stage.placed(clause.objects))
    if is_reshuffle and not any(each.place for each in stage.events_of(clause)):
        stage.doubt(things=stage.placed(clause.objects) or stage.locations)
    if clause.means("fill") and clause.after(["with"]) and not stage.events_of(clause):
        stage.doubt(places=[place for each in clause.objects for place in stage.props.places(each)])
    holders = [] if clause.means("fill") else clause.objects
    emptied = [each for each in holders if each.words.startswith("empty ")]
    stage.mislay(stage.things_at([place for each in emptied for place in stage.props.places(each)]))
    if clause.verb == "use" and not {"all", "up"}.isdisjoint(clause.adverbs):
        stage.mislay(stage.placed(clause.objects))
    if "too" in clause.adverbs and clause.means(*MOVING):  # "and the key too"
        stage.doubt(things=stage.placed(phrase for _, phrase in clause.adjuncts))


def _lost_move(stage: Stage, clause: Clause) -> None:
    """A thing and a place in one clause should have made an event."""
    if clause.means(*_UNMOVING) or clause in stage.told or not path(stage, clause):
        return
    pointers = [each for each in clause.objects if each.words in WORDS["pointers"]]
    is_lost = any(_is_astray(stage, each) for each in pointers)
    stage.doubt(things=stage.locations if is_lost else ())
    stage.lose_track(clause.objects)
    if _may_move_subject(stage, clause):
        stage.lose_track(clause.subjects)


def _is_astray(stage: Stage, pointer: Phrase) -> bool:
    """Whether "it" was taken for nothing, or only for a note."""
    noun = stage.props.noun(pointer)
    return not stage.cast.of([pointer]) and (noun is pointer or noun.is_a("messages"))


def _may_move_subject(stage: Stage, clause: Clause) -> bool:
    """As in "the keys slid under the sofa" and "they went into the drawer"."""
    if any(each.words == "they" for each in clause.subjects):
        return bool(clause.after(["into"]))
    return not stage.cast.of(clause.subjects)


def _tip_off(stage: Stage, clause: Clause, involved: list[str]) -> None:
    """Whoever missed a move may learn of it by meeting someone, or coming upon the thing."""
    if stage.props.labelled or _is_uninforming(clause) or _was_read(stage, clause, involved):
        return
    is_at_site = _is_at_site(stage, clause)
    if _is_contact(clause, involved):
        stage.hint(involved if len(involved) > 1 else stage.story.people)
    elif is_at_site and not involved:
        present = [each for each in stage.story.people if not stage.is_away(each)]
        stage.hint([*present, *stage.watching])
    elif is_at_site or _meets_source(stage, clause, involved):
        stage.hint(involved)


def _is_uninforming(clause: Clause) -> bool:
    is_probing = clause.means("show", "read") or (clause.verb == "try" and clause.objects)
    return clause.means("close") or (clause.means(*_UNINFORMING) and not is_probing)


def _was_read(stage: Stage, clause: Clause, involved: list[str]) -> bool:
    """Whether its events already say what it shows to whom."""
    events = stage.events_of(clause)
    return any(each.claim or (each.place and (each.actor or involved)) for each in events)


def _is_contact(clause: Clause, involved: list[str]) -> bool:
    """As in "she rang him", with no word of what was said."""
    if any(each.means("tell") for each in clause.complements):
        return False
    has_party = bool(involved) or any_is(clause.subjects, "inboxes", "messages")
    return has_party and clause.means("show", "write", "call", "guide", "converse")


def _meets_source(stage: Stage, clause: Clause, involved: list[str]) -> bool:
    """Whether they have to do with a message, the thing itself, or another person."""
    subjects = stage.cast.of(clause.subjects)
    is_whereabouts = clause.means("be", "go") and subjects
    if any_is(clause.phrases(), "channels", "messages") and not is_whereabouts:
        return True
    if clause.means("read") and any(not each.is_new for each in clause.objects):
        return True
    has_state = any(each.kind == "state" for each in stage.homes(clause.objects))
    is_led = clause.means("go") and stage.cast.of(clause.objects)  # "walked her over to it"
    if has_state or is_led or any(map(stage.props.things, clause.after(STATIC))):
        return True
    is_meeting = len(stage.cast.of(clause.phrases())) > 1 and len(involved) > len(subjects)
    return is_meeting and not clause.means("idle", "be", "go", "leave")


def _is_at_site(stage: Stage, clause: Clause) -> bool:
    """Whether it speaks of a place where something has been."""
    parts = [part for each in clause.phrases() for part in (each, each.of) if part]
    places = [place for each in parts for place in stage.props.places(each)]
    placings = stage.placings()
    is_weather = clause.verb == "be" and [each.words for each in clause.subjects] == ["it"]
    if clause.means("go") or (is_weather and clause.objects) or not placings:
        return False
    if placings[-1].event.action != "state" and placings[-1].event.place in places:
        return True
    is_used = any(each.event.place in places for each in placings)
    return is_used and not clause.means("be", "arrive", "open", "look")


def _betrayal(stage: Stage, clause: Clause, involved: list[str]) -> None:
    """A mover may learn that they were spied on."""
    placings = stage.placings()
    if not placings or clause.parent or clause.means("think", "know", "lack"):
        return
    subjects = stage.cast.of(clause.subjects)
    spoken_of = stage.cast.of(each for inner in clause.complements for each in inner.subjects)
    noticed = spoken_of + stage.cast.of(clause.objects + clause.after(["at"]))
    if any(stage.watching.get(each) == "spied" for each in noticed):
        stage.doubt(each for each in subjects if each not in stage.watching)
    move = placings[-1]
    actor = move.event.actor
    spies = [each for each in stage.story.people if move.stated.get(each) == "spied"]
    is_spying = subjects == spies[:1] and clause.means(*MENTAL)
    is_own_claim = subjects == [actor] and clause.means("tell") and clause in stage.told
    if not actor or is_spying or is_own_claim or move in stage.told.get(clause, ()):
        return
    reaches_actor = actor in involved or clause.means("betray", "tell") or bool(clause.quote)
    reaches_actor = reaches_actor or any(each.words in ("him", "her") for each in clause.objects)
    if reaches_actor and not set(spies).isdisjoint(involved + spoken_of):
        stage.doubt([actor])


def _coincidence(stage: Stage, clause: Clause) -> None:
    """Whoever does something just as a move is made again in words may have seen it."""
    is_retelling = clause.verb == "do" or (clause.means(*MOVING) and stage.placed(clause.objects))
    is_retelling = is_retelling or (clause.means("close") and clause.progressive)
    is_new = any(each.sentence == stage.sentence for each in stage.told.get(clause, ()))
    is_under_way = (
        clause.progressive or (is_new and clause.link == "as") or not (is_new or clause.perfect)
    )
    if clause.link in ("as", "when") and is_retelling and is_under_way:
        stage.hint(stage.subjects)


def _connivance(stage: Stage, clause: Clause) -> None:
    """Whoever asked for a move, or thought of it, may count on it."""
    is_of_deed = clause.link == "as" or any(each.verb == "do" for each in clause.complements)
    if clause.means("ask") and is_of_deed:
        stage.requests.append(stage.doubt(stage.cast.of(clause.subjects)))
    elif clause.verb == "be":
        stage.hint(stage.cast.of(each.owner for each in clause.objects if each.head == "idea"))


def _correction(stage: Stage, clause: Clause) -> None:
    """What is so "in fact" has not changed: what was said of it was untrue."""
    is_change = any(each.action == "change" for each in stage.events_of(clause))
    if is_change and clause.has("correcting") and not stage.cast.of(clause.subjects):
        stage.doubt(stage.story.people)


def _hindrance(stage: Stage, clause: Clause, involved: list[str]) -> None:
    """A word or a look may fall short, as in "but the line was dead"."""
    is_state = (clause.verb == "be" or clause.passive) and not clause.adjuncts
    if is_state and not (involved or clause.link or clause.parent or clause in stage.told):
        stage.doubt(stage.informed)
    if is_state and not clause.link and any_is(clause.phrases(), "screens"):
        stage.doubt(filter(stage.is_away, stage.subjects))
    latest = stage.episodes[-1] if stage.episodes else None
    is_unhearing = clause.has("unhearing") or any_is(clause.objects, "unhearing")
    if latest and clause.verb == "be" and is_unhearing:
        stage.doubt(each for each in involved if each in latest.event.audience)
