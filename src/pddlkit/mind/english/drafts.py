"""A clause while it is being assembled, and the features by which the rules know it."""

from dataclasses import dataclass, field

from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.lexicon import PREPOSITIONS, WORDS, classes_of, holding, union

_PLACE_VERBS = union("placing carrying locating") | {"find", "see"}
_PLACE_WORDS = union("inside on relations toward")


@dataclass(eq=False)
class Draft(Clause):
    host: "Draft | None" = None  # the clause that it broke into
    aside: bool = False  # it did so after a comma
    gap: list[Phrase] = field(default_factory=list)  # "the box" in "the box that Bo took"
    model: Clause | None = None  # the clause whose verb it leaves unsaid
    stray: bool = False  # its subject is only a guess
    of_subject: list[Adjunct] = field(default_factory=list)  # as in "the man in the hall left"

    def features(self) -> list[str]:
        """`has.` goes before each field that is set, and `is.` before each trait."""
        host_verb = self.host.verb if self.host and self.host.lacks_place() else ""
        return [
            f"link.{self.link.replace(' ', '_')}",
            f"form.{self.form}",
            *(f"has.{each}" for each in holding(**vars(self))),
            *(f"is.{each}" for each in self._traits()),
            *(f"adverb.{each}" for each in self.adverbs[-3:]),
            *(f"verb.{each}" for each in classes_of(self.verb)),
            *(f"host.{each}" for each in classes_of(host_verb)),
        ]

    def _traits(self) -> list[str]:
        parent = self.parent
        is_personal = any(each.may_act for each in self.subjects)
        is_state = self.verb in WORDS["states"] or self.progressive or self.passive
        is_gapped = bool(self.gap) or self.link in ("what", "where")
        # Whether a verb after "and" may go on with the same subject.
        may_go_on = (not self.link or self.link in WORDS["parallel_links"]) and not is_gapped
        is_aim = parent and parent.verb not in union("intending clausal")
        is_inner_aim = is_aim and parent and parent.parent and parent.objects
        return holding(
            acting=may_go_on and is_personal and not is_state,
            inert=may_go_on and self.subjects and not is_personal,
            personal=is_personal,
            nobody=any(each.is_negative for each in self.subjects),
            early=self.fronted or (parent and parent.fronted),
            gapped=is_gapped,
            reporting=self._may_report(),
            unplaced=self.lacks_place(),
            aim=is_aim,
            nested=parent and (parent.link in ("which", "while", "when", "as") or is_inner_aim),
            remote=parent and (self.perfect or self.modal),  # not at the time of its parent
        )

    def _may_report(self) -> bool:
        """Whether a clause may follow as its object."""
        if self.verb in WORDS["telling"] and (self.objects or self.passive):
            return True
        if self.verb in WORDS["clausal"] and not (self.objects or self.quote):
            return not self.after(["of", "about"])
        nouns = self.objects + self.after(["under", "of", "on"])[-1:]
        is_certain = bool(self.verb) and self.has("certainties")
        return is_certain or any(each.is_a("reports") for each in nouns)

    def lacks_place(self) -> bool:
        """Whether its verb calls for one that has not come yet."""
        if self.verb not in _PLACE_VERBS or (self.verb == "be" and self.objects):
            return False
        has_place = any(not each.is_a("times") for each in self.after(_PLACE_WORDS))
        return not (has_place or self.has("particles"))

    def add_adjunct(self, preposition: str, phrase: Phrase) -> None:
        adjunct = Adjunct(preposition, phrase)
        self.adjuncts.append(adjunct)
        if not (self.verb or self.subjects):
            self.setting.append(adjunct)
        elif not self.verb:
            self.of_subject.append(adjunct)

    def complete(self) -> None:
        """Supplies what was left unsaid, and lists the verb's own adjuncts first."""
        if self.gap:
            self._fill_gap()
        if self.model and not (
            self.subjects or self.adjuncts
        ):  # "there is no tea in it, only rice"
            self.adjuncts = list(self.model.adjuncts)
            self.adverbs += [each for each in self.model.adverbs if each in WORDS["inside"]]
        if self.stray:  # Nothing is claimed of it, but its words are kept.
            self.adverbs.insert(0, self.verb)
            self.verb = ""
        self.adjuncts.sort(key=lambda each: (each in self.setting, each in self.of_subject))

    def _fill_gap(self) -> None:
        """The antecedent goes after a preposition that was left hanging, or else is the object."""
        last = self.adverbs[-1] if self.adverbs else ""
        if last in PREPOSITIONS and (self.objects or last not in WORDS["particles"]):
            self.adverbs.pop()
            self.adjuncts += [Adjunct(last, each) for each in self.gap]
        elif not self.objects:
            self.objects += self.gap
