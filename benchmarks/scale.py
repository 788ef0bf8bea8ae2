"""Time and memory by size, the limit of random accesses, and cluster traffic. Linux only."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import back_to_back, print_header, print_row, run_once

HERE = Path(__file__).resolve().parent


def blocks(options: argparse.Namespace, count: int, *words: str) -> list[str]:
    folder = options.data.resolve() / "blocks"
    files = [str(folder / "domain.pddl"), str(folder / f"probBLOCKS-{count}-0.pddl")]
    return [sys.executable, "-m", "pddlkit", "build", *files, "--json", *words]


def sizes(options: argparse.Namespace) -> None:
    print_header(
        "Blocks",
        "States",
        "Transitions",
        "Where",
        "s",
        "ns per transition",
        "MB",
        "Bytes per state",
    )
    lines: dict[str, list[tuple[int, float, float]]] = {"in memory": [], "stored": []}
    ways = (["--max-memory", "12G"], ["--max-memory", "4G", "-o", "x.space"])
    for count in range(6, 11):
        runs = back_to_back([blocks(options, count, *way) for way in ways], 3 if count < 10 else 1)
        for (where, line), run in zip(lines.items(), runs, strict=True):
            found = json.loads(run.output)
            states, edges = found["states"], found["transitions"]
            if not found["complete"]:
                sys.exit(f"{count} blocks did not fit {where}")
            line.append((states, run.seconds, run.megabytes))
            time = f"{run.seconds:.2f}", f"{1e9 * run.seconds / edges:,.0f}"
            memory = f"{run.megabytes:,.0f}", f"{2**20 * run.megabytes / states:,.0f}"
            print_row(count, f"{states:,}", f"{edges:,}", where, *time, *memory)
    if options.chart:
        draw(lines, options.chart)


def draw(lines: dict[str, list[tuple[int, float, float]]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.2), layout="constrained")
    for column, axes in enumerate(figure.subplots(1, 2), 1):
        for (where, line), style in zip(lines.items(), ("o-", "s--"), strict=True):
            axes.loglog([row[0] for row in line], [row[column] for row in line], style, label=where)
        axes.set(xlabel="States", ylabel=("Seconds", "Peak resident MB")[column - 1])
        axes.grid(alpha=0.3)
        axes.legend()
    figure.savefig(path, dpi=100)


def random_access(options: argparse.Namespace) -> None:
    print_header("Array MB", "ns per access, 1 thread", "2 threads")
    with tempfile.TemporaryDirectory() as folder:
        program, source = f"{folder}/random_access", str(HERE / "random_access.cpp")
        subprocess.run(["c++", "-O2", "-std=c++20", "-pthread", source, "-o", program], check=True)
        for megabytes in ("4", "64", "512"):
            times = [run_once([program, megabytes, threads]).output.strip() for threads in "12"]
            print_row(megabytes, *times)


def traffic(options: argparse.Namespace) -> None:
    """All that crosses loopback is counted, so nothing else should be using it."""
    counter = Path("/sys/class/net/lo/statistics/tx_bytes")
    print_header("Workers", "s", "Largest process MB", "Bytes sent per transition")
    for workers in (2, 3):
        before = int(counter.read_text())
        run = run_once(blocks(options, 9, "--cluster", f"local:{workers}", "-o", "x.space"))
        sent = (int(counter.read_text()) - before) / json.loads(run.output)["transitions"]
        print_row(workers, f"{run.seconds:.1f}", f"{run.megabytes:.0f}", f"{sent:.1f}")


def main() -> None:
    parts = {"sizes": sizes, "random-access": random_access, "traffic": traffic}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("part", choices=parts)
    add("--data", type=Path, default=Path(), help="a clone of aibasel/downward-benchmarks")
    add("--chart", type=Path, help="where to draw the sizes; needs matplotlib")
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
