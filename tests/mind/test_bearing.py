"""What a clause does and does not bear on. An answer of None is "cannot tell"."""

import pytest

from pddlkit.mind import Mind

LEFT = "Ann left her key in the drawer. "
GONE = "Ann left her key in the drawer and went out. "
MOVED = "Bob moved it to the box. "
ANN = "Where will Ann look for the key?"
NESTED = "Where does Bob think Ann will look for the key?"
REALLY = "Where is the key?"

CASES = [
    (LEFT + MOVED, ANN, None),
    (LEFT + MOVED + "Nobody thought to tell her.", ANN, "drawer"),
    (LEFT + MOVED + "He forgot to tell her.", ANN, "drawer"),
    (LEFT + MOVED + "He did not forget to tell her.", NESTED, None),
    (LEFT + MOVED + "They haven't spoken since.", ANN, "drawer"),
    (LEFT + MOVED + "They did not speak.", ANN, "drawer"),
    (LEFT + MOVED + "Ann watched him. He did not tell her.", ANN, "box"),
    (LEFT + "Bob took it out in front of her and put it in the box.", ANN, "box"),
    (LEFT + "Bob moved it to the box with Ann standing at his elbow.", ANN, "box"),
    (LEFT + "Ann saw Bob take it out and lay it in the box.", ANN, "box"),
    (GONE + "Bob came in and moved it to the box.", NESTED, "drawer"),
    (GONE + "A gust blew it into the box.", REALLY, "box"),
    (GONE + "The key stayed put.", REALLY, "drawer"),
    (GONE + "Bob and Tom discussed putting it in the box.", REALLY, "drawer"),
    (
        GONE + "Bob put the key in the box, and once Ann was back and watching, "
        "he put a pen in the jar.",
        ANN,
        "drawer",
    ),
    (
        "Ann put the key in the drawer. Bob moved it to the box while Ann was in the room. "
        "He assumed she had seen, but she has no idea.",
        NESTED,
        "box",
    ),
]


@pytest.mark.parametrize(("story", "question", "answer"), CASES)
def test_answer(story, question, answer):
    assert Mind().ask(story, question, ["drawer", "box"]).answer == answer
