"""Many ways to say one thing give one answer. The answers are model-labelled."""

import pytest
from mind_samples import answer

PUT = "Ann put her ring in the drawer"
MOVE = "Bob moved it to the basket"
LOOKS = "Where will Ann look for her ring?"
EXPECTS = "Where does Bob think Ann will look for the ring?"
PLACES = ["drawer", "basket"]


@pytest.mark.parametrize(
    ("how", "believed"),
    [
        ("as she followed him with her eyes", "basket"),
        ("making sure that she was looking", "basket"),
        ("while she held it open", "basket"),
        ("and she couldn't help noticing", "basket"),
        ("and told her so", "basket"),
        ("and showed her", "basket"),
        ("while she was looking the other way", "drawer"),
        ("while she wasn't paying attention", "drawer"),
        ("while she was busy with a customer", "drawer"),
        ("while she was at the auction", "drawer"),
        ("while she had her eyes closed", "drawer"),
        ("during her lunch break", "drawer"),
        ("with her out of the room", "drawer"),
        ("once she had gone", "drawer"),
        ("and she was none the wiser", "drawer"),
        ("while she was standing at the counter", None),
    ],
)
def test_how_a_move_is_made(how, believed):
    assert answer(f"{PUT}. {MOVE} {how}.", LOOKS, PLACES) == believed


@pytest.mark.parametrize(
    ("rest", "believed"),
    [
        ("He owned up when she got home.", "basket"),
        ("He mentioned it at dinner.", "basket"),
        ("He left a note saying so, and she read it when she came in.", "basket"),
        ("He sent her a message saying it was in the basket, and she read it.", "basket"),
        ("He texted her about it and she replied with a thumbs up.", "basket"),
        ("She came home and saw it in the basket.", "basket"),
        ("He asked Cal to tell her, but Cal forgot.", "drawer"),
        ("It slipped his mind to tell her.", "drawer"),
        ("He told her so, but she thought he was joking.", "drawer"),
        ("He asked Cal to tell her.", None),
        ("Word reached Ann.", None),
        ("She saw that it had begun to rain.", None),
        ("She walked in just as he was closing the lid on it.", None),
    ],
)
def test_what_follows_a_missed_move(rest, believed):
    assert answer(f"{PUT} and went to work. {MOVE}. {rest}", LOOKS, PLACES) == believed


@pytest.mark.parametrize(
    "away", ["went back to her office", "returned to class", "joined a meeting", "went shopping"]
)
def test_to_return_somewhere_else_is_to_leave(away):
    assert answer(f"{PUT} and {away}. {MOVE}.", LOOKS, PLACES) == "drawer"


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("He never noticed her.", "drawer"),
        ("He suspects nothing.", "drawer"),
        ("He looked up and saw her.", "basket"),
        ("She mouthed a word of thanks.", None),
    ],
)
def test_whether_a_watcher_is_noticed(rest, expected):
    story = f"{PUT} and went out. {MOVE}. Ann saw him through the window. {rest}"
    assert answer(story, EXPECTS, PLACES) == expected


def test_whoever_hides_a_thing_may_feel_unobserved():
    story = f"{PUT}. Bob hid it in the basket. Ann followed every move."
    assert answer(story, LOOKS, PLACES) == "basket"
    assert answer(story, EXPECTS, PLACES) is None


def test_whoever_asks_for_a_move_may_count_on_it():
    story = f"{PUT}, asked Bob to take it to the shed, and left. {MOVE}."
    assert answer(story, LOOKS, [*PLACES, "shed"]) is None


def test_a_denial_lifts_only_the_doubt_about_a_plan():
    story = f"{PUT}. Bob shook it loose into his glove. Cal did not touch it."
    assert answer(story, "Where is the ring?") != "drawer"


@pytest.mark.parametrize("thing", ["football", "plans", "flash drive", "cigarettes", "toy train"])
def test_whatever_is_put_somewhere_is_a_thing(thing):
    pronoun = "them" if thing.endswith("s") else "it"
    story = f"Ann put the {thing} in the drawer and left. Bob moved {pronoun} to the basket."
    assert answer(story, f"Where will Ann look for the {thing}?", PLACES) == "drawer"


@pytest.mark.parametrize(
    ("holder", "label", "goods"),
    [
        ("satchel", "cabbage", "a raincoat"),
        ("locker", "tickets", "a letter"),
        ("jar", "soap", "a cap"),
        ("chest", "cups", "a football"),
        ("gourd", "stamps", "a USB drive"),
    ],
)
def test_a_label_may_name_and_a_container_hold_anything(holder, label, goods):
    story = (
        f"Mei finds a {holder} in the attic, the label on the {holder} is {label}, Mei opens the "
        f"{holder} and finds {goods}, there is no {label} inside, Mei closes the {holder}. "
        f"Jun enters the attic and sees the {holder}."
    )
    choices = [label, goods, "onions"]
    assert answer(story, f"What is in the {holder}?", choices) == goods
    assert answer(story, f"What does Mei think is in the {holder}?", choices) == goods
    assert answer(story, f"What does Jun expect to find in the {holder}?", choices) == label


def test_her_son_has_her_for_his_mother():
    story = (
        "Mrs. Lee put the pie on the shelf and went out. Her son Al moved it to the oven. "
        "His mother saw him through the window."
    )
    assert answer(story, "Where does Mrs. Lee think the pie is?") == "oven"


def test_a_flashback_that_may_come_first_leaves_the_place_open():
    story = "The ledger was in the cellar. Mr. Crane had left it in the archive."
    assert answer(story, "Where is the ledger?") is None
