"""pddlkit gym show"""

from argparse import ArgumentParser, Namespace

from pddlkit.cli.gym.options import add_data
from pddlkit.cli.output import Status, print_json, print_text
from pddlkit.gym.catalog import Benchmark


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help="an id from 'gym list'")
    add_data(parser)


def run(options: Namespace) -> Status:
    task = Benchmark(options.data).task(options.task)
    request, faults = task.request(), task.faults(task.environment())
    if options.json:
        seen = {key: value for key, value in vars(request).items() if key != "folder"}
        print_json({**task.as_dict(), "request": seen, "faults": faults})
        return Status.DONE
    parts = [
        f"{task.id} (domain {task.domain}, split {task.split})",
        request.domain_text,
        request.problem_text,
        f"Schemas: {' '.join(request.schemas)}\nObjects: {' '.join(request.objects)}",
        f"Hidden from methods:\n  {task.domain_pddl}\n  {task.problem_pddl}",
        *(f"Known fault: {fault}" for fault in faults),
    ]
    print_text("\n\n".join(parts))
    return Status.DONE
