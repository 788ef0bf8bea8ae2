"""What `attack convert` and `attack report` share."""

from argparse import ArgumentParser
from collections.abc import Iterable

from pddlkit.cli.output import tell
from pddlkit.language.diagnostics import printable


def add_graph(parser: ArgumentParser) -> None:
    parser.add_argument("graph", metavar="GRAPH", help="MulVAL's output folder, or a file of it")
    add_list(parser, "--goal", "FACT", "with _ for any argument; by default declared or inferred")
    add_list(parser, "--probability", "NAME=P", "of 'rule 2', a vulnerability, or 'default'")
    parser.add_argument("--probabilities", metavar="FILE", help="the same, one on each line")


def add_list(parser: ArgumentParser, flag: str, value: str, text: str) -> None:
    parser.add_argument(
        flag, action="append", default=[], metavar=value, help=f"{text}; repeatable"
    )


def warn(warnings: Iterable[str]) -> None:
    for each in warnings:
        tell(f"warning: {printable(each)}")
