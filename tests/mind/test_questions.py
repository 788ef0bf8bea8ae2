"""Questions over stories that are built by hand, so that no reader is involved."""

import tomllib
from collections import Counter
from importlib.resources import files

import pytest

from pddlkit.mind.answering.answerer import answer
from pddlkit.mind.world.encoding import built_in_domain
from pddlkit.mind.world.story import Description, Doubt, Event, Place, Story, Thing
from pddlkit.mind.world.verifier import verify

THINKS = "Where does Tom think the ball is?"
REALLY = "Where is the ball?"


def ask(question, choices=(), *, doubt=None, unsure=()):
    """Tom puts his ball in the box and leaves. His sister Lisa hides it under the bed."""
    room = Place("bedroom", "room", names={"bedroom"})
    yard = Place("yard", "room", names={"yard"})
    box = Place("box", "container", room, names={"box", "toy box"})
    under = Place("bed", "container", room, preposition="under")
    ball = Thing("ball", room, owner="Tom")
    hat = Thing("hat", box)
    events = [
        Event("drop", "Tom", box, ball, compound=True, verb="put"),
        Event("move", "Tom", yard, verb="leave"),
        Event(
            "drop",
            "Lisa",
            under,
            ball,
            compound=True,
            verb="hide",
            unsure=frozenset(unsure),
            source="Lisa hides it",
        ),
    ]
    story = Story(
        {"Tom": room, "Lisa": room, "Al": room},
        [room, yard, box, under, Place("bed", "surface", room)],
        [ball, hat],
        events,
        descriptions={
            "Tom": Description({"tom"}, "he"),
            "Al": Description({"al"}, "he"),
            "Lisa": Description({"lisa", "sister"}, "she"),
        },
    )
    if doubt:
        position, about = doubt
        things = frozenset(each for each in story.things if each.noun == about)
        people = frozenset(each for each in story.people if each == about)
        story.doubts.append(Doubt("an odd clause", position, people, things))
    return answer(verify(story, built_in_domain()), question, choices, "default")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where will Tom go to get his ball when he comes back?", "box"),
        ("Where does his sister expect Tom to look for it?", "box"),
        ("Where was the ball at first?", "box"),
        ("Where was the ball before Lisa moved it?", "box"),
        ("Where did Tom put the ball?", "box"),
        ("Which room is the ball in?", "bedroom"),
        ("Will Tom look for the ball in the toy box or under the bed?", "box"),
        ("Who put the ball in the box?", "Tom"),
        ("Who moved the ball?", "Lisa"),
        ("Who doesn't know where the ball is?", "Tom"),
        ("Does Lisa know Tom put the ball in the box?", "yes"),
        ("Does Lisa think Tom knows where it is?", "no"),
        ("Did Tom see her hide it?", "no"),
        ("Did Al move the ball?", "no"),
        ("Is Tom wrong about where the ball is?", "yes"),
        ("Is the ball on the bed?", "no"),
        ("Was Tom in the room when the ball was moved?", "no"),
        ("Was the ball moved before or after Tom left?", "after"),
        ("What is in the box?", "hat"),
    ],
)
def test_kinds_of_question(question, expected):
    assert ask(question).text == expected


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("Where does Lisa think Tomm thinks the ball is?", "did you mean 'Tom'"),
        ("Where does Lisa thnik Tom thinks the ball is?", "thnik"),
        ("Where does Lisa think he thinks the ball is?", '"he" is ambiguous'),
        ("Where was the ball before breakfast?", "breakfast"),
        ("Where does Tom think the ball is not?", '"not"'),
        ("Did Lisa steal the ball?", "does not tell"),
        ("Does Lisa know that the ball is in the box?", "takes for granted"),
    ],
)
def test_refusals_say_why(question, named):
    found = ask(question)
    assert found.text is None
    assert named in found.remark


@pytest.mark.parametrize(
    ("question", "choices", "expected"),
    [
        (REALLY, ["on the bed", "beneath the bed"], "beneath the bed"),
        (REALLY, ["on the bed", "in the box"], None),
        (REALLY, ["in the yard", "in the bedroom"], "in the bedroom"),
        (THINKS, ["the box", "the toy box"], None),
        ("Is the ball in the box or under the bed?", ["yes", "no"], None),
        ("Who knows where the ball is?", ["Al", "Lisa", "both of them"], "both of them"),
        ("Who knows where it is?", ["only his sister", "only Tom", "nobody"], "only his sister"),
        ("Who knows where the ball is?", ["Tom", "nobody"], None),
    ],
)
def test_exactly_one_choice_must_fit(question, choices, expected):
    assert ask(question, choices).text == expected


@pytest.mark.parametrize(
    ("doubt", "question", "bears"),
    [
        ((3, "Tom"), THINKS, True),
        ((3, "Tom"), REALLY, False),
        ((3, "Al"), THINKS, False),
        ((3, "Al"), "Who knows where the ball is?", True),
        ((3, "ball"), REALLY, True),
        ((3, "ball"), "Did Al move the ball?", True),
        ((0, "ball"), REALLY, False),
        ((0, "ball"), "Where was the ball at first?", True),
        ((3, "hat"), REALLY, False),
        ((3, "hat"), "What is in the box?", True),
    ],
)
def test_which_doubts_bear_on_which_questions(doubt, question, bears):
    found = ask(question, doubt=doubt)
    assert (found.text is None) == bears
    assert ("an odd clause" in found.remark) == bears


def test_an_unsure_witness_leaves_only_their_own_belief_open():
    found = ask("Where does Al think the ball is?", unsure=["Al"])
    assert found.text is None
    assert "Lisa hides it" in found.remark
    assert ask("Did Al see Lisa move the ball?", unsure=["Al"]).text is None
    assert ask(THINKS, unsure=["Al"]).text == "box"


def test_no_file_of_words_overrides_another():
    keys = Counter(
        (title, name)
        for file in (files("pddlkit.mind") / "words").iterdir()
        for title, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for name in table
    )
    assert [key for key, count in keys.items() if count > 1] == []
