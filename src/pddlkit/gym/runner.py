"""Run a method on many tasks at once, keeping each result as soon as it exists."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from typing import Any

from pddlkit.errors import InputError, PddlkitError, ToolError
from pddlkit.files import make_folder
from pddlkit.gym import oracle
from pddlkit.gym.catalog import GymTask
from pddlkit.gym.records import Manifest, Record, RunFolder
from pddlkit.gym.report import Report
from pddlkit.gym.scoring import score
from pddlkit.gym.solver import Answer, Solver
from pddlkit.language.source import FilePath
from pddlkit.planning import fast_downward

DEFAULT_JOBS = 2
_MOST_FAILURES_IN_A_ROW = 10

RunProgress = Callable[[Record, int, int], None]
"""Gets each new record, how many attempts have one, and how many there are in all."""


def run(
    solver: Solver | oracle.Oracle,
    tasks: Sequence[GymTask],
    folder: FilePath,
    *,
    name: str | None = None,
    settings: Mapping[str, Any] | None = None,
    repeats: int = 1,
    jobs: int = DEFAULT_JOBS,
    progress: RunProgress | None = None,
) -> Report:
    """Attempt what the folder has no judged record of, in `jobs` threads.

    `name` and `settings` identify the method: a folder is resumed only with the same. The run
    stops early, and can be resumed, when a service fails ten times in a row.
    """
    is_oracle = isinstance(solver, oracle.Oracle)
    if isinstance(solver, oracle.Oracle):
        name, settings = oracle.LABEL, vars(solver)
    method = name or str(getattr(solver, "__name__", type(solver).__name__))
    listed = {task.id: {"domain": task.domain, "digest": task.digest()} for task in tasks}
    manifest = Manifest(method, dict(settings or {}), is_oracle, repeats, listed)
    store = RunFolder(make_folder(folder))
    with store.locked():
        if store.exists():
            manifest = _continued(store.manifest(), manifest, store)
        store.write(manifest)
        make_folder(store.path / "records")
        judged = {(r.task, r.repeat) for r in store.records(manifest) if r.level is not None}
        attempts = [(task, repeat) for repeat in range(1, repeats + 1) for task in tasks]
        open_attempts = [(task, n) for task, n in attempts if (task.id, n) not in judged]
        pool, failures = ThreadPoolExecutor(jobs), 0
        try:
            futures = [
                pool.submit(_attempt, solver, method, store, *each) for each in open_attempts
            ]
            done_before = len(attempts) - len(open_attempts)
            for count, future in enumerate(as_completed(futures), done_before + 1):
                record = future.result()
                if progress:
                    progress(record, count, len(attempts))
                failures = failures + 1 if record.level is None else 0
                if failures == _MOST_FAILURES_IN_A_ROW:
                    break
            pool.shutdown(cancel_futures=True)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            fast_downward.abandon_all()
            raise
    return Report(folder)


def _continued(old: Manifest, new: Manifest, store: RunFolder) -> Manifest:
    if (old.method, old.settings) != (new.method, new.settings):
        settings = f" with {old.settings}" if old.settings else ""
        raise InputError(f"{store.path} holds a run of {old.method}{settings}; use a new folder")
    for task_id, entry in new.tasks.items():
        if old.tasks.get(task_id, entry) != entry:
            raise InputError(f"{store.path} holds a run on another {task_id}; use a new folder")
    return replace(old, repeats=max(old.repeats, new.repeats), tasks=old.tasks | new.tasks)


def _attempt(
    solver: Solver | oracle.Oracle, method: str, store: RunFolder, task: GymTask, repeat: int
) -> Record:
    record = _judged(solver, task, Record(task.id, repeat, method, None), store)
    store.write(record)
    return record


def _judged(
    solver: Solver | oracle.Oracle, task: GymTask, blank: Record, store: RunFolder
) -> Record:
    try:
        environment = task.environment()
        request = replace(task.request(), folder=store.path / "files" / f"{task.id}.{blank.repeat}")
        record = replace(blank, faults=task.faults(environment))
    except PddlkitError as error:
        return replace(blank, reason=f"the task cannot be loaded: {error}")
    started = time.monotonic()
    try:
        given = solver.answer(environment) if isinstance(solver, oracle.Oracle) else solver(request)
        answer = given if isinstance(given, Answer) else Answer(given)
        steps = answer.plan.splitlines() if isinstance(answer.plan, str) else answer.plan
        record = replace(
            record,
            level=int(answer.valid_pddl),
            reason=answer.note and str(answer.note),
            plan=None if steps is None else [str(step) for step in steps],
            model_calls=int(answer.model_calls),
            input_tokens=int(answer.input_tokens),
            output_tokens=int(answer.output_tokens),
        )
    except (ToolError, ConnectionError, TimeoutError) as error:
        record = replace(record, reason=f"a service failed: {error}")
    except (Exception, SystemExit) as error:  # the method's own fault, so it counts against it
        record = replace(
            record, level=0, reason=f"the method raised {type(error).__name__}: {error}"
        )
    record = replace(record, seconds=round(time.monotonic() - started, 3))
    if record.plan is None:
        return record
    result = score(environment, record.plan)
    return replace(
        record,
        level=3 if result.solved else 2,
        solved_lenient=result.solved_lenient,
        failed_step=result.failed_step,
        reason=result.reason,
    )
