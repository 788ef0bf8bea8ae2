"""Moves, presence, referents and the reach of doubts. The answers are model-labelled."""

import pytest

from pddlkit.mind import Mind

OPENING = "Tom and Lisa are in the kitchen. Tom puts the ball in the box."
MOVE = "Lisa moves the ball to the basket."
THINKS = "Where does Tom think the ball is?"
WHERE = "Where is the ball?"
MEETING = "The team was told that the meeting would be in the annex. Lisa moved it to the gym."


@pytest.mark.parametrize(
    ("rest", "question", "expected"),
    [
        (f"Tom goes to the velodrome. {MOVE}", THINKS, "box"),
        (f"Tom goes to mow the lawn. {MOVE}", THINKS, "box"),
        (f"Tom goes to the sink. {MOVE}", THINKS, None),
        (f"{MOVE} Tom was out the whole time.", THINKS, "box"),
        (f"{MOVE} Tom was outside.", THINKS, None),
        ("Lisa moves the ball to the basket when nobody else is in.", THINKS, "box"),
        (f"Tom leaves. {MOVE} On his return he opens the basket and sees it.", THINKS, "basket"),
        ("Tom leaves. Lisa leaves the ball alone.", WHERE, "box"),
        ("Tom leaves. Lisa deflates it and puts it in the basket.", WHERE, "basket"),
        ("Tom leaves. Lisa deflates it.", WHERE, None),
        ("Tom leaves. The ball rolls under the sofa.", WHERE, "sofa"),
        ("Tom leaves. The ball rolls under the sofa.", THINKS, "box"),
        ("Tom leaves. Lisa burns the ball.", THINKS, "box"),
        ("Tom leaves. Lisa burns the ball.", WHERE, "gone"),
        (f"It starts to sleet. {MOVE}", THINKS, "basket"),
        (f"Tom needs to finish his homework. {MOVE}", THINKS, "basket"),
        (f"{MOVE} Tom would go away.", WHERE, "basket"),
        (f"Tom might go away. {MOVE}", THINKS, None),
        (f"Tom leaves. {MOVE} Lisa briefs Tom.", THINKS, "basket"),
    ],
)
def test_what_follows_the_opening(rest, question, expected):
    assert Mind().ask(f"{OPENING} {rest}", question).answer == expected


@pytest.mark.parametrize(
    ("story", "question", "expected"),
    [
        (f"{MEETING} Tom smiled.", "Where does Tom think the meeting is?", None),
        (f"{MEETING} Nobody told Tom.", "Where does Tom think the meeting is?", "annex"),
        ("Tom put the ball in the shoebox. Lisa moved it to the box.", WHERE, "box"),
        (MEETING, "Where does Lisa think the meeting is?", "gym"),
        (
            "Tom put the rings in a pouch and put it in the drawer.",
            "Are the rings in the pouch?",
            "yes",
        ),
        (
            "Tom put the novel on the sofa and left. Lisa moved the book to the shelf.",
            "Where is the novel?",
            "shelf",
        ),
        (
            "Lisa moved the ball from the box to the bag. Tom, who had put it in the box, was out.",
            THINKS,
            "box",
        ),
        (
            "Ava and Ben are in the hall. Ben puts the key in the box and leaves. "
            "Ava moves the key to the bag. Ben returns. Ava tells him where it is.",
            "Where does Ben think the key is?",
            "bag",
        ),
        (
            "Mr. Smith and Mrs. Smith are in the hall. Mr. Smith puts the key in the box and "
            "leaves. Mrs. Smith moves the key to the bag.",
            "Where does Mr. Smith think the key is?",
            "box",
        ),
    ],
)
def test_story(story, question, expected):
    assert Mind().ask(story, question).answer == expected
