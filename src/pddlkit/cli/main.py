"""The `pddlkit` program: finds the command, and turns errors into messages and exit statuses."""

import gc
import io
import os
import signal
import sys
from argparse import ArgumentParser, HelpFormatter
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import pddlkit
from pddlkit.cli.output import Status, mention_notes, print_json, report_error, tell
from pddlkit.errors import InputError, LimitError, PddlkitError
from pddlkit.language.diagnostics import did_you_mean
from pddlkit.memory import collector_paused

COMMANDS = {
    "build": "Build the complete transition system of a task.",
    "query": "Ask questions of a stored space.",
    "export": "Write a stored space in another format, or draw it.",
    "check": "Report every mistake in a domain and a problem.",
    "plan": "Find a plan, or explain why there is none.",
    "validate": "Run a plan and say where and why it fails.",
    "inspect": "Show how the files were understood.",
    "attack report": "Find the exploit chain, the risk and what to patch in a MulVAL graph.",
    "attack convert": "Turn a MulVAL attack graph into a PDDL task.",
    "formalize": "Turn English into PDDL and a checked plan, with a language model.",
    "mind ask": "Answer a question about who believes what in a story.",
    "mind trace": "Show a story's verified events and everyone's beliefs.",
    "mind bench": "Score a theory-of-mind benchmark.",
    "mcp": "Serve these tools to a coding agent.",
    "gym list": "List the tasks of a benchmark.",
    "gym show": "Show what a method sees of a task.",
    "gym fetch": "Download NL-pddlgym.",
    "gym score": "Judge one plan.",
    "gym run": "Run a method on many tasks, or resume such a run.",
    "gym report": "Compare runs.",
}

_BROKEN_PIPE = 141


class _Help(HelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=80)  # asking the terminal would import shutil on every run


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def main() -> NoReturn:
    sys.stdout = sys.stdout or io.StringIO()  # it is None if the caller closed it
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for name in (
        "SIGTERM",
        "SIGHUP",
        "SIGQUIT",
    ):  # unwind as for Ctrl-C, so that nothing is left behind
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt as interrupt:
        if "--json" in sys.argv:
            print_json({"error": "interrupted"})
        tell("interrupted")
        mention_notes(interrupt)
        os._exit(Status.INTERRUPTED)  # freeing millions of objects first could take seconds
    except BrokenPipeError:
        os._exit(_BROKEN_PIPE)
    except OSError as error:
        print(f"error: {error}", file=sys.stderr, flush=True)
        os._exit(Status.BAD_INPUT)
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


def run(words: Sequence[str]) -> Status:
    try:
        return _dispatch(words)
    except PddlkitError as error:
        return report_error(error, "--json" in words)
    except MemoryError:
        return report_error(LimitError("the system refused more memory"), "--json" in words)


def _dispatch(words: Sequence[str]) -> Status:
    group = words[0] if words and any(n.startswith(f"{words[0]} ") for n in COMMANDS) else ""
    used = 2 if group else 1
    name, last = " ".join(words[:used]), "".join(words[used - 1 : used])
    if name in COMMANDS:
        with collector_paused():
            command = import_module(f"pddlkit.cli.{name.replace(' ', '.')}")
        parser = _Parser(
            f"pddlkit {name}", description=COMMANDS[name], allow_abbrev=False, formatter_class=_Help
        )
        command.add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return Status(command.run(parser.parse_intermixed_args(words[used:])))
    if name == "--version":
        print(f"pddlkit {pddlkit.__version__}")
    elif last in ("-h", "--help"):
        print(_overview(group))
    elif last:
        hint = did_you_mean(name, COMMANDS) or "see 'pddlkit --help'"
        raise InputError(f"there is no command '{name}'; {hint}")
    else:
        tell(_overview(group))
        return Status.BAD_INPUT
    return Status.DONE


def _overview(group: str) -> str:
    commands = [f"  {name:<16}{text}" for name, text in COMMANDS.items() if name.startswith(group)]
    return "\n".join(
        [
            "usage: pddlkit COMMAND ... | --version\n",
            "See a PDDL task whole, and trust it.\n",
            *commands,
            "\n'pddlkit COMMAND --help' shows a command's options.",
        ]
    )
