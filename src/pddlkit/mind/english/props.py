"""The places and things of a story, and which of them a phrase means."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from pddlkit.mind.english import nouns
from pddlkit.mind.english.cast import Cast
from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.nouns import FURNITURE, HOLDERS, noun_of
from pddlkit.mind.english.survey import Survey
from pddlkit.mind.lexicon import ORDINALS, WORDS, union
from pddlkit.mind.world.story import Place, PlaceKind, Story, Thing, key

_REACH = 12
"""A pronoun means one of so many latest nouns."""
_PLACING = union("inside on relations toward") | {"at"}
_NO_PROPS = (*FURNITURE, "rooms", "far", "ideas", "manners")
_Prop = TypeVar("_Prop", Place, Thing)


class NotUnderstoodError(Exception):
    """The clause in hand cannot be turned into events."""


class _Parts(NamedTuple):
    noun: str
    ordinal: int | None
    room: str


class Props:
    def __init__(self, story: Story, cast: Cast, survey: Survey) -> None:
        self._story = story
        self._cast = cast
        self.survey = survey
        self._antecedents: dict[Phrase, Phrase] = {}
        self.focus: list[Phrase] = []
        """The nouns that "it" may mean, the latest last."""
        self._background: list[Phrase] = []
        """Those that it means only for want of any other, as after "hunted for the torch"."""
        self.holder: Phrase | None = None
        """The container that "inside" and "the lid" mean."""
        self.labelled: Phrase | None = None
        """The container whose label or look the story makes a point of."""
        self.last_place: Place | None = None
        self.is_moving = False
        """The phrase in hand is the goal of a move."""
        self.sites: list[Adjunct] = []
        """The phrases that "there" may mean, the latest last."""

    def is_room(self, phrase: Phrase) -> bool:
        return self.survey.is_room(phrase)

    def is_holder(self, phrase: Phrase) -> bool:
        is_ordinal = phrase.words.removesuffix(" one") in ORDINALS
        is_numbered = is_ordinal and any(each.ordinal for each in self._story.places)
        is_known = is_numbered or phrase.head in self.survey.containers
        return phrase.kind == "noun" and (is_known or phrase.is_a(*HOLDERS))

    def is_personal(self, phrase: Phrase) -> bool:
        is_speaker = phrase.words in WORDS["speakers"]
        return is_speaker or phrase.seems_personal or bool(self._cast.of([phrase]))

    def is_tangible(self, phrase: Phrase) -> bool:
        if self.things(phrase):
            return True
        if phrase.is_negative or self._cast.of([phrase]):
            return False
        kind, _, number = phrase.words.partition(" ")
        is_numbered = kind in WORDS["numbered"] and number and not phrase.is_a("times")
        if is_numbered or (phrase.determiner and phrase.head in self.survey.things):
            return True
        is_concrete = phrase.is_a(*FURNITURE, "baths") or (phrase.owner and phrase.is_a("meals"))
        is_activity = phrase.is_a("activities") and not (phrase.determiner and is_concrete)
        return not (is_activity or phrase.is_a("ideas", "times", "body", "glances"))

    def notice(self, phrase: Phrase) -> None:
        """Brings it into focus if it is a thing or an occasion."""
        is_real = self.is_tangible(phrase) or phrase.is_a("occasions")
        is_particular = phrase.determiner or phrase.is_plural or self.things(phrase)
        if phrase.kind == "noun" and is_real and is_particular and not self.is_room(phrase):
            self.focus.append(phrase)

    def focus_on_label(self) -> None:
        if self.labelled:
            self.focus.append(self.labelled)

    def note_sites(self, clause: Clause) -> None:
        """Of any clause, be it only a wish or a quotation."""
        topics = clause.after(["for", "on", "at", "about", "after"])
        for phrase in topics + clause.subjects + clause.objects:
            is_thing = phrase.kind == "noun" and phrase.determiner and self.is_tangible(phrase)
            if is_thing and not (phrase.is_a(*_NO_PROPS) or self.is_personal(phrase)):
                self._background.append(phrase)
        sites = []
        is_judged = clause.verb == "be" and not clause.adjuncts  # "the fridge is safer"
        for phrase in clause.subjects + clause.objects:
            is_new_site = is_judged and phrase.determiner == "the" and not self.things(phrase)
            if is_new_site or phrase.is_a(*FURNITURE, "rooms"):
                sites.append(Adjunct("to", phrase))
        sites += [each for each in clause.adjuncts if each.preposition in _PLACING][:1]
        sites = [each for each in sites if each.phrase.kind == "noun"]
        self.sites += [each for each in sites if self.is_tangible(each.phrase)]

    def noun(self, phrase: Phrase) -> Phrase:
        """Itself, or the earlier noun that "it", "the red one" or "the time" stands for."""
        quality, _, head = phrase.words.rpartition(" ")
        earlier = []
        if phrase.words in WORDS["particulars"]:  # to change "the time" is to change the meeting
            earlier = [each for each in self.focus if each.is_a("occasions", "departures")]
        elif phrase.words in ("rest", "remainder") and not phrase.of:
            earlier = [each.of or each for each in self.focus]
        elif head in ("one", "ones"):
            earlier = [each for each in self.focus if each.words.startswith(f"{quality} ")]
            earlier = [each for each in earlier if each.head != head]
        elif phrase.words in WORDS["it"] and not self._cast.of([phrase]):
            if phrase not in self._antecedents:
                self._antecedents[phrase] = self._antecedent(phrase)
            return self._antecedents[phrase]
        return earlier[-1] if earlier else phrase

    def things(self, phrase: Phrase) -> list[Thing]:
        """The known things that it may mean."""
        phrase = self.noun(phrase)
        if phrase.kind == "pronoun" or self._cast.of([phrase]):
            return []
        return self._matching(noun_of(phrase), phrase, self._story.things)

    def thing(self, phrase: Phrase, is_another: bool = False) -> Thing:
        """The one that it means. A new one is nowhere as yet."""
        phrase = self.noun(phrase)
        known = [] if is_another or phrase.determiner == "another" else self.things(phrase)
        if phrase.kind == "pronoun" or len({key(each.noun) for each in known}) > 1:
            raise NotUnderstoodError
        if not known:
            if nouns.may_be_misspelt(phrase, (each.noun for each in self._story.things)):
                raise NotUnderstoodError
            known = [Thing(noun_of(phrase), owner=self._owner(phrase))]
            self._story.things += known
            parts = [each for each in self._story.places if nouns.is_part_of(each, phrase.head)]
            for place in self.places(phrase)[-1:] or parts:
                place.body = place.body or known[0]
        known[-1].names.add(noun_of(phrase))
        self.focus.append(phrase)
        return known[-1]

    def places(self, phrase: Phrase) -> list[Place]:
        """The known furniture that it may mean."""
        phrase = self.noun(phrase)
        noun, ordinal, _ = self._parts(phrase)
        if phrase.kind == "pronoun":
            return []
        furniture = [each for each in self._story.places if each.kind in ("container", "surface")]
        furniture = [each for each in furniture if ordinal in (None, each.ordinal)]
        return self._matching(noun, phrase, furniture)

    def named(self, noun: str, kind: PlaceKind) -> Place:
        """A room or a state."""
        alike = [place for place in self._story.places if place.kind == kind]
        known = self._matching(noun, Phrase("noun", noun), alike)
        known = known or [each for each in alike if _hour(each.noun) == _hour(noun)]
        if not known:
            known = [Place(noun, kind)]
            self._story.places += known
        known[-1].names.add(noun)
        return known[-1]

    def place(self, path: Sequence[Adjunct], here: Place, is_local: bool = False) -> Place:
        """The first of the phrases, which the rest narrow. If `is_local`, it is in this room."""
        preposition = path[0].preposition
        phrase = self.noun(path[0].phrase)
        if phrase.kind == "pronoun" or phrase.words.endswith(("same spot", "same place")):
            raise NotUnderstoodError
        if self.is_room(phrase) and preposition not in WORDS["relations"]:
            inner = [each for each in path[1:] if each.phrase.is_a(*FURNITURE)]
            room = self.named(phrase.words, "room")
            self.last_place = self.place([inner[0], path[0]], here) if inner else room
            return self.last_place
        home = self._home(phrase, path[1:])
        alike = self._furniture(path[0], home or here, is_local or home is not None)
        alike = alike or [self._new_place(phrase, preposition, here)]
        alike = [each for each in alike if each is self.last_place] or alike
        if len({each.noun for each in alike}) > 1:
            raise NotUnderstoodError
        place = alike[-1]
        place.room = home or place.room
        place.names |= {phrase.words.lower(), noun_of(phrase), nouns.qualified(phrase, path[1:])}
        self.last_place = place
        return place

    def suggest(self, place: Place, noun: str) -> None:
        known = [each for each in self._story.things if key(each.noun) == key(noun)]
        if not known:
            known = [Thing(noun, names={noun})]
            self._story.things += known
        place.suggests = (known[0],)

    def _antecedent(self, pronoun: Phrase) -> Phrase:
        """The latest noun that agrees, and a known one if any."""
        several = pronoun.words in WORDS["several"]
        recent = [each for each in self.focus[-_REACH:] if _agrees(each, several)]
        known = list(filter(self._is_known, recent)) + list(filter(_is_legible, recent[-1:]))
        aside = [each for each in self._background[-_REACH:] if each.is_plural == several]
        known_aside = [each for each in aside if each.head in self.survey.things]
        return (known or known_aside or recent or aside or [pronoun])[-1]

    def _is_known(self, noun: Phrase) -> bool:
        return bool(self.things(noun)) or noun is self.labelled or noun.head in self.survey.things

    def _home(self, phrase: Phrase, rest: Sequence[Adjunct]) -> Place | None:
        """The room of "the table in the kitchen", or of "the kitchen table"."""
        around = [each for each in (phrase.of, *(inner for _, inner in rest)) if each]
        rooms = [each.words for each in around if self.is_room(each)]
        noun = rooms[0] if rooms else self._parts(phrase).room
        return self.named(noun, "room") if noun else None

    def _furniture(self, adjunct: Adjunct, room: Place, is_local: bool) -> list[Place]:
        """The known places that fit the phrase and its preposition, in that room if any does."""
        phrase = self.noun(adjunct.phrase)
        alike = self.places(phrase)
        if adjunct.preposition in WORDS["relations"]:
            alike = [each for each in alike if each.preposition == adjunct.preposition]
        elif adjunct.preposition in union("inside on"):
            alike = [each for each in alike if not each.preposition]
        local = [each for each in alike if each.room is room]
        if self._parts(phrase).room:  # "the kitchen table" is not the coffee table in the kitchen
            local = [each for each in local if each.noun != f"coffee {phrase.head}"]
        if is_local:
            alike = [each for each in alike if not (each.room and each.room.names)]
        return [each for each in local if not each.ordinal] or local or alike

    def _new_place(self, phrase: Phrase, preposition: str, room: Place) -> Place:
        if nouns.may_be_misspelt(phrase, (each.noun for each in self._story.places)):
            raise NotUnderstoodError
        noun, ordinal, _ = self._parts(phrase)
        place = Place(noun, "container", room, ordinal, owner=self._owner(phrase))
        self._story.places.append(place)
        if preposition in WORDS["relations"]:
            place.preposition = preposition
            return place
        if preposition in WORDS["on"] or (phrase.is_a("surfaces") and not self.is_holder(phrase)):
            place.kind = "surface"
        elif goods := nouns.packaged(phrase):
            self.suggest(place, goods)
        place.body = next(iter(self.things(phrase)), None)
        place.is_clear = not WORDS["clear"].isdisjoint(phrase.words.split())
        return place

    def _parts(self, phrase: Phrase) -> _Parts:
        """The "second kitchen cabinet" is a cabinet, the second, in the kitchen."""
        words = [word for word in phrase.words.lower().split() if word not in WORDS["passing"]]
        ordinal = ORDINALS.get(words[0]) if words else None
        words = (words[1:] if ordinal else words) or ["one"]
        if words[-1] == "one" and self.last_place:
            numbered = [each for each in self._story.places if each.ordinal and ordinal]
            words[-1] = (numbered or [self.last_place])[-1].noun.rpartition(" ")[2]
        room = " ".join(words[:-1])
        if room in self.survey.rooms:
            return _Parts(words[-1], ordinal, room)
        return _Parts(" ".join(words), ordinal, self.survey.homes.get(phrase.words, ""))

    def _owner(self, phrase: Phrase) -> str | None:
        return next(iter(self._cast.of([phrase.owner])), None)

    def _matching(self, noun: str, phrase: Phrase, known: list[_Prop]) -> list[_Prop]:
        """Those called so, or else those that resemble it."""
        owner = self._owner(phrase)
        if (
            owner
            and phrase.owner
            and (phrase.owner.kind != "pronoun" or "own" in phrase.words.split())
        ):
            owners = [owner] if "own" in phrase.words.split() else [owner, None]
            known = [each for each in known if each.owner in owners]
        noun_key = key(noun)
        exact = [each for each in known if key(each.noun) == noun_key]
        is_new = phrase.is_new and phrase.determiner != "any" and not phrase.is_a("appliances")
        if exact or is_new:
            return [each for each in exact if each.owner == owner] or exact
        return self._resembling(noun, phrase, known) if known else []

    def _resembling(self, noun: str, phrase: Phrase, known: list[_Prop]) -> list[_Prop]:
        """Those that it names more briefly, more fully or by their kind."""
        wanted = {key(word) for word in noun.split() if word not in WORDS["passing"]}
        are_things = isinstance(known[0], Thing)
        found = [each for each in known if nouns.is_short_for(wanted, each.noun, are_things)]
        is_same = phrase.determiner == "the" and wanted.isdisjoint(WORDS["contrasting"])
        if not found and is_same and (are_things or self.labelled):
            head = key(phrase.head)
            found = [each for each in known if head in nouns.plain_keys(each.noun)]
        if not found and (are_things or not self.is_moving):  # a shoebox to "the box" is a move
            found = [each for each in known if nouns.is_kind_of(each.noun, noun)]
        return found


def _agrees(noun: Phrase, is_plural: bool) -> bool:
    """A box of nails may be "it" or "them"."""
    return is_plural in (noun.is_plural, (noun.of or noun).is_plural)


def _is_legible(noun: Phrase) -> bool:
    return noun.is_a("messages") or (noun.is_new and noun.is_a("drawings"))


def _hour(noun: str) -> str:
    return noun.removesuffix(" o'clock")
