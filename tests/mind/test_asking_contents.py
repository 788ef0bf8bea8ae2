"""The forms of question that people ask about a container whose label misleads."""

import pytest

from pddlkit.mind import Mind

BAG = (
    'There is a bag filled with popcorn. The label on the bag says "chocolate". '
    "Sam finds the bag. She reads the label."
)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What will Sam expect to find when she opens it?", "chocolate"),
        ("What will she find when she opens the bag?", "popcorn"),
        ("What does it hold?", "popcorn"),
        ("What does the label say?", "chocolate"),
        ("What would a stranger think is inside?", "chocolate"),
        ("What did Sam think was in it at first?", "chocolate"),
        ("She believes that the bag is full of ___.", "chocolate"),
        ("Sam thinks there is ____ in the bag.", "chocolate"),
        ("The bag contains", "popcorn"),
        ("Sam opens the bag and sees that it is full of ___.", "popcorn"),
        ("Will Sam be surprised when she opens it?", "yes"),
        ("Does Sam think it contains popcorn?", "no"),
        ("Does the label match the contents?", "no"),
        ("Has Sam looked inside?", "no"),
    ],
)
def test_questions_about_unexpected_contents(question, expected):
    choices = ["yes", "no"] if expected in ("yes", "no") else ["popcorn", "chocolate"]
    assert Mind().ask(BAG, question, choices).answer == expected


CRATE = (
    'Omar is in the shed. A crate is labelled "apples". Omar opens the crate and finds nails. '
    "Omar closes the crate and leaves. Vera enters the shed and sees the crate."
)
OFFERED = ["apples", "nails", "hats", "rice"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What should be in the crate?", "apples"),
        ("What is the crate supposed to hold?", "apples"),
        ("What does the crate appear to contain?", "apples"),
        ("What is written on the crate?", "apples"),
        ("What would a visitor expect to find in it?", "apples"),
        ("Reality question: What is in the container?", "nails"),
        ("Which of these is in the crate?", "nails"),
        ("After Omar opens the crate, what does Vera expect to find in it?", "apples"),
        ("After Omar opens the crate, what does Omar think is in it?", "nails"),
        ("When Omar opens the crate, what does he expect to find?", "apples"),
        ("What was Omar expecting?", "apples"),
        ("What did Omar think was inside before he lifted the lid?", "apples"),
        ("Without opening it, what does Vera think is inside?", "apples"),
        ("Having read the label, what does Vera think is inside?", "apples"),
        ("If Vera is asked what is in the crate, what will she say?", "apples"),
        ("What will Vera think is inside after she opens it?", "nails"),
        ("What does Vera think she is about to cook?", "apples"),
        ("Vera opens the crate. What does she find?", "nails"),
        ("Vera believes that the crate is full of...", "apples"),
        ("Vera phones a friend to say that she has found a crate of", "apples"),
        ("Vera lifts the lid and discovers", "nails"),
        ("The crate really contains what?", "nails"),
        ("What did Omar take out of the crate?", None),
        ("What does Omar think Vera is looking for?", None),
        ("What does Omar think should be in the crate?", None),
        ("After Vera opens the crate, what does Vera expect to find?", "nails"),
        ("After shaking the crate, what will Vera think is inside?", None),
    ],
)
def test_wordings_of_questions_about_contents(question, expected):
    assert Mind().ask(CRATE, question, OFFERED).answer == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Is Omar surprised when he opens the crate?", "yes"),
        ("Will Omar be surprised if he opens it again?", "no"),
        ("Will Vera be surprised to find nails?", "yes"),
        ("Does Vera expect apples?", "yes"),
        ("Does Vera think there are no apples in the crate?", "no"),
        ("Has Vera seen the nails?", "no"),
    ],
)
def test_expectation_and_surprise(question, expected):
    assert Mind().ask(CRATE, question).answer == expected
