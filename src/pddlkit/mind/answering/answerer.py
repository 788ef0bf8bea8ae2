"""The built-in answerer. It says that it cannot tell rather than guess."""

from collections.abc import Sequence

from pddlkit.mind.answering import claims, hearing, learning, people, places, statements, truth
from pddlkit.mind.answering.choices import for_word
from pddlkit.mind.answering.inquiry import Answer as Answer
from pddlkit.mind.answering.inquiry import CannotTell, FalsePremise, Inquiry
from pddlkit.mind.english.questions import read_question
from pddlkit.mind.hypothesis import Comparison
from pddlkit.mind.question import Choice, Hearsay, NotUnderstood, Question, Readings
from pddlkit.mind.world.beliefs import Trust
from pddlkit.mind.world.timeline import Timeline

_MOST_KNOWERS = 6
"""Each one doubles the work, as what they know must also be so."""
_TESTS = {"whether": truth.is_true, "anyone": people.anyone, "everyone": people.everyone}


def answer(timeline: Timeline, question: str, choices: Sequence[str], trust: Trust) -> Answer:
    inquiry = Inquiry(timeline, trust)
    try:
        asked, offered = read_question(timeline.story, question, list(choices))
        if isinstance(asked, Comparison):
            return statements.compare(inquiry, asked, offered)
        if isinstance(asked, Hearsay):
            text = hearing.answer(inquiry, asked, offered)
        else:
            text = _common_answer(inquiry, asked, offered)
    except (NotUnderstood, CannotTell) as reason:
        return Answer(None, remark=str(reason))
    return Answer(text, tuple(sorted(inquiry.support)))


def _common_answer(inquiry: Inquiry, readings: Readings, choices: Sequence[Choice]) -> str:
    texts = set()
    reasons = []
    for question in readings.questions:
        try:
            texts.add(_answer(inquiry, question, choices))
        except CannotTell as reason:
            reasons.append(reason)
    if not texts:
        raise reasons[0]
    unsettled = [each for each in reasons if not isinstance(each, FalsePremise)]
    if unsettled or len(texts) > 1:
        raise NotUnderstood(readings.ambiguity)
    return texts.pop()


def _answer(inquiry: Inquiry, question: Question, choices: Sequence[Choice]) -> str:
    if sum(each.kind == "know" for each in question.chain) > _MOST_KNOWERS:
        raise CannotTell(f'a question may say "know" at most {_MOST_KNOWERS} times')
    if question.asks == "where":
        return places.where(inquiry, question, choices)
    if question.asks == "what":
        return places.what(inquiry, question, choices)
    if question.asks == "which":
        return places.which(inquiry, question, choices)
    if question.asks == "who":
        return people.who(inquiry, question, choices)
    if question.asks == "how":
        return learning.how(inquiry, question, choices)
    if question.asks == "honesty":
        return for_word(claims.verdict(inquiry, question.fact), choices)
    if question.asks == "order":
        return for_word(truth.order(inquiry, question), choices)
    is_so = _TESTS[question.asks](inquiry, question)
    if any(each.word == "right" for each in choices):
        return for_word("right" if is_so == _asks_if_right(question) else "mistaken", choices)
    return for_word("yes" if is_so else "no", choices)


def _asks_if_right(question: Question) -> bool:
    """Rather than if a belief, or a label, is wrong."""
    kinds = [each.kind for each in question.chain] or [question.fact.kind]
    if question.asks != "whether" or kinds not in (["right"], ["wrong"], ["label"]):
        raise CannotTell("the choices do not answer the question")
    denials = [kinds == ["wrong"], question.negated, question.fact.denied]
    return sum(denials) % 2 == 0
