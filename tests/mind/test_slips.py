"""Stories with a typing slip or an untold step, and their settings. Answers are model-labelled."""

import pytest

from pddlkit.mind import Mind

OPENING = "Mia and Ben are in the kitchen. Mia puts the key in the drawer."
MOVE = "Ben moves the key to the box"
WHERE = "Where is the key?"
MIA = "Where will Mia look for the key?"
ANN = "Where will Ann look for the key?"


def answer(story, question):
    return Mind().ask(story, question, ["drawer", "box"]).answer


@pytest.mark.parametrize(
    ("rest", "question", "expected"),
    [
        ("Ben moves teh key to the box.", WHERE, "box"),
        ("Ben moves the kye to the box.", WHERE, None),
        ("Ben moves thekey to the box.", WHERE, None),
        ("Ben moves the brass key to the box.", WHERE, "box"),
        ("Ben puts the spare key in the box.", MIA, "drawer"),
        ("Ben puts a brass key in the box.", MIA, "drawer"),
        ("Ben moves the key to the drawr. Mia leaves. Ben moves it to the box.", MIA, None),
        (f"Mia leaves. Miaa comes back. {MOVE}.", MIA, None),
        (f"Mia leaves. Max comes in. {MOVE}.", MIA, "drawer"),
        (f"{MOVE}. Later Mia came home.", MIA, None),
        (f"{MOVE}. Mia returns to the kitchen.", MIA, None),
        (f"{MOVE}. Mia comes back for her key.", MIA, None),
        (f"{MOVE}. Mia leaves. Mia comes back.", MIA, "box"),
        (f"{MOVE}, with Ann standing beside him.", ANN, "box"),
        (f"{MOVE}, with Ann beside him.", ANN, "box"),
        (f"Mia leaves. At home, {MOVE}.", MIA, "drawer"),
        (f"Out of Mia's sight, {MOVE}.", MIA, "drawer"),
        ("Ben takes the key out of the drawer and into the box.", WHERE, "box"),
        ("Now the kye is in the box.", WHERE, None),
        (f"Mia leaves. {MOVE}. Ben tells Mia that the kye is in the box.", MIA, None),
        (f"{MOVE}. Later Mia got home.", MIA, None),
        (f"{MOVE}. Later Mia walked in.", MIA, None),
        (f"{MOVE}. Now Mia is back.", MIA, None),
        (f"{MOVE}. Mia wakes up.", MIA, None),
        (f"{MOVE} while Ann sits beside him, reading.", ANN, None),
        (f"Ann falls asleep. {MOVE}, with Ann beside him.", ANN, None),
        (f"{MOVE} while Ann sits beside him with her eyes closed.", ANN, None),
        (f"On the train, {MOVE}.", MIA, None),
    ],
)
def test_what_follows_a_plain_opening(rest, question, expected):
    assert answer(f"{OPENING} {rest}", question) == expected


@pytest.mark.parametrize("setting", ["At home", "On the coach", "At the beach"])
def test_a_setting_is_neither_a_person_nor_the_goal(setting):
    story = f"{setting}, Mia puts the key in the drawer and falls asleep. {MOVE}."
    assert answer(story, MIA) == "drawer"
    assert answer(story, WHERE) == "box"


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ('A box has a sign on it that says "forks". The box contains only pens.', "forks"),
        ('A box is labelled "forks". Inside the box there are paper clips.', "forks"),
        ("Ben takes the chalk out of a chalk box and puts in pens. Ann is not there.", "chalk"),
    ],
)
def test_a_newcomer_goes_by_the_outside(story, expected):
    story += " Ann comes in and sees the closed box."
    question = "What does Ann think is in the box?"
    assert Mind().ask(story, question, [expected, "pens", "paper clips"]).answer == expected
