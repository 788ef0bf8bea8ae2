"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import sys
from collections.abc import Mapping, Sequence
from enum import IntEnum

from pddlkit.language.diagnostics import Diagnostic


class Status(IntEnum):
    DONE = 0
    NO = 1
    BAD_INPUT = 2
    LIMIT = 3
    TOOL_FAILED = 4
    INTERRUPTED = 130


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result))


def print_fields(fields: Mapping[str, object]) -> None:
    width = max(map(len, fields))
    for name, value in fields.items():
        print(
            f"{name:<{width}}  {value:,}" if isinstance(value, int) else f"{name:<{width}}  {value}"
        )


def tell(message: str) -> None:
    sys.stdout.flush()
    print(message, file=sys.stderr)


def mention_warnings(warnings: Sequence[Diagnostic]) -> None:
    if warnings:
        first = warnings[0]
        more = f" (and {len(warnings) - 1} more)" if len(warnings) > 1 else ""
        tell(f"warning: {first.file}:{first.line}: {first.message}{more}")
