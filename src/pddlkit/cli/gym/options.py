"""Arguments that the gym's commands share."""

from argparse import ArgumentParser, Namespace

from pddlkit.cli.output import tell
from pddlkit.gym.catalog import SPLITS, Benchmark, GymTask
from pddlkit.language.diagnostics import printable


def add_data(parser: ArgumentParser) -> None:
    text = "a benchmark's folder, or nl-pddlgym once fetched; by default four sample tasks"
    parser.add_argument("--data", metavar="DIR", help=text)


def add_selection(parser: ArgumentParser) -> None:
    add_data(parser)
    add = parser.add_argument
    add("--split", choices=(*SPLITS, "all"), default="all")
    add("--domain", action="append", default=[], metavar="NAME", help="only this; repeatable")
    add("--task", action="append", default=[], metavar="ID", help="only this; repeatable")


def selected_tasks(options: Namespace) -> list[GymTask]:
    benchmark = Benchmark(options.data)
    for reason in benchmark.skipped:
        tell(printable(f"note: left out, because {reason}"))
    return benchmark.select(options.split, options.domain, options.task)
