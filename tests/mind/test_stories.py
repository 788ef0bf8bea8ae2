"""Stories in ordinary words. The expected answers are model-labelled."""

from pathlib import Path

import pytest

import pddlkit
from pddlkit.mind import Mind

BLOCKS = [
    block.split("\n")
    for block in Path(__file__).with_name("stories.txt").read_text().strip().split("\n\n")
]
STORIES = ["\n".join(line for line in block if " = " not in line) for block in BLOCKS]
QUESTIONS = [
    (story, *line.split(" = "))
    for story, block in zip(STORIES, BLOCKS, strict=True)
    for line in block
    if " = " in line
]


@pytest.mark.parametrize(
    ("story", "question", "expected"), QUESTIONS, ids=[each[1] for each in QUESTIONS]
)
def test_answer(story, question, expected):
    assert (Mind().ask(story, question).answer or "cannot tell") == expected


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story[:20])
def test_verified_steps_are_a_valid_plan(story):
    timeline = Mind().timeline(story)
    assert pddlkit.validate(timeline.task, timeline.steps).valid
    assert not [entry for entry in timeline.entries if entry.status == "discarded"]
