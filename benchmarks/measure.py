"""Timing whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run_once(command: list[str], accepted: tuple[int, ...] = (0, 3)) -> Run:
    """Wall-clock time and peak resident memory, in a scratch folder."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if os.waitstatus_to_exitcode(status) not in accepted:
            errors.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
    return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output)


def back_to_back(commands: list[list[str]], repeats: int) -> list[Run]:
    """The median of each command. They take turns, so a busy spell slows them alike."""
    rounds = [[run_once(command) for command in commands] for _ in range(repeats)]
    return [
        Run(median(r.seconds for r in runs), median(r.megabytes for r in runs), runs[0].output)
        for runs in zip(*rounds, strict=True)
    ]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))
