"""The forms of question that people type, asked of stories in plain words."""

from pathlib import Path

import pytest

from pddlkit.mind import Mind

MARBLE = (Path(__file__).parents[2] / "examples" / "story.txt").read_text()
PUT = "Tom and Lisa are in the kitchen. Tom puts the ball in the box. "


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who put the marble in the basket?", "Sally"),
        ("Does Anne know Sally put the marble in the basket?", "yes"),
        ("Does Sally think the marble is in the basket or the box?", "basket"),
        ("Is the marble in the basket or in the box?", "box"),
        ("Where does Anne think she will look for the marble?", "basket"),
        ("Where does Anne think she thinks the marble is?", "basket"),
        ("Where does Anne think Saly thinks the marble is?", None),
        ("Where does Anne thnik Sally thinks the marble is?", None),
        ("Will Sally be surprised?", "yes"),
        ("Who is in the dark?", "Sally"),
        ("Is Sally's belief about where it is correct?", "no"),
        ("Do they agree about where it is?", "no"),
        ("Do Sally and Anne both know where the marble is?", "no"),
        ("Was Sally in the room at the time?", "no"),
        ("Was it Anne who moved it?", "yes"),
        ("Did Sally see it go into the box?", "no"),
        ("Where did Sally last see the marble?", "basket"),
        ("Where did Anne take it from?", "basket"),
        ("Which thing is Sally wrong about?", "marble"),
        ("Did anyone move the marble while she was away?", "yes"),
        ("Does Sally know Anne was seen?", None),
        ("Where will Anne put the marble?", None),
        ("Sally will look for the marble in the ___.", "basket"),
        ("Anne thinks that the marble is in the", "box"),
    ],
)
def test_questions_about_the_bundled_story(question, expected):
    assert Mind().ask(MARBLE, question).answer == expected


@pytest.mark.parametrize(
    ("question", "advice"),
    [
        ("Where does Anne think Saly thinks the marble is?", "did you mean 'Sally'?"),
        ("Where does Anne thnik Sally thinks the marble is?", "did you mean 'think'?"),
        ("Where is the zeppelin?", 'in the story was read as "zeppelin"'),
        ("Where the marble is?", 'such as "Where will Sally look for the marble?"'),
        ("What does Sally think?", "name basket or box"),
    ],
)
def test_a_refusal_says_what_to_change(question, advice):
    assert advice in Mind().ask(MARBLE, question).remark


@pytest.mark.parametrize(
    ("deed", "choices", "expected"),
    [
        ("puts it in the piano bench", ["in the box", "in the piano bench"], "in the piano bench"),
        ("moves it to the plinth", ["in the box", "on the plinth"], "on the plinth"),
        ("puts it in the plinth", ["in the box", "on the plinth"], None),
        ("puts it in the drawer", ["in the box", "in the top drawer"], "in the top drawer"),
        ("puts it in the drawer", ["in the low drawer", "in the top drawer"], None),
    ],
)
def test_a_choice_may_word_the_place_differently(deed, choices, expected):
    assert Mind().ask(f"{PUT}Lisa {deed}.", "Where is the ball?", choices).answer == expected


def test_an_ambiguous_pronoun_is_answered_only_if_it_makes_no_difference():
    story = "Tom and Bob are in the kitchen. Tom puts the ball in the box. "
    question = "Where will he look for the ball?"
    assert Mind().ask(story, question).answer == "box"
    found = Mind().ask(story + "Tom leaves. Bob moves the ball to the basket.", question)
    assert found.answer is None
    assert "name Tom or Bob" in found.remark


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("Tom leaves. Lisa might move the ball to the basket.", "box"),
        ("Lisa might move the ball to the basket.", None),
        ("Lisa might move the ball to the basket. Tom leaves.", None),
        ("Tom leaves. Lisa might move the ball to Tom.", None),
        ("Tom leaves. Lisa might move the ball to the basket. Tom looks in the basket.", None),
    ],
)
def test_an_unread_move_bears_only_on_those_who_may_have_seen_it(rest, expected):
    story = PUT + rest
    assert Mind().ask(story, "Where is the ball?").answer is None
    assert Mind().ask(story, "Where does Tom think the ball is?").answer == expected


def test_to_be_seen_is_not_to_see():
    story = PUT + "Tom leaves. Lisa moves the ball to the basket. Tom watches through the window."
    assert Mind().ask(story, "Does Lisa know she was seen?").answer == "no"


def test_a_pronoun_may_mean_what_travels_in_a_container():
    story = (
        "Tom puts the coins in a jar. Tom puts the jar on the desk. Tom moves the jar to the bed."
    )
    assert Mind().ask(story, "Are they still in the jar?").answer == "yes"


MOVE = "Lisa moves the ball to the basket. "
AWAY = f"{PUT}Tom leaves. {MOVE}"
SLEEP = f"{PUT}Tom falls asleep. {MOVE}Tom wakes up."
NOTE = f"{AWAY}She leaves a note saying that the ball is in the basket. "
READ = f"{NOTE}Tom comes back and reads the note."
TOLD = f"{AWAY}Tom comes back. Lisa tells Tom that the ball is in the basket."
LIE = f"{AWAY}Tom comes back. Lisa tells Tom that the ball is in the drawer."
ERROR = f"{AWAY}Tom phones Ben and tells him that the ball is in the box."
GIFT = f"{PUT}Lisa takes the ball and gives it to Tom. Tom hands it to Ben."
DOLL = "Mia put her doll on the bed and went to school. Her mum moved it to the shelf. "
UNREAD = "Has Tom read Lisa's message?"
OVEN = "Gwen switched the oven on and went out. Her husband turned it off."


@pytest.mark.parametrize(
    ("story", "question", "expected"),
    [
        (AWAY, "Where had it been?", "box"),
        (AWAY, "Where had it been before Lisa moved it?", "box"),
        (AWAY, "Where had it been moved to?", "basket"),
        (f"{DOLL}Later Mia found it on the shelf.", "Did she see her mum move it?", "no"),
        (DOLL, "Does she know her mum moved it?", "no"),
        (DOLL, "When Mia comes back, where will she look?", "bed"),
        (AWAY, "Is the ball where Tom left it?", "no"),
        (PUT, "Is the ball where Tom left it?", "yes"),
        ("Al left the hat in the hall. Bo put it in the bin.", "Is it where Al left it?", "no"),
        (AWAY, "Did Lisa put it back?", None),
        (f"{AWAY}Lisa puts it back in the box.", "Who put it back?", "Lisa"),
        (SLEEP, "Was Tom asleep when it was moved?", "yes"),
        (SLEEP, "Was Tom awake when Lisa moved the ball?", "no"),
        (SLEEP, "Was Tom present when it was moved?", "yes"),
        (SLEEP, "Was Tom watching when it was moved?", "no"),
        (SLEEP, "Where did Tom think it was when he woke up?", "box"),
        (PUT + MOVE, "Was Tom asleep when it was moved?", "no"),
        (AWAY, "Was Tom asleep when it was moved?", None),
        (f"{PUT}Tom turns his back. {MOVE}", "Was Tom asleep when it was moved?", None),
        (READ, "Did Tom read the note?", "yes"),
        (READ, "Where did Tom think it was before he read the note?", "box"),
        (f"{AWAY}Lisa texts Tom that it is in the basket, but he doesn't read it.", UNREAD, "no"),
        (TOLD, "Did Tom read the note?", None),
        (TOLD, "Was Tom told where it is?", "yes"),
        (TOLD, "Who did Lisa tell?", "Tom"),
        (TOLD, "Did Tom hear what Lisa said?", "yes"),
        (TOLD, "Did Tom learn of the move from Lisa?", "yes"),
        (AWAY, "Has Tom been told about the move?", "no"),
        (ERROR, "Did Lisa hear what Tom said?", "no"),
        (TOLD, "How did Tom find out where it is?", "by being told"),
        (READ, "How does Tom know?", "by reading a message"),
        (PUT + MOVE, "How does Tom know where the ball is?", "by seeing it put there"),
        (AWAY, "How did Tom find out?", None),
        (LIE, "Was Lisa lying?", "yes"),
        (TOLD, "Was Lisa lying?", "no"),
        (ERROR, "Was Tom lying?", "no"),
        (ERROR, "Was Tom telling the truth?", None),
        (ERROR, "Did Tom believe what he said?", "yes"),
        (ERROR, "Was Tom lying or honestly mistaken?", "mistaken"),
        (LIE, "Was Lisa lying or just mistaken?", "lying"),
        (GIFT, "Who did Lisa give it to?", "Tom"),
        (GIFT, "To whom did Tom hand the ball?", "Ben"),
        (GIFT, "Who gave Ben the ball?", "Tom"),
        (GIFT, "Did Ben give it to Tom?", "no"),
        (AWAY, "Who did Lisa give it to?", None),
        (AWAY, "Who did Lisa move it to?", None),
        (GIFT, "Did Lisa put the ball in the kitchen?", "no"),
        (LIE, "Who lied?", "Lisa"),
        (LIE, "Was Tom told where it is?", None),
        (TOLD, "Does Tom believe Lisa?", "yes"),
        (TOLD, "Does Tom believe what she said?", "yes"),
        (LIE, "Did Lisa believe what she said?", "no"),
        (TOLD, "Where did Tom think it was before she told him?", "box"),
        (AWAY, "Where did Tom go?", None),
        (AWAY, "Where should Tom look to find the ball?", None),
        (PUT + MOVE, "Did Lisa secretly move it?", None),
        (AWAY, "Isn't it in the basket?", "yes"),
        (AWAY, "Who last touched the ball?", "Lisa"),
        (AWAY, "What did Lisa move?", "ball"),
        (AWAY, "Where was it moved from?", "box"),
        (AWAY, "Is the box empty?", "yes"),
        (AWAY, "Does Tom think the box is empty?", "no"),
        (AWAY, "Does Lisa think Tom saw her?", "no"),
        (AWAY, "As far as Tom knows, where is the ball?", "box"),
        (AWAY, "Where do you think Tom will look?", "box"),
        (OVEN, "Who turned it off?", "Husband"),
        (OVEN, "Did Gwen see him turn off the oven?", "no"),
    ],
)
def test_questions_about_what_happened(story, question, expected):
    assert Mind().ask(story, question).answer == expected


@pytest.mark.parametrize(
    ("story", "expected"),
    [(READ, "he read a note"), (TOLD, "Lisa told him"), (PUT + MOVE, "he saw her move it")],
)
def test_ways_of_finding_out_as_choices(story, expected):
    choices = ["he saw her move it", "Lisa told him", "he read a note"]
    assert Mind().ask(story, "How did he find out where it was?", choices).answer == expected


@pytest.mark.parametrize("choices", [["yes", "no"], ["basket", "box"]])
def test_an_either_or_question_is_never_answered_yes_or_no(choices):
    question = "Will Sally look for the marble in the basket or the box?"
    expected = "basket" if "basket" in choices else None
    assert Mind().ask(MARBLE, question, choices).answer == expected


WALK = (
    "Sally and Anne are in the kitchen. Sally puts her marble in the basket. Sally goes out for a "
    "walk. Anne moves the marble to the box. Anne washes the dishes. Sally comes back."
)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("where will sally look for her marble", "basket"),
        ("Where will Sally look when she gets hungry?", "basket"),
        ("Where will Sally look: the box or the basket?", "basket"),
        ("Which container has the marble?", "box"),
        ("Where does Anne believe Sally expects to find the marble?", "basket"),
        ("Where was the marble before Anne washed the dishes?", "box"),
        ("Where was the marble before Sally went for a walk?", "basket"),
        ("Where is the marble when Sally goes out?", "basket"),
        ("Who washed the dishes?", "Anne"),
        ("Will Sally look in the right place?", "no"),
        ("Will Sally find the marble where she looks?", "no"),
        ("Does everyone know where it is?", "no"),
    ],
)
def test_parts_of_a_question_combine_freely(question, expected):
    assert Mind().ask(WALK, question).answer == expected


@pytest.mark.parametrize(
    "question",
    [
        "Where will Sally not look?",
        "Where will Sally look second?",
        "Where will Sally look after checking the basket?",
        "Where will Sally look when Anne explains everything?",
        "Where would Sally look if she had stayed?",
        "Where will Sally go to hide the marble?",
        "Where will Sally look for the hat?",
        "Where will Sally look for Anne's marble?",
        "Where does Sally hope the marble is?",
        "Where does Anne think Bob thinks the marble is?",
        "Where was the marble yesterday?",
        "Is the marble near the box?",
        "Did Anne move the marble twice?",
        "Did Anne almost move it?",
        "Where is",
        "?",
    ],
)
def test_a_word_that_is_not_accounted_for_is_refused(question):
    assert Mind().ask(WALK, question).answer is None


def test_a_word_that_the_story_lacks_is_not_taken_for_a_slip():
    assert "did you mean" not in Mind().ask(MARBLE, "Where are the pills?").remark


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where is the first place Sally will look?", "basket"),
        ("Where will Sally start looking?", "basket"),
        ("If you asked Sally, where would she say it is?", "basket"),
        ("Where will Sally look if she is sent for it?", "basket"),
        ("Where will Anne tell a friend to look?", "box"),
        ("Where does Anne know it to be?", "box"),
        ("Where does Sally think it must be?", "basket"),
        ("Where does Sally think she left it?", "basket"),
        ("Where does Anne think Sally will say it is?", "basket"),
        ("Where did Sally think it was on Monday night?", "basket"),
        ("Where did the marble start out?", "basket"),
        ("Where is the item now?", "box"),
        ("Did Sally see what Anne did with it?", "no"),
        ("Does Sally know that someone moved it?", "no"),
        ("Does Sally know about the box?", "no"),
        ("Did anyone see Anne move it?", "no"),
        ("Does anyone besides Anne know where it is?", "no"),
        ("Is either girl mistaken about where it is?", "yes"),
        ("Do both children know where it is?", "no"),
        ("Do Sally and Anne disagree about where it is?", "yes"),
        ("Will Sally find it straight away?", "no"),
        ("Which girl is wrong about it?", "Sally"),
        ("Who could tell her where it is?", "Anne"),
    ],
)
def test_other_words_for_the_same_questions(question, expected):
    assert Mind().ask(WALK, question).answer == expected


@pytest.mark.parametrize(
    "question",
    [
        "Anne owns up. Where will Sally look?",
        "Where will Sally look when she gives up on the basket?",
        "Where will Sally look at the second attempt?",
        "Where will Anne send Sally if she wants to fool her?",
        "Where does Anne think the marble should be?",
        "Where did Sally think it was when she got the news?",
        "Where did Sally think it was after supper?",
    ],
)
def test_a_question_that_supposes_more_than_the_story_tells_is_refused(question):
    assert Mind().ask(WALK, question).answer is None


@pytest.mark.parametrize(
    ("question", "choices", "expected"),
    [
        (
            "Where will Sally look?",
            ["She will look in the basket.", "She will look in the box."],
            0,
        ),
        ("What will Sally say?", ["It is in the box.", "It is in the basket."], 1),
        ("Does Sally know where it is?", ["She does.", "She does not."], 1),
        (
            "Does Sally know where it is?",
            ["Yes, because she saw it", "No, because she was away"],
            1,
        ),
        ("Is Sally right or wrong?", ["right", "wrong"], 1),
        ("Is Sally mistaken?", ["correct", "incorrect"], 1),
        ("Who knows where it is?", ["Sally but not Anne", "Anne but not Sally"], 1),
        ("Who saw Anne move it?", ["Sally", "nobody"], 1),
    ],
)
def test_a_choice_may_be_a_sentence_or_a_verdict(question, choices, expected):
    assert Mind().ask(WALK, question, choices).answer == choices[expected]


def test_someone_is_where_they_went_off_to():
    story = f"{PUT}Tom goes to the dentist. {MOVE}"
    choices = ["at the dentist", "at the bank"]
    assert Mind().ask(story, "Where was Tom when it was moved?", choices).answer == choices[0]


def test_a_way_of_finding_out_must_name_the_right_teller():
    choices = ["the postman told him", "he saw her move it"]
    assert Mind().ask(TOLD, "How did Tom find out?", choices).answer is None


@pytest.mark.parametrize(
    "question",
    ["but", "'s", "Does Anne" + " know Sally knows Anne" * 12 + " knows where it is?", "_" * 999],
)
@pytest.mark.parametrize("choices", [[], ["", ", and ", "not " * 5000]])
def test_a_senseless_question_is_refused_quickly(question, choices):
    assert Mind().ask(WALK, question, choices).answer is None
