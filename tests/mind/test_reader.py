"""The reader's rule: a clause is understood in full, or what it bears on cannot be told."""

import pytest

from pddlkit.mind import Mind
from pddlkit.mind.english.grammar import parse
from pddlkit.mind.english.reader import read_story

OPENING = "Tom and Lisa are in the kitchen. Tom puts the ball in the box."
MOVE = "moves the ball to the basket"
BAG = (
    "Here is a bag filled with popcorn. There is no chocolate in it. Yet the label says chocolate. "
    "Sam finds the bag, has never seen it before, cannot see inside, and reads the label."
)


def belief_of_tom(rest):
    return Mind().ask(f"{OPENING} {rest}", "Where does Tom think the ball is?")


@pytest.mark.parametrize(
    "rest",
    [
        f"While Tom is not in the room, Lisa {MOVE}.",
        f"Lisa {MOVE} without Tom seeing.",
        f"Lisa secretly {MOVE}.",
        f"Lisa {MOVE} behind Tom's back.",
        f"Lisa {MOVE} in Tom's absence.",
        f"Lisa {MOVE}. Tom doesn't see this.",
        f"Tom is no longer in the kitchen. Lisa {MOVE}.",
        f"Lisa waits until Tom leaves, then {MOVE}.",
        f"Lisa {MOVE} while Tom's back is turned.",
        f"Lisa {MOVE} when Tom is not looking.",
        f"Tom falls asleep. Lisa {MOVE}.",
        f"Lisa {MOVE}. Tom had already left.",
        f"Lisa almost {MOVE}.",
    ],
)
def test_a_move_that_is_missed_or_not_made_changes_no_belief(rest):
    assert belief_of_tom(rest).answer == "box"


@pytest.mark.parametrize(
    "rest",
    [
        f"Lisa {MOVE}.",
        f"Lisa {MOVE} before Tom leaves.",
        f"Tom leaves. Lisa {MOVE}. Tom watches through the window.",
        f"Tom leaves. Lisa {MOVE}. Lisa tells him where it is.",
    ],
)
def test_a_move_that_is_seen_or_told_changes_the_belief(rest):
    assert belief_of_tom(rest).answer == "basket"


@pytest.mark.parametrize(
    "clause",
    [
        "Lisa might move the ball to the basket",
        f"Lisa {MOVE} invisibly",
        "Lisa juggles the ball away",
    ],
)
def test_a_clause_that_is_not_accounted_for_is_named(clause):
    result = belief_of_tom(f"{clause}.")
    assert result.answer is None
    assert clause in result.remark


def test_irrelevant_detail_is_no_doubt():
    assert not read_story(f"{OPENING} It is a sunny day. Lisa hums a tune.").doubts


def test_a_label_misleads_until_the_bag_is_opened():
    question = "What does Sam think is in the bag?"
    assert Mind().ask(BAG, question).answer == "chocolate"
    assert Mind().ask(f"{BAG} Sam opens the bag.", question).answer == "popcorn"


def test_titles_set_people_apart():
    story = read_story("Mr. and Mrs. Smith are in the hall. Mr. Smith leaves.")
    assert list(story.people) == ["Mr. Smith", "Mrs. Smith"]


def test_several_may_speak_at_once():
    story = read_story("Ann: Tea?\nBo: Yes.\nAnn & Bo: Cheers!")
    assert list(story.people) == ["Ann", "Bo"]
    assert not story.doubts


def test_a_clause_has_its_parts():
    [clause] = parse("The ball had not been moved to the basket by Lisa.", {"Lisa"})
    assert (clause.verb, clause.negated, clause.passive) == ("move", True, True)
    assert [(word, phrase.words) for word, phrase in clause.adjuncts] == [("to", "basket")]
    assert [phrase.words for phrase in clause.subjects] == ["Lisa"]
