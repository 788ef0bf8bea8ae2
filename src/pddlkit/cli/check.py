"""pddlkit check"""

from argparse import ArgumentParser, Namespace

from pddlkit.cli.options import add_task
from pddlkit.cli.output import Status, print_diagnostics, print_json
from pddlkit.language.diagnostics import counted
from pddlkit.planning.checker import check


def add_arguments(parser: ArgumentParser) -> None:
    add_task(parser, problem_optional=True)


def run(options: Namespace) -> Status:
    found = check(options.domain, options.problem)
    errors = sum(each.severity == "error" for each in found)
    warnings = len(found) - errors
    if options.json:
        diagnostics = [each.as_dict() for each in found]
        print_json({"diagnostics": diagnostics, "errors": errors, "warnings": warnings})
    else:
        print_diagnostics(found)
        print(f"{counted(errors, 'error')}, {counted(warnings, 'warning')}")
    return Status.NO if errors else Status.DONE
