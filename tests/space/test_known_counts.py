import json

import pytest
from support import CASES, ENGINES, competition_rows, competition_task, example, figures, files

import pddlkit


@pytest.mark.parametrize("row", competition_rows())
def test_competition_task(row):
    columns = ("states", "transitions", "goal_states", "dead_ends", "shortest_plan_length")
    expected = tuple(int(row[column]) if row[column] else None for column in columns)
    assert figures(pddlkit.build(competition_task(row))) == expected


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_case(case, engine, cli):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    result = cli("build", *files(case), "--engine", engine, "--json")
    if error := expected.get("error"):
        [found] = result.json["diagnostics"]
        assert (result.status, found["file"], found["line"]) == (
            2,
            str(case / error["file"]),
            error["line"],
        )
        assert all(word in found["message"] for word in error["mentions"])
    else:
        counts = {key: expected[key] for key in expected.keys() - {"why", "warning"}}
        assert (result.status, {key: result.json[key] for key in counts}) == (0, counts)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (".", (9, 33, 1, 0, 4)),
        ("corridor", (12, 24, 1, 0, 6)),
        ("gripper", (88, 280, 2, 0, 9)),
        ("already-solved", (3, 3, 1, 1, 0)),
        ("lights", (16, 56, 1, 8, 3)),
    ],
)
def test_example(name, expected):
    assert figures(pddlkit.build(example(name))) == expected
