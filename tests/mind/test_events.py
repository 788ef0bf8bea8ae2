"""Sentences that look like a plain move and are not, and the reverse. Answers are model-labelled."""

import pytest

from pddlkit.mind import Mind
from pddlkit.mind.english.reader import read_story

OPENING = "Anna put the key in the drawer and left."
WHERE = "Where is the key?"
THINKS = "Where does Anna think the key is?"


@pytest.mark.parametrize(
    ("rest", "question", "expected"),
    [
        ("Ben moved it from the drawer, where she had put it, to the box.", WHERE, "box"),
        ("Ben emptied the drawer into the box.", WHERE, "box"),
        ("Ben put everything from the drawer in the box.", WHERE, None),
        ("Ben shoved it from the drawer to under the bed.", WHERE, "bed"),
        ("The builders took it. They left it in the box.", THINKS, "drawer"),
        ("Ben got busy. He moved it to the box.", WHERE, "box"),
        ("Ben moved it to the cabin steps.", WHERE, "cabin steps"),
        ("Ben put the fairy lights in the box.", "Where are the fairy lights?", "box"),
        ("Ben decided it might get rusted and put it in the box.", WHERE, "box"),
        ("Ben bumped the key into the box.", WHERE, "box"),
        ("Ben tied the key with string.", WHERE, None),
        ("The youth team moved it to the box.", THINKS, "drawer"),
        ("The wind was getting up. Ben moved it to the box.", WHERE, "box"),
        ("Ben was afraid it would fall.", WHERE, "drawer"),
        ("Ben cleared out the drawer.", WHERE, None),
        ("Ben lost it.", WHERE, None),
        ("It ended up in the box.", WHERE, "box"),
        ("Ben moved the key to the box? No.", WHERE, None),
        ("Ben moved the key to the box in his imagination.", WHERE, None),
        ("Ben moved the key to the box. Earlier he moved it to the jar.", WHERE, None),
        ("Ben moved the key to the box. But first he put it in the jar.", WHERE, None),
        ("According to Ben, Cal moved the key to the box.", WHERE, None),
        ("Ben moved it to the box. Anna came back and stood by him as he did it.", THINKS, None),
    ],
)
def test_what_follows_the_opening(rest, question, expected):
    assert Mind().ask(f"{OPENING} {rest}", question).answer == expected


def test_what_is_so_according_to_a_label_is_only_its_wording():
    story = (
        "According to its label, the tub contains butter. In fact it holds screws. "
        "Ann finds the tub and reads the label."
    )
    assert Mind().ask(story, "What is in the tub?").answer == "screws"
    assert Mind().ask(story, "What does Ann think is in the tub?").answer == "butter"


def test_a_who_clause_keeps_its_second_verb():
    story = read_story(f"{OPENING} Ben gave the key to Cal, who smiled and put it in the box.")
    assert story.events[-1].actor == "Cal"


def test_a_pronoun_goes_on_meaning_the_same_person():
    story = read_story(
        "The vet set a lens on the stool. Wim was beside her when she moved it to the case."
    )
    assert story.events[-1].actor == "Vet"


def test_a_byte_order_mark_does_not_hide_the_first_turn():
    text = "Anna: Hello there.\r\nBen: Good morning."
    assert [event.actor for event in read_story(f"\ufeff{text}").events] == ["Anna", "Ben"]
