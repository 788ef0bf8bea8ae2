"""Which of several statements is likeliest."""

from collections.abc import Sequence
from math import isclose

from pddlkit.mind.answering.inquiry import Answer, CannotTell, Inquiry
from pddlkit.mind.answering.inverse_planning import likelihood
from pddlkit.mind.answering.truth import is_true
from pddlkit.mind.hypothesis import Comparison
from pddlkit.mind.question import Choice


def compare(inquiry: Inquiry, comparison: Comparison, choices: Sequence[Choice]) -> Answer:
    """Equal priors on the statements, with the question's "if" clause held fixed."""
    weights = _weights(inquiry, comparison, choices)
    total = sum(weights.values()) or 1
    probabilities = {text: round(weight / total, 4) for text, weight in weights.items()}
    best = min(weights.values()) if comparison.least else max(weights.values())
    winners = [text for text, weight in weights.items() if isclose(weight, best)]
    support = tuple(sorted(inquiry.support))
    if len(winners) > 1 or not any(weights.values()):
        return Answer(None, support, probabilities, "the story does not favour one of these")
    return Answer(winners[0], support, probabilities)


def _weights(
    inquiry: Inquiry, comparison: Comparison, choices: Sequence[Choice]
) -> dict[str, float]:
    """Statements of a goal or an attitude are weighed by behaviour, and the rest are checked."""
    given = comparison.given
    offered = {
        each.text: each.hypothesis.given(given) if given else each.hypothesis
        for each in choices
        if each.hypothesis
    }
    if len(offered) == len(choices) and any(h.goal or h.attitude for h in offered.values()):
        people = {each.person for each in offered.values()}
        inquiry.trust_people(people)
        inquiry.support.update(
            number
            for number, entry in enumerate(inquiry.entries)
            if entry.event.actor in people and entry.status == "kept"
        )
        return {text: likelihood(inquiry.timeline, each) for text, each in offered.items()}
    questions = {each.text: each.question for each in choices if each.question}
    if given or len(questions) < len(choices):
        raise CannotTell("these statements cannot be compared")
    return {text: float(is_true(inquiry, each)) for text, each in questions.items()}
