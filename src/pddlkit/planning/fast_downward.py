"""Fast Downward as a subprocess, from the package up-fast-downward."""

import math
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from pddlkit.errors import PddlkitError, ToolError
from pddlkit.language.writer import domain_text, problem_text
from pddlkit.planning.limits import Limits
from pddlkit.planning.plan_text import load_plan
from pddlkit.planning.portable import PortableTask
from pddlkit.semantics.state import Step

_PLAN_FOUND = (0, 1, 2, 3)
_UNSOLVABLE = (10, 11)
_OUT_OF_MEMORY = (20, 22, 24)
_OUT_OF_TIME = (21, 23, 232)  # 232: killed by SIGXCPU before it could answer
_FEATURE_UNSUPPORTED = 34
_NO_ANSWER = {
    12: "gave up",
    13: "gave up within a cost bound",
    30: "could not translate the task",
    31: "refused the task",
    33: "refused the translated task",
    _FEATURE_UNSUPPORTED: "does not support the task",
}
_FAILURES = {
    32: "its search crashed",
    35: "its driver crashed",
    36: "its driver refused the arguments",
    37: "its driver does not support this system",
    247: "it was killed, perhaps for lack of memory",
}
_LEAST_MEMORY = 128 << 20  # below this the planner dies while loading, with arbitrary statuses


class Declined(PddlkitError):
    """The planner ran but has no answer for this task; another method may."""


def find_driver() -> Path | None:
    # Importing the package would need unified-planning.
    spec = find_spec("up_fast_downward")
    if spec is None or spec.origin is None:
        return None
    driver = Path(spec.origin).parent / "downward" / "fast-downward.py"
    return driver if driver.is_file() else None


def solve(driver: Path, task: PortableTask, optimal: bool, limits: Limits) -> list[Step] | None:
    """A plan, or None if there is provably none. Raises `LimitError` when a limit is reached."""
    with tempfile.TemporaryDirectory(prefix="pddlkit-") as name:
        folder = Path(name)
        (folder / "domain.pddl").write_text(domain_text(task.domain), encoding="ascii")
        (folder / "problem.pddl").write_text(problem_text(task.problem), encoding="ascii")
        files = ["domain.pddl", "problem.pddl"]
        if optimal:
            status = _run(driver, [*files, "--search", "astar(lmcut())"], folder, limits)
            if status == _FEATURE_UNSUPPORTED:  # LM-cut takes no conditional effects or axioms
                status = _run(driver, [*files, "--search", "astar(blind())"], folder, limits)
        else:
            status = _run(driver, ["--alias", "lama-first", *files], folder, limits)
        if status in _PLAN_FOUND and (folder / "plan").is_file():
            return task.original(load_plan(folder / "plan"))
        if status in _UNSOLVABLE:
            return None
        raise _error_for(status, folder, limits)


def _error_for(status: int, folder: Path, limits: Limits) -> PddlkitError:
    if status in _OUT_OF_TIME:
        return limits.out_of_time()
    if status in _OUT_OF_MEMORY or limits.memory < _LEAST_MEMORY:
        return limits.out_of_memory()
    if status in _NO_ANSWER:
        return Declined(f"Fast Downward {_NO_ANSWER[status]} (status {status})")
    last_words = (folder / "errors").read_text(errors="replace").strip().splitlines()[-1:]
    reason = _FAILURES.get(status, "it ended without a plan or a reason")
    return ToolError(": ".join([f"Fast Downward failed with status {status}", reason, *last_words]))


def _run(driver: Path, arguments: list[str], folder: Path, limits: Limits) -> int:
    # The deadline is kept here. The planner's own limit only ends it if this process is killed.
    backstop = math.ceil(limits.seconds_left()) + 5
    command = [sys.executable, str(driver), "--plan-file", "plan"]
    if sys.platform == "linux":
        command += ["--overall-time-limit", str(backstop)]
        command += ["--overall-memory-limit", str(max(1, limits.memory >> 20))]
    with open(folder / "errors", "wb") as errors:
        process = subprocess.Popen(
            command + arguments,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
        )
    try:
        return process.wait(limits.seconds_left())
    except subprocess.TimeoutExpired:
        raise limits.out_of_time() from None
    finally:
        _kill_with_children(process)


def _kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
