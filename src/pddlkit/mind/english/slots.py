"""A question's clauses to its type: each must fit a frame, whose parts fill the slots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from pddlkit.mind import salience
from pddlkit.mind.english import times
from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.frames import (
    FRAMES,
    PLACINGS,
    Frame,
    features_of,
    is_ranked,
    parts_of,
    rank_of,
    text_of,
)
from pddlkit.mind.lexicon import WORDS
from pddlkit.mind.mentions import Mentions, Named
from pddlkit.mind.question import WHO, Ambiguous, Attitude, Fact, Question, When

_PEOPLE = ("believer", "person", "other", "agent")
_SLOTS = ("believer", "when", *(each.name for each in fields(Fact)))


@dataclass
class Reading:
    """One way to take a question, built up clause by clause."""

    mentions: Mentions
    choices: Sequence[str] = ()
    picks: Iterator[object] = field(default_factory=lambda: iter(()))
    """What its ambiguous mentions are taken to mean."""
    asks: str = ""
    tense: str = ""
    topic: Fact | None = None
    """In a clause of time: the question's own fact."""
    flags: set[str] = field(default_factory=set)
    chain: list[Attitude] = field(default_factory=list)
    slots: dict[str, list[Any]] = field(default_factory=dict)
    """The values found for each field of the fact, and for `when`."""
    among: list[Named] = field(default_factory=list)
    excepted: str | None = None
    near: list[str] = field(default_factory=list)
    far: list[str] = field(default_factory=list)
    """Whom a pronoun is likely, and unlikely, to mean."""

    def question(self, clauses: list[Clause]) -> Question:
        """Takes each clause out of the list as it reads it."""
        main = clauses[0]
        self.tense = self.tense or _tense(main)
        self.flags |= salience.features(self.mentions.story)
        if self.choices:
            self.flags.add("offered")
        if len(clauses) > 1:
            self.flags.add("continued")
        self._read(main, clauses)
        moments = self.slots.pop("when", [])
        fact = self._fact(main.text)
        if clauses and (moment := self._time_clause(clauses, fact)):
            moments.append(moment)
        moments = [each for each in moments if each != When()] or moments
        is_given = {"where": fact.place, "what": fact.thing}.get(self.asks)
        has_stray_list = self.flags & {"or", "and"} and not self.among
        if len(moments) > 1 or is_given or has_stray_list:
            raise self.mentions.refusal(main.text)
        if self.excepted and self.asks not in ("who", "anyone"):
            raise self.mentions.refusal(self.excepted)
        when = moments[0] if moments else self._unsaid_time(main, fact)
        negated = "negated" in self.flags
        chain = tuple(self.chain)
        return Question(self.asks, chain, fact, when, negated, tuple(self.among), self.excepted)

    def _read(self, clause: Clause, unread: list[Clause]) -> None:
        unread.remove(clause)
        kind, parts = parts_of(clause)
        frame = self._frame(clause, kind, parts)
        if clause.negated != frame.negates:
            self._negate(frame)
        for part in parts:
            self._bind(frame, part)
        if "anonymous" in frame.flags and "believer" not in self.slots:
            self.slots["believer"] = [self._one("", self._onlookers())]
        believers = self.slots.pop("believer", [])
        if len(believers) > 1:
            self.among = believers
            believers = [WHO]
        self.chain += [Attitude(each, frame.attitude or kind) for each in believers]
        if frame.fact and self.slots.get("kind", ["place"]) == ["place"]:
            self.slots["kind"] = [kind if frame.fact == "same" else frame.fact]
            rank = max((rank_of(phrase) for _, phrase in parts), default="")
            is_deed = "person" in frame.roles("subject")
            self.slots["verb"] = [rank or (clause.verb if is_deed else "")]
        self.flags.update(frame.flags.split())
        if unread and _is_complement(unread[0]):
            self._read(unread[0], unread)

    def _onlookers(self) -> list[str]:
        """All but the one who is seen or, with none named, those who took the thing away."""
        story = self.mentions.story
        doers = self.slots.get("person") or salience.last_movers(story)
        return [each for each in story.people if each not in doers]

    def _negate(self, frame: Frame) -> None:
        if not self.chain and self.asks in ("who", "which", "whether"):
            self.flags.add("negated")
        elif frame.fact == "place" and self.asks in ("who", "whether"):
            self.flags.add("denied")
        else:
            raise self.mentions.refusal("not")

    def _frame(self, clause: Clause, kind: str, parts: list[Adjunct]) -> Frame:
        """The first that applies and has a role for every part."""
        above = self.slots.get("kind") or [each.kind for each in self.chain] or ["nothing"]
        features = features_of(clause, parts) | self.flags
        features |= {kind, self.asks, self.tense, f"under.{above[-1]}"}
        misfits = []
        for frame in FRAMES:
            if frame.applies(features):
                left = [part for part in parts if not self._role(frame, part)[1]]
                if not left:
                    return frame
                misfits.append(left)
        fewest = min(misfits, key=len, default=[])
        raise self.mentions.refusal(text_of(fewest[0].phrase) if fewest else clause.text)

    def _role(self, frame: Frame, part: Adjunct) -> tuple[str, Sequence[Any]]:
        """The first of the frame's roles that the part can have, with what it may then mean."""
        name, phrase = part
        for role in frame.roles(name):
            if not phrase.is_negative and (meanings := self._meanings(role, name, phrase)):
                return role, meanings
        is_later = phrase.words in WORDS["afterwards"] and self.tense != "past"
        is_believed = self._is_surmise(phrase.words, frame)
        if name == "adverb" and (is_later or is_believed or phrase.words in WORDS["stranded"]):
            return "", [phrase.words]
        when = times.time_of(name, phrase, self.tense, self.mentions)
        return "when", [when] if when else []

    def _is_surmise(self, modal: str, frame: Frame) -> bool:
        """As in "should expect" and "thinks it must be", but not "thinks it should be"."""
        if frame.attitude == "think":
            return modal == "should" or modal in WORDS["surmising"]
        return modal in WORDS["surmising"] and [each.kind for each in self.chain[-1:]] == ["think"]

    def _meanings(self, role: str, name: str, phrase: Phrase) -> Sequence[Any]:
        text = text_of(phrase)
        if role in _PEOPLE:
            return self._people(role, phrase)
        if role not in ("thing", "place", "origin"):
            return [text] if self._is_a(role, name, phrase) else []
        if text in ("it", "its", "they", "them"):
            return self._antecedents(role, is_plural=text in ("they", "them"))
        if PLACINGS.get(name) == "at":
            text = f"{name} {text}"
        return self.mentions.things(text) if role == "thing" else self.mentions.places(text)

    def _is_a(self, role: str, name: str, phrase: Phrase) -> bool:
        """For the roles that need nothing of the story bound to them."""
        mentions = self.mentions
        text = text_of(phrase)
        match role:
            case "prop":
                return text in ("it", "them") or any(mentions.things(text) or mentions.places(text))
            case "bearer":
                return text == "it" or any(each.suggests for each in mentions.places(text))
            case "self":
                return self.chain[-1].person in mentions.people(text)
            case "outsider":
                is_unknown = phrase.is_new and phrase.seems_personal and not mentions.people(text)
                return is_unknown or text in WORDS["outsiders"]
            case "setting":  # "at the bus stop", but not "at the second attempt"
                is_plain = phrase.determiner == "the" and not (phrase.owner or is_ranked(phrase))
                return name == "at" and self.asks == "where" and is_plain
            case "errand":  # it may be any word for the one thing that could be sought
                is_vague = phrase.kind == "noun" and phrase.determiner not in WORDS["definite"]
                return bool((is_vague and self.choices) or salience.states(mentions.story))
            case "words" | "anything":
                return text != "someone"
        return role == text or (role in WORDS and phrase.is_a(role))

    def _people(self, role: str, phrase: Phrase) -> Sequence[str | tuple[str, ...]]:
        """A tuple is several people together."""
        text = text_of(phrase)
        everyone = tuple(self.mentions.story.people)
        if text == "someone":
            return [WHO]
        if people := self.mentions.people(text):
            return people
        if role == "agent":
            is_personal = text in ("they", "them", "everyone") or phrase.seems_personal
            return [everyone] if is_personal else []
        if role != "believer" or self.asks != "whether" or self.chain:
            return []
        if text == "everyone" or (text == "they" and len(everyone) == 2):
            return [everyone]
        if phrase.is_a("peers") and (phrase.is_plural or phrase.determiner == "either"):
            self.flags.add(phrase.determiner)
            return [self.mentions.pair(phrase.head)]
        return []

    def _antecedents(self, role: str, is_plural: bool) -> Sequence[Named]:
        if role in self.slots:
            return self.slots[role]
        if known := getattr(self.topic, role, None):
            return [known]
        return salience.meant_by_pronoun(self.mentions.story, role, is_plural)

    def _bind(self, frame: Frame, part: Adjunct) -> None:
        phrase = part.phrase
        role, meanings = self._role(frame, part)
        if role in _PEOPLE:
            if "reflexive" in frame.flags and self.chain[-1].person in meanings:
                meanings = [self.chain[-1].person]
            elif phrase.kind == "pronoun":
                meanings = self._likeliest(role, list(meanings))
            self.near = list(meanings)
            self.far = []
        if role in _SLOTS:
            value = self._one(text_of(phrase), meanings)
            values = list(value) if role in _PEOPLE and isinstance(value, tuple) else [value]
            self.slots[role] = list(dict.fromkeys(self.slots.get(role, []) + values))

    def _likeliest(self, role: str, people: list[str]) -> list[str]:
        """Nobody is asked to think what they think themselves, or to see themselves."""
        apart = self.slots.get("believer") or self.slots.get("person") or []
        if not apart and self.chain and (role == "believer" or self.chain[-1].kind == "see"):
            apart = [self.chain[-1].person]
        near = [] if self.chain else self.near
        return salience.likeliest(self.mentions.story, people, apart, near, self.far)

    def _fact(self, text: str) -> Fact:
        story = self.mentions.story
        self._offer_alternatives()
        words = tuple(self.slots.pop("words", ()))
        if any(len(values) > 1 for values in self.slots.values()):
            raise self.mentions.refusal(text)
        slots = {slot: values[0] for slot, values in self.slots.items()}
        if {"inside", "labelled"} <= self.flags and self.asks != "where" and "place" not in slots:
            slots["place"] = self._one("", salience.labelled_places(story))
        attitude = self.chain[-1].kind if self.chain else ""
        slots["kind"] = salience.kind_of_fact(story, slots, self.asks, attitude)
        for slot, meanings in salience.unsaid(story, slots["kind"]).items():
            if slot == "thing" and self.asks in ("what", "which") and slot not in slots:
                self.asks = "which"
            elif slot not in slots:
                slots[slot] = getattr(self.topic, slot, None) or self._one("", meanings)
        if attitude == "agreement" and len(self.among) == 2:
            self.chain.pop()
            slots.update(kind="agreement", person=self.among[0], other=self.among[1])
        people = [slots.get("person"), *(each.person for each in self.chain)]
        if self.asks == "whether" and WHO in people:
            self.asks = "everyone" if self.among and "either" not in self.flags else "anyone"
        return Fact(**slots, denied="denied" in self.flags, words=words)

    def _offer_alternatives(self) -> None:
        """To ask whether it is in the box or the bag is to ask where it is."""
        for slot, asks in (("place", "where"), ("thing", "what")):
            if len(self.slots.get(slot, [])) > 1 and self.asks == "whether" and "or" in self.flags:
                self.asks = asks
                self.among = self.slots.pop(slot)

    def _one(self, words: str, candidates: Sequence[Any]) -> Any:
        found = candidates[0] if len(candidates) == 1 else next(self.picks, None)
        if found is None:
            raise Ambiguous(words, candidates, salience.example(self.mentions.story))
        return found

    def _unsaid_time(self, main: Clause, fact: Fact) -> When:
        if "finds" in self.flags:
            return When("during", Fact("open", fact.person, place=fact.place))
        is_sight = fact.kind == "contents" and [each.kind for each in self.chain] == ["see"]
        if self.tense != "past" or is_sight:
            return When()
        if "earliest" in self.flags:
            return When("start")
        if "foresees" in self.flags and fact.kind == "contents" and self.chain:
            return When("before", Fact("open", self.chain[-1].person, place=fact.place))
        things = salience.travelling_things(self.mentions.story)
        if fact.kind in ("asleep", "awake") and len(things) == 1:
            return When("during", Fact("move", thing=things[0], verb="last"))
        is_earlier = main.perfect and fact.kind == "place" and not self.chain
        return When("previous" if is_earlier else "past")

    def _time_clause(self, clauses: list[Clause], topic: Fact) -> When | None:
        """None if it changes nothing."""
        if not all(each.link or each.parent for each in clauses):
            raise self.mentions.refusal(clauses[-1].text)
        outside = [each for each in clauses if self._is_unopened(each, topic)]
        if outside == clauses:
            return When("unopened", Fact("deed", self.chain[-1].person, verb=outside[-1].verb))
        clauses = [each for each in clauses if each not in outside]
        clause = clauses[0]
        if self._changes_nothing(clauses, topic):
            return None
        relation = times.RELATIONS.get(clause.link)
        if self.chain and self._is_foreseen(clause):
            relation = relation and "before"
        elif self.tense == "future" and self._is_supposed(clause):
            relation = "after"
        if relation is None or self.topic:
            raise self.mentions.refusal(clause.text)
        anchor = self._anchor(clauses, topic)
        return When(self._narrowed(relation, anchor), anchor)

    def _changes_nothing(self, clauses: list[Clause], topic: Fact) -> bool:
        clause = clauses[0]
        # A story in the present tense may already have told of that opening.
        may_be_over = self.tense == "present" and self.chain and topic.kind == "contents"
        if self.tense == "present" and self._is_supposed(clause):
            return True
        if self.tense != "past" and self._is_foreseen(clause) and not may_be_over:
            return True
        believers = [each.person for each in self.chain]
        return times.is_idle(clauses, self.tense, believers, self.mentions)

    def _anchor(self, clauses: list[Clause], topic: Fact) -> Fact:
        """The event that the clauses tell of."""
        text = clauses[0].text
        near = [each.person for each in self.chain[:1]]
        reading = Reading(self.mentions, (), self.picks, "anchor", "past", topic, near=near)
        found = reading.question(clauses)
        if found.chain or found.when.relation not in ("past", "start"):
            raise self.mentions.refusal(text)
        return found.fact if found.when.relation == "past" else replace(found.fact, verb="first")

    def _is_supposed(self, clause: Clause) -> bool:
        return bool(self.chain) and clause.link == "if" and parts_of(clause)[0] == "open"

    def _is_foreseen(self, clause: Clause) -> bool:
        """Whether it tells of the look that will put an expectation to the test."""
        is_look = parts_of(clause)[0] == "open" or clause.means("open", "look")
        is_look = is_look or clause.verb in WORDS["sampling"]
        is_surprise = any(each.kind == "wrong" for each in self.chain)
        is_later = clause.link in ("after", "once") and (is_surprise or not self.chain)
        is_linked = is_later or clause.link in ("when", "if", "as")
        return is_look and is_linked and "foresees" in self.flags and not clause.perfect

    def _narrowed(self, relation: str, anchor: Fact) -> str:
        if anchor.kind in ("arrive", "wake") and relation == "during":
            return "return"
        is_own = all(each.person == anchor.person for each in self.chain)
        is_opening = anchor.kind == "open" and relation == "after" and self.tense != "past"
        return "opened" if is_opening and is_own else relation

    def _is_unopened(self, clause: Clause, topic: Fact) -> bool:
        """Whether it speaks of the believer as one who has seen only the container's outside."""
        if topic.kind != "contents" or not self.chain:
            return False
        people = [p for each in clause.subjects for p in self.mentions.people(text_of(each))]
        is_theirs = not people or self.chain[-1].person in people
        return is_theirs and times.is_from_outside(clause, self.mentions)


def _tense(clause: Clause) -> str:
    if clause.modal:
        return "future"
    return "past" if clause.form == "past" else "present"


def _is_complement(clause: Clause) -> bool:
    is_of_time = clause.link in (*times.RELATIONS, "if", "without")
    return clause.link == "where" or (clause.parent is not None and not is_of_time)
