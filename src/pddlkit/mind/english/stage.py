"""Where the reader takes everyone and everything to be, and the events that it writes down."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from pddlkit.mind.english.cast import Cast
from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.episodes import Episode, View
from pddlkit.mind.english.props import Props
from pddlkit.mind.english.survey import Survey
from pddlkit.mind.world.encoding import ELSEWHERE
from pddlkit.mind.world.story import Doubt, Event, Place, Story, Thing


class Stage:
    def __init__(self, clauses: Sequence[Clause] = ()) -> None:
        self.story = Story()
        self.cast = Cast(self.story, clauses)
        self.props = Props(self.story, self.cast, Survey(clauses))
        self.clause = Clause()
        self.sentence = 0
        self.time_passed = -1
        """The latest sentence that says so."""
        self.mentions: set[tuple[str, int]] = set()
        """Who is the subject of a clause in which sentence."""
        self.remarks: set[tuple[str, int]] = set()
        """Who says something in which sentence, with no lapse of time."""
        self.musers: set[str] = set()
        """Those who think something of other people that was not understood."""
        self.scene = Place("room", "room")
        """The room of the latest doings, which the story need not name."""
        self.outside = Place(ELSEWHERE, "room")
        self.story.places += [self.scene, self.outside]
        self.spots: dict[str, Place] = {}
        """The room, or the furniture, at which each person is."""
        self.locations: dict[Thing, Place | str] = {}
        self.round: list[Place] = []
        """The furniture that someone has just gone to, one piece after another."""
        self.opened: set[Place] = set()
        self.insiders: dict[str, set[str]] = {}
        """By a container's noun, those who have had more to do with it than its outside."""
        self.marked: set[Place] = set()
        """The containers of which the story has quoted a label."""
        self.empty: set[Place] = set()
        self.revelation = -2
        """The latest sentence in which a container is opened, or is said to lack something."""
        self.transparent: set[str] = set()
        """The nouns of containers whose contents show."""
        self.revealing: set[str] = set()
        """The nouns of containers whose contents may show, or whose labels may not."""
        self.attentive: set[str] = set()
        """Those who are surely still where they were last said to be, and looking."""
        self.unsuspected: set[str] = set()
        """Those who are thought to see nothing, whatever they do see."""
        self.callers: set[str] = set()
        """Those on a video call, who are known to be looking."""
        self.subjects: list[str] = []
        """Those of this sentence."""
        self.informed: list[str] = []
        """Those who are told or shown something in this sentence."""
        self.bystanders: dict[str, Clause] = {}
        """Those who are taken to see only because this clause has them close by."""
        self.lapsed: set[str] = set()
        self.watching: dict[str, View] = {}
        """Those who are said to look on at whatever comes next."""
        self.episodes: list[Episode] = []
        self.history: list[Episode] = []
        """The episodes that are no speech."""
        self._histories: dict[Thing | None, list[Episode]] = {}
        self._placings: list[Episode] = []
        self.told: dict[Clause, list[Episode]] = {}
        """What each clause of this sentence tells, or tells again."""
        self.proposal: Clause | None = None
        """A move that has been spoken or thought of since the last one: someone may "do so"."""
        self.unplaced: list[tuple[str, Clause]] = []
        """The nouns of clauses that had a place in them but gave no event."""
        self.hints: list[Doubt] = []
        """Doubts that count only for someone who has news to learn, and is not later given it."""
        self.requests: list[Doubt] = []
        """Whoever asks for a move may count on it, unless they learn what became of the thing."""
        self.loose: list[Doubt] = []
        """Doubts that count only until their thing is put down."""

    def room_of(self, location: Place | str) -> Place:
        """That of a place, or of a person who is not away."""
        place = self.spots.get(location, self.scene) if isinstance(location, str) else location
        return self.scene if place.kind == "state" or place is self.outside else place.area

    def is_away(self, person: str) -> bool:
        return person in self.spots and self.spots[person].area is not self.scene

    def is_heedless(self, person: str) -> bool:
        return self.is_away(person) or person in self.lapsed

    def others(self, *people: str) -> list[str]:
        return [each for each in self.story.people if each not in people]

    def placed(self, phrases: Iterable[Phrase]) -> list[Thing]:
        """The things among them that the story has already put somewhere."""
        things = (thing for phrase in phrases for thing in self.props.things(phrase))
        return [thing for thing in things if thing in self.locations]

    def homes(self, phrases: Iterable[Phrase]) -> list[Place]:
        """Where those things lie."""
        locations = (self.locations[thing] for thing in self.placed(phrases))
        return [each for each in locations if isinstance(each, Place)]

    def things_at(self, places: Sequence[Place]) -> list[Thing]:
        return [thing for thing, where in self.locations.items() if where in places]

    def start(self, person: str, room: Place | None = None) -> None:
        """Whoever turns up without arriving was there from the beginning."""
        if person and person not in self.spots:
            self.spots[person] = room or self.scene
            self.story.people[person] = self.spots[person]

    def emit(self, event: Event) -> Event:
        event = replace(event, source=self.clause.text, verb=self.clause.verb)
        self.story.events.append(event)
        return event

    def walk(self, person: str, place: Place) -> None:
        self.emit(Event("move", person, place))
        self.spots[person] = place

    def happen(self, event: Event, room: Place | None = None) -> Episode:
        """Writes down an event in that room or, with none, one that nobody sees by being there."""
        number = len(self.story.events)
        episode = Episode(self.emit(event), number, self.sentence, default="missed")
        episode.is_later = self.time_passed == self.sentence
        episode.is_flashback = self.clause.perfect and self.clause.form == "past"
        if room:
            episode.default = "unsure"
            episode.stated = dict(self.watching)
            episode.presumed = {each: self._view_of(episode, room, each) for each in self.spots}
        self.episodes.append(episode)
        if event.action != "tell":
            self.history.append(episode)
            self._histories.setdefault(event.thing, []).append(episode)
        if event.thing and event.action not in ("tell", "grab"):
            self._placings.append(episode)
        if event.action == "drop":
            self.proposal = None
        return self.recall(episode)

    def recall(self, episode: Episode) -> Episode:
        self.told.setdefault(self.clause, []).append(episode)
        return episode

    def events_of(self, clause: Clause) -> list[Event]:
        return [each.event for each in self.told.get(clause, ())]

    def history_of(self, thing: Thing | None) -> list[Episode]:
        return list(self._histories.get(thing, ()))

    def placings(self, *things: Thing) -> list[Episode]:
        """The episodes that leave one of these things, or any thing, at a place."""
        if not things:
            return list(self._placings)
        return [each for each in self._placings if each.event.thing in things]

    def doubt(
        self, people: Iterable[str] = (), things: Iterable[Thing] = (), places: Iterable[Place] = ()
    ) -> Doubt:
        scope = (frozenset(people), frozenset(things), frozenset(places))
        doubt = Doubt(self.clause.text, len(self.story.events), *scope)
        self.story.doubts.append(doubt)
        return doubt

    def mislay(self, things: Iterable[Thing]) -> None:
        """It is not known where they are, until they are put down again."""
        self.loose.append(self.doubt(things=things))

    def lose_track(self, phrases: Iterable[Phrase]) -> None:
        """The clause may have moved these things, even if the story places them only later."""
        for phrase in phrases:
            things = self.placed([phrase])
            self.doubt(things=things)
            if not things:
                self.unplaced.append((phrase.head, self.clause))

    def let_in(self, people: Iterable[str]) -> None:
        """They may know better than the label of the container in question."""
        if self.props.holder:
            self.insiders.setdefault(self.props.holder.head, set()).update(people)

    def hint(self, people: Iterable[str]) -> None:
        position = len(self.story.events)
        self.hints += [Doubt(self.clause.text, position, frozenset([each])) for each in people]

    def lift(self, doubts: Iterable[Doubt]) -> None:
        lifted = set(doubts)
        if lifted:
            self.story.doubts = [each for each in self.story.doubts if each not in lifted]

    def _view_of(self, episode: Episode, room: Place, person: str) -> View:
        if self.spots[person].area is not room or person in self.lapsed:
            return "missed"
        return "saw" if person in self.attentive and not episode.is_flashback else "unsure"
