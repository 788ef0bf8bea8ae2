"""pddlkit mind trace"""

from argparse import ArgumentParser, Namespace

from pddlkit.cli.mind.options import add_mind, chosen_mind, mention_unread
from pddlkit.cli.output import Status, print_json, print_text, tell
from pddlkit.errors import InputError
from pddlkit.files import check_writable, write_text
from pddlkit.language.source import read_prose
from pddlkit.mind import trace


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("story", metavar="STORY", help="a text file")
    add("-o", "--output", metavar="FILE.html", help="also write a self-contained page")
    add("--pddl", metavar="DIR", help="also write domain.pddl, problem.pddl and plan.txt")
    add_mind(parser)


def run(options: Namespace) -> Status:
    if options.output:
        if not options.output.lower().endswith((".html", ".htm")):
            raise InputError("-o writes FILE.html; for PDDL give --pddl DIR")
        check_writable(options.output)
    mind, text = chosen_mind(options), read_prose(options.story)
    timeline = mind.timeline(text)
    rows = trace.rows(timeline, mind.settings.trust)
    mention_unread(timeline.story.unread)
    if options.output:
        write_text(options.output, trace.page(timeline, mind.settings.trust, text))
    if options.pddl:
        trace.write_pddl(timeline, options.pddl)
    for path in filter(None, (options.output, options.pddl)):
        tell(f"wrote {path}")
    if options.json:
        events = [
            row._asdict() | {"beliefs": [each._asdict() for each in row.beliefs]} for row in rows
        ]
        print_json(
            {"events": events, "unread": timeline.story.unread, "settings": vars(mind.settings)}
        )
        return Status.DONE
    for row in rows:
        notes = [": ".join(filter(None, [row.status, row.reason]))] * (row.status != "kept")
        notes += [f"witnessed by {', '.join(row.witnesses)}"] * bool(row.witnesses)
        first = f"{row.number:3}. {row.event}" + (f"  [{'; '.join(notes)}]" if notes else "")
        print_text("\n       ".join([first, *row.changes]))
    return Status.DONE
