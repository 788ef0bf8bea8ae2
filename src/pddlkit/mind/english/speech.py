"""People speak, write and read."""

from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from pddlkit.mind.english import claims, motion, moves
from pddlkit.mind.english.caveats import is_backdated
from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.episodes import Episode, expectation
from pddlkit.mind.english.grammar import parse
from pddlkit.mind.english.moods import MOVING, SEEING, any_head, any_is, nested
from pddlkit.mind.english.nouns import FURNITURE, is_outside
from pddlkit.mind.english.sites import path
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.english.words import sentences
from pddlkit.mind.world.story import Event

_RECENT = 2
"""A reply comes within so many sentences."""


class Speech:
    def __init__(self, stage: Stage, names: Collection[str]) -> None:
        self._stage = stage
        self._names = names
        self._askers: list[str] = []
        self._asked = 0
        self._sender = ""
        self.unread: set[str] = set()
        """Those who spoke of a place in words that were not understood, and may repeat them."""
        self._latest: Episode | None = None
        self.writer = ""
        """Who has written something in this sentence."""
        self.addressees: list[str] = []
        """Whom they have written to, or called."""
        self.message: Event | None = None
        """The latest claim that must be read to be known."""

    def read(self, people: list[str], clause: Clause) -> bool:
        """Whether the clause is one of asking, telling, receiving a message or believing one."""
        if self.message and clause.means("reply") and self.message.actor not in people:
            self._receive(people[0], Clause())
            if not claims.claim(self._stage, self.said(clause)):
                return True
        if _is_sending(clause):
            is_live = clause.means("call") or (self._askers and clause.means("reply"))
            self.writer = "" if is_live else people[0]
            self._sender = people[0]
            self.addressees = self._stage.cast.of(clause.objects + clause.after(["to", "for"]))
        if clause.means("ask") or is_question(clause.quote):
            self._ask(people, clause)
        elif self._is_receipt(clause):
            for person in people:
                self._receive(person, clause)
        elif _is_telling(self._stage, clause):
            self.tell(people[0], clause)
        elif clause.means("believe", "distrust") and not is_worded(clause):
            for person in people:
                self.believe(person, clause.means("believe"))
        else:
            return False
        return True

    def said(self, clause: Clause) -> list[Clause]:
        """The clauses of what is said, directly or not."""
        stage = self._stage
        quoted = [each for text in sentences(clause.quote) for each in parse(text, self._names)]
        for each in quoted:
            stage.props.note_sites(each)
            if each.means("put") and path(stage, each):
                stage.proposal = each
            if not each.verb and self._askers and not stage.props.labelled:
                self._complete_reply(each)
        reported = takewhile(lambda each: not _is_new_speech(clause, each), nested(clause))
        return [*quoted, *reported]

    def tell(self, speaker: str, clause: Clause) -> None:
        stage = self._stage
        if stage.sentence - self._asked > _RECENT:
            self._askers = []
        if clause.form == "to" and clause.parent and clause.parent.means("write", "call", "put"):
            speaker = next(iter(stage.cast.of(clause.parent.subjects)), speaker)
        said = self.said(clause)
        hearers = self._addressed(speaker, clause, said)
        event = claims.claim(stage, said)
        if event is None and speaker not in self.unread and claims.tells_news(stage, clause, said):
            topics = stage.placed(clause.after(["about"]))
            if any_head(clause.objects, "truth"):  # and not what they last claimed
                topics = topics or list(stage.locations)
            event = claims.news(stage, speaker, topics)
        if event is None or _is_inward(clause) or any(map(_is_removed, said)):
            self._remark(speaker, hearers or stage.others(speaker), clause, said)
            return
        text = clause.quote or event.text
        event = replace(event, actor=speaker, text=text, quoted=bool(clause.quote))
        is_to_group = any(map(_is_group, clause.objects))
        if is_to_group:
            hearers = [each for each in hearers if not stage.is_away(each)]
            stage.doubt(stage.others(speaker, *hearers))  # it is not known who is among them
        self._doubt_account(event, said)
        self._make_claim(event, hearers, clause)
        if is_to_group and self._latest:
            self._latest.default = "unsure"

    def believe(self, person: str, believes: bool) -> None:
        stage = self._stage
        is_stale = self._latest is None or self._latest.event.actor == person
        if self.message and self.message.actor != person and is_stale:
            self._receive(person, Clause())
        elif not self._latest and self._sender and (event := claims.news(stage, self._sender)):
            self.message = replace(event, actor=self._sender)  # what is believed was news
            self._receive(person, Clause())
        heard = [each for each in stage.episodes if person in each.event.audience]
        latest = heard[-1] if heard else self._latest
        if latest and latest.event.actor != person:
            latest.stated[person] = "saw"
            latest.event = replace(latest.event, convinces=believes)
            return
        is_told = any(each.kind != "noun" or each.seems_personal for each in stage.clause.objects)
        if believes and is_told and not stage.props.labelled:
            stage.doubt([person])  # what they were told went unread

    def keep_from(self, people: list[str], was_sent: bool = False) -> None:
        """Nobody told them or, if it `was_sent`, they did not read or hear what was."""
        stage = self._stage
        for person in people:
            for episode in motion.lately(stage, person):
                first, *later = stage.history_of(episode.event.thing)
                if episode is not first or not later:
                    episode.settle(person, "missed")
            if was_sent and self._latest and self._is_fresh(self._latest):
                was_spoken_to = not self.message and person in self._latest.event.audience
                is_other = was_spoken_to and any_is(stage.clause.objects, "messages", "inboxes")
                has_read = self.message is not None and person in self._latest.event.audience
                self._latest.stated[person] = "unsure" if is_other or has_read else "missed"
        if was_sent:
            stage.hints = [each for each in stage.hints if each.people.isdisjoint(people)]

    def _is_fresh(self, telling: Episode) -> bool:
        """Whether it is recent, and nothing has been moved since."""
        is_stale = any(each.number > telling.number for each in self._stage.placings()[-1:])
        return self._stage.sentence - telling.sentence <= _RECENT and not is_stale

    def _complete_reply(self, reply: Clause) -> None:
        """A bare "Kitchen drawer" says where the thing is that was asked for."""
        props = self._stage.props
        places = [each for each in reply.subjects if each.is_a(*FURNITURE, "rooms")]
        reply.adjuncts += [Adjunct("to", each) for each in places]
        reply.subjects = [each for each in props.focus if props.things(each)][-1:]
        reply.objects = []

    def _ask(self, askers: list[str], clause: Clause) -> None:
        stage = self._stage
        said = self.said(clause)
        asked = [each for each in said if each.form != "to"]
        if not asked:
            return
        self._askers = askers
        self._asked = stage.sentence
        for inner in said:
            for phrase in inner.subjects + inner.objects:
                stage.props.notice(phrase)
        stage.start(askers[0])
        text = clause.quote or said[0].text
        stage.emit(Event("ask", askers[0], text=text, quoted=bool(clause.quote)))
        if any(each.means("put", "take") for each in asked):
            stage.hint(askers)

    def _remark(
        self, speaker: str, listeners: list[str], clause: Clause, said: list[Clause]
    ) -> None:
        """They say something that gives no claim."""
        stage = self._stage
        if any(path(stage, each) for each in said):
            self.unread.add(speaker)
        if self._latest and any(each.means("fib") and not each.objects for each in said):
            stage.doubt(self._latest.event.audience)  # "he said that he was joking"
        if said:
            self._sender = ""
            if stage.time_passed < stage.sentence:
                stage.remarks.add((speaker, stage.sentence))
        is_reply = bool(self._askers) and listeners == self._askers
        claims.doubt_words(stage, listeners, clause, said, is_reply)

    def _doubt_account(self, event: Event, said: list[Clause]) -> None:
        """A claim that seems false may tell of a real move, or show what its speaker believes."""
        stage = self._stage
        assert event.thing
        assert event.claim
        home = stage.locations.get(event.thing)
        if home is event.claim.place or event.claim.place.kind == "state":
            return
        is_move = any(each.means(*MOVING) and (each.perfect or each.progressive) for each in said)
        is_mover = any(each.event.actor == event.actor for each in stage.placings(event.thing))
        is_namesake = set(event.claim.place.noun.split()) < set(str(home).split())
        if is_namesake or (is_move and not is_mover):
            stage.doubt(things=[event.thing])
        elif event.quoted and self._latest and event.actor in self._latest.event.audience:
            stage.doubt([event.actor])

    def _make_claim(self, event: Event, hearers: list[str], clause: Clause) -> None:
        stage = self._stage
        speaker = event.actor
        assert event.thing
        assert event.claim
        moves.rearrange(stage, speaker, event.thing, event.claim.place)
        is_true = event.claim.place is stage.locations.get(event.thing)
        event = replace(event, audience=tuple(hearers or self._presumed_hearers(event)))
        self._askers = []
        if self.addressees or self.writer:
            # What the call or letter just before was about is now known.
            stage.hints = [each for each in stage.hints if each.position < len(stage.story.events)]
        stage.start(speaker)
        if event.quoted and speaker and is_true:
            stage.hint([speaker])  # they may know after all
        if not (speaker or clause.verb):
            stage.doubt(stage.story.people)  # it is not said who speaks
        if self.writer or any_is(clause.subjects, "messages", "signs"):
            self._write(event)
        else:
            self._speak(event, is_aloud=not event.audience or clause.has("openly"))

    def _addressed(self, speaker: str, clause: Clause, said: list[Clause]) -> list[str]:
        phrases = clause.objects + clause.after(["to", "with", "for"])
        phrases += [each for inner in said if inner.verb == "know" for each in inner.subjects]
        named = [each for each in self._stage.cast.of(phrases) if each != speaker]
        partners = [each for each in self._stage.subjects if each != speaker]
        if speaker and len(partners) == 1 and len(self._stage.others(speaker)) == 1:
            named = named or partners
        return [each for each in named or self.addressees or self._askers if each != speaker]

    def _presumed_hearers(self, event: Event) -> list[str]:
        """The only other person if they are at hand, or the owner of "your" thing."""
        stage = self._stage
        others = stage.others(event.actor)
        if len(others) == 1 and not (self.writer or others[0] in stage.lapsed):
            is_at_hand = others[0] in stage.watching or not stage.is_away(others[0])
            is_public = event.quoted or stage.clause.means("betray") or stage.clause.after(["in"])
            if is_at_hand or not is_public:
                return others
        is_yours = event.quoted and "your" in event.text.lower().split()
        return [each for each in others if is_yours and event.thing and event.thing.owner == each]

    def _speak(self, event: Event, is_aloud: bool) -> None:
        stage = self._stage
        room = stage.room_of(event.actor) if is_aloud else None
        episode = stage.happen(replace(event, private=not is_aloud), room)
        for person in event.audience or stage.others(event.actor):
            is_within_earshot = episode.is_known_to(person) or stage.clause.has("openly")
            if event.audience and person not in stage.lapsed | event.unsure:
                episode.stated[person] = "saw"
            elif person in event.unsure or not is_within_earshot:
                episode.stated[person] = "unsure"
        self._latest = episode
        stage.informed += event.audience

    def _write(self, event: Event) -> None:
        """It tells nobody until they read it, though its writer may think otherwise."""
        stage = self._stage
        readers = event.audience or stage.others(event.actor)
        self.message = replace(event, private=True)
        stage.hint(readers)
        if not event.actor:
            return
        for reader in readers:
            thought = expectation(event.actor, reader, event)
            stage.emit(replace(thought, unsure=frozenset([event.actor]), implied=True))

    def _is_receipt(self, clause: Clause) -> bool:
        is_message = any_is(clause.objects, "messages", "inboxes")
        if clause.means("read") and not clause.quote:
            is_label = self._stage.props.labelled and any(map(is_outside, clause.objects))
            return is_message or (self.message is not None and not is_label)
        if clause.means("hear"):
            played = clause.after(["to"])
            is_meant = self.message is not None and any(each.words == "it" for each in played)
            is_played = is_meant or any_is(played, "messages")
            is_news = any_is(clause.objects + clause.after(["about", "of"]), "news")
            return is_message or is_played or is_news or _reports_telling(clause)
        return is_message and clause.means("see", "find", "receive")

    def _receive(self, person: str, clause: Clause) -> None:
        """They read or hear what was last written or said."""
        stage = self._stage
        latest = self._latest
        event = claims.claim(stage, self.said(clause)) or self.message
        if event is None and clause.means("hear"):
            is_stale = latest and stage.history and latest.number < stage.history[-1].number
            if latest and latest.event.actor != person and not is_stale:
                latest.stated[person] = "saw" if person in latest.event.audience else "spied"
                return
            event = claims.news(stage, "")
        elif event is None and stage.history and stage.history[-1].event.action == "change":
            event = claims.news(stage, "")  # a change of plan is what messages are for
        if event is None:
            stage.hint([person])
            return
        self._latest = stage.happen(replace(event, audience=(person,), private=True))
        self._latest.stated[person] = "saw"


def is_question(words: str) -> bool:
    return words.endswith("?") and "." not in words


def is_worded(clause: Clause) -> bool:
    """Whether it gives the words, or the gist, of what is said."""
    return bool(clause.quote) or any(each.form != "to" for each in clause.complements)


def _is_group(phrase: Phrase) -> bool:
    return phrase.is_a("collectives") or (phrase.is_plural and phrase.seems_personal)


def _is_inward(clause: Clause) -> bool:
    """As in "told himself" and `thought, "It is here."`"""
    addressees = clause.objects + clause.after(["to"])
    words = [each.words for each in addressees] + clause.adverbs
    return clause.verb == "think" or any(each.endswith("self") for each in words)


def _is_removed(said: Clause) -> bool:
    """Whether it is of another time, or of what someone else thinks."""
    is_reported = said.verb in ("think", "believe") and any(s.kind == "name" for s in said.subjects)
    return is_reported or (is_backdated(said) and said.verb == "be")


def _is_new_speech(clause: Clause, inner: Clause) -> bool:
    """As in "told Bo that it was here, but told Cy that it was there"."""
    return inner.verb == clause.verb == "tell" and inner is not clause.complements[0]


def _is_telling(stage: Stage, clause: Clause) -> bool:
    if clause.verb == "add" and clause.objects:
        return False
    if clause.means("tell") or (clause.quote and not clause.means("read", *SEEING)):
        return True
    shown = [each for each in clause.objects if not each.seems_personal]
    if clause.verb == "show" and all(each.is_a("news") for each in shown):
        return True
    if is_worded(clause) and (clause.means("write", "call", "show") or clause.verb == "lie"):
        return True
    is_sent = clause.means("write", "call") or any_is(clause.objects, "messages")
    about = clause.after(["about", "with"])
    return is_sent and (any_is(clause.objects + about, "news") or bool(stage.placed(about)))


def _is_sending(clause: Clause) -> bool:
    """As in "wrote to her", "rang her" and "left a note"."""
    is_message = any_is(clause.objects, "messages") or _reports_telling(clause)
    return clause.means("write", "call") or (clause.means("put", "inscribe") and is_message)


def _reports_telling(clause: Clause) -> bool:
    return any(each.means("tell") for each in clause.complements)
