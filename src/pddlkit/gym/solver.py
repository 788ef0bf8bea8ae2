"""What a method gets and gives. A method is any callable from a `Request`."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name

from pddlkit.errors import InputError


@dataclass(frozen=True)
class Request:
    domain_text: str
    problem_text: str
    schemas: tuple[str, ...] = ()
    """The forms that steps must take, such as "(sail ?to)"."""
    objects: tuple[str, ...] = ()
    folder: Path | None = field(default=None, compare=False)
    """Where the method may keep files about this attempt. It does not exist yet."""


@dataclass(frozen=True)
class Answer:
    plan: Sequence[str] | str | None
    valid_pddl: bool = True
    """False if the method writes PDDL and ended with none that is valid."""
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    note: str | None = None


Solver = Callable[[Request], Answer | Sequence[str] | str | None]
"""May return a plan alone. It raises `ToolError`, `ConnectionError` or `TimeoutError` when a
service that it depends on fails, which is then not counted as a wrong answer."""


def import_solver(name: str) -> Solver:
    """The callable `module:function`, from the working directory or an installed package."""
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        solver: Solver = resolve_name(name.replace(".py:", ":"))
    except Exception as error:  # importing runs the user's module, which may raise anything
        raise InputError(f"cannot import {name}: {type(error).__name__}: {error}") from error
    if not callable(solver):
        raise InputError(f"{name} is not a function")
    return solver


def listed_names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(line.strip() for line in text.splitlines() if line.strip()))
