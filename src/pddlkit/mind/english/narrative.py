"""What each clause of a narrative does."""

from collections.abc import Collection, Sequence

from pddlkit.mind.english.chunks import Phrase, chunked
from pddlkit.mind.english.clauses import Clause
from pddlkit.mind.english.referents import INSIDE, ON, Referents
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.english.statements import attach_rooms, claims, placements
from pddlkit.mind.story import Event, Place, PlaceKind, Story, key

_TOWARDS = ("to", "towards", "toward", "into", "inside", "in", "at", "onto", "for")
_AWAY = {"out", "outside", "away", "off", "home", "upstairs", "downstairs", "absent"}
_BACK = {"back", "in", "inside", "home", "indoors"}
_UNAWARE = {"asleep", "distracted"}


class Narrator:
    def __init__(self, story: Story, referents: Referents, names: Collection[str]) -> None:
        self.stage = Stage(story, referents)
        self._referents = referents
        self._names = names
        self._events = story.events
        self._visited: list[Place] = []
        self._topic = ""
        self._asker: str | None = None
        self._previous_sentence = 0
        self._sentence = ""
        self._unaware: list[str] = []

    def read(self, sentence: str, found: Sequence[Clause]) -> bool:
        """Whether all of the sentence was understood."""
        start, self._sentence, self._unaware = len(self._events), sentence, list[str]()
        results = [self._clause(clause, found[n + 1 :]) for n, clause in enumerate(found)]
        for person in self._unaware if found[1:] else ():
            self.stage.go(person, self.stage.left[person])
        self._previous_sentence = start if len(self._events) > start else self._previous_sentence
        return bool(found) and all(results)

    def _clause(self, clause: Clause, later: Sequence[Clause]) -> bool:
        attach_rooms(clause, self._referents)
        if (
            clause.background
            or clause.marks & {"modal", "without"}
            or clause.link in ("if", "because")
        ):
            return True
        if "passive" in clause.marks and clause.after("by"):
            clause.subjects, clause.objects = clause.after("by"), clause.subjects
            clause.marks.discard("passive")
        if (
            clause.subjects[:1] == [Phrase("pronoun", "they")]
            and clause.has("be")
            and not self._referents.group
        ):
            clause.subjects = [Phrase("pronoun", "them")]
        if (clause.subjects and not clause.subjects[0].is_animate) or (
            clause.has("be") and not clause.subjects
        ):
            return self._describe(clause)
        people = (
            self._referents.people(clause.subjects)
            if clause.subjects
            else self._referents.mentioned[-1:]
        )
        self._referents.focus(people)
        if clause.marks & {"not", "never"} or clause.subjects[:1] == [Phrase("pronoun", "nobody")]:
            return True
        if clause.has("say", "ask") and (clause.quote or clause.content or not clause.has("be")):
            return bool(people) and self._speak(people[0], clause)
        actors = (
            people[:1]
            if clause.has("put", "take", "open", "close")
            and clause.objects
            and not self._referents.is_room(clause.objects[0])
            else people
        )
        for other in people[len(actors) :]:
            self.stage.start(other)
        done = [self._act(person, clause, later) for person in actors]
        return bool(done) and all(done) and "unknown" not in clause.marks

    def _describe(self, clause: Clause) -> bool:
        referents = self._referents
        if clause.has("put") and "passive" in clause.marks and clause.after("to"):
            return False  # moved, but by whom?
        for phrase in clause.subjects if "empty" in clause.marks else ():
            referents.place(phrase, referents.scene)
        for what, where, kind in placements(clause) if "not" not in clause.marks else ():
            place = referents.place(where, referents.scene, kind)
            if place is None or what.determiner == "no" or referents.is_room(what):
                continue
            if place.kind == "room" and what.kind == "noun" and referents.furniture_kind(what):
                if what.is_new or not what.determiner:
                    referents.scene = place
                    referents.described.add(place)
                what.room = where
                referents.place(what, place)
            else:
                self.stage.state(what, place)
        return clause.has("be", "contain", "idle", "put") or "passive" in clause.marks

    def _act(self, person: str, clause: Clause, later: Sequence[Clause]) -> bool:
        referents, marks = self._referents, clause.marks
        things = [
            each
            for each in clause.objects
            if each.kind != "person"
            and not referents.is_room(each)
            and (not each.is_animate or each.words == "both")
        ]
        holders = clause.after(*INSIDE, *ON, "to", "at")
        is_door = any(key(each.words) in ("door", "window") for each in things)
        if (
            clause.has("give")
            and things
            and (takers := referents.people([*clause.objects, *clause.after("to")], [person]))
        ):
            return self._give(person, things[-1], takers[0])
        if (
            clause.has("put")
            and things
            and (
                holders
                or marks & {*INSIDE, "down", "there", "back", "away"}
                or not clause.has("take", "leave", "go")
            )
        ):
            return self._put(person, things, clause)
        if clause.has("take") and things:
            source = next((self._place(person, each) for each in clause.after("from")), None)
            referents.last_things = [
                t for each in things for t in self.stage.grab(person, each, source)
            ]
            return bool(referents.last_things)
        if is_door:
            return True
        if clause.has("open", "close", "repeat") or (
            clause.has("check")
            and (things or clause.after(*INSIDE) or "inside" in marks)
            and "secretly" not in marks
        ):
            return self._handle(person, clause, later)
        if (
            clause.has("watch")
            and not things
            and (
                "secretly" in marks
                or clause.verb.base not in ("look", "see")
                or clause.objects
                or any(c.subjects is not clause.subjects for c in later)
            )
        ):
            return self._watch(person, clause)
        if clause.has("leave", "go"):
            return self._travel(person, clause, later)
        if clause.has("see") and things and holders:
            for what, where, kind in placements(clause):
                if place := self._place(person, where, kind):
                    self.stage.go(person, place)
                    self.stage.state(what, place)
            return True
        if clause.has("see") and things and referents.is_movable(things[0]):
            return self._destination(person, things[0], clause) is not None
        if (
            clause.has("contain")
            and things
            and clause.verb.base in ("have", "hold")
            and referents.is_movable(things[0])
        ):
            return bool(self.stage.grab(person, things[0], None))
        return self._be(person, clause)

    def _be(self, person: str, clause: Clause) -> bool:
        rooms = [
            self._referents.room(p.words)
            for p in clause.after("in", "inside", "at")
            if p.kind == "noun"
            and (self._referents.is_room(p) or not self._referents.furniture_kind(p))
        ]
        if clause.marks & _UNAWARE or clause.verb.base in ("sleep", "nap"):
            self.stage.start(person, rooms[0] if rooms else None)
            self._unaware += (
                [person]
                if self.stage.room_of(person) and clause.link in ("while", "when", "as")
                else []
            )
            self.stage.leave(person)
        elif rooms and (clause.has("be") or person not in self.stage.positions):
            if self.stage.start(person, rooms[0]).area is not rooms[0]:
                self.stage.go(person, rooms[0])
            self._referents.scene = rooms[0] if clause.link != "while" else self._referents.scene
        elif clause.has("be") and clause.marks & _AWAY:
            self.stage.leave(person)
        return clause.has("be", "idle", "see", "contain", "check")

    def _travel(self, person: str, clause: Clause, later: Sequence[Clause]) -> bool:
        referents, stage = self._referents, self.stage
        origins = clause.after("from") + (clause.objects if clause.has("leave") else [])
        origin = next(
            (
                referents.room(p.words)
                for p in origins
                if (p.kind == "noun" and not referents.furniture_kind(p))
                or referents.is_room(p)
                or clause.verb.base == "exit"
            ),
            None,
        )
        targets = [] if clause.has("leave") else [p for p in clause.objects if p.words != "each"]
        targets += [
            p
            for preposition, p in clause.adjuncts
            if preposition in _TOWARDS and (preposition != "for" or referents.is_room(p))
        ]
        if origin or clause.has("leave"):
            stage.start(person, origin)
        places = [
            place for phrase in targets if (place := self._destination(person, phrase, clause))
        ]
        if places and clause.verb.base in ("start", "begin") and not clause.after("to", "into"):
            stage.start(person, places[0])
        self._visited = [place for place in places if place.kind != "room"] or self._visited
        if places:
            return True
        errand = (
            clause.verb.base in ("go", "head")
            and bool(later)
            and later[0].has("idle")
            and "to" in later[0].marks
        )
        comes_home = "home" in clause.marks and person in stage.left and not stage.room_of(person)
        if (clause.has("leave") or origin or errand or clause.marks & _AWAY) and not comes_home:
            stage.leave(person)
        elif clause.marks & _BACK or clause.verb.base in (
            "return",
            "enter",
            "arrive",
            "join",
            "come",
        ):
            stage.go(person, stage.left.get(person) or stage.scene())
        return True

    def _destination(self, person: str, phrase: Phrase, clause: Clause) -> Place | None:
        """Goes there too, since that decides what the next phrase means."""
        referents, place = self._referents, None
        if phrase.is_animate or (phrase.words == "them" and clause.verb.base == "join"):
            rooms = map(self.stage.room_of, referents.people([phrase], [person]))
            place = next(filter(None, rooms), None)
        elif referents.is_movable(phrase):
            referents.last_things = referents.things(phrase)[:1] or [
                self.stage.introduce(phrase, self.stage.start(person).area)
            ]
            location = self.stage.locations[referents.last_things[0]]
            place = location if isinstance(location, Place) else None
        elif phrase.kind == "pronoun" or (
            referents.furniture_kind(phrase) and clause.verb.base != "enter"
        ):
            place = self._place(person, phrase)
        elif phrase.words not in ("location", "spot", "place"):
            place = referents.room(phrase.words)
        if place:
            self.stage.go(person, place)
        return place

    def _put(self, person: str, things: Sequence[Phrase], clause: Clause) -> bool:
        stage = self.stage
        source = next((self._place(person, each) for each in clause.after("from")), None)
        goal = next(
            (
                (p, each)
                for p, each in clause.adjuncts
                if p in (*INSIDE, *ON, "to", "at") and not each.is_animate
            ),
            None,
        )
        recent = self._referents.last_places
        held = [
            thing for each in things for thing in stage.grab(person, each, source, compound=True)
        ]
        self._referents.last_things, self._referents.last_places = held, recent
        if goal is None:
            target = stage.start(person)
        else:
            kind: PlaceKind | None = "surface" if goal[0] in ON else None
            carried = (
                clause.verb.base in ("take", "carry", "bring")
                and goal[0] == "to"
                and goal[1].kind == "noun"
                and not self._referents.furniture_kind(goal[1])
            )
            target = (
                self._referents.room(goal[1].words)
                if carried
                else self._place(person, goal[1], kind)
            ) or stage.start(person)
            if target.kind == "room" and goal[0] in ("to", "into"):
                stage.go(person, target)
                if clause.verb.base in ("take", "carry", "bring"):
                    return bool(held)
        for thing in held:
            stage.use("drop", person, target, thing, compound=True)
        return bool(held)

    def _give(self, giver: str, phrase: Phrase, taker: str) -> bool:
        for thing in self.stage.grab(giver, phrase, None, compound=True):
            room = self.stage.start(giver).area
            self.stage.use("drop", giver, room, thing, compound=True)
            self.stage.use("grab", taker, room, thing, compound=True)
        return True

    def _handle(self, person: str, clause: Clause, later: Sequence[Clause]) -> bool:
        """Opening, closing, or both. "Opens and closes the box" shares its object."""
        phrases = clause.objects + (
            clause.after("with", *INSIDE) if clause.has("repeat", "check") else []
        )
        if not phrases and later and later[0].has("open", "close") and clause.has("open"):
            phrases = later[0].objects
        places: list[Place] = []
        for phrase in phrases or [Phrase("pronoun", "each" if clause.has("repeat") else "it")]:
            if phrase.kind == "pronoun" and places:
                continue
            here = self.stage.positions.get(person)
            if phrase.kind == "pronoun" and phrase.words != "it" and self._visited:
                places += self._visited
            elif phrase.kind == "pronoun" and here and here.kind == "container":
                places.append(here)
            elif phrase.words != "contents" and (place := self._place(person, phrase, "container")):
                places.append(place)
        self._visited = (
            places if places[1:] or (phrases and phrases[0].kind == "noun") else self._visited
        )
        both = not clause.has("open", "close")
        for place in (place for place in places if place.kind == "container"):
            last = next(
                (
                    e.action
                    for e in reversed(self._events)
                    if e.place is place and e.action in ("open", "close")
                ),
                "",
            )
            for action in (
                ("open", "close") if both else ("open",) if clause.has("open") else ("close",)
            ):
                if action != last or both:
                    self.stage.use(action, person, place)
        return bool(places) or both

    def _watch(self, person: str, clause: Clause) -> bool:
        stage = self.stage
        room = (
            stage.scene()
            if person not in stage.left or stage.room_of(person)
            else stage.left[person]
        )
        if (
            person not in stage.positions
            and "secretly" not in clause.marks
            and not clause.after("from")
        ):
            stage.start(person)
        elif stage.room_of(person) is not room or "secretly" in clause.marks:
            count = len(self._events)
            stage.watch(person, room)
            looks_back = clause.marks & {"ongoing", "perfect"} or (
                clause.verb.form == "past" and not clause.objects
            )
            moved = [n for n, e in enumerate(self._events) if e.actor == person and n < count]
            if looks_back and clause.link not in ("while", "as") and self._events[count:]:
                self._events.insert(
                    max([self._previous_sentence, *(n + 1 for n in moved[-1:])]), self._events.pop()
                )
        return True

    def _speak(self, person: str, clause: Clause) -> bool:
        referents = self._referents
        listeners = referents.people([*clause.objects, *clause.after("to")], [person])
        content = chunked(clause.quote, self._names) if clause.quote else clause.content
        if not content:
            self._asker = listeners[0] if listeners else self._asker
            return True
        asks = clause.has("ask") or clause.quote.endswith("?")
        if not listeners and not asks and self._asker not in (None, person):
            listeners = [str(self._asker)]
        self._asker = person if asks else None
        if asks:
            self._topic = next(
                (c.words for c in reversed(content) if isinstance(c, Phrase) and c.kind == "noun"),
                "",
            )
        here = self.stage.room_of(person)
        if person not in self.stage.positions:
            self.stage.start(
                person,
                self.stage.positions[listeners[0]].area
                if listeners and listeners[0] in self.stage.positions
                else None,
            )
        claim = None if asks else next(claims(content, referents, here, self._topic), None)
        private = bool(clause.marks & {"privately", "secretly"}) or clause.verb.base in (
            "whisper",
            "text",
            "phone",
        )
        text = clause.quote or self._sentence
        self._events.append(
            Event(
                "ask" if asks else "tell",
                person,
                None,
                None,
                text,
                claim,
                tuple(listeners),
                private,
            )
        )
        return True

    def _place(self, person: str, phrase: Phrase, kind: PlaceKind | None = None) -> Place | None:
        return self._referents.place(phrase, self.stage.room_of(person), kind)
