"""Chunks to clauses, by rules/clauses.txt.

A chunk's role decides first which clause is in hand, and then what the chunk is to that clause.
"""

from itertools import takewhile

from pddlkit.mind.english.clauses import Adjunct, Clause, Phrase
from pddlkit.mind.english.drafts import Draft
from pddlkit.mind.english.phrases import EDGE, PLACE_NOUNS, Chunk
from pddlkit.mind.english.rules import Tape
from pddlkit.mind.lexicon import PREPOSITIONS, WORDS

_UNSAID_PREPOSITIONS = {"During": "during", "Appose": "as", "Attend": "with"}


def assemble(sentence: str, chunks: list[Chunk]) -> list[Clause]:
    """The clauses in the order of their verbs, and then those that have none."""
    tape = Tape("clauses", (chunk.features() for chunk in chunks))
    assembly = _Assembly()
    starts: dict[Draft, int] = {}
    for chunk in chunks:
        assembly.take(tape.next_rule(assembly.state()).role, chunk)
        if chunk.kind != "joiner":
            start = starts.setdefault(assembly.clause, chunk.start)
            assembly.clause.text = sentence[start : chunk.end]
    drafts = assembly.done + [each for each in starts if not each.verb]
    for draft in drafts:
        draft.complete()
    return list(drafts)


class _Assembly:
    def __init__(self) -> None:
        self.clause = Draft()
        self.done: list[Draft] = []  # those that have their verbs
        self._main: Draft | None = None  # None again once a joiner has ended it
        self._waiting: list[Draft] = []  # cut off from their verbs by other clauses
        self._behind = [EDGE, EDGE]
        self._preposition = ""  # the latest
        self._antecedents: list[Phrase] = []  # those of the latest relative clause
        self._limits: list[str] = []  # adverbs such as "never" that wait for their verb

    def state(self) -> list[str]:
        features = [*self.clause.features(), f"after.{self._preposition}"]
        if self._waiting and self._waiting[-1].subjects:
            features.append("is.cutting")
        return features

    def take(self, role: str, chunk: Chunk) -> None:
        self._coordinate(role, chunk.word)
        self._subordinate(role, chunk.word)
        self._relate(role, chunk.word)
        self._reconsider(role)
        self._add(role, chunk)
        self._behind.append(chunk)

    def _coordinate(self, role: str, word: str) -> None:
        """The roles that open a clause beside the one in hand."""
        old = self.clause
        match role:
            case "Begin":  # a main clause
                self._begin(word)
            case "Splice":  # one with no joiner before it
                self.clause = self._waiting_link() or Draft()
            case "Stray":  # one for a verb that fits nowhere
                self.clause = Draft(subjects=self._antecedent(word), stray=True)
            case "Parallel":  # one with the same link and parent
                self._open(old.link, old.parent)
            case "Continue":  # and the same subject
                self._continue(old)
            case "Pair":  # and the same objects, which may be yet to come
                self._continue(old).objects = old.objects
            case "Climb":  # one that continues the parent
                self._continue(old.parent or old)
            case "Inherit":  # one with the same auxiliaries
                self._inherit(old, word)
            case "Rise":  # one with those of the parent
                self._inherit(old.parent or old, word)
            case "Gap":  # one with the same verb
                self._repeat_verb(word)
            case "Onward":  # and the same objects
                self._repeat_verb(word).objects = list(old.objects)
            case "Regap":  # one with the same verb and a new subject
                self._repeat_verb(word).subjects = []

    def _subordinate(self, role: str, word: str) -> None:
        """The roles that open a clause under the one in hand."""
        old = self.clause
        preposition = word if word in PREPOSITIONS else ""
        match role:
            case "Link":
                self._open(word)
            case "Absolute":  # "with" is left unsaid
                self._open("with")
            case "Elide":  # "being" is left unsaid
                self._open(word)
                self._add_verb(Clause(verb="be", form="ing"))
            case "Accompany":  # what is done at the same time
                self._open(preposition or "with", old.parent).subjects = _doers(old, word)
            case "Embed":
                self._open(word, old)
            case "Complement":  # embedded with no link
                self._open("", old)
            case "Depend":  # embedded with no subject of its own
                self._open(preposition, old).subjects = _doers(old, word)
            case "Rejoin":  # embedded where an earlier clause was
                self._open(word, self._last_parent())

    def _relate(self, role: str, word: str) -> None:
        """The roles that open a relative clause."""
        match role:
            case "Relative":  # the antecedent is its subject
                self._open("which").subjects = self._antecedent(word)
            case "Describe":  # so too, but it begins at its participle
                self._open("which").subjects = self._antecedent(word)
                self.clause.passive = not word.endswith("ing")
            case "Having":  # "with" stands for "which has"
                self._open("which").subjects = self._antecedent(word)
                self._add_verb(Clause(verb="have", form="s"))
            case "Worded":  # it tells what a note or a label says
                self._open("which").subjects = self._new_note() or self._antecedent("saying")
            case "Gapped" | "Contact":  # the antecedent is its object
                self._leave_gap(self._antecedent(word))
            case "Sentential":  # the antecedent is all that went before
                self._leave_gap([Phrase("pronoun", "this")])

    def _reconsider(self, role: str) -> None:
        """The roles that go back to an earlier clause, or change what the one in hand is."""
        old = self.clause
        match role:
            case "Resume":  # a subject goes on to its verb
                self.clause = self._waiting.pop()
            case "Return":  # the host goes on
                self.clause = old.host or old
                if self._waiting[-1:] == [self.clause]:
                    self._waiting.pop()
            case "Cleft":  # it is the main clause after all
                old.link = ""
                old.fronted = False
            case "Comment":  # it is embedded in the next: "it is here, Bo says"
                old.parent = self._open()
                if old.verb:
                    old.parent.complements.append(old)
            case "Quoted":  # "as far as he knows" is "he thinks"
                old.verb = "think"
                old.link = ""
                old.fronted = False
                self._open("", old)
            case "Except":  # "nobody saw it but Bo" is "only Bo saw it"
                old.subjects = []
                old.adverbs.append("only")

    def _open(self, link: str = "", parent: Clause | None = None) -> Draft:
        """Adverbs and adjuncts that stand before any clause go to the new one."""
        old = self.clause
        if old.verb or old.subjects or old.link:
            self.clause = Draft(host=old, aside=self._behind[-1].word == ",")
            if not old.verb:
                self._waiting.append(old)
        self.clause.link = link
        self.clause.parent = parent
        return self.clause

    def _begin(self, joiner: str) -> None:
        if waiting := self._waiting_link():
            self.clause = waiting
        else:
            self._open().aside = joiner == ","
        if joiner != ",":
            self._main = None

    def _waiting_link(self) -> Draft | None:
        """Such as "that" in "thinks that when Ann left, Bo took it"."""
        return self._waiting.pop() if self._waiting and not self._waiting[-1].subjects else None

    def _last_parent(self) -> Clause | None:
        latest = self.done[:-10:-1]
        models = [each for each in latest if each.link in ("that", "whether")] or latest
        return (models[0].parent if models else None) or self._main

    def _continue(self, old: Clause) -> Draft:
        clause = self._open(old.link, old.parent)
        clause.subjects = list(old.subjects)
        clause.host = None
        return clause

    def _inherit(self, old: Clause, joiner: str) -> Draft:
        clause = self._continue(old)
        _copy_auxiliaries(old, clause)
        # "Not" carries on in "did not stop and look", but not in "had not seen it and left".
        if joiner.endswith("or") or not old.perfect:
            clause.adverbs = [each for each in old.adverbs if each in WORDS["limiting"]]
        return clause

    def _repeat_verb(self, joiner: str) -> Draft:
        old = self.clause
        clause = self._inherit(old, joiner)
        clause.model = old
        if not joiner.endswith("or"):
            clause.adverbs = []
        self._add_verb(Clause(verb=old.verb, form=old.form))
        return clause

    def _leave_gap(self, antecedents: list[Phrase]) -> None:
        clause = self._open("which")
        if self._behind[-1].kind == "preposition":  # "in which"
            clause.adjuncts = [Adjunct(self._preposition, each) for each in antecedents]
        else:
            clause.gap = antecedents

    def _antecedent(self, word: str) -> list[Phrase]:
        """A second relative clause, as in "who left and who", has that of the first."""
        if not (word in WORDS["relatives"] and self._behind[-1].word.endswith(("and", "but"))):
            self._antecedents = _antecedents(word, self._behind[:-20:-1])
        return list(self._antecedents)

    def _new_note(self) -> list[Phrase]:
        phrases = _near_phrases(self._behind[:-20:-1])
        return [each for each in phrases if each.is_new and each.is_a("messages", "signs")][:1]

    def _add(self, role: str, chunk: Chunk) -> None:
        clause = self.clause
        if chunk.kind == "preposition" or role == "Govern":
            self._preposition = chunk.word
        if role == "Share":
            self._share_subject(chunk.word)
        if chunk.kind == "quote":
            clause.quote = f"{clause.quote} {chunk.word}".strip()
        elif role == "Limit":
            self._limits.append(chunk.word)
        elif role == "Adverb" or chunk.word == "there":
            clause.adverbs.append(chunk.word)
        elif chunk.phrase and (role == "Adjunct" or role in _UNSAID_PREPOSITIONS):
            clause.add_adjunct(_UNSAID_PREPOSITIONS.get(role, self._preposition), chunk.phrase)
        elif chunk.phrase and role == "Object":
            clause.objects.append(chunk.phrase)
        elif chunk.phrase:
            clause.subjects.append(chunk.phrase)
        elif chunk.group and role != "Cleft":
            self._add_verb(chunk.group)

    def _share_subject(self, word: str) -> None:
        """A verb with none of its own has that of the last main clause."""
        clause = self.clause
        if word == "to":
            clause.link = "to"
        elif word.endswith("ing"):
            clause.link = "with"
        outer = [each for each in self.done if not (each.parent or each.link == "which")]
        mains = [each for each in outer if each.subjects and not (each.link or clause.link)]
        model = (mains or outer or self._waiting or [clause])[-1]
        speakers = model.objects if model.quote else []  # '"No," said Bo, and left'
        clause.subjects = list(model.subjects or speakers)

    def _add_verb(self, group: Clause) -> None:
        clause = self.clause
        clause.verb = group.verb
        clause.form = group.form
        _copy_auxiliaries(group, clause)
        clause.adverbs += self._limits + group.adverbs
        clause.fronted = bool(clause.link) and not (self._main or clause.parent)
        self._limits = []
        self.done.append(clause)
        if clause.parent:
            clause.parent.complements.append(clause)
        elif not (clause.link or clause.stray):
            self._main = clause
        for each in self.done[-6:]:
            if self._main and not each.subjects and _is_tenseless(each):
                each.subjects = list(self._main.subjects)


def _is_tenseless(clause: Clause) -> bool:
    is_bare = clause.passive or clause.form == "base"
    return clause.form in ("ing", "to") or (clause.fronted and is_bare)


def _copy_auxiliaries(source: Clause, target: Clause) -> None:
    target.modal = source.modal or target.modal
    target.passive |= source.passive
    target.perfect |= source.perfect
    target.progressive |= source.progressive


def _doers(governor: Clause, word: str) -> list[Phrase]:
    """Who does what a verb with no subject says: Bo in "asks Bo to go", else the same subject."""
    if governor.verb in ("ask", "tell") and word == "to" and len(governor.objects) == 1:
        return list(governor.objects)
    candidates = governor.after(["for", "to"] if governor.verb in WORDS["calling"] else ["for"])
    if governor.verb in WORDS["ordering"] and word != ",":
        candidates = governor.objects[-1:] + candidates
    return [each for each in candidates if each.may_act] or list(governor.subjects)


def _antecedents(word: str, behind: list[Chunk]) -> list[Phrase]:
    """The nearest phrase, but no shelf for "who" or "labelled", and a list for "lying"."""
    if word in WORDS["placings"] and behind[1].word.endswith("and"):
        listed = takewhile(lambda chunk: chunk.kind in ("phrase", "joiner"), behind)
        return [chunk.phrase for chunk in listed if chunk.phrase][::-1]
    near = _near_phrases(behind)
    if word == "who" and near and near[0].of and near[0].of.may_act and not near[0].may_act:
        return [near[0].of]  # "a photo of the man who"
    is_set_off = behind[0].word == "," and word not in WORDS["relatives"]
    if word in WORDS["selective"] or is_set_off:
        near.sort(key=_is_background)
    return near[:1]


def _near_phrases(behind: list[Chunk]) -> list[Phrase]:
    phrases = [chunk.phrase for chunk in behind[:6] if chunk.phrase]
    return [each for phrase in phrases for each in (phrase, phrase.of) if each]


def _is_background(phrase: Phrase) -> bool:
    return phrase.is_a(*PLACE_NOUNS, "unlabelled", "times") and not phrase.seems_personal
