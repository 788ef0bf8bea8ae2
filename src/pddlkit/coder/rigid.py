"""A fixed pipeline that needs no tool calling: the domain, the problem, then bounded repairs."""

from collections import Counter

from pddlkit.coder.job import Job
from pddlkit.coder.workspace import FileName, described, files_in
from pddlkit.errors import InputError
from pddlkit.llm.messages import Message
from pddlkit.llm.session import prompt

MOST_REPAIRS = {"syntax": 5, "unsolvable": 3, "misfit": 2, "critique": 3}


def run(job: Job) -> None:
    repairs: Counter[str] = Counter()
    asked: set[FileName] = set()
    remark = ""
    while True:
        missing = _missing_file(job)
        if missing and missing not in asked and not job.workspace.errors():
            asked.add(missing)
            instruction = prompt(__package__, "rigid_write", file=missing)
        else:
            kind, fault = _fault(job)
            repairs[kind] += 1
            if not fault or repairs[kind] > MOST_REPAIRS[kind]:
                return
            job.log(f"Repair {repairs[kind]} of {MOST_REPAIRS[kind]}: {kind}", fault)
            instruction = prompt(__package__, "rigid_repair", fault=fault)
        remark = _ask(job, f"{instruction}\n{remark}".strip())


def _missing_file(job: Job) -> FileName | None:
    names: tuple[FileName, ...] = ("domain", "problem")
    return next((name for name in names if name not in job.workspace.texts), None)


def _fault(job: Job) -> tuple[str, str]:
    """The first thing that is wrong, and its kind; an empty text if nothing is."""
    if errors := job.workspace.errors():
        return "syntax", described(errors)
    if missing := _missing_file(job):
        return "syntax", f"There is no {missing} file yet."
    try:
        solution = job.solve()
    except InputError as error:
        return "unsolvable", str(error)
    job.log("Plan", job.plan_report())
    if misfits := job.mapped(solution).misfits:
        return "misfit", "\n".join(misfits)
    if not job.settings.has_critic or tuple(solution.steps) in job.verdicts:
        return "", ""
    verdict = job.critique()
    job.log("Critique", str(verdict))
    return "critique", f"{job.plan_report()}\n{verdict}" if verdict.accepted is False else ""


def _ask(job: Job, instruction: str) -> str:
    """Each request stands alone, with the files as they are. Returns a remark for the next."""
    workspace = job.workspace
    own = {
        f: text
        for f, text in workspace.texts.items()
        if f == "problem" or not workspace.domain_is_fixed
    }
    shown = [f"The {file} so far:\n```\n{text}\n```" for file, text in own.items()]
    question = "\n\n".join([job.briefing(), *shown, instruction])
    reply = job.session.reply(
        [Message("system", prompt(__package__, "modelling")), Message("user", question)]
    )
    job.log("Model", reply.message.text)
    if reply.cut_off:
        return prompt(__package__, "cut_off")
    for file, content in files_in(reply.message.text).items():
        if file == "problem" or not workspace.domain_is_fixed:
            workspace.write(file, content)
    return ""
