"""The `pddlkit` program: finds the command, and turns errors into messages and exit statuses."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import pddlkit
from pddlkit.cli.output import Status, print_json, tell
from pddlkit.errors import InputError, LimitError, PddlkitError
from pddlkit.language.diagnostics import PddlError, counted, did_you_mean, printable

COMMANDS = {
    "build": "Build the complete transition system of a task.",
    "inspect": "Show how the files were understood.",
}

_MOST_ERRORS_DRAWN = 10
_BROKEN_PIPE = 141


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        if "--json" in sys.argv:
            print_json({"error": "interrupted"})
        tell("interrupted")
        os._exit(Status.INTERRUPTED)  # freeing millions of objects first could take seconds
    except BrokenPipeError:
        os._exit(_BROKEN_PIPE)
    sys.exit(status)


def run(words: Sequence[str]) -> Status:
    try:
        return _dispatch(words)
    except PddlkitError as error:
        return _report(error, "--json" in words)
    except MemoryError:
        return _report(LimitError("the system refused more memory"), "--json" in words)


def _dispatch(words: Sequence[str]) -> Status:
    name = words[0] if words else ""
    if name in COMMANDS:
        command = import_module(f"pddlkit.cli.{name}")
        parser = _Parser(f"pddlkit {name}", description=COMMANDS[name], allow_abbrev=False)
        command.add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return Status(command.run(parser.parse_intermixed_args(words[1:])))
    if name == "--version":
        print(f"pddlkit {pddlkit.__version__}")
    elif name in ("-h", "--help"):
        print(_overview())
    elif name:
        hint = did_you_mean(name, COMMANDS) or "see 'pddlkit --help'"
        raise InputError(f"there is no command '{name}'; {hint}")
    else:
        tell(_overview())
        return Status.BAD_INPUT
    return Status.DONE


def _overview() -> str:
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: pddlkit COMMAND ... | --version\n\nSee a PDDL task whole, and trust it.\n\n"
        f"commands:\n{commands}\n\n'pddlkit COMMAND --help' shows a command's options."
    )


def _report(error: PddlkitError, as_json: bool) -> Status:
    result: dict[str, object] = {"error": str(error)}
    if isinstance(error, PddlError):
        found = error.diagnostics
        tell("\n\n".join(map(str, found[:_MOST_ERRORS_DRAWN])))
        if found[_MOST_ERRORS_DRAWN:]:
            tell(f"\nand {counted(len(found) - _MOST_ERRORS_DRAWN, 'more error')}")
        result = {"error": found[0].message, "diagnostics": [each.as_dict() for each in found]}
    else:
        tell(f"error: {printable(str(error))}")
    if as_json:
        print_json(result)
    return Status.LIMIT if isinstance(error, LimitError) else Status.BAD_INPUT
