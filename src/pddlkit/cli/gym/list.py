"""pddlkit gym list"""

from argparse import ArgumentParser, Namespace

from pddlkit.cli.gym.options import add_selection, selected_tasks
from pddlkit.cli.output import Status, print_json, print_table, tell
from pddlkit.language.diagnostics import counted


def add_arguments(parser: ArgumentParser) -> None:
    add_selection(parser)


def run(options: Namespace) -> Status:
    tasks = selected_tasks(options)
    if options.json:
        print_json({"tasks": [task.as_dict() for task in tasks]})
    else:
        print_table([("Task", "Domain", "Split"), *((t.id, t.domain, t.split) for t in tasks)], 3)
        tell(
            f"{counted(len(tasks), 'task')} in {counted(len({t.domain for t in tasks}), 'domain')}"
        )
    return Status.DONE
