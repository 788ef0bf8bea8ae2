"""One self-contained page: the figures, the depth profile, the plan and the picture."""

from html import escape
from importlib.resources import files
from string import Template

from pddlkit.export.common import Options
from pddlkit.export.picture import draw
from pddlkit.files import write_text
from pddlkit.language.source import FilePath
from pddlkit.space.system import TransitionSystem

_MOST_BARS = 120


def write(space: TransitionSystem, path: FilePath, options: Options) -> None:
    svg, plan = draw(space, options.around).render().decode(), space.shortest_plan()
    steps = "".join(f"<li>{escape(step)}</li>" for step in plan or ())
    no_plan = (
        "The goal holds from the start."
        if plan == []
        else space.figures()["Shortest plan"].capitalize()
    )
    template = Template(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
    page = template.substitute(
        title=escape(f"{space.task.problem.name}, in the domain {space.task.domain.name}"),
        figures="".join(
            f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in space.figures().items()
        ),
        profile=_profile(space.query.states_per_depth()),
        plan=f"<ol>{steps}</ol>" if plan else f"<p>{no_plan}</p>",
        picture=svg[svg.index("<svg") :],
    )
    write_text(path, page)


def _profile(counts: list[int]) -> str:
    span = -(-len(counts) // _MOST_BARS)
    sums = {depth: sum(counts[depth : depth + span]) for depth in range(0, len(counts), span)}
    most = max(sums.values())
    bars = "".join(
        f'<i style="height:{100 * count / most:.1f}%" title="depth {depth}: {count:,}"></i>'
        for depth, count in sums.items()
    )
    widest = f"The widest is depth {counts.index(max(counts))}, with {max(counts):,} states."
    return f'<div class="bars">{bars}</div><p>Depths 0 to {len(counts) - 1}. {widest}</p>'
