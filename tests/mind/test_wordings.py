"""One matter in many wordings, and misreadings that gave wrong answers. All are model-labelled."""

import pytest
from mind_samples import answer

KEY = "Ann put the key in the box"
GOODS = ["tea", "marbles"]


@pytest.mark.parametrize(
    "label",
    [
        "A label on the tin indicates that it holds tea.",
        'Printed on the tin in large letters is the word "TEA".',
        "The word TEA is written across the front.",
        "Its label identifies the contents as tea.",
        "The label claims that there is tea inside.",
        'Someone has written "tea" on the lid.',
        "According to the label, it is tea.",
    ],
)
def test_a_label(label):
    story = f"There is a tin on the table. {label} It contains marbles. Nina finds the tin."
    assert answer(story, "What does Nina think is in the tin?", GOODS) == "tea"


@pytest.mark.parametrize(
    "contents",
    [
        "Inside are marbles, not tea.",
        "It is packed with marbles.",
        "Tom fills it with jelly marbles.",
        "What it really contains is marbles.",
        "It contains not tea but marbles.",
        "It is now used to store marbles.",
        "Hidden inside are dozens of marbles.",
        "The tea has been replaced with marbles.",
        "As a prank, Tom swapped the tea for marbles.",
        "The tin is opened, revealing marbles. The marbles are put back. It is locked.",
    ],
)
def test_contents(contents):
    assert answer(f'A tin is labelled "tea". {contents}', "What is in the tin?", GOODS) == "marbles"


@pytest.mark.parametrize(
    ("story", "believed"),
    [
        ('A tin marked "tea" holds marbles. Nina tapes it up.', "tea"),
        ('A tin marked "tea" holds marbles. Curious, Nina has a quick peek.', "marbles"),
        ('A tin marked "tea" holds marbles that Nina collected.', None),
        ('A tin marked "tea" holds marbles. Tom says, "Marbles in there!" Nina nods.', None),
        ("There is a tea tin. Nina is using it as a toy box, so it is full of marbles.", None),
        ("Tom keeps his marbles in a tea tin. Nina sees the tin and takes it down.", "tea"),
        ('In the pantry Nina finds a tin labelled "tea". It holds marbles.', "tea"),
        ("A tea tin has marbles in it. Al opens it. Nina, watching, saw only the label.", None),
        ("There is a tea tin. Nina sold the tea and the tin is full of marbles now.", "marbles"),
        ("Nina is shown a tea tin. The tin is opened, revealing marbles.", None),
        ("I put marbles in a tea tin. My aunt Nina grabbed the tin.", "tea"),
    ],
)
def test_who_knows_better_than_the_label(story, believed):
    assert answer(story, "What does Nina think is in the tin?", GOODS) == believed


def test_a_belief_about_a_labelled_container_is_about_its_contents():
    story = 'A tin marked "tea" holds marbles. Nina sets the tin on the shelf.'
    assert (
        answer(story, "Is Nina's belief about the tin true or false?", ["true", "false"]) == "false"
    )


@pytest.mark.parametrize(
    ("story", "place"),
    [
        (f"{KEY} and took a phone call outside. Bob hung it on the hook.", "hook"),
        (f"{KEY} and took a biscuit. Bob put it in the bag.", None),
        (f"{KEY}. When the children were in the yard, she moved it to the bag.", "bag"),
        (f"{KEY}. She scribbled a note and stuck it on the gate.", "box"),
        (f"{KEY}. Bob got hold of it and left it on the shelf.", "shelf"),
        (f"{KEY}. Bob re-hid it in the vase.", "vase"),
        (f"{KEY}. Bob thought it was getting damp and took it to the shelf.", "shelf"),
        (f"{KEY}. Bob moved it to the bag while Ann was out collecting the tree.", "bag"),
        (f"{KEY}. Bob took it while Ann was mending the tent and hung it on a peg.", "peg"),
        (f"{KEY}. Bob moved it to the bag, then to the jar when he heard steps.", "jar"),
        (f"{KEY}. Bob used it at midday.", "box"),
        (f"{KEY}. Bob used the key and left it on his own desk.", "desk"),
        (f"{KEY}. While she was fetching water, Bob put it in the bag.", "bag"),
        (f'{KEY}. "" fell on the " ". Bob hid the "" there. Bob put the key in the bag.', None),
        ("Ann dropped the key on Elm Street.", "elm street"),
        ("Ann hung her key on the hook outside the shed.", "hook"),
        ("A kit hangs on the wall. Ann left the key in it.", None),
        ("Ann always hangs the key on the nail. Yesterday Bob left it in the shed.", "shed"),
    ],
)
def test_what_is_moved_and_where_to(story, place):
    assert answer(story, "Where is the key?") == place


def test_an_unread_clause_may_be_the_first_to_name_a_thing():
    story = "Ann probably put the key in the box. Bob moved the key to the bag."
    assert answer(story, "Where was the key at first?") is None


@pytest.mark.parametrize(
    ("rest", "place"),
    [
        ("Cal saw this, but Ann did not.", "box"),
        ("What Bob does not realise is that Ann saw this through the window.", "bag"),
    ],
)
def test_who_saw(rest, place):
    story = f"Ann and Bob were in the hall. {KEY}. Bob moved it to the bag. {rest}"
    assert answer(story, "Where does Ann think the key is?") == place


def test_a_subject_with_an_aside_is_no_part_of_the_clause_before():
    story = f"{KEY}. She was ill, and Bob, not knowing any better, put it in the bag."
    assert answer(story, "Who put the key in the bag?") == "Bob"


def test_what_lies_in_view_is_no_reason_to_doubt_the_truth():
    story = f'{KEY} and left. Bob put it on the desk. She came in. "It is on the desk," he said.'
    assert answer(story, "Where does Ann think the key is?") == "desk"


@pytest.mark.parametrize(
    ("leaving", "rest", "place"),
    [
        ("Ann was called away to the front desk.", "", "box"),
        ("Bob sent Ann out.", "", "box"),
        ("Ann left.", "He told her, wrongly, that it was in the van.", "van"),
        ("Ann lay down with her hat over her face.", "", None),
        ("Ann left.", "She met Bob, who apologised for prying and said it was in the bag.", "bag"),
        ("Ann left.", "On her return he explained this to her.", "bag"),
        ("Ann left.", "Cal saw, and told Ann where it was.", "bag"),
        ("Ann left.", "Ann had a perfect view from the street.", None),
    ],
)
def test_who_was_away_and_who_found_out(leaving, rest, place):
    story = f"Ann and Bob were in the hall. {KEY}. {leaving} Bob moved it to the bag. {rest}"
    assert answer(story, "Where does Ann think the key is?") == place


def test_she_is_not_the_one_who_has_gone_to_lunch():
    story = "The cook put the key in the box. After the maid went to lunch, she hid it in the bag."
    assert answer(story, "Who put the key in the bag?") == "Cook"


def test_a_kind_of_thing_may_take_in_the_one_that_is_followed():
    story = "Ann put her trumpet in the box. Bob moved all the instruments to the gym."
    assert answer(story, "Where is the trumpet?") is None
