"""A language model reasons over the verified actions and states, in one call."""

import re
from collections.abc import Iterator, Sequence

from pddlkit.llm.session import Session, prompt
from pddlkit.mind.answering.answerer import Answer
from pddlkit.mind.trace import rows
from pddlkit.mind.world.beliefs import Trust
from pddlkit.mind.world.timeline import Timeline


def answer(
    timeline: Timeline,
    story: str,
    question: str,
    choices: Sequence[str],
    trust: Trust,
    session: Session,
) -> Answer:
    request = prompt(
        "pddlkit.mind",
        "answer",
        story=story,
        timeline="\n".join(_lines(timeline, trust)),
        question=question,
        options="\n".join(f"{number}. {choice}" for number, choice in enumerate(choices, 1)),
        form="the number of one option" if choices else "a few words",
    )
    reply = session.ask(request).message.text
    verdicts = re.findall(r"(?i)\banswer\W*?:[\s*]*(.+)", reply)
    said = verdicts[-1].strip(" *.`") if verdicts else ""
    if not said:
        return Answer(None, remark="the model gave no answer in the required form")
    if said.lower().startswith("cannot tell"):
        return Answer(None, remark="the model could not tell")
    chosen = _choice(said, choices) if choices else said
    if chosen is None:
        return Answer(None, remark=f"the model's answer is no choice: {said[:100]}")
    return Answer(chosen, remark=reply)


def _lines(timeline: Timeline, trust: Trust) -> Iterator[str]:
    """Each event with its witnesses, what it shows, and the beliefs that it changes."""
    for row in rows(timeline, trust):
        entry = timeline.entries[row.number]
        if entry.event.action == "state" and not row.changes:
            continue  # it would only repeat the story
        line = f"{row.number}. {row.event[:200]}"
        if row.status != "kept":
            line += f" ({row.status}: {row.reason})" if row.reason else f" ({row.status})"
        if row.witnesses:
            line += f" [witnesses: {', '.join(row.witnesses)}]"
        yield line
        if entry.event.action == "open":
            for sight in entry.sights:
                yield f"   it holds: {', '.join(sorted(map(str, sight.things))) or 'nothing'}"
        for change in row.changes[:12]:
            yield f"   {change}"


def _choice(said: str, choices: Sequence[str]) -> str | None:
    """The one that the model gives by its words or, failing that, by its number."""
    for choice in choices:
        if choice.lower().strip(" .") == said.lower():
            return choice
    numbered = re.match(r"\W*(?:option\s*)?(\d{1,3})\b", said, re.IGNORECASE)
    if numbered and 1 <= int(numbered[1]) <= len(choices):
        return choices[int(numbered[1]) - 1]
    return None
