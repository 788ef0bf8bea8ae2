import csv
import json
import subprocess
import sys
import time
from urllib.error import URLError
from xml.etree import ElementTree

import pytest

from pddlkit import InputError, ToolError, gym
from pddlkit.gym.records import RunFolder
from pddlkit.gym.report import wilson_interval

TASKS = gym.Benchmark().tasks
ANSWERS = [
    ["(ride market)", "(collect letter)", "(ride harbour)", "(leave letter)"],
    gym.Answer("(ride depot)", model_calls=4, input_tokens=100, output_tokens=20),
    None,
    gym.Answer(None, valid_pddl=False),
]


def one_of_each(request):
    return ANSWERS[[task.request() for task in TASKS].index(request)]


def test_levels_and_means(tmp_path):
    report = gym.run(one_of_each, TASKS, tmp_path, repeats=2)
    assert [record.level for record in report.records] == [3, 3, 2, 2, 1, 1, 0, 0]
    assert (report.total.strict, report.total.strict_deviation, report.total.model_calls) == (
        0.25,
        0,
        1,
    )
    assert (report.total.strict_low, report.total.strict_high) == pytest.approx(
        (0.0456, 0.6994), abs=1e-4
    )
    assert wilson_interval(95 / 106, 106) == pytest.approx((0.8237, 0.9411), abs=1e-4)


def test_solver_sees_no_ground_truth(tmp_path):
    seen = []
    gym.run(seen.append, TASKS, tmp_path)
    assert len(seen) == 4
    assert not any(word in repr(seen) for word in ("define", ".pddl", "courier-at"))


def test_service_failures_are_kept_apart_and_tried_again(tmp_path):
    errors = [ToolError("503"), URLError("down"), TimeoutError("too hard"), SystemExit(1)]

    def failing(request):
        raise errors.pop(0)

    first = gym.run(failing, TASKS, tmp_path, name="m", jobs=1).total
    assert (first.not_judged, first.l0, first.l1, first.judged) == (2, 1, 1, "2 of 4")
    second = gym.run(one_of_each, TASKS, tmp_path, name="m")
    assert [record.level for record in second.records] == [3, 2, 1, 0]


@pytest.mark.parametrize(
    ("given", "level"),
    [
        (gym.Answer(ANSWERS[0], input_tokens=None), 3),
        ([step.strip("()").split() for step in ANSWERS[0]], 3),
        (json.dumps(ANSWERS[0], indent=1), 3),
        (gym.Answer(ANSWERS[0], model_calls=-1), None),
        ({"plan": ANSWERS[0]}, None),
    ],
)
def test_forms_of_an_answer(tmp_path, given, level):
    assert gym.run(lambda request: given, TASKS[:1], tmp_path, name="m").records[0].level == level


def test_resuming_gets_past_attempts_that_always_fail(tmp_path):
    def down(request):
        time.sleep(0.01)
        raise ConnectionError

    left = [gym.run(down, TASKS, tmp_path, repeats=5, jobs=1).total.not_run for _ in range(2)]
    assert left[0] > left[1] == 0


def test_folder_of_another_method_or_a_running_one_is_refused(tmp_path):
    gym.run(one_of_each, TASKS, tmp_path)
    with pytest.raises(InputError, match="holds a run of one_of_each"):
        gym.run(gym.Oracle(), TASKS, tmp_path)
    with RunFolder(tmp_path).locked(), pytest.raises(InputError, match="another run"):
        gym.run(one_of_each, TASKS, tmp_path)


def test_killed_run_resumes_with_nothing_lost_or_repeated(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os, pathlib\n"
        "def solve(request):\n"
        "    log = pathlib.Path('calls'); log.touch(); print('chatter')\n"
        "    if os.environ.get('DIE') and len(log.read_text()) == 5: os.kill(os.getpid(), 9)\n"
        "    log.write_text(log.read_text() + 'x')\n"
        "    return ['(fill)', '(sow basil pot1)', '(water pot1)']\n"
    )

    def run(folder, **environment):
        words = [
            "gym",
            "run",
            "--method",
            "mine:solve",
            "-o",
            folder,
            "--repeats=3",
            "--jobs=1",
            "--json",
        ]
        return subprocess.run(
            [sys.executable, "-m", "pddlkit", *words],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
        )

    assert run("resumed", DIE="1").returncode == -9
    assert gym.Report(tmp_path / "resumed").total.not_run == 7
    resumed = json.loads(run("resumed").stdout)
    assert len((tmp_path / "calls").read_text()) == 12
    whole = json.loads(run("whole").stdout)
    assert resumed["unsolved"] == whole["unsolved"]
    assert resumed["total"] | {"seconds": 0} == whole["total"] | {"seconds": 0}


def test_report_as_table_csv_and_chart(cli, tmp_path):
    assert (
        cli("gym", "run", "--method", "oracle", "-o", tmp_path / "a", "--json").json["total"][
            "strict"
        ]
        == 1
    )
    gym.run(one_of_each, TASKS, tmp_path / "b", name="=<b>&")
    result = cli(
        "gym",
        "report",
        tmp_path / "a",
        tmp_path / "b",
        "-o",
        tmp_path / "r.csv",
        "-o",
        tmp_path / "r.svg",
    )
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))
    chart = "".join(ElementTree.parse(tmp_path / "r.svg").getroot().itertext())
    assert (rows[-1]["method"], rows[-1]["strict"]) == ("'=<b>&", "0.25")
    assert "=<b>&" in chart
    assert all(
        "oracle (sees the ground truth)" in text for text in (result.out, rows[0]["method"], chart)
    )


@pytest.mark.parametrize(
    "content", ["", "[]", '{"task": 1}', '{"task": "a", "repeat": 1, "method": "m", "level": 9}']
)
def test_damaged_record(cli, tmp_path, content):
    gym.run(one_of_each, TASKS, tmp_path)
    (tmp_path / "records/Courier_0.1.json").write_text(content)
    assert "damaged" in cli("gym", "report", tmp_path).err
