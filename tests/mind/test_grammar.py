"""The parser: which clauses a sentence gives, and that no text makes it fail."""

import random
import re
import textwrap
import tomllib
from collections import Counter
from importlib.resources import files

import pytest

from pddlkit.mind.english.grammar import parse
from pddlkit.mind.english.rules import Tape, rules_of
from pddlkit.mind.english.words import names_in, sentences
from pddlkit.mind.lexicon import CLOSED, VERBS, WORDS

STORY = (
    "Sally puts the ball in the basket and goes outside. While she's away, her friend Anne moves "
    'the ball to the box. Mr. Hill says, "What a day." Sally comes back.'
)

# A clause is shown as `link: subjects modal not VERB objects preposition:phrase ~adverb "quote"`,
# with a `>` for each clause that it is embedded in.
CLAUSES = """
# Verb groups
She had gone to Gate B12 at 3 pm. = she GO to:gate b12 at:3 pm
He's been in Room 4. = he BE in:room 4
She's hidden it. = she HIDE it
He'd look in the box. = he would LOOK in:box
Tom might not have seen it. = Tom might not SEE it
Tom is no longer in the kitchen. = Tom not BE in:kitchen
The pen has since been moved by her brother. = brother MOVE pen ~since
Tom wasn't told. = not TELL Tom
The jar is emptied and filled with sand. = EMPTY jar | FILL jar with:sand
Mae takes down the tin. = Mae TAKE tin ~down
Mae walks down the path. = Mae WALK down:path
Mae lay it on the bed. = Mae LAY it on:bed

# Nouns, and words that may be either a noun or a verb
The metal box holds stamps. = metal box HOLD stamps
The sticky notes are in the tin can. = sticky notes BE in:tin can
The ball rolls under the couch. = ball ROLL under:couch
Mae takes the cups and plates and leaves. = Mae TAKE cups+plates | Mae LEAVE
Mae finds a chess set. = Mae FIND chess set
It holds dried peas. = it HOLD dried peas
Mae leaves the door open. = Mae LEAVE door ~open
Mae caught her eye. = Mae CATCH eye
Mae does it behind Tom's back. = Mae DO it behind:back
Tom's back. = Tom BE ~back
The lettuce is in the red_envelope. = lettuce BE in:red_envelope
At half past two Mae parked on level two. = Mae PARK on:level two at:half past two
At 10 a.m. Mae left. = Mae LEAVE at:10 a.m
Mae left the room two hours later. = Mae LEAVE room during:hours ~later
Mae checked the timetable last night. = Mae CHECK timetable during:last night
At the coach stop she left. = she LEAVE at:coach stop
Mae wants to lay it on two remote controls. = Mae WANT | >to: Mae LAY it on:remote controls

# Names
Little Arlo left. = Arlo LEAVE
Mr. and Mrs. Smith left. = Mr. Smith+Mrs. Smith LEAVE
His model, Odette, left. = Odette LEAVE
His buddy Manny dug it out. = Manny DIG it ~out
A puppet named Lulu arrives. = Lulu ARRIVE
Two cooks, Ida and Tom, left. = Ida+Tom LEAVE as:cooks
Percy the cook was sure. = Percy BE ~sure
In July her son moved it. = son MOVE it in:july
sally tells tom. = Sally TELL Tom

# Lists, and words left unsaid
The first, fifth and sixth cabinets are empty. = first cabinet+fifth cabinet+sixth cabinet BE empty
It holds a wine glass, dish bowl, cupcake, and a book. = it HOLD wine glass+dish bowl+cupcake+book
Mae opens and closes the microwave. = Mae OPEN microwave | Mae CLOSE microwave
He walked to the bedroom, then to the kitchen. = he WALK to:bedroom | he WALK to:kitchen ~then
Mae moved it to the bed and the pen to the desk. = Mae MOVE it to:bed | Mae MOVE pen to:desk
Tom is in the kitchen and Ann in the garden. = Tom BE in:kitchen | Ann BE in:garden
Tom left and so did Fay. = Tom LEAVE | Fay LEAVE ~so
Ann saw it but Tom did not. = Ann SEE it | Tom not SEE it
Ann opens it, she sees pens, Tom comes in. = Ann OPEN it | she SEE pens | Tom COME ~in

# Negation stays with its verb
He can't see or hear. = he can not SEE | he can not HEAR
He didn't see it and left. = he not SEE it | he LEAVE
She said not to worry. = she SAY | >to: she not WORRY
The man who left never saw it. = which: man LEAVE | man not SEE it
Mae told Tom, but not his wife. = Mae TELL Tom | Mae not TELL wife
It is in the box, not the basket. = it BE in:box | it not BE in:basket
It holds not sweets but pencils. = it not HOLD sweets | it HOLD pencils
Neither Ivy nor Jonah saw it. = Ivy+Jonah not SEE it
Tom didn't see it, and neither did Ann. = Tom not SEE it | Ann not SEE it
Nor did Tom see it. = Tom not SEE it

# Inversions, labels and quotations
Inside are buttons. = buttons BE ~inside
On the shelf stands a jar. = jar STAND on:shelf
Mae opens it and there is a key in it. = Mae OPEN it | key BE in:it ~there
A tin labelled Butter Cookies holds nails. = which: LABEL tin "Butter Cookies" | tin HOLD nails
There is a jar on the shelf marked SUGAR. = jar BE on:shelf ~there | which: MARK jar "SUGAR"
The label says 'tea'. = label SAY "tea"
Mae tells Tom, "Go." = Mae TELL Tom "Go."
"Where is it?" asked Mae. = Mae ASK "Where is it?"
The jar that says DECAF is here. = which: jar SAY "DECAF" | jar BE ~here
All it contains is buttons. = it CONTAIN buttons
Hidden inside are marbles. = HIDE marbles ~inside

# Subordinate clauses
While Tom is out and Ann sleeps, Mae moves it. = while: Tom BE ~out | while: Ann SLEEP | Mae MOVE it
When Tom left Ann moved it. = when: Tom LEAVE | Ann MOVE it
While Tom is asleep Ann moves it. = while: Tom BE ~asleep | Ann MOVE it
Lisa waits until Tom leaves, then moves it. = Lisa WAIT | until: Tom LEAVE | Lisa MOVE it ~then
Lisa moves it without Tom seeing. = Lisa MOVE it | without: Tom SEE
Before leaving, Lisa hides it. = before: Lisa LEAVE | Lisa HIDE it
Lisa left the room carrying the box. = Lisa LEAVE room | with: Lisa CARRY box
The key that Mae hid in the vase fell. = which: Mae HIDE key in:vase | key FALL
Mae took the mug Tom bought. = Mae TAKE mug | which: Tom BUY mug
The boy holding the box left. = which: boy HOLD box | boy LEAVE
Mae sees a book and a mug placed on the desk. = Mae SEE book+mug | which: PLACE book+mug on:desk
Mae walked to the hall where she left it. = Mae WALK to:hall | where: she LEAVE it
Had Ann looked, she would have seen it. = if: Ann LOOK | she would SEE it
Tom goes to the garden, followed by Ann. = Tom GO to:garden | which: Ann FOLLOW Tom
Ann asks Tom, who is out and has not seen it. = Ann ASK Tom | which: Tom BE ~out | which: Tom not SEE it

# Embedding
Ann thinks Tom knows it is here. = Ann THINK | >Tom KNOW | >>it BE ~here
Ann tells Tom it's in the bag. = Ann TELL Tom | >it BE in:bag
Ann doesn't know there is a camera and leaves. = Ann not KNOW | >camera BE ~there | Ann LEAVE
Ann thinks the pen is here and the cup is there. = Ann THINK | >pen BE ~here | >cup BE ~there
Ann knows that Tom left and that Mae stayed. = Ann KNOW | >that: Tom LEAVE | >that: Mae STAY
Ann thinks that when Tom left, Mae took it. = Ann THINK | when: Tom LEAVE | >that: Mae TAKE it
Ann thinks Tom sleeps and won't see it. = Ann THINK | >Tom SLEEP | >Tom will not SEE it
Ann saw Tom take it and hide it. = Ann SEE | >Tom TAKE it | >Tom HIDE it
Ann asked Tom to take it and put it away. = Ann ASK Tom | >to: Tom TAKE it | >to: Tom PUT it ~away
Her son, thinking she slept, took it. = with: son THINK | >she SLEEP | son TAKE it
Ann, sure that he slept, left. = with: Ann BE ~sure | >that: he SLEEP | Ann LEAVE
What Tom doesn't know is that Ann moved it. = Tom not KNOW | >that: Ann MOVE it
Ann met Tom, who saw Mae do it and told her. = Ann MEET Tom | which: Tom SEE | >Mae DO it | which: Tom TELL her

# A place goes to the verb that lacks one
Mae puts the tub marked RICE in the larder. = Mae PUT tub in:larder | which: MARK tub "RICE"
Mae hides the card Tom drew under the rug. = Mae HIDE card under:rug | which: Tom DRAW card
Mae puts the coin she found in the purse. = Mae PUT coin in:purse | which: she FIND coin
Mae takes the coin she found in the purse. = Mae TAKE coin | which: she FIND coin in:purse
Mae moves the lamp, which is broken, from the desk to the shed. = Mae MOVE lamp from:desk to:shed | which: BREAK lamp
Mae moves the tin that she uses to store pins. = Mae MOVE tin | which: she USE tin | >to: she STORE pins
Mae moves it, unseen by Tom, to the loft. = Mae MOVE it to:loft | with: Mae BE by:Tom ~unseen
Mae puts the jug with milk in it on the tray. = Mae PUT jug on:tray | which: jug HAVE milk in:it
Mae puts it between the bed and the chair by the door. = Mae PUT it between:bed between:chair by:door
The boy on the sofa hides it under the rug. = boy HIDE it under:rug on:sofa
The ball rolls off the table. = ball ROLL off:table
A pen is kept in the box, and a cup in the bag. = KEEP pen in:box | KEEP cup in:bag

# What a relative clause tells of
Mae pins a note to the door that says "Out". = Mae PIN note to:door | which: note SAY "Out"
A crate came to the shop with "Eggs" on the side. = crate COME to:shop | which: crate HAVE on:side "Eggs"
It is the shelf on which he left it. = it BE shelf | which: he LEAVE it on:shelf
The bag Tom put it in is wet. = which: Tom PUT it in:bag | bag BE wet
Tom, who saw it, and who likes Mae, left. = which: Tom SEE it | which: Tom LIKE Mae | Tom LEAVE
Mae moves it to the shed, which Tom sees. = Mae MOVE it to:shed | which: Tom SEE this
Mae walks to the box, which she opens and then closes. = Mae WALK to:box | which: she OPEN box | which: she CLOSE box ~then
Neither Tom, who is out, nor Ann saw it. = which: Tom BE ~out | Tom+Ann not SEE it

# Whose deed follows "and"
Mae sees that Tom has left and takes it. = Mae SEE | >that: Tom LEAVE | Mae TAKE it
Mae says she will wait and leaves. = Mae SAY | >she will WAIT | Mae LEAVE
Mae said she needed air and went out. = Mae SAY | >she NEED air | Mae GO ~out
Mae saw Tom leave and put it away. = Mae SEE | >Tom LEAVE | Mae PUT it ~away
Mae rubbed it until she could see her face and set it down. = Mae RUB it | until: she could SEE face | Mae SET it ~down
Tom did not see Mae take it or hear her. = Tom not SEE | >Mae TAKE it | Tom not HEAR her
Tom is brought in and shown the box. = BRING Tom ~in | SHOW Tom+box
Mae asks Tom to hide it, and he does. = Mae ASK Tom | >to: Tom HIDE it | he DO
Mae never mentioned that to Tom. = Mae not MENTION that to:Tom
Mae rang Tom and said so. = Mae RING Tom | Mae SAY so

# Whose words or thoughts they are
It is in the loft, Mae says. = >it BE in:loft | Mae SAY
The key, she thinks, is in the bowl. = she THINK | >key BE in:bowl
As far as Tom knows, it is here. = Tom THINK | >it BE ~here
Mae texts Tom: it is in the loft. = Mae TEXT Tom | >it BE in:loft
Mae says that if it rains she will move it. = Mae SAY | if: it RAIN | >that: she will MOVE it
Mae promised her friend Ann that she would wait. = Mae PROMISE Ann | >that: she would WAIT
Tom is under the impression that it is here. = Tom BE under:impression | >that: it BE ~here
Tom was so tired that he missed it. = TIRE Tom ~so | he MISS it
Nobody saw it but Tom. = Tom SEE it ~only

# Verb groups that are inverted or interrupted
Not once did Tom look up. = Tom not LOOK ~up
Tom has not looked, nor has anyone told him. = Tom not LOOK | anyone not TELL him
Hardly had he left when she took it. = after: he LEAVE | when: she TAKE it
Tom was, at that moment, watching. = Tom WATCH at:moment
It had for years been kept here. = KEEP it for:years ~here
Mae pulls open the drawer. = Mae PULL drawer ~open
The jar is empty, as is the tub. = jar BE empty | tub BE empty ~as

# Fragments, asides and comma splices
While in the yard, Tom hears it. = while: Tom BE in:yard | Tom HEAR it
With Tom's back turned, Mae hides it. = with: TURN back | Mae HIDE it
Mae stands at the sink, her back to the door. = Mae STAND at:sink with:back to:door
It has a desk, with a book and a mug lying on it. = it HAVE desk | with: book+mug LIE on:it
There is rice in it, no tea. = rice BE in:it ~there | tea BE in:it
There are no nuts in it, only pins. = nuts BE in:it ~there | pins BE in:it ~only
Mae opens it, inside lies a key. = Mae OPEN it | key LIE ~inside
its sand. = it BE sand
Mae borrows Tom's at the baker's. = Mae BORROW one at:place
The box holds a pen, the bag a cup. = box HOLD pen | bag HOLD cup
A jar of pins on the shelf. = jar on:shelf

# A verb that fits nowhere is kept, as an adverb of a clause with no verb
The summer Tom turned nine was hot. = Tom TURN nine during:summer | nine hot ~be
"""


def clauses_of(text):
    pieces = sentences(text)
    names = names_in(pieces)
    return [clause for piece in pieces for clause in parse(piece, names)]


def depth(clause):
    return 1 + depth(clause.parent) if clause.parent else 0


def outline(clause):
    parts = [
        clause.link and f"{clause.link}:",
        "+".join(phrase.words for phrase in clause.subjects),
        clause.modal,
        "not" if clause.negated else "",
        clause.verb.upper(),
        "+".join(phrase.words for phrase in clause.objects),
        *(f"{word}:{phrase.words}" for word, phrase in clause.adjuncts),
        *(f"~{word}" for word in clause.adverbs),
        clause.quote and f'"{clause.quote}"',
    ]
    return ">" * depth(clause) + " ".join(filter(None, parts))


@pytest.mark.parametrize(
    ("sentence", "expected"), [line.split(" = ") for line in CLAUSES.splitlines() if " = " in line]
)
def test_a_sentence_gives_its_clauses(sentence, expected):
    assert " | ".join(map(outline, clauses_of(sentence))) == expected


@pytest.mark.parametrize(
    "rule", rules_of("phrases") + rules_of("clauses"), ids=lambda rule: rule.example
)
def test_each_rule_decides_its_example(rule, monkeypatch):
    applied = []
    next_rule = Tape.next_rule

    def recorded(tape, state):
        applied.append(next_rule(tape, state))
        return applied[-1]

    monkeypatch.setattr(Tape, "next_rule", recorded)
    clauses_of(rule.example.replace("[", "").replace("]", ""))
    assert rule in applied


def test_a_verb_keeps_its_voice_and_aspect():
    moved, watching = clauses_of("It had been moved while Tom was watching.")
    assert (moved.passive, moved.perfect, moved.progressive) == (True, True, False)
    assert (watching.passive, watching.perfect, watching.progressive) == (False, False, True)


def test_a_phrase_keeps_its_owner_role_and_whole():
    [clause] = clauses_of("Her twin, Nate, takes Tom's box of nails.")
    [nate], [box] = clause.subjects, clause.objects
    assert (nate.role, nate.owner.words) == ("twin", "her")
    assert (box.words, box.owner.words, box.of.words) == ("box", "Tom", "nails")


def test_what_stands_before_the_subject_is_marked():
    [clause] = clauses_of("On the boat, Mae put it in the crate.")
    assert [each.phrase.words for each in clause.setting] == ["boat"]
    before, _, after = clauses_of("Before Tom came, Mae hid it while Ann slept.")
    assert (before.fronted, after.fronted) == (True, False)
    assert before.text == "Before Tom came"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + STORY,
        STORY.replace(". ", ".\r\n"),
        STORY.replace(" ", "\u00a0"),
        STORY.replace("'", "\u2019").replace(' "', " \u201c").replace('"', "\u201d"),
        *(textwrap.fill(STORY, width) for width in (20, 33, 75)),
    ],
)
def test_untidy_text_gives_the_same_sentences(text):
    assert sentences(text) == sentences(STORY)
    assert len(sentences(text)) == 4


def test_lines_without_full_stops_are_sentences():
    assert sentences("Ann leaves\nTom enters") == ["Ann leaves", "Tom enters"]


def test_a_quotation_ends_the_sentence_of_its_own_speaker():
    first, second = 'Ann asked, "Where is it?"', 'Tom replied, "Here."'
    assert sentences(f"{first} {second}") == [first, second]


def test_shuffled_words_always_parse():
    chance = random.Random(1)
    common = ["Tom", "Ann", ",", ",", "and", "'s", "of", "who", "that", "box", '"tea"', "was"]
    pools = [sorted(CLOSED), sorted(VERBS), common, common]
    for _ in range(300):
        words = [chance.choice(chance.choice(pools)) for _ in range(chance.randint(1, 20))]
        sentence = " ".join(words)
        clauses = parse(sentence, {"Tom", "Ann"})
        assert all(clause.text in sentence for clause in clauses)
        assert all(clause.parent in (None, *clauses) for clause in clauses)


def test_pieces_of_sentences_give_each_clause_once():
    chance = random.Random(1)
    examples = [re.findall(r"[\w']+|,", rule.example) for rule in rules_of("clauses")]
    for _ in range(300):
        pieces = [each[chance.randrange(3) :] for each in chance.sample(examples, 3)]
        clauses = parse(" ".join(word for piece in pieces for word in piece), {"Tom", "Ann"})
        assert len(set(clauses)) == len(clauses)
        assert all(inner in clauses for clause in clauses for inner in clause.complements)


@pytest.mark.parametrize(
    ("repeated", "count"),
    [("Tom thinks that ", 60), ("Tom left and ", 75), ("the lid of ", 1), ("Tom's ", 1)],
)
def test_the_longest_sentences_parse(repeated, count):
    sentence = repeated * (980 // len(repeated)) + "Tom."
    assert len(parse(sentence, {"Tom"})) >= count


def test_a_longer_sentence_is_kept_whole_and_unparsed():
    sentence = "the lid of " * 2000 + "Tom."
    [clause] = parse(sentence, {"Tom"})
    assert (clause.text, clause.verb) == (sentence, "")


def test_no_file_of_words_overrides_another():
    folder = files("pddlkit.mind").joinpath("words")
    tables = [tomllib.loads(each.read_text(encoding="utf-8")) for each in folder.iterdir()]
    keys = Counter((title, key) for each in tables for title in each for key in each[title])
    assert [key for key, count in keys.items() if count > 1] == []


def test_no_first_name_has_two_pronouns():
    assert not WORDS["he_names"] & WORDS["she_names"]
