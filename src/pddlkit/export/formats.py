"""From a file's extension to the module that writes it."""

from importlib import import_module
from pathlib import Path

from pddlkit.errors import InputError
from pddlkit.files import check_writable
from pddlkit.language.source import FilePath
from pddlkit.memory import MemoryBudget
from pddlkit.space.system import TransitionSystem

_MODULES = {".pickle": "pickled", ".pkl": "pickled"}


def check_output(path: FilePath) -> None:
    """Raise now what would otherwise be raised after a long build."""
    if Path(path).suffix.lower() not in _MODULES:
        raise InputError(f"cannot tell the format of {path}; use one of {', '.join(_MODULES)}")
    check_writable(path)


def write(space: TransitionSystem, path: FilePath, max_memory: int | str | None = None) -> None:
    """Write the space in the format that the extension names. The file is whole or untouched."""
    check_output(path)
    module = import_module(f"pddlkit.export.{_MODULES[Path(path).suffix.lower()]}")
    module.write(space, path, MemoryBudget(max_memory))
