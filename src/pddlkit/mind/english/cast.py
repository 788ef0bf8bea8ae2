"""The people of a story, and which of them a name, role or pronoun means."""

from collections.abc import Collection, Iterable, Sequence

from pddlkit.mind.english.clauses import Clause, Phrase
from pddlkit.mind.english.moods import MENTAL, MOVING
from pddlkit.mind.lexicon import DATA, PEOPLE, SYNONYMS, WORDS, union
from pddlkit.mind.world.story import Description, Story

_PRONOUNS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
_LOCATING = union("inside on toward source") | {"at", "for"}
_LIFELESS = ("signs", "messages", "intangibles", "containers", "vessels", "packaging", "occasions")
_ADDRESSING = ("tell", "ask", "show", "write", "watch", "call")
_USUAL = {each: union(f"{each}_names {each}_nouns") for each in ("he", "she")}


class Cast:
    def __init__(self, story: Story, clauses: Sequence[Clause]) -> None:
        self._story = story
        self._meant: dict[Phrase, list[str]] = {}
        self._agents = {p.words for c in clauses for p in c.subjects if _acts(p, c)}
        """Whatever handles things or has thoughts is someone, be it a dog or a robot."""
        self._nameless: set[str] = set()
        """Those who are so far known only by a role."""
        self._recent: list[str] = []
        self._subjects: list[str] = []
        """Of the latest main clause that had people for them."""
        self._stranger: Phrase | None = None
        """The latest subject that is not known to be someone, but that "she" may show to be."""
        self.rivals: dict[Phrase, list[str]] = {}
        """All whom an ambiguous phrase may mean."""

    def of(self, phrases: Iterable[Phrase | None]) -> list[str]:
        meant = (self._meant.get(each, ()) for each in phrases if each)
        return list(dict.fromkeys(name for names in meant for name in names))

    def add(self, name: str) -> Description:
        self._story.people.setdefault(name, None)
        return self._story.descriptions.setdefault(name, Description({name.lower()}))

    def resolve(self, clause: Clause, unlikely: Collection[str], has_things: bool) -> None:
        """Its subject is hardly one of the `unlikely`. If `has_things`, "they" may be those."""
        may_be_things = has_things and _suits_things(clause)
        for phrase in clause.subjects:
            if not (may_be_things and phrase.words in WORDS["several"]):
                self._resolve(phrase, unlikely)
        subjects = self.of(clause.subjects)
        is_addressing = clause.means(*_ADDRESSING) or (clause.means("see") and not has_things)
        is_label = clause.means("label") or (clause.means("read", "tell") and not subjects)
        for phrase in clause.objects:
            are_things = phrase.words in WORDS["several"] | {"all"} and not is_addressing
            is_figure = phrase.is_new and clause.verb in ("set", "put", "place")  # "put a king"
            if not (are_things or is_figure or (is_label and not self._is_someone(phrase))):
                self._resolve(phrase, subjects)
        for preposition, phrase in clause.adjuncts:
            if is_addressing or preposition not in _LOCATING or self._is_someone(phrase):
                self._resolve(phrase, subjects)
            else:
                self._resolve_owner(phrase, is_site=True)
        self._note_subjects(clause, subjects)

    def _note_subjects(self, clause: Clause, people: list[str]) -> None:
        for phrase in clause.subjects:
            if phrase.kind == "noun" and not (self.of([phrase]) or phrase.is_a(*_LIFELESS)):
                self._stranger = phrase
        if people and not (self._subjects and _is_aside(clause)):
            self._subjects = people

    def _is_someone(self, phrase: Phrase) -> bool:
        """After "to", a name may be a town, and "the dentist" a surgery."""
        if phrase.kind == "pronoun":
            return phrase.words != "them"
        is_usual = phrase.role or _usual_pronoun(phrase.words) or self._called(phrase.words)
        return bool(is_usual) or phrase.words in self._agents

    def _resolve_owner(self, phrase: Phrase, is_site: bool = False) -> None:
        for part in (phrase.owner, phrase.of):
            if part and (self._is_someone(part) or (part.seems_personal and not is_site)):
                namesakes = self._called(phrase.role or phrase.words)
                self._resolve(part, namesakes if phrase.seems_personal else ())

    def _resolve(self, phrase: Phrase, unlikely: Collection[str]) -> None:
        if phrase in self._meant:
            return
        self._resolve_owner(phrase)
        found = self._referents(phrase, unlikely)
        self._meant[phrase] = found
        self._note_kin(phrase)
        if found:
            self._recent = [name for name in self._recent if name not in found] + found

    def _referents(self, phrase: Phrase, unlikely: Collection[str]) -> list[str]:
        words = phrase.words
        if phrase.kind == "name" and not phrase.is_a("rooms", "far"):
            return [self._named(phrase)]
        if words in ("i", "me"):
            self.add("I").pronoun = "I"
            return ["I"]
        if words in _PRONOUNS:
            return self._fitting(phrase, _PRONOUNS[words], unlikely)
        if words == "they" and "they" in map(self._pronoun, self._subjects):
            return self._subjects
        if words in WORDS["several"] or words == "their":
            likely = [name for name in self._recent if name not in unlikely]
            group = self._subjects if self._subjects[1:] else likely[-2:]
            return group if group[1:] else []
        is_agent = words in self._agents or bool(phrase.determiner and self._called(words))
        if words in WORDS["everyone"] or (phrase.head in WORDS["collectives"] and not is_agent):
            return list(self._story.people)
        if phrase.kind == "noun" and (phrase.seems_personal or is_agent) and not phrase.is_negative:
            return self._by_role(phrase, unlikely)
        return []

    def _note_kin(self, phrase: Phrase) -> None:
        """After "her son", she may be called "his mother"."""
        if not phrase.seems_personal:
            return
        role = (phrase.role or phrase.words).rpartition(" ")[2]
        for owner in self.of([phrase.owner]):
            description = self._story.descriptions[owner]
            description.names.update(DATA["kin"].get(role, {}).get(description.pronoun, "").split())

    def _called(self, words: str) -> list[str]:
        words = SYNONYMS.get(words.lower(), words.lower())
        return [name for name, known in self._story.descriptions.items() if words in known.names]

    def _pronoun(self, name: str) -> str | None:
        return self._story.descriptions[name].pronoun

    def _named(self, phrase: Phrase) -> str:
        alike = self._called(phrase.words)
        if not alike and phrase.owner and phrase.role in DATA["kin"]:  # at last, "his sister Ana"
            alike = [each for each in self._called(phrase.role) if each in self._nameless]
        self._nameless.difference_update(alike)
        name = alike[0] if len(alike) == 1 else phrase.words
        description = self.add(name)
        if slips := [each for each in self._story.people if _may_be_slip(name, each)]:
            self.rivals[phrase] = [name, *slips]
        for part in [phrase.role, *phrase.words.replace(".", "").split()]:
            _describe(description, part)
        return name

    def _by_role(self, phrase: Phrase, unlikely: Collection[str]) -> list[str]:
        others = [name for name in self._story.people if name not in self.of([phrase.owner])]
        alike = [name for name in self._called(phrase.words) if name in others]
        if phrase.words == f"first {phrase.head}" and not alike:
            alike = self._called(phrase.head)[:1]
        if others and not alike and _is_generic(phrase):
            pronoun = _usual_pronoun(phrase.head)
            if not pronoun or pronoun in map(self._pronoun, others):
                return self._fitting(phrase, pronoun, unlikely) if pronoun else others
        if alike and not phrase.is_new:
            if alike[1:]:
                self.rivals[phrase] = alike
            return alike[-1:]
        return [self._add_nameless(phrase)]

    def _add_nameless(self, phrase: Phrase) -> str:
        name = phrase.head.capitalize()
        if name in self._story.people:
            name = phrase.words.capitalize() if " " in phrase.words else f"Other {phrase.head}"
        description = self.add(name)
        self._nameless.add(name)
        _describe(description, phrase.words)
        if phrase.is_plural and phrase.head not in PEOPLE:
            description.pronoun = "they"
        return name

    def _fitting(self, phrase: Phrase, pronoun: str, unlikely: Collection[str]) -> list[str]:
        """The subject goes on being meant, unless only another is known to take that pronoun."""
        possible = [name for name in self._recent if self._pronoun(name) in (pronoun, None)]
        likely = [name for name in possible if name not in unlikely]
        possible = likely if likely or phrase.words == "him" else possible
        fitting = [name for name in possible if self._pronoun(name)]
        is_subject = phrase.words in ("he", "she")
        if not (is_subject and set(possible) & set(self._subjects)):
            possible = fitting or possible
        ongoing = [name for name in possible if name in self._subjects]
        ongoing = [name for name in ongoing if name in fitting] or ongoing
        if ongoing[1:] or (possible[1:] and not ongoing and possible[-2] in self._recent[-2:]):
            self.rivals[phrase] = possible
        if is_subject and not possible and self._stranger:
            possible = self._by_role(self._stranger, ())
        found = (ongoing or possible or (self._subjects if is_subject else []))[-1:]
        if found and not possible:
            self.rivals[phrase] = list(self._story.people)
        if found and phrase not in self.rivals and not fitting and possible:
            self._story.descriptions[found[0]].pronoun = pronoun
        return found


def _acts(phrase: Phrase, clause: Clause) -> bool:
    is_lifeless = phrase.is_a(*_LIFELESS) or (phrase.of and phrase.of.is_a("intangibles"))
    if phrase.kind != "noun" or is_lifeless:
        return phrase.kind == "name"
    has_object = bool(clause.objects or clause.complements) and clause.link != "with"
    is_deed = clause.means(*MOVING, *MENTAL, "ask", "open")
    is_static = clause.means("be", "contain", "read") and not clause.after(["to", "into"])
    return has_object and is_deed and not is_static


def _suits_things(clause: Clause) -> bool:
    """As in "they are in the box" and "saw them go in"."""
    is_static = clause.means("be", "drift", "contain") and not clause.has("here")
    return is_static or (clause.parent is not None and clause.means("go"))


def _is_aside(clause: Clause) -> bool:
    """Its subject does not take over the story, as in "while Bo slept" and "told Bo to go"."""
    is_wished = clause.parent is not None and clause.form == "to"
    is_backdrop = clause.link in WORDS["meanwhile"] and not (clause.fronted or clause.objects)
    return is_wished or is_backdrop or clause.link in ("which", "with")


def _is_generic(phrase: Phrase) -> bool:
    """As "the little girl" is, who may be someone with a name."""
    is_plain = set(phrase.words.split()[:-1]) <= (WORDS["adjectives"] | {"two"}) - {"other"}
    return is_plain and phrase.is_a("generic") and phrase.determiner in ("the", "two", "both")


def _may_be_slip(name: str, known: str) -> bool:
    """As "Jhon" may be for "John"."""
    is_near = abs(len(known) - len(name)) < 2 and set(known) == set(name)
    return is_near and known != name and not _usual_pronoun(name)


def _describe(description: Description, role: str) -> None:
    head = role.lower().rpartition(" ")[2]
    if head and head not in WORDS["titles"] - SYNONYMS.keys():
        description.names |= {role.lower(), head, SYNONYMS.get(head, head)}
    description.pronoun = description.pronoun or _usual_pronoun(head)


def _usual_pronoun(words: str) -> str | None:
    parts = set(words.lower().replace(".", "").split())
    return next((each for each in _USUAL if parts & _USUAL[each]), None)
