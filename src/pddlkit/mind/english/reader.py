"""Text to a `Story`."""

import re
from typing import NamedTuple

from pddlkit.mind.english import caveats, claims, dialogue, motion
from pddlkit.mind.english.clauses import Clause
from pddlkit.mind.english.ending import finish
from pddlkit.mind.english.grammar import LONGEST_SENTENCE, parse
from pddlkit.mind.english.narrative import Narrator
from pddlkit.mind.english.props import NotUnderstoodError
from pddlkit.mind.english.restating import reattach, restate
from pddlkit.mind.english.speech import Speech, is_question
from pddlkit.mind.english.stage import Stage
from pddlkit.mind.english.words import names_in, plain, sentences
from pddlkit.mind.world.story import Event, Story

_HEADING = re.compile(r"(?m)^[A-Z][\w']*(?: [\w']+){2,6}:[ \t]*(?=[A-Z]|$)")
_TURN = "\0"
"""Marks where a turn of dialogue interrupts the prose."""


class _Sentence(NamedTuple):
    text: str
    clauses: list[Clause]


def read_story(text: str) -> Story:
    """Narrative and dialogue may alternate line by line."""
    blocks, turns = _split(text)
    names = names_in(each for block in blocks for each in block) | {t.speaker for t in turns}
    parsed = [[_Sentence(each, _parse(each, names)) for each in block] for block in blocks]
    prose = [sentence for block in parsed for sentence in block]
    stage = Stage([clause for sentence in prose for clause in sentence.clauses])
    narrator = Narrator(stage, names)
    departures = dialogue.departures(turns)
    for number, block in enumerate(parsed):
        for sentence in block:
            narrator.read(sentence.clauses)
        if number == 0:
            _seat_speakers(stage, turns, prose[len(block) :])
        if number < len(turns):
            _take_turn(stage, narrator.speech, turns[number])
        if number in departures:
            motion.leave(stage, departures[number])
    story = finish(stage)
    story.text = text
    _list_unread(story, prose)
    return story


def _split(text: str) -> tuple[list[list[str]], list[dialogue.Turn]]:
    """The sentences before, between and after the turns of a dialogue, and those turns."""
    lines = [dialogue.as_turn(line) or _HEADING.sub("", line) for line in plain(text).splitlines()]
    turns = [line for line in lines if isinstance(line, dialogue.Turn)]
    prose = [line.replace(_TURN, "") if isinstance(line, str) else _TURN for line in lines]
    return [sentences(block) for block in "\n".join(prose).split(_TURN)], turns


def _parse(sentence: str, names: set[str]) -> list[Clause]:
    clauses = parse(sentence, names)
    reattach(clauses)
    for clause in clauses:
        restate(clause)
    caveats.mark(sentence, clauses)
    return clauses


def _seat_speakers(stage: Stage, turns: list[dialogue.Turn], later: list[_Sentence]) -> None:
    """Those who open the dialogue are present, unless later prose may tell of their coming."""
    for person in dialogue.there_from_the_start(turns):
        if not any(person in sentence.text for sentence in later):
            stage.cast.add(person)
            stage.start(person, stage.scene)


def _take_turn(stage: Stage, speech: Speech, turn: dialogue.Turn) -> None:
    speaker, said = turn
    stage.clause = Clause(f"{speaker}: {said}", "say", quote=said)
    stage.cast.add(speaker)
    if stage.spots.get(speaker, stage.outside) is stage.outside:
        motion.enter(stage, speaker, stage.scene)
    stage.attentive.update(stage.story.people)
    asks = is_question(said)
    found = None
    if stage.story.things and not asks and len(said) < LONGEST_SENTENCE:
        try:
            found = claims.claim(stage, speech.said(stage.clause))
        except NotUnderstoodError:
            stage.doubt(stage.story.people)
    claim = found.claim if found else None
    stage.emit(Event("ask" if asks else "tell", speaker, text=said, claim=claim, quoted=True))


def _list_unread(story: Story, prose: list[_Sentence]) -> None:
    doubted = {each.clause for each in story.doubts}
    story.doubtful = [text for text, clauses in prose if any(c.text in doubted for c in clauses)]
    verbless = [text for text, clauses in prose if not any(map(_says_something, clauses))]
    story.unread = list(dict.fromkeys(story.doubtful + verbless))


def _says_something(clause: Clause) -> bool:
    """With no verb, only words in quotation marks do, alone or after their speaker or label."""
    sources = ("signs", "markings", "messages")
    is_attributed = all(each.seems_personal or each.is_a(*sources) for each in clause.subjects)
    return bool(clause.verb) or (bool(clause.quote) and is_attributed)
