"""pddlkit attack convert"""

from argparse import ArgumentParser, Namespace

from pddlkit.attack import convert, load_graph
from pddlkit.attack.settings import ACCESS_COMPLEXITY, read_settings
from pddlkit.attack.wording import shortened
from pddlkit.cli.attack.options import add_graph, warn
from pddlkit.cli.output import Status, print_json, print_text


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser)
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="where the task goes")


def run(options: Namespace) -> Status:
    graph = load_graph(options.graph)
    task = convert(
        graph,
        options.goal,
        read_settings(options.probability, options.probabilities, ACCESS_COMPLEXITY),
    )
    warnings = [*graph.warnings, *task.goals.warnings]
    warn(warnings)
    written, goals = task.write(options.output), list(map(graph.fact, task.goals.vertices))
    if options.json:
        about = {"goals": goals, "goal_source": task.goals.source, "actions": len(graph.rules)}
        print_json({**about, "written": written, "warnings": warnings})
    else:
        print_text("\n  ".join([f"Goals, {task.goals.origin}:", *shortened(goals)]))
        print_text("\n  ".join(["Wrote:", *written]))
    return Status.DONE
