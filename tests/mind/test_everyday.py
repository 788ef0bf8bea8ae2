"""What everyday stories leave unsaid, and the ways in which people ask about them.

The answers are model-labelled.
"""

import pytest

from pddlkit.mind import Mind

PUT = "Ann put her watch in the drawer"
LEFT = f"{PUT} and went to work. "
MOVE = "Bob moved the watch to the basket. "
MISSED = LEFT + MOVE
LOOK = "Where will Ann look for the watch?"
REALLY = "Where is the watch?"
TIN = 'Bob keeps buttons in a tin labelled "biscuits". '
INSIDE = "What does Ann think is in the tin?"
MIND = Mind()


def answer(story, question, choices=()):
    return MIND.ask(story, question, choices).answer


@pytest.mark.parametrize(
    ("story", "believed"),
    [
        (f"{PUT} and boarded her train. {MOVE}", "drawer"),
        (f"{PUT} and took the dog for a walk. {MOVE}", "drawer"),
        (f"{PUT} and went looking for mushrooms. {MOVE}", "drawer"),
        (f"{PUT} and drove to her sister's. {MOVE}", "drawer"),
        (f"{PUT}. While she was in Peru, {MOVE}", "drawer"),
        (f"{PUT} before school. {MOVE}", None),
        (f"{PUT}. On Friday her uncle moved it to the basket.", "drawer"),
        (f"{PUT}. {MOVE}Ann came home.", "drawer"),
        (f"{PUT} and left. By the time she came back, Bob had moved it to the basket.", "drawer"),
        (f"{PUT}. She could not see anything. {MOVE}", None),
        (f"{PUT}. {MOVE}", None),
        (f"{PUT} and made a coffee. {MOVE}", None),
        (f"{PUT}. On Friday {MOVE}Ann was sitting on the bed.", None),
        (f"{PUT}. On Friday {MOVE}Ann watched him do it.", "basket"),
    ],
)
def test_an_absence_need_not_be_spelt_out(story, believed):
    assert answer(story, LOOK) == believed


@pytest.mark.parametrize(
    "move",
    [
        "Somebody moved it to the basket.",
        "It was moved to the basket.",
        "Bob took it out and stuffed it in the basket for a joke.",
        "Bob took it out and settled it in the basket.",
        "Bob needed the drawer, so he moved it to the basket.",
        "Bob mistook it for his own and put it in the basket.",
        "A gust blew it behind the basket.",
    ],
)
def test_a_move_is_read_whoever_makes_it_and_why(move):
    assert answer(LEFT + move, REALLY) == "basket"
    assert answer(LEFT + move, LOOK) == "drawer"


def test_a_doubt_about_the_mover_does_not_hide_their_own_deed():
    question = "Where does Bob think the watch is?"
    assert answer(MISSED + "Bob reckons that Ann is forgetful.", question) == "basket"
    assert answer(MISSED + "Bob forgot all about it.", question) is None


def test_to_see_one_move_is_not_to_see_the_next():
    story = (
        "Bob put the watch in the drawer, then moved it to the basket. "
        "Ann saw him put it in the drawer."
    )
    assert answer(story, LOOK) is None


def test_an_earlier_sighting_gives_an_outdated_belief():
    story = "Bob moved the watch from the drawer to the basket. Ann had only seen it in the drawer."
    assert answer(story, LOOK) == "drawer"


def test_what_was_eaten_is_still_expected():
    story = "There was a pie in the fridge when Ann went to bed. Bob ate it."
    assert answer(story, "Does Ann think there is a pie in the fridge?") == "yes"


def test_a_message_may_go_astray_and_be_taken_as_read():
    story = MISSED + "He texted her, but her phone was off. Bob assumes that she got the message."
    assert answer(story, LOOK) == "drawer"
    assert answer(story, "Where does Bob think Ann will look?") == "basket"
    assert answer(MISSED + "He texted her.", LOOK) is None


@pytest.mark.parametrize(
    ("news", "believed"),
    [
        ("Ann read the email.", "room 9"),
        ("Ann was told.", "room 9"),
        ("Ann has not checked her inbox.", "room 4"),
        ("Nobody told Ann.", "room 4"),
        ("Ann had a coffee.", None),
        ("Ann got the email but did not read it.", "room 4"),
        ("Ann was told. She has not checked her inbox.", None),
    ],
)
def test_a_change_of_venue_reaches_only_those_who_hear_of_it(news, believed):
    story = f"The lecture was booked for Room 4. It was switched to Room 9. {news}"
    assert answer(story, "Where does Ann think the lecture is?") == believed


def test_a_change_of_time():
    story = "The rehearsal is at six. Bob moved it to seven. Nobody told Ann."
    question = "What time does Ann think the rehearsal starts?"
    assert answer(story, question, ["six", "seven"]) == "six"


@pytest.mark.parametrize(
    ("story", "believed"),
    [
        ("Bob filled a biscuit tin with buttons. Later Ann arrives. She looks at it.", "biscuits"),
        (TIN + "Ann sees it.", "biscuits"),
        ("Someone has filled a biscuit tin with buttons. Later Ann finds the tin.", "biscuits"),
        ('Bob stuck a "biscuits" label on a tin of buttons. Later Ann finds the tin.', "biscuits"),
        (TIN + "Bob phones to say that the tin is full of buttons. Ann finds the tin.", None),
        (f"Ann is at work. {TIN}Bob phones to say that the tin is full of buttons.", "buttons"),
    ],
)
def test_a_look_at_the_outside_shows_only_the_label(story, believed):
    assert answer(story, INSIDE, ["biscuits", "buttons"]) == believed


def test_a_choice_may_call_the_labelled_contents_by_another_name():
    story = TIN + "Ann finds the tin."
    assert answer(story, INSIDE, ["cookies", "buttons"]) == "cookies"
    assert answer(story, INSIDE, ["cookies", "cake", "buttons"]) is None


@pytest.mark.parametrize(
    ("thing", "short"),
    [("birthday present", "present"), ("chocolate bar", "chocolate"), ("first aid kit", "kit")],
)
def test_a_compound_may_be_shortened(thing, short):
    story = f"Ann put the {thing} in the drawer and left. Bob moved it to the basket."
    assert answer(story, f"Where will Ann look for the {short}?") == "drawer"


def test_a_pronoun_that_fits_no_name_belongs_to_the_role():
    story = "Tom put his cup on the desk and left. The cleaner moved it to the sink while he was "
    story += "out. She said nothing."
    assert answer(story, "Where will Tom look for the cup?") == "desk"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where will Ann go to wind her watch?", "drawer"),
        ("Where will Ann look for the watch before dinner?", "drawer"),
        ("Where will Ann look for the watch after she sees the basket?", None),
        ("Where does Ann remember leaving her watch?", "drawer"),
        ("Where has the watch gone?", "basket"),
        ("Where has the watch been put?", "basket"),
        ("Will it be there?", "no"),
        ("Will Ann be surprised when she opens the drawer?", "yes"),
        ("Does Ann know what Bob did?", "no"),
        ("Whose belief is false?", "Ann"),
        ("Who last had the watch?", "Bob"),
        ("Who watered the plants?", "Bob"),
        ("Who fed the cat?", None),
    ],
)
def test_ways_of_asking(question, expected):
    story = MISSED + "Bob watered the plants. He never fed the cat."
    assert answer(story, question) == expected


def test_a_choice_that_names_a_stranger_is_passed_over():
    question = "Who knows where the watch is?"
    assert answer(MISSED, question, ["Ann", "Bob", "the postman"]) == "Bob"
    assert answer(MISSED, question, ["Ann", "Bob", "Bob and the postman"]) is None


def test_a_hint_names_nothing_that_the_story_lacks():
    remark = MIND.ask("The baker went home.", "Where will it be?").remark
    assert '"Where will the baker look for the THING?"' in remark
