"""Who witnessed a deed and who missed it, as far as the narrator says."""

import re

from pddlkit.mind.english import motion
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.episodes import Episode, View
from pddlkit.mind.english.moods import MOVING, any_is, is_denied, nested
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.lexicon import ORDINALS, WORDS

_RECENT = 2
"""For so many more sentences a deed may be spoken of as if it were still going on."""


def witness(stage: Stage, person: str, clause: Clause) -> None:
    """They saw what has just been told. If that was their own doing, they see what comes next."""
    if stage.is_heedless(person) and any_is(clause.subjects, "everyone", "collectives", "generic"):
        return
    is_in_secret = _is_hidden(clause) and person not in stage.callers
    is_secret = is_in_secret or person in stage.unsuspected
    onward: View = "spied" if is_secret or stage.is_heedless(person) else "saw"
    if _is_setting(clause):
        stage.watching[person] = onward
        return
    episodes = _watched(stage, person, clause)
    is_excluded = any(each.view(person) == "missed" for each in episodes)
    if is_excluded and not _is_plain_sight(stage, clause):
        episodes = []
    for episode in episodes:
        is_spied = is_secret or _was_unnoticed(episode, person, clause)
        episode.stated[person] = "spied" if is_spied else "saw"
        if not is_spied and episode.sentence < stage.sentence:
            episode.is_seen_later = True
    if episodes:
        stage.informed.append(person)
    elif not is_shut(stage):
        stage.hint([person])
    if not _is_hidden(clause):
        stage.start(person)
    is_ongoing = clause.progressive or clause.form == "s" or not episodes
    if clause.means("watch", "look") and is_ongoing and not clause.complements:
        is_past = bool(episodes) and episodes[-1].sentence < stage.sentence
        stage.watching[person] = "unsure" if is_past else onward


def miss(stage: Stage, person: str) -> None:
    """They did not see what has just been told or, after "while", what comes next."""
    clause = stage.clause
    if _is_setting(clause):
        stage.watching[person] = "missed"
        return
    for episode in in_question(stage, person):
        is_open = episode.sentence == stage.sentence or not episode.is_witnessed_by(person)
        if is_open and episode.event.actor:
            episode.stated[person] = "missed"
    latest = [each for each in stage.placings()[-1:] if each.event.actor not in ("", person)]
    is_sweeping = not (clause.complements or clause.adjuncts or clause.perfect)
    if is_sweeping and any(each.is_witnessed_by(person) for each in latest):
        stage.doubt([person])  # the story contradicts what was read
    is_own = any(each.event.actor == person for each in stage.placings()[-1:])
    if is_own and any(each.verb == "do" for each in clause.complements):
        stage.doubt(stage.others(person))  # it was they who did it, so a pronoun was mistaken
    motion.note_absence(stage, person)
    stage.attentive.discard(person)
    stage.watching.pop(person, None)


def note_witnesses(stage: Stage, actors: list[str], clause: Clause) -> None:
    """What a clause that moves something says of who sees it."""
    views = _stated_views(stage, actors, clause)
    for episode in stage.told.get(clause, ()):
        for person in stage.others(*actors):
            if clause.has("covert"):
                episode.stated[person] = "spied" if episode.is_witnessed_by(person) else "missed"
            elif clause.has("quiet") and episode.view(person) == "saw":
                episode.stated.setdefault(person, "unsure")
        episode.stated |= views
        if clause.has("covert"):
            episode.default = "missed"


def catch_spy(stage: Stage, people: list[str], clause: Clause) -> bool:
    """Whether they see someone who has just watched them in secret."""
    seen = people_seen(stage, clause)
    own = [each for each in recent(stage, stage.history) if each.event.actor in people]
    caught = [(each, spy) for each in own for spy in seen if each.stated.get(spy) == "spied"]
    for episode, spy in caught:
        episode.stated[spy] = "saw"
    return bool(caught)


def in_question(stage: Stage, person: str) -> list[Episode]:
    """What others do in this sentence or, failing that, in the latest that tells of anything."""
    inner = [each for clause in nested(stage.clause) for each in stage.told.get(clause, ())]
    current = inner or [each for told in stage.told.values() for each in told]
    previous = last_told([each for each in stage.history if each.sentence < stage.sentence])
    for episodes in (current, previous):
        deeds = [each for each in episodes if each.event.action != "tell"]
        if found := [each for each in deeds if each.event.actor != person]:
            return found
    return []


def concerns_story(stage: Stage, clause: Clause) -> bool:
    """Whether what is seen or known is the story's doings, and not "a dog" or "the time"."""
    if clause.complements:
        return any(_is_doing(stage, clause, inner) for inner in nested(clause))
    objects = clause.objects + clause.after(["at", "about", "of", "off"])
    objects = [each for each in objects if not each.is_a("times", "wits")]
    owners = [each.owner for each in objects if clause.means("watch")]  # "watched her hands"
    owners = [each for each in owners if stage.cast.of([each]) != stage.cast.of(clause.subjects)]
    if not objects or stage.cast.of([*objects, *owners]):
        return True
    return any_is(objects, "news", "spyholes") or any(map(stage.props.things, objects))


def people_seen(stage: Stage, clause: Clause) -> list[str]:
    """Bo, in both "saw Bo" and "saw that Bo was there"."""
    doers = [each for inner in clause.complements for each in inner.subjects]
    return stage.cast.of(clause.objects + doers)


def recent(stage: Stage, episodes: list[Episode]) -> list[Episode]:
    return [each for each in episodes if stage.sentence - each.sentence <= _RECENT]


def last_told(episodes: list[Episode]) -> list[Episode]:
    """Those that share a sentence with the last of them."""
    return [each for each in episodes if each.sentence == episodes[-1].sentence]


def is_shut(stage: Stage) -> bool:
    """A story about a labelled container has nothing to be seen while that is closed."""
    return stage.props.labelled is not None and not stage.opened


def _is_setting(clause: Clause) -> bool:
    """As in "while he watched", which is read before the deed that it tells of."""
    return clause.link in WORDS["meanwhile"] and not clause.complements


def _is_hidden(clause: Clause) -> bool:
    """As in "secretly", "through the keyhole" and "from the stairs"."""
    if clause.has("covert") or clause.means("peep") or any_is(clause.phrases(), "spyholes"):
        return True
    deeds = [each for each in clause.complements if each.verb == "do"]
    is_from_afar = any(each.after(["from", "through"]) for each in deeds)
    is_from_afar = is_from_afar or "from" in clause.adverbs  # "from there"
    return is_from_afar or bool(clause.after(["from", "unknown to", "unbeknownst to"]))


def _is_plain_sight(stage: Stage, clause: Clause) -> bool:
    """Only that outweighs their being away: "saw him do it" does, and "heard it" does not."""
    if not (clause.means("see", "watch") or (clause.means("look") and _is_hidden(clause))):
        return False
    deeds = [each for each in clause.complements if each.form != "to"]
    is_pointer = any(
        each.link in ("what", "where") or each.verb in ("do", "happen") for each in deeds
    )
    is_retold = any(each in stage.told or each.means(*MOVING) for each in deeds)
    return not deeds or is_pointer or is_retold


def _was_unnoticed(episode: Episode, person: str, clause: Clause) -> bool:
    """Whoever was taken to miss it has spied, unless they saw it in company."""
    is_in_company = clause.link == "with" or bool(clause.after(["with"]))
    was_absent = episode.view(person) == "missed" and not is_in_company
    return was_absent or episode.stated.get(person) == "spied"


def _watched(stage: Stage, person: str, clause: Clause) -> list[Episode]:
    """The episodes that the clause has them see."""
    episodes = in_question(stage, person)
    if stage.props.labelled and not clause.complements:  # to see a container is not to see in
        episodes = [each for each in episodes if each.event.action != "state"]
    doers = people_seen(stage, clause)
    is_current = any(each.sentence == stage.sentence for each in episodes)
    if doers and not (is_current or any(each.event.actor in doers for each in episodes)):
        return []
    ordinals = [word for each in clause.objects for word in each.words.split() if word in ORDINALS]
    if ordinals:
        return _ranked(stage, person, ORDINALS[ordinals[0]])
    words = [*clause.adverbs, *(each.head for each in clause.phrases())]
    if episodes and not WORDS["throughout"].isdisjoint(words):
        return [each for each in motion.lately(stage, person) if each.event.actor] + episodes
    return episodes


def _ranked(stage: Stage, person: str, rank: int) -> list[Episode]:
    """To see "the first move" is to miss the others."""
    moves = [each for each in stage.placings() if not motion.is_first(stage, each)]
    for episode in moves[rank:]:
        episode.settle(person, "missed")
    return moves[rank - 1 : rank]


def _stated_views(stage: Stage, actors: list[str], clause: Clause) -> dict[str, View]:
    """From phrases such as "in front of Bo", "behind his back" and "with Bo away"."""
    views: dict[str, View] = dict.fromkeys(actors, "saw")
    for preposition, phrase in clause.adjuncts:
        named = stage.cast.of([phrase])
        cue = preposition if named else f"{preposition} {phrase.head}"
        people = named or stage.cast.of([phrase.owner, phrase.of])
        if _is_said_absent(clause, phrase):
            views |= dict.fromkeys(people, "missed")
        elif cue in WORDS["witnessed"]:
            views |= _look_on(stage, people, clause, phrase)
        elif cue in WORDS["unwitnessed"] or (preposition == "during" and phrase.is_a("activities")):
            views |= dict.fromkeys(people, "missed")
        elif preposition == "without" and not phrase.is_a("news"):  # "without a sound"
            for person in stage.others(*actors):
                stage.attentive.discard(person)
                if not stage.is_away(person):
                    views.setdefault(person, "unsure")
    return views


def _is_said_absent(clause: Clause, phrase: Phrase) -> bool:
    absence = rf"\bwith {re.escape(phrase.head)} (out|gone|away|off|asleep|upstairs)\b"
    return bool(re.search(absence, clause.text))


def _look_on(stage: Stage, people: list[str], clause: Clause, phrase: Phrase) -> dict[str, View]:
    """The deed is done before their eyes. "Everyone" leaves out those who are away."""
    if phrase.is_a("everyone", "collectives"):
        for episode in stage.told.get(clause, ()):
            episode.default = "saw"
    if phrase.is_a("everyone", "collectives", "generic"):
        people = [each for each in people if not stage.is_away(each)]
    views: dict[str, View] = {each: "unsure" if each in stage.lapsed else "saw" for each in people}
    stage.watching |= views
    return views


def _is_doing(stage: Stage, clause: Clause, inner: Clause) -> bool:
    """Whether the inner clause is among the story's doings, and no remark such as "it was red"."""
    if inner.objects and inner.means(*MOVING, "swap", "fill", "alter", "open"):
        return True
    if inner.verb in ("do", "happen") or inner.link == "what":
        return True
    movers = {each.event.actor for each in stage.history if each.sentence == stage.sentence}
    if inner.form == "base" and not movers.isdisjoint(stage.cast.of(inner.subjects)):
        return True  # "locked it away, and he watched her turn the key"
    is_eventless = inner not in stage.told and inner.link != "where"
    is_remark = is_eventless and clause.means("see") and not is_denied(clause)
    return any(map(stage.props.things, inner.phrases())) and not is_remark
