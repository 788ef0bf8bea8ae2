"""The model chooses its own next step."""

from pddlkit.coder import tools
from pddlkit.coder.history import History
from pddlkit.coder.job import Job
from pddlkit.coder.workspace import files_in
from pddlkit.errors import InputError
from pddlkit.llm.messages import Message, Reply, ToolCall
from pddlkit.llm.session import prompt

_MOST_CALLS_IN_A_REPLY = 12
_MOST_REMINDERS = 3


def run(job: Job) -> None:
    settings = job.settings
    workflow = "workflow_files" if settings.file_tools_only else "workflow"
    first_calls = (
        "check, plan, probe and critique" if settings.has_critic else "check, plan and probe"
    )
    instructions = [
        prompt(__package__, name, first_calls=first_calls) for name in ("modelling", workflow)
    ]
    instructions += [prompt(__package__, "workflow_critic")] * settings.has_critic
    history = History(Message("system", "\n\n".join(instructions)), Message("user", job.briefing()))
    definitions = [tools.definition(kind) for kind in tools.available(settings)]
    told: set[str] = set()
    reminders = 0
    while reminders <= _MOST_REMINDERS:
        reply = job.session.reply(history.messages(), definitions)
        message = _with_written_files(reply, job)
        history.add(message)
        if message.text:
            job.log("Model", message.text)
        for call in message.calls[:_MOST_CALLS_IN_A_REPLY]:
            _answer(call, reply.cut_off, history, job)
        for call in message.calls[_MOST_CALLS_IN_A_REPLY:]:
            history.answer(call, None, f"Not run: at most {_MOST_CALLS_IN_A_REPLY} calls a reply.")
        if message.calls:
            reminders = 0
            continue
        if reply.cut_off or not message.text.strip():
            remark: str | None = prompt(__package__, "cut_off" if reply.cut_off else "empty_reply")
        else:
            remark = _objection(job, told)
            reminders += 1
        if remark is None:
            return
        job.log("Reminder", remark)
        history.add(Message("user", remark))


def _with_written_files(reply: Reply, job: Job) -> Message:
    """Weak models put a file into their prose. That counts as a call that writes it."""
    message, number = reply.message, len(job.session.replies)
    found = files_in(message.text).items()
    files = {file: text for file, text in found if not job.workspace.would_break(file, text)}
    if message.calls or reply.cut_off or not files:
        return message
    uses = [tools.WriteFile(file=file, content=content) for file, content in files.items()]
    calls = (ToolCall(f"text_{number}_{use.file}", use.name, use.model_dump_json()) for use in uses)
    return Message("assistant", "", tuple(calls))


def _answer(call: ToolCall, cut_off: bool, history: History, job: Job) -> None:
    use, title = None, call.name
    try:
        use = tools.parse_call(call, job.settings)
        title = f"{call.name} {getattr(use, 'file', '')}".strip()
        job.log(f"Call {title}", _arguments_text(use))
        text = use.run(job)
    except InputError as error:
        text = prompt(__package__, "cut_off") if cut_off and use is None else str(error)
        use = None
    job.log(f"Result of {title}", text)
    history.answer(call, use, text)


def _arguments_text(use: tools.Use) -> str:
    arguments = use.model_dump(exclude_none=True, exclude={"file"})
    return "\n".join(str(v) if "\n" in str(v) else f"{key}: {v}" for key, v in arguments.items())


def _objection(job: Job, told: set[str]) -> str | None:
    """Why the model should not stop yet. It may overrule a misfit or the critic, once it knows."""
    if job.settings.file_tools_only:
        missing = [file for file in ("domain", "problem") if file not in job.workspace.texts]
        return (
            prompt(__package__, "not_finished", reason=f"There is no {missing[0]} file.")
            if missing
            else None
        )
    try:
        solution = job.solve()
    except InputError as error:
        return prompt(__package__, "not_finished", reason=error)
    reasons = [misfit for misfit in job.mapped(solution).misfits if misfit not in told]
    told.update(reasons)
    if not reasons and job.settings.has_critic and tuple(solution.steps) not in job.verdicts:
        verdict = job.critique()
        job.log("Critique", str(verdict))
        reasons = [str(verdict)] if verdict.accepted is False else []
    return prompt(__package__, "not_finished", reason="\n".join(reasons)) if reasons else None
