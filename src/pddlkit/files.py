"""Writing files so that they are either whole or untouched."""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from pddlkit.errors import InputError


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, and not after the work whose result is to go there."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.isdir(target.parent):
        raise InputError(f"cannot write {path}: the folder {target.parent} does not exist")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"cannot write {path}: the folder {target.parent} is read-only")


@contextmanager
def atomic_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended without an error."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = _draft_beside(target)
    try:
        with open(draft, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_text(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    with atomic_file(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="")
        yield text
        text.detach()


@contextmanager
def atomic_folder(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A folder that takes the place of `path` once the block has ended without an error."""
    target = Path(os.path.realpath(path))
    draft = _draft_beside(target)
    try:
        draft.mkdir()
        yield draft
        replace_folder(target, draft)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def replace_folder(target: Path, new: Path) -> None:
    if not target.exists():
        new.rename(target)
    elif not _exchanged(new, target):
        old = target.rename(_draft_beside(target))
        new.rename(target)
        new = old
    shutil.rmtree(new, ignore_errors=True)


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".pddlkit-{os.urandom(6).hex()}.part")


def _exchanged(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system can."""
    import ctypes

    swap = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    working_directory, exchange = -100, 2
    return swap is not None and not swap(
        working_directory, bytes(first), working_directory, bytes(second), exchange
    )


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with atomic_file(path) as file:
        file.write(text.encode(errors="replace"))


def make_folder(path: str | os.PathLike[str]) -> Path:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from error
    return Path(path)


def spreadsheet_text(cell: str) -> str:
    """A CSV cell that a spreadsheet will not take for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
