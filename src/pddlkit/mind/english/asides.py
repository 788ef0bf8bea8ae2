"""Clauses that tell no event: what is denied, what is only possible, and what is beside the point.

Each is passed over only if it touches nothing that an answer could rest on.
"""

from pddlkit.mind.english import contents, minds, motion, moves, perception
from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.episodes import Episode
from pddlkit.mind.english.moods import MENTAL, MOVING, SEEING, any_head, any_is, is_under
from pddlkit.mind.english.sites import DIRECTED, has_site, path
from pddlkit.mind.english.speech import Speech
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.world.story import Doubt


def deny(stage: Stage, speech: Speech, people: list[str], clause: Clause) -> None:
    """What did not happen changes nothing, but it may show who is in the dark."""
    contents.note_absent(stage, clause)
    if _is_of_nobody(clause):
        people = stage.others() if clause.link in WORDS["meanwhile"] else _unwitting(stage)
    is_of_message = any_is(map(stage.props.noun, clause.objects), "messages", "inboxes")
    is_looking_in = any(stage.spots.get(each) in stage.opened for each in people)
    if clause.means("find", "see") and is_looking_in and not stage.props.labelled:
        return  # their looking has shown them so
    is_of_trust = clause.means("believe", "distrust")
    if clause.means("tell", "converse", "call", "write", "show"):
        _drop_errand(stage)
        addressees = stage.cast.of(clause.objects + clause.after(["to", "with"]))
        speech.keep_from(addressees or _unwitting(stage))
    elif is_of_trust and all(each.form == "to" for each in clause.complements):
        for person in people:
            speech.believe(person, clause.means("distrust"))
    elif clause.means("deceive") and clause.passive:
        for person in stage.cast.of(clause.objects):
            speech.believe(person, believes=False)
    elif clause.means(*SEEING) and _overlooks_witness(stage, people, clause):
        for episode in _latest_deeds(stage, people):
            episode.stated |= dict.fromkeys(perception.people_seen(stage, clause), "spied")
    elif clause.means("think", "know", "learn") or (clause.means("lack") and clause.verb == "be"):
        for person in people:
            minds.think(stage, speech, person, clause)
    elif clause.means("read", "hear") or (is_of_message and not is_of_trust):
        _doubt_knowers(stage, people, clause)
        speech.keep_from(people or _unwitting(stage), was_sent=True)
    else:
        _deny_sight(stage, speech, people, clause)
    if clause.means("bother") or stage.placed(clause.objects) or clause.verb == "do":
        stage.lift(filter(_is_plan, stage.loose))  # it came to nothing


def suppose(stage: Stage, speech: Speech, people: list[str], clause: Clause) -> None:
    """It may or may not have happened."""
    _note_plan(stage, clause)
    is_hypothetical = _is_hypothetical(stage, clause)
    if clause.means(*MOVING, "keep") and not is_hypothetical:
        _suppose_move(stage, clause)
    elif clause.means("tell") and is_under(clause, "go") and people:
        speech.writer = people[0]  # like a note, it may not have reached them
        speech.tell(people[0], clause)
    elif clause.means("tell") and clause.parent:
        stage.hint(stage.cast.of(clause.objects + clause.after(["to"])))  # they may have obliged
    elif clause.means(*MENTAL, "tell") and not clause.parent:
        stage.hint(people + stage.cast.of(clause.objects))
        stage.attentive -= set(people)
    elif clause.means("swap") and clause.has("hedges"):
        stage.doubt(things=stage.locations)
    if clause.means("go", "leave", "lapse") or clause.has("away"):
        stage.attentive -= set(people)


def intend(stage: Stage, speech: Speech, people: list[str], clause: Clause) -> None:
    """It is only wished, said or thought, unless the sentence was divided wrongly."""
    is_imminent = clause.link == "on the verge of" or is_under(clause, "prepare")
    if people and clause.means("open") and is_imminent:  # so they have walked up to it
        nouns = [each for each in clause.objects if each.kind == "noun"]
        target = nouns[0] if nouns else stage.props.holder or Phrase("pronoun", "it")
        motion.approach(stage, people[0], [Adjunct("to", target)])
    if governor := clause.parent:
        _note_plan(stage, clause)
        if governor.verb == "pretend" and clause.means("lapse"):
            stage.unsuspected.update(people)
        elif governor.verb == "pretend" and clause.means("believe"):
            stage.doubt(people)
        if governor.verb == "wait" and clause.means("leave", "go", "lapse"):
            stage.attentive -= set(people)  # what was waited for has likely come about
        if governor.means("intend"):
            if clause.means("tell", "call", "write") and governor.form == "past":
                deny(stage, speech, people, clause)  # "he meant to tell her"
        elif clause.means("tell") and clause.form == "to" and governor.verb == "be":
            stage.hint(stage.cast.of(clause.objects))  # "she was there to tell him"
        is_change = clause.means("switch") or (clause.means(*MOVING) and path(stage, clause))
        if is_change and _may_be_done(clause, governor):
            stage.doubt(things=stage.placed(clause.objects))
    if clause.means("show") and clause.form == "to":
        stage.let_in(stage.cast.of(clause.objects + clause.after(["to"])))


def pass_over(stage: Stage, people: list[str], clause: Clause) -> None:
    """It may still move a thing, or place someone where they see what is done."""
    _note_posture(stage, people, clause)
    cues = [f"{each.preposition} {each.phrase.head}" for each in clause.setting]
    if people and not WORDS["witnessed"].isdisjoint(cues):
        perception.note_witnesses(stage, people, clause)
    things = stage.placed(clause.objects)
    if clause.means("inert", "intend", "achieve", "resolve", "assist", "fib"):
        return
    if clause.means("still") and not things:
        return
    if clause.has("away") or not clause.means("idle", "be", "close", "open", "write"):
        emptied = [] if stage.props.labelled else clause.objects + clause.after(["from"])
        places = [place for each in emptied for place in stage.props.places(each)]
        stage.mislay(things + stage.things_at(places))
    if clause.means("destroy") and any_is(clause.objects, "vague") and not things:
        stage.mislay(stage.locations)
    if any_is(clause.objects, "changes") and len(stage.cast.of(clause.phrases())) < 2:
        stage.doubt(things=stage.locations)  # "he did a swap"
    if clause.verb == "do" and any_head(clause.objects, "same"):
        stage.lose_track(clause.after(["with", "to"]))
    is_deed_forgotten = all(each.verb == "do" for each in clause.complements)
    if clause.means("forget") and is_deed_forgotten and not _drop_errand(stage):
        stage.doubt(people)


def give_up(stage: Stage, clause: Clause) -> None:
    """The clause would tell of an event, but it is not known which."""
    things = [thing for each in clause.phrases() for thing in stage.props.things(each)]
    if clause.link == "where" and clause.perfect:
        return  # it only tells which place is meant
    if clause.means("tell"):
        stage.doubt(stage.story.people)
    elif clause.means(*MENTAL):
        stage.doubt(stage.cast.of(clause.subjects))
    elif things and not path(stage, clause):
        stage.mislay(things)
    else:
        stage.doubt(things=things or stage.locations)


def doubt_stray(stage: Stage, clause: Clause) -> None:
    """The grammar could not place its verb."""
    if clause.objects or clause.adjuncts:
        stage.hint(stage.cast.of(clause.phrases()))
    stage.doubt(things=stage.placed(clause.phrases()))


def _doubt_knowers(stage: Stage, people: list[str], clause: Clause) -> None:
    """Whoever "has heard nothing" cannot have made, or seen, the latest move."""
    is_sweeping = all(each.is_a("news") for each in clause.objects) and not clause.complements
    if is_sweeping and not clause.adjuncts:
        latest = [each for each in stage.placings()[1:][-1:] if not stage.props.labelled]
        stage.doubt(person for person in people for each in latest if each.is_known_to(person))


def _is_of_nobody(clause: Clause) -> bool:
    return any(each.is_negative or each.is_a("anyone") for each in clause.subjects)


def _unwitting(stage: Stage) -> list[str]:
    """Those who are not said to have witnessed the latest deed."""
    latest = perception.in_question(stage, "")
    return [each for each in stage.others() if not (latest and latest[-1].is_witnessed_by(each))]


def _latest_deeds(stage: Stage, people: list[str]) -> list[Episode]:
    return perception.last_told([each for each in stage.history if each.event.actor in people])


def _overlooks_witness(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether they do not notice someone who saw what they did, as in "he never saw her there"."""
    overlooked = perception.people_seen(stage, clause)
    own = _latest_deeds(stage, people)
    if not (own and overlooked and all(map(own[-1].is_witnessed_by, overlooked))):
        return False
    later = [each for each in stage.history if each.number > own[-1].number]
    return not any(each.event.actor in overlooked for each in later)


def _deny_sight(stage: Stage, speech: Speech, people: list[str], clause: Clause) -> None:
    """They did not find, look or see, or they were not there to."""
    is_nobody = _is_of_nobody(clause)
    is_unopened = (clause.means("open", "look") and not clause.progressive) or clause.has("in")
    if clause.means("find") or (clause.verb == "be" and not (people or is_nobody)):
        _deny_location(stage, people, clause)
    elif is_unopened and not is_nobody:
        speech.keep_from(people)
    elif clause.means(*SEEING, "lack", "look") or (is_nobody and clause.means("be", "wake")):
        is_of_place = any(map(stage.props.places, clause.phrases()))
        if is_nobody or is_of_place or perception.concerns_story(stage, clause):
            for person in people:
                perception.miss(stage, person)
                speech.keep_from([person], was_sent=clause.means("lack"))
    elif clause.verb == "be":
        _deny_presence(stage, people, clause)


def _deny_location(stage: Stage, people: list[str], clause: Clause) -> None:
    arguments = clause.subjects + clause.objects
    things = stage.placed(arguments)
    places = [place for _, phrase in clause.adjuncts for place in stage.props.places(phrase)]
    stage.doubt(things=[each for each in things if stage.locations[each] in places])
    if things or (people and not any(map(stage.props.things, arguments))):
        stage.hint(people or [each for each in stage.story.people if not stage.is_away(each)])


def _deny_presence(stage: Stage, people: list[str], clause: Clause) -> None:
    if clause.has("here") or any(map(stage.props.is_room, clause.phrases())):
        for person in people:
            motion.note_absence(stage, person)
            motion.leave(stage, person)


def _is_hypothetical(stage: Stage, clause: Clause) -> bool:
    """As "would put" is, but not "would have put" or "so that he could put it in the shed"."""
    is_unreal = clause.modal in ("would", "should", "could", "can") and not clause.perfect
    return is_unreal and not (clause.link == "so that" and path(stage, clause))


def _suppose_move(stage: Stage, clause: Clause) -> None:
    if not clause.parent:
        stage.lose_track(clause.objects)
    elif has_site(stage, clause):
        stage.mislay(stage.placed(clause.objects))
        if is_under(clause, "ask", "tell"):
            stage.requests.append(stage.doubt(stage.cast.of(clause.parent.subjects)))


def _note_plan(stage: Stage, clause: Clause) -> None:
    """A plan to move a thing brings it into the story, and "from" says where it is."""
    if not (clause.form in ("to", "ing") and clause.means(*MOVING)) or stage.history:
        return
    for phrase in [each for each in clause.objects if each.determiner in WORDS["definite"]]:
        stage.props.notice(phrase)
        source = path(stage, clause, WORDS["source"])
        if source and clause.after(DIRECTED) and stage.props.is_tangible(phrase):
            moves.locate(stage, stage.props.thing(phrase), stage.props.place(source, stage.scene))


def _may_be_done(clause: Clause, governor: Clause) -> bool:
    """Whether a move that seems to be only spoken of may rather be told as done."""
    is_content = clause in governor.complements[:1] or "had" in clause.text.split()
    is_reported = is_content and governor.means("tell", "think", "ask", "write", "call")
    if is_reported or clause.modal or clause.link in ("where", "what"):
        return False
    is_planned = clause.negated or governor.means("intend", "think")
    return clause.form == "past" or (clause.form == "ing" and not is_planned)


def _is_plan(doubt: Doubt) -> bool:
    return doubt.clause.startswith("to ")


def _drop_errand(stage: Stage) -> bool:
    """Whether someone had been asked to pass a word on, and so has not."""
    errands = [each for each in stage.hints if _is_plan(each)]
    stage.hints = [each for each in stage.hints if each not in errands]
    return bool(errands)


def _note_posture(stage: Stage, people: list[str], clause: Clause) -> None:
    """Whoever helps or stands right by sees, and whoever lurks is not thought to."""
    if clause.means("lurk"):
        stage.unsuspected.update(stage.cast.of(clause.objects) if clause.passive else people)
    for person in _bystanders(stage, people, clause):
        if not stage.is_heedless(person):
            stage.watching[person] = "saw"
            stage.bystanders[person] = clause
            for episode in perception.in_question(stage, person):
                if clause.means("assist") or episode.sentence == stage.sentence:
                    episode.stated.setdefault(person, "saw")


def _bystanders(stage: Stage, people: list[str], clause: Clause) -> list[str]:
    """As in "Bo helped" and "with Bo at her side"."""
    if any_is(clause.after(["with"]), "body"):  # "with his back to her"
        return []
    is_at_side = any(each.is_a("flanks") and each.owner for each in clause.phrases())
    is_beside = is_at_side or stage.cast.of(clause.after(["beside", "next to"]))
    if is_beside and (clause.means("assist") or clause.link in ("with", "while", "as", "which")):
        return stage.cast.of(clause.phrases())
    return people if clause.means("assist") else []
