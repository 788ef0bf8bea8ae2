"""Turns of phrase that must not lose the sentence around them."""

import pytest
from mind_samples import answer

TIN = 'A tin is labelled "tea". It contains buttons. '
KEY = "Ann put the key in the box and went to work. "


@pytest.mark.parametrize(
    "opening",
    [
        'A tin is branded "Tea" but holds buttons.',
        "A tea tin contains nothing but buttons.",
        "A tea tin made of thick china has been filled with buttons.",
        "A tea tin of dark glass holds buttons.",
        'A sealed, opaque tin is marked "tea", but all it contains is buttons.',
        "A tin with tea pictured on it was wrongly labelled at the factory, and contains buttons.",
        'A tin has a sign on it that says "tea". The tin contains buttons.',
        "There is no tea in the tea tin; there are only buttons.",
        "Bob shows Cal a tea tin. He opens it to reveal buttons. The lid is replaced.",
        'A tin is labelled "tea". Bob has used it to store buttons.',
    ],
)
def test_a_newcomer_goes_by_the_outside(opening):
    story = f"{opening} Nina comes in and sees only the outside."
    choices = ["tea", "buttons"]
    assert answer(story, "What is in the tin?", choices) == "buttons"
    assert answer(story, "What does Nina think is in the tin?", choices) == "tea"


@pytest.mark.parametrize(
    ("rest", "believed"),
    [
        ("Nina takes off the lid.", "buttons"),
        ("Nina sees the tin and leaves it unopened.", "tea"),
        ("Bob looks inside. He knows that Nina has not looked.", "tea"),
        ("Nina left a warning note.", None),
        ("Its owner, Nina, boards the bus.", None),
    ],
)
def test_who_may_know_better_than_the_label(rest, believed):
    assert answer(TIN + rest, "What does Nina think is in the tin?", ["tea", "buttons"]) == believed


@pytest.mark.parametrize(
    ("rest", "believed"),
    [
        ("Bob moved it to the drawer. Ann came back and noticed it lying there.", "drawer"),
        ("From inside the car, Ann saw Bob move the key to the drawer.", "drawer"),
        ("Ann saw Bob move the key from the box, to the drawer.", "drawer"),
        ("Bob moved it to the drawer. Ann was so busy that she never saw him do it.", "box"),
        ('Bob moved it to the drawer. He shouted, "The key is in the drawer!"', None),
    ],
)
def test_what_is_perceived(rest, believed):
    assert answer(KEY + rest, "Where does Ann think the key is?", ["box", "drawer"]) == believed


def test_a_watcher_who_is_known_of_is_no_spy():
    story = f"{KEY}Ann watched on a monitor as Bob moved the key to the drawer. "
    question = "Where does Bob think Ann thinks the key is?"
    assert answer(f"{story}Bob knew she was watching.", question, ["box", "drawer"]) == "drawer"
