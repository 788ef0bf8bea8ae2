"""What the narrator says that people know or think."""

from dataclasses import replace

from pddlkit.mind.english import claims, contents, perception
from pddlkit.mind.english.clauses import Clause
from pddlkit.mind.english.episodes import expectation
from pddlkit.mind.english.moods import MENTAL, MOVING, any_is, is_denied, nested
from pddlkit.mind.english.speech import Speech, is_worded
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.world.story import Event


def read(stage: Stage, speech: Speech, people: list[str], clause: Clause) -> bool:
    """Whether the clause is one of thinking or knowing."""
    if clause.verb == "work" and not clause.complements:
        return False  # "works out" is to learn only what it goes on to say
    takes_it_that = clause.verb == "take" and is_worded(clause)
    if not (clause.means("think", "know", "learn") or takes_it_that):
        return False
    for person in people:
        think(stage, speech, person, clause)
    return True


def think(stage: Stage, speech: Speech, person: str, clause: Clause) -> None:
    """A thought may be of where a thing is, or of what others have seen."""
    said = speech.said(clause)
    is_relevant = perception.concerns_story(stage, clause)
    is_ignorant = is_denied(clause)
    is_of_people = any(stage.cast.of(each.subjects) for each in said)
    for inner in [each for each in said if is_ignorant and each.means("go", "arrive")]:
        if any_is(inner.phrases(), "spyholes"):  # "did not know that he had come to the window"
            stage.hint(stage.cast.of(inner.subjects))
    if of_minds := [each for each in said if _is_of_minds(stage, each)]:
        _think_of_others(stage, speech, person, of_minds[0], is_ignorant)
    elif any(_is_accusation(stage, each) for each in said):
        if not is_ignorant:
            speech.believe(person, believes=False)
    elif any(map(_is_elliptical, said)):
        stage.doubt([person])
    elif is_ignorant and is_relevant:
        _be_ignorant(stage, speech, person, said)
    elif is_ignorant and is_of_people:
        stage.musers.add(person)
    elif event := claims.claim(stage, said):
        _hold(stage, person, event)
    elif is_relevant and clause.means("know", "learn") and not stage.cast.of(clause.objects):
        _know(stage, person)
    elif is_relevant and any(each.means(*MOVING) or each.has("away") for each in said):
        stage.hint([person])
    elif is_of_people:
        stage.musers.add(person)


def _is_of_minds(stage: Stage, inner: Clause) -> bool:
    """As in "that she saw it" and "that he is alone"."""
    is_whereabouts = inner.verb == "be" and (inner.has("secrecy") or inner.has("here"))
    if is_whereabouts and stage.cast.of(inner.subjects):
        return True
    return not inner.means("fib") and inner.means(*MENTAL, "tell", "lapse", "receive", "look")


def _is_accusation(stage: Stage, inner: Clause) -> bool:
    """As in "that he is lying", but not "that he is lying on the sofa"."""
    return inner.means("fib") and bool(stage.cast.of(inner.subjects)) and not inner.adjuncts


def _is_elliptical(inner: Clause) -> bool:
    """As in "he thinks that she has"."""
    is_bare = not (inner.objects or inner.adjuncts or inner.link == "what")
    return is_bare and inner.verb in ("have", "do")


def _be_ignorant(stage: Stage, speech: Speech, person: str, said: list[Clause]) -> None:
    speech.keep_from([person])
    for thing in stage.placed(stage.clause.after(["about", "of"])):
        for episode in stage.history_of(thing):
            episode.settle(person, "missed")
    if not stage.clause.means("know", "lack"):
        return
    latest = [each for each in stage.episodes if each.event.thing][-1:]
    is_witness = len(stage.locations) == 1 and any(each.is_witnessed_by(person) for each in latest)
    is_spied_on = any("spied" in each.stated.values() for each in latest)
    is_of_detail = any(each.link in ("who", "whose", "why") for each in said)
    if is_witness and not (is_spied_on or is_of_detail):
        stage.doubt([person])  # the story contradicts what was read
    perception.miss(stage, person)


def _hold(stage: Stage, person: str, event: Event) -> None:
    """What is known is also so. What is only thought is kept as told to oneself."""
    assert event.thing
    assert event.claim
    if stage.clause.means("know", "learn") and event.claim.positive:
        contents.learn(stage, [person], event.thing, event.claim.place)
    elif stage.clause.perfect or any(each.verb == "belong" for each in stage.clause.complements):
        stage.doubt([person])  # what they had thought, or would like, they need not think now
    elif not event.unsure:
        stage.start(person)
        stage.emit(replace(event, actor=person, audience=(person,), text=""))


def _know(stage: Stage, person: str) -> None:
    """Without more words, it is known what has just been told, unless they missed that."""
    episodes = perception.in_question(stage, person)
    for episode in [each for each in stage.placings() if each in episodes][-1:]:
        event = episode.event
        if event.place and event.thing and (episode.is_at_label or not event.actor):
            contents.learn(stage, [person], event.thing, event.place)
        else:
            stage.hint([person])


def _think_of_others(
    stage: Stage, speech: Speech, person: str, inner: Clause, is_ignorant: bool
) -> None:
    """As in "has no idea that she saw" and "assumes that he has read it"."""
    named = stage.cast.of(inner.objects if inner.means("tell") else inner.subjects)
    if inner.means("think") and not is_ignorant and (event := claims.claim(stage, nested(inner))):
        stage.emit(replace(event, actor=person, audience=(person,), about=tuple(named), text=""))
        return
    others = [each for each in named if each != person]
    if not named or (named == [person] and inner.has("secrecy")):  # "thinks that he is alone"
        others = stage.others(person)
    is_heedless = inner.means("lapse") or inner.has("secrecy")
    if is_heedless and not (is_ignorant or is_denied(inner)):
        stage.unsuspected.update(others)
    known = [each for each in stage.placings() if each.is_known_to(person)]
    if not known or (inner.means("be") and not (is_heedless or stage.clause.means("know"))):
        stage.musers.add(person)
        if len(stage.placings()) < 2 and known:
            stage.doubt([person])  # the story has no other place for them to expect
    if not known:
        return
    negations = [is_ignorant, is_heedless, is_denied(inner) or _is_too_hard(inner)]
    if negations.count(True) % 2 == 1:  # two cancel out, as in "did not know that she slept"
        stage.unsuspected.update(
            others if is_ignorant and inner.means("be", "look", "watch") else ()
        )
        _take_for_unaware(stage, person, others, since=known[-1].sentence)
    elif not speech.message and person in speech.unread:
        stage.doubt([person])
    elif not is_ignorant:
        for other in others:
            if speech.message or known[-1].view(other) != "saw":
                stage.emit(expectation(person, other, speech.message or known[-1].event))


def _is_too_hard(inner: Clause) -> bool:
    """As in "too far off to see"."""
    return inner.form == "to" and inner.parent is not None and "too" in inner.parent.adverbs


def _take_for_unaware(stage: Stage, thinker: str, people: list[str], since: int) -> None:
    """Whatever deeds they did see, they saw unnoticed."""
    for episode in [each for each in stage.episodes if each.sentence >= since]:
        event = episode.event
        if not (event.actor and episode.is_known_to(thinker)):
            continue
        for person in people:
            if episode.view(person) == "saw" and person not in (event.actor, *event.audience):
                episode.stated[person] = "spied"
    audiences = [each.event.audience for each in stage.episodes if each.event.actor == thinker]
    if any(person in audience for audience in audiences for person in people):
        stage.musers.add(thinker)  # they may doubt that their own word arrived
