"""Sentences that give no event may still inform someone, or take them away.

The answers are model-labelled.
"""

import pytest
from mind_samples import answer

MISSED = "Ann put her watch in the drawer and went to work. Bob moved the watch to the basket. "
TOGETHER = "Ann and Bob were in the kitchen. Ann put her watch in the drawer. "
MOVE = "Bob moved the watch to the basket. "
WHERE = "Where will Ann look for the watch?"


@pytest.mark.parametrize(
    "rest",
    [
        "Ann has since been informed of the change.",
        "Bob came clean.",
        "He made sure to show her where it was.",
        "Ann came home and caught him in the act.",
        "Ann got the whole story from the neighbour.",
        "Ann checked the footage on her phone.",
        "When Ann came home the strap was dangling over the side of the basket.",
        'Ann came back. "Good idea, it\'s better in there," she said.',
        "He left a sticky note on the drawer, which Ann read.",
        "Ann walked in just as he was dropping it in.",
    ],
)
def test_whoever_missed_a_move_may_be_tipped_off(rest):
    assert answer(MISSED + rest, WHERE) in (None, "basket")


@pytest.mark.parametrize(
    "rest",
    ["Ann came home and made a sandwich.", "He meant to tell her.", "Ann wants her watch."],
)
def test_what_keeps_clear_of_the_move_tells_nothing(rest):
    assert answer(MISSED + rest, WHERE) == "drawer"


@pytest.mark.parametrize(
    "rest",
    [
        "Bob told her it was in the basket, but the line was dead.",
        "She looked through the window, but the curtains were drawn.",
        "She saw him come out of the room.",
    ],
)
def test_a_word_or_a_look_may_fall_short(rest):
    assert answer(MISSED + rest, WHERE) is None


@pytest.mark.parametrize(
    "errand",
    [
        "Ann took the bins out.",
        "Ann mowed the lawn.",
        "Ann's taxi arrived.",
        "Bob sent her to fetch the post.",
        "Ann buried her nose in a book.",
        "A week passed.",
    ],
)
def test_being_in_the_room_holds_only_until_something_else_is_told(errand):
    assert answer(f"{TOGETHER}{errand} {MOVE}", WHERE) is None


@pytest.mark.parametrize(
    "afterthought",
    [
        "He did it while she was in the shower.",
        "Ann was reading the paper the whole time.",
        "Ann was in the garden at the time.",
        "The fridge door blocked her view.",
        "Ann failed to notice.",
    ],
)
def test_a_later_sentence_may_take_a_witness_away(afterthought):
    assert answer(TOGETHER + MOVE + afterthought, WHERE) in (None, "drawer")


@pytest.mark.parametrize(
    "rest",
    [
        "She came in and told him she had seen.",
        "Cal told Bob that Ann had seen everything.",
        "She gave him a thumbs up.",
    ],
)
def test_a_watcher_may_be_given_away_by_words(rest):
    story = f"{MISSED}Ann saw this through the window. {rest}"
    assert answer(story, "Where does Bob think Ann will look for the watch?") is None


@pytest.mark.parametrize(
    ("between", "believed"),
    [
        ("", "tea"),
        ("He told Zara.", "tea"),
        ("Nina is hungry.", "tea"),
        ("Nina held it steady for him.", "nails"),
        ("Nina sat at the table and giggled.", None),
        ("It was Nina's idea.", None),
        ("Nina helped.", "nails"),
        ("Nina caught him doing it.", "nails"),
    ],
)
def test_nobody_saw_the_filling_unless_told_of_along_with_it(between, believed):
    story = f"Tom filled a tea tin with nails. {between} Later Nina picks up the tin."
    assert answer(story, "What does Nina think is in the tin?", ["tea", "nails"]) == believed
