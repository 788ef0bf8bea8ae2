"""Building straight into a store, and keeping what is finished when something stops the build."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from pddlkit.errors import InputError, LimitError
from pddlkit.grounding.ground_task import GroundTask
from pddlkit.language.model import Task
from pddlkit.language.source import FilePath
from pddlkit.space import store
from pddlkit.space.array_files import Piece
from pddlkit.space.draft import Draft
from pddlkit.space.system import Limit, TransitionSystem

_DISK_IS_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


class Distances(NamedTuple):
    written: Piece
    dead_ends: int


Filler = Callable[[Draft], Distances | None]
"""Explores, and gives None at the limit on states. It raises `MemoryError` at that on memory."""


def build_stored(
    task: Task, ground: GroundTask, path: FilePath, resume: bool, max_states: int, fill: Filler
) -> TransitionSystem:
    store.check_target(path)
    target = Path(os.path.realpath(path))
    try:
        with _claimed(target):
            draft = Draft(target, task, ground, resume, max_states)
            limit = None if draft.is_finished else _fill(draft, max_states, fill, path)
    except OSError as error:
        kind = LimitError if error.errno in _DISK_IS_FULL else InputError
        raise kind(f"cannot write {path}: {error.strerror}") from error
    space = store.open_space(target)
    space.stopped_at = None if space.complete else limit or "states"
    return space


def _fill(draft: Draft, max_states: int, fill: Filler, path: FilePath) -> Limit | None:
    limit: Limit
    try:
        if distances := fill(draft):
            draft.seal(*distances)
            return None
        limit = "states"
    except MemoryError:
        limit = "memory"
    except BaseException as error:
        if not isinstance(error, OSError) or error.errno not in _DISK_IS_FULL:
            _keep(draft, max_states, path, error)
            raise
        limit = "disk"
    if draft.seal_prefix(max_states, by_accident=limit == "disk"):
        return limit
    if draft.folder.exists():
        raise LimitError(f"the disk is full; {path} is as it was, and --resume carries on")
    raise LimitError(f"not even one state fits within the limit of {limit}")


def _keep(draft: Draft, max_states: int, path: FilePath, cause: BaseException) -> None:
    try:
        with suppress(OSError):  # the checkpoint still stands
            if not draft.is_finished:
                draft.seal_prefix(max_states, by_accident=True)
    except KeyboardInterrupt:
        pass  # a second one skips the closing
    if draft.is_finished or draft.folder.exists():
        cause.add_note(f"what was finished is kept in {path}; --resume carries on from it")


@contextmanager
def _claimed(target: Path) -> Iterator[None]:
    """Two builds would write into the same files."""
    target.mkdir(exist_ok=True)
    if sys.platform == "win32":
        yield
        return
    import fcntl

    folder = os.open(target, os.O_RDONLY)
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another build is writing {target}") from None
        except OSError:
            pass  # a network file system may have no locks on folders
        yield
    finally:
        os.close(folder)
