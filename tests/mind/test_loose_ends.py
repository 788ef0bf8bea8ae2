"""Clauses that give no plain event, yet bear on the answer. The answers are model-labelled."""

import pytest
from mind_samples import answer

KEYS = "Ann left her keys on the shelf and went out. "
MOVED = "Ann put the pen in the bag and left. Bob moved it to the box. "
PAIR = "Ann put the pen in the box and the key in the bag, then went swimming. "


@pytest.mark.parametrize(
    ("rest", "place"),
    [
        ("They slid off and landed on the rug.", "rug"),
        ("On the bus they slipped onto the seat.", "seat"),
        ("They went to the park.", "shelf"),
        ("Somehow they got into the bin.", "bin"),
        ("The cat sent the keys flying under the cooker.", None),
        ("Then to the cupboard.", None),
        ("Bob mixed things up.", None),
    ],
)
def test_things_that_move_without_a_plain_deed(rest, place):
    assert answer(KEYS + rest, "Where are the keys?") == place


@pytest.mark.parametrize(
    ("rest", "thinks_so"),
    [
        ("She wants her pen.", "yes"),
        ("She went to the bag.", "yes"),
        ("She looked in the bag and found nothing.", "no"),
        ("She could not find it.", None),
        ("She tried the bag.", None),
        ("She reached for it, but it was gone.", None),
        ("She looked for it, but had no luck.", None),
        ('"Who took my pen?" she asked.', None),
        ('"Dad took it to work," Bob told her.', None),
        ('"It\'s upstairs," Bob said.', None),
        ('Bob smiled. "It\'s in the attic."', None),
        ('"Where is my pen?" she asked. "The shed," he lied.', None),
    ],
)
def test_a_search_or_a_remark_may_end_a_false_belief(rest, thinks_so):
    story = f"{MOVED}Ann came back. {rest}"
    assert answer(story, "Does Ann still think the pen is in the bag?") == thinks_so


def test_words_are_no_reply_to_a_question_of_long_ago():
    story = MOVED + "Cal asked Bob how he was. " + "It rained. " * 4
    story += 'Ann came back. "Your pen is in the drawer," said Bob.'
    assert answer(story, "Where will Ann look for the pen?") != "bag"


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("Bob did not notice her.", "bag"),
        ("Bob noticed her there.", "box"),
        ("Bob winked at her.", None),
        ("Their eyes met.", None),
        ("Ann knocked on the glass.", None),
    ],
)
def test_a_watcher_may_be_found_out(rest, expected):
    story = f"{MOVED}Ann watched through the window. {rest}"
    assert answer(story, "Where does Bob think Ann will look for the pen?") == expected


@pytest.mark.parametrize(
    "watching",
    [
        "Unknown to Bob, Theo saw this.",
        "Theo saw this from the stairs.",
        "Theo, hidden in the wardrobe, saw everything.",
    ],
)
def test_a_watcher_out_of_sight_is_unnoticed(watching):
    assert answer(MOVED + watching, "Does Bob know that Theo saw?") == "no"


@pytest.mark.parametrize(
    ("rest", "place"),
    [
        ("For a joke, Bob swapped the contents.", "bag"),
        ("Bob swapped everything around.", "bag"),
        ("Bob did a swap.", None),
        ("Bob moved both to the shelf.", None),
    ],
)
def test_what_is_done_to_two_things_reaches_the_first(rest, place):
    assert answer(PAIR + rest, "Where is the pen?") == place


def test_it_means_the_thing_before_its_container():
    story = "Dot saw the hammer in the toolbox. Ern hung it on the wall."
    assert answer(story, "Where is the hammer?") == "wall"


@pytest.mark.parametrize(
    ("story", "believed"),
    [
        ("Nina has a tea tin. There is no tea in it, only nails, which she packed.", None),
        ("A tea tin holds nails, which Nina put there.", "nails"),
        ("Nina peeked into the tea tin and saw nails.", "nails"),
        ("Nina took the tea out of the tea tin and replaced it with nails.", "nails"),
        ("A tea tin holds nails, thanks to Nina.", None),
        ('A tin marked "tea" came today. It contains nails. Nina is given the tin.', "tea"),
        ("Tom filled a tea tin with nails. Nina, unaware of this, picks up the tin.", "tea"),
        ("Tom filled a tea tin with nails. Nina was still asleep.", "tea"),
        ("Tom put nails in a tea tin. Nina finds it on the dresser.", "tea"),
    ],
)
def test_who_goes_by_the_label(story, believed):
    assert answer(story, "What does Nina think is in the tin?", ["tea", "nails"]) == believed


@pytest.mark.parametrize(("deed", "knows"), [("opens it", "yes"), ("reads the label", "no")])
def test_knowing_that_a_label_is_wrong(deed, knows):
    story = f'A tin is labelled "tea". It contains nails. Nina {deed}.'
    assert answer(story, "Does Nina know the label is wrong?") == knows


def test_what_a_refilled_container_first_held_is_not_its_filling():
    assert answer("Tom filled a tea tin with nails.", "What was in the tin originally?") is None
