"""The files that a formalization leaves, and the recording from which it can be run again."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pddlkit.coder.job import Job
from pddlkit.coder.settings import Settings
from pddlkit.errors import InputError
from pddlkit.files import write_text
from pddlkit.gym.solver import Request
from pddlkit.language.source import FilePath, Source
from pddlkit.llm.replay import Replay, recorded
from pddlkit.planning.plan_text import plan_text

FORMAT_VERSION = 1
RECORDING = "recording.json"
NAMES = ("domain.pddl", "problem.pddl", "plan.txt", "mapped_plan.txt", "transcript.md", RECORDING)


def write_outputs(folder: Path, job: Job, result: dict[str, Any]) -> None:
    """What this run does not produce is removed, so that no file of an earlier one misleads."""
    request = {key: value for key, value in vars(job.request).items() if key != "folder"}
    recording = {
        "format_version": FORMAT_VERSION,
        "model": job.session.model.name,
        "settings": asdict(job.settings),
        "request": request,
        "domain": job.workspace.texts["domain"] if job.workspace.domain_is_fixed else None,
        "replies": [recorded(reply) for reply in job.session.replies],
        "result": result,
    }
    contents = [
        *(result[file] and result[file].rstrip() + "\n" for file in ("domain", "problem")),
        *(
            None if result[key] is None else plan_text(result[key])
            for key in ("plan", "mapped_plan")
        ),
        _transcript(job),
        json.dumps(recording, indent=1) + "\n",
    ]
    for name, content in reversed(list(zip(NAMES, contents, strict=True))):
        if content is None:
            (folder / name).unlink(missing_ok=True)
        else:
            write_text(folder / name, content)


def foreign_files(folder: Path) -> list[Path]:
    """Files that writing would replace, and that no run wrote or that were edited since."""
    present = [folder / name for name in NAMES if (folder / name).exists()]
    try:
        result = json.loads(Source.read(folder / RECORDING).text)["result"]
        written = {f"{file}.pddl": (result[file] or "").strip() for file in ("domain", "problem")}
    except (InputError, ValueError, TypeError, KeyError, AttributeError):
        return present
    return [
        p for p in present if p.name in written and Source.read(p).text.strip() != written[p.name]
    ]


def read_recording(path: FilePath) -> tuple[Request, Replay, Settings, str | None]:
    file = Path(path, RECORDING) if Path(path).is_dir() else Path(path)
    try:
        data = json.loads(Source.read(file).text)
        if data["format_version"] > FORMAT_VERSION:
            raise InputError(f"{file} was written by a newer pddlkit")
        asked = data["request"]
        texts = (str(asked[key]) for key in ("domain_text", "problem_text"))
        schemas, objects = (tuple(map(str, asked[key])) for key in ("schemas", "objects"))
        request = Request(next(texts), next(texts), schemas, objects)
        return (
            request,
            Replay(data["replies"]),
            Settings(**data["settings"]),
            data["domain"] and str(data["domain"]),
        )
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise InputError(f"{file} is not the recording of a run") from error


def _transcript(job: Job) -> str:
    parts = [f"# Transcript of the method {job.settings.method}"]
    for title, text in [("Task", job.briefing()), *job.events]:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        heading = re.sub(r"[^\w :]", "", title)[:80]  # a model chooses the names of its calls
        parts.append(f"## {heading}" + (f"\n\n{fence}\n{text}\n{fence}" if text else ""))
    return "\n\n".join(parts) + "\n"
