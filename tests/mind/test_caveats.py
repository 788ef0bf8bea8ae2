"""A few words can undo a deed, or change who knows of it. The answers are model-labelled."""

import pytest
from mind_samples import answer

TOGETHER = "Ann and Bob are in the kitchen. Ann puts the key in the box."
ALONE = f"{TOGETHER} Ann leaves."
MOVED = f"{ALONE} Bob moves the key to the bag."
IS = "Where is the key?"
LOOKS = "Where will Ann look for the key?"


@pytest.mark.parametrize(
    "rest",
    [
        "If it rains, Bob moves the key to the bag.",
        "Bob moves the key to the bag unless Cy objects.",
        "Bob moves the key to the bag or the drawer.",
        "Bob moves the key to the bag, or so he says.",
        "Bob moves the key to the drawer, no, the bag.",
        "Bob moves the key to the bag tomorrow.",
        "Bob moves the key to the bag and back again.",
        "Last week Bob moved the key to the bag.",
        "Before that, Bob moved the key to the bag.",
        "Bob used to put the key in the bag.",
        "On Sundays Bob puts the key in the bag.",
        "Bob puts a coin in the bag, and the key too.",
        "Bob puts a coin in the bag. He does the same with the key.",
    ],
)
def test_a_qualified_move_leaves_the_place_open(rest):
    assert answer(f"{ALONE} {rest}", IS) is None


@pytest.mark.parametrize(
    ("rest", "believed"),
    [
        ("Bob moves the key to the bag after Ann leaves.", "box"),
        ("Bob moved the key to the bag as soon as Ann left.", "box"),
        ("Ann leaves after Bob moves the key to the bag.", "bag"),
        ("Ann left after Bob had moved the key to the bag.", None),
        ("Ann leaves. Bob moves the key to the bag after she returns.", "bag"),
        ("Bob waits for Ann to leave. Bob moves the key to the bag.", None),
        ("The lights go out. Bob moves the key to the bag.", None),
        ("Ann is blind. Bob moves the key to the bag.", None),
        ("Ann goes to the door. Bob moves the key to the bag.", None),
        ("Ann or Sue leaves. Bob moves the key to the bag.", None),
        ("Ann leaves. Bob calls her back. Bob moves the key to the bag.", None),
        ("Ann leaves. Bob moves the key to the bag as Ann asked.", None),
    ],
)
def test_who_is_there_for_a_move(rest, believed):
    assert answer(f"{TOGETHER} {rest}", LOOKS) == believed


@pytest.mark.parametrize(
    ("rest", "believed"),
    [
        ("Bob tells Ann that the key is in the drawer. Then he admits the truth.", "bag"),
        ("Bob tells Ann that the key is in the bag. Then he says that he was joking.", None),
        ("Bob tells Ann that the key is in the bag. Ann is deaf.", None),
        ("Bob tells Ann that the key was in the drawer last year.", None),
        ("Bob tells Ann that Cy wrongly thinks the key is in the drawer.", None),
        ("Bob tells himself that the key is in the bag.", None),
        ("Ann looks through the window, but the curtains are closed.", None),
        ("Later Ann looks through the window.", None),
        ("This was Ann's idea.", None),
        ("Bob walked Ann over to it.", None),
    ],
)
def test_what_is_said_or_seen_afterwards(rest, believed):
    assert answer(f"{MOVED} {rest}", LOOKS) == believed


def test_a_denial_needs_no_apostrophe():
    assert answer(f"{ALONE} Bob wont move the key to the bag.", IS) == "box"


def test_a_spy_may_be_noticed_before_the_move():
    spying = "Ann watches through the window. Bob waves at her and moves the key to the bag."
    assert answer(f"{ALONE} {spying}", "Where does Bob think Ann thinks the key is?") is None


def test_a_choice_that_excludes_a_place_does_not_name_it():
    assert answer(MOVED, LOOKS, ["anywhere but the box", "the bag"]) is None


def test_a_misspelt_thing_in_a_turn_of_dialogue_leaves_beliefs_open():
    story = "Ann puts the marble in the box.\nBob: The marbel is in the bag."
    assert answer(story, "Where does Ann think the marble is?") is None


@pytest.mark.parametrize(
    ("story", "question", "choices", "expected"),
    [
        (
            f"{TOGETHER} Unnoticed by Ann, Bob moves the key to the bag.",
            LOOKS,
            ["box", "bag"],
            "box",
        ),
        (
            "The horn was in the hut. On Saturday, with Jo watching, Al carried it to the tower.",
            "Where was the horn before Saturday?",
            ["hut", "tower"],
            "hut",
        ),
        (
            "The cup stood on the shelf. Al put it in the cabinet.",
            "Where did the cup use to stand?",
            ["shelf", "cabinet"],
            "shelf",
        ),
        (
            "The men were told to put the piano in the lounge, and Ann left for work. "
            "They left the piano in the garage.",
            "Where does Ann think the piano is?",
            ["lounge", "garage"],
            None,
        ),
        (
            f"{MOVED} Bob tells Ann that it is in the drawer. She pretends to believe him.",
            LOOKS,
            ["box", "bag", "drawer"],
            None,
        ),
        (
            f"{MOVED} Bob has forgotten doing so.",
            "Where does Bob think the key is?",
            ["box", "bag"],
            None,
        ),
        (
            "Ann put a cake in the fridge and left. Bob ate every crumb.",
            "Where is the cake?",
            [],
            None,
        ),
        (
            "Gus told Pia that the audition began at five. In fact it began at three.",
            "When does Gus think the audition begins?",
            ["five", "three"],
            None,
        ),
        (
            "Ann put the jug on the rack. Ann left to catch her bus, and the potter then moved "
            "the jug to the kiln.",
            "Where does Ann think the jug is?",
            ["rack", "kiln"],
            "rack",
        ),
        (
            "Ann put her boots on the step and went to a friend's house. "
            "Her mum moved them to the cupboard.",
            "Where will Ann look for her boots?",
            ["step", "cupboard"],
            "step",
        ),
        (
            "Wren emptied the sugar bowl and refilled it with salt. "
            "Her father saw it all from the stairs.",
            "What does her father think is in the bowl?",
            ["sugar", "salt"],
            "salt",
        ),
        (
            "The exam was set for Thursday. The teacher told the class that it would be on Friday "
            "instead. Jun was in that lesson.",
            "When does Jun think the exam is?",
            ["Thursday", "Friday"],
            None,
        ),
    ],
)
def test_what_is_easily_misread(story, question, choices, expected):
    assert answer(story, question, choices) == expected
