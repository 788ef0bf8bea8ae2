"""pddlkit gym fetch"""

from argparse import ArgumentParser, Namespace

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from pddlkit.cli.output import Status, print_json, tell
from pddlkit.gym.catalog import NL_PDDLGYM
from pddlkit.gym.fetch import URL, fetch, is_pinned_version


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--url", default=URL, help="a mirror of the repository's .tar.gz archive")


def run(options: Namespace) -> Status:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        row = bar.add_task("downloading", total=None)
        benchmark = fetch(
            options.url, lambda done, total: bar.update(row, completed=done, total=total)
        )
    pinned = is_pinned_version(benchmark)
    if not pinned:
        tell("warning: the tasks differ from the pinned commit; delete the folder to fetch again")
    if options.json:
        print_json({"folder": str(benchmark.root), "tasks": len(benchmark.tasks), "pinned": pinned})
    else:
        print(f"{len(benchmark.tasks)} tasks are in {benchmark.root}\nUse --data {NL_PDDLGYM}")
    return Status.DONE
