"""The baseline: the model reasons its way to a plan, with no PDDL and no check."""

import re
from collections.abc import Callable
from contextlib import suppress

from pddlkit.coder.job import Job, Solution
from pddlkit.language.diagnostics import PddlError
from pddlkit.llm.session import prompt
from pddlkit.planning.plan_text import parse_plan
from pddlkit.semantics.state import Step

_MOST_TRIES = 3


def run(job: Job) -> None:
    remark = ""
    for _ in range(_MOST_TRIES):
        reply = job.session.ask(f"{job.briefing()}\n\n{prompt(__package__, 'direct')}\n{remark}")
        job.log("Model", reply.message.text)
        steps = None if reply.cut_off else _plan_in(reply.message.text, job.mapper.fits)
        if steps is not None:
            job.solution = Solution(steps, None, {})
            return
        remark = prompt(__package__, "cut_off" if reply.cut_off else "direct_unreadable")
        job.log("Reminder", remark)


def _plan_in(text: str, fits: Callable[[Step], bool]) -> list[Step] | None:
    """The last fenced block that is like a plan; without one, the steps that end the text."""
    if blocks := re.findall(r"```[^\n]*\n(.*?)```", text, re.DOTALL):
        plans = []
        for block in reversed(blocks):
            with suppress(PddlError):
                plans.append(parse_plan(block))
        return max(plans, key=lambda plan: any(map(fits, plan)), default=None)
    steps: list[Step] = []
    with suppress(PddlError):
        for line in reversed(text.strip().splitlines()):
            if "(" not in line:
                break
            steps[:0] = parse_plan(line)
    return steps or None
