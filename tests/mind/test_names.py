"""Which person, thing or place the words of a question or a choice mean."""

import pytest

from pddlkit.mind import Mind

MOVED = (
    "Tom and Lisa are in the kitchen. Tom puts the ball in the box. Tom goes upstairs. "
    "Lisa moves the ball to the basket."
)
TWICE = (
    "Tom and Lisa are in the kitchen. The ball is in the box. Lisa moves the ball to the basket. "
    "Tom leaves. Lisa moves the ball to the drawer."
)
UNGENDERED = MOVED.replace("Tom", "Quillon").replace("Lisa", "Zephyr")
FLARES = "Lisa kept the flares under the seat of the boat. She moved them to the cupboard."
CLIPS = (
    "Lisa put her clips in a bag. Tom picked up the bag and put it in the suitcase. "
    "He took a brush out of the suitcase and put it on the shelf."
)


@pytest.mark.parametrize(
    ("story", "question", "expected"),
    [
        (MOVED, "Where will Tom go to clean the ball?", "box"),
        (MOVED, "Where did Tom use to keep it?", "box"),
        (MOVED, "Who needs to be told?", "Tom"),
        (MOVED, "Was Tom upstairs when it was moved?", "yes"),
        (MOVED, "Was Lisa upstairs when it was moved?", None),
        (MOVED, "Did Tom see Lisa hide it?", "no"),
        (MOVED, "Did Lisa hide it?", None),
        (MOVED, "Does Tom know that Lisa used it?", "no"),
        (TWICE, "Did Tom see the first move?", "yes"),
        (TWICE, "Did Tom see the last move?", "no"),
        (TWICE, "Did Tom see Lisa hide it?", None),
        (TWICE, "Does Tom know that it was in the basket for a while?", "yes"),
        (UNGENDERED, "Where does Zephyr think he will look?", "box"),
        (UNGENDERED, "Where will he look?", None),
        (MOVED.replace("Tom", "The cellarman"), "Where will the cellarman look?", "box"),
        ("Tom moved the mirror from the lounge to the hall.", "Where was it before?", "lounge"),
    ],
)
def test_a_question_names_what_the_story_does(story, question, expected):
    assert Mind().ask(story, question).answer == expected


@pytest.mark.parametrize(
    ("story", "question", "right", "wrong"),
    [
        (FLARES, "Where did they use to be kept?", "under the seat", "in the cupboard"),
        (CLIPS, "Where are they?", "in the suitcase", "on the shelf"),
        (MOVED.replace("the basket", "the desk"), "Where is it?", "in the desk", "in the box"),
        (MOVED.replace("Lisa moves", "The stable girl moves"), "Who moved it?", "the girl", "Lisa"),
        (
            "Mrs. Webb and her husband are in the hall. The key is in the box. Her husband leaves. "
            "Mrs. Webb moves the key to the jar.",
            "Who is mistaken?",
            "Mr. Webb",
            "Mrs. Webb",
        ),
    ],
)
def test_a_choice_names_it_in_other_words(story, question, right, wrong):
    assert Mind().ask(story, question, [wrong, right]).answer == right
